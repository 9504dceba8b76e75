//! A worker's screening: it compares outcomes between quick paths, many times as fast as the
//! oracle plays, and takes to the oracle only what needs it.

use std::collections::BTreeMap;

use super::worker::Worker;
use crate::diff::isolate::{Role, lock, protect};
use crate::diff::{Failure, Place};
use crate::model::{Block, Case, Engine, Game, Source, State};

/// What outcomes are compared with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Screen {
    /// Those of the game's scout, for somebody else's engine.
    AgainstScout,
    /// The engines' lanes against their one-game path, for the scout's own kind.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `verify` checks the scout"))]
    LanesAgainstOneGame,
}

impl<G: Game> Worker<G> {
    pub(super) fn screen_against_scout(&self, given: &[Case<G>], source: Source) {
        let (engines, rules) = (&self.campaign().engines, self.campaign().rules);
        let scout = G::scout();
        let mut cases = Vec::new();
        // A deck is counted once, under however many rules it is played.
        let mut is_counted = Vec::new();
        for &given in given {
            for case in rules.apply(given) {
                if engines.all_play(&case) && scout.plays(&case) {
                    cases.push(case);
                    is_counted.push(case == rules.first(given));
                }
            }
        }
        let likely = match protect(Role::Helper, &cases, || scout.play_batch(&cases)) {
            Ok(likely) => likely,
            Err(cause) => {
                let failure = Failure::no_outcome(Role::Helper, &engines.name(Role::Helper), cause);
                return self.record(failure, &cases);
            }
        };
        for (index, (case, likely)) in cases.iter().zip(&likely).enumerate() {
            if !self.may_start(source) {
                return;
            }
            lock(&self.coverage).count_screened(source, is_counted[index].into());
            if let Err(failure) = engines.screen(case, likely) {
                self.record(*failure, &[*case]);
            }
        }
    }

    /// Only games that the lanes finish are counted. One that is handed back would be
    /// compared with itself, so it goes to the oracle, as does the longest of each outcome.
    pub(super) fn screen_lanes(&self, given: &[Case<G>], number: u64) {
        let (engines, rules) = (&self.campaign().engines, self.campaign().rules);
        // Each deck gets one rule. Every other block mixes them, which is a path of its own.
        let under_one_rule = |(index, &case): (usize, &Case<G>)| {
            let variants = rules.apply(case);
            variants[index * (number as usize % 2) % variants.len()]
        };
        let cases: Vec<_> = given.iter().enumerate().map(under_one_rule).collect();
        // The engines take turns, two blocks each.
        let turn = number as usize / 2 % engines.checked.len();
        let (role, engine) = (Role::Checked(turn), &engines.checked[turn]);
        let in_lanes = match protect(role, &cases, || engine.play_in_lanes(&cases)) {
            Ok(outcomes) => outcomes,
            Err(cause) => {
                let failure = Failure::no_outcome(role, &engine.name(), cause);
                return self.record(Failure { place: Place::Batch, ..failure }, &cases);
            }
        };

        let Some((role, quickest)) = engines.each_checked().last() else { return };
        let mut fell_back = Vec::new();
        let mut longest: BTreeMap<&str, (u64, Case<G>)> = BTreeMap::new();
        let mut screened = 0;
        for (at, case) in cases.iter().enumerate() {
            let Some(Some(in_lane)) = in_lanes.get(at) else {
                fell_back.push(*case);
                continue;
            };
            let mut length = 0;
            let alone = protect(role, &[*case], || {
                quickest.play_showing(case, &mut |state| length = state.moment().max(length))
            });
            match alone {
                Ok(alone) if alone == *in_lane => {
                    screened += 1;
                    let record = longest.entry(G::outcome_kind(&alone)).or_insert((0, *case));
                    if length > record.0 {
                        *record = (length, *case);
                    }
                }
                _ => {
                    self.settle_difference(&cases, at);
                    // A fault in the lanes may show in most games, and one tells enough.
                    break;
                }
            }
        }
        // The longest are counted with the oracle's cases, and not twice.
        lock(&self.coverage).count_screened(Source::Uniform, screened - longest.len() as u64);
        let longest = longest.into_values().map(|(_, case)| case).collect();
        self.check_block(&Block::new(Source::Rare, longest), number);
        self.check_block(&Block::new(Source::FellBack, fell_back), number);
    }

    /// The oracle says which path is wrong about the game at index `at`.
    fn settle_difference(&self, cases: &[Case<G>], at: usize) {
        let engines = &self.campaign().engines;
        if let Err(failure) = engines.check_all(&cases[at..=at]) {
            self.record(*failure, &cases[at..=at]);
        } else if let Err(failure) = engines.check_lane_of(cases, at) {
            self.record(*failure, cases);
        } else {
            self.record(engines.unrepeated_difference(at), cases);
        }
    }
}
