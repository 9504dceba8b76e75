//! Checks a block against the baseline: each case in lockstep, and then all in batches.

use std::sync::atomic::Ordering::SeqCst;

use super::ledger::Ledger;
use super::{Campaign, Screen, screen_by_scout};
use crate::diff::isolate::lock;
use crate::diff::{Failure, StateCount, batch, one_game};
use crate::generate::neighbours::Neighbourhood;
use crate::model::{Block, Case, Game, Rules, Source};

/// Block `n` is played as two batches, cut at `n` times this. It shares no factor with the usual
/// numbers of places to cut, so the engines get batches of every size.
const CUT_STRIDE: usize = 37;
/// Watching each game of a saved batch plays the batch once for each, so it is for small ones.
const MAX_LANES_WATCHED: usize = 100;

pub(super) struct BlockCheck<'a, G: Game> {
    ledger: &'a Ledger<G>,
    campaign: &'a Campaign<G>,
    block: &'a Block<G>,
    states: Vec<G::State>,
    /// The cases that are right when played alone, and their outcomes.
    passed: Vec<Case<G>>,
    outcomes: Vec<G::Outcome>,
}

impl<'a, G: Game> BlockCheck<'a, G> {
    pub fn run(ledger: &'a Ledger<G>, block: &'a Block<G>, number: u64) {
        let campaign = &ledger.session.campaign;
        let (states, passed, outcomes) = Default::default();
        let mut check = Self { ledger, campaign, block, states, passed, outcomes };
        check.each_alone();
        if block.source != Source::Saved || check.passes_in_each_lane() {
            check.in_two_batches(number);
        }
    }

    fn each_alone(&mut self) {
        let Self { ledger, campaign, block, .. } = *self;
        let session = &ledger.session;
        let rules = if block.source == Source::Saved { Rules::AsGiven } else { campaign.rules };
        // Unoptimized, as a user's tests may be, the oracle can need minutes for the suite.
        let screening = session.plan.screening.as_ref();
        let screens_overtime = screening.is_some_and(|it| it.screen == Screen::AgainstScout);
        for (index, &given) in block.cases.iter().enumerate() {
            if !ledger.may_start(block.source) {
                return;
            } else if screens_overtime && ledger.clock.is_overtime() {
                return screen_by_scout::screen(ledger, &block.cases[index..], block.source);
            }
            for case in rules.apply(given) {
                if let Err(failure) = self.one_case(case, case == rules.first(given)) {
                    ledger.record(*failure, &[case]);
                }
            }
            session.cases_played.fetch_add(1, SeqCst);
            session.suite_played.fetch_add((block.source == Source::HardSuite).into(), SeqCst);
        }
    }

    /// A deck is counted once, under however many rules it is played.
    fn one_case(&mut self, case: Case<G>, is_counted: bool) -> Result<(), Box<Failure>> {
        let engines = &self.campaign.engines;
        let Some(expected) = engines.expect(&case, &mut self.states)? else {
            lock(&self.ledger.coverage).skipped += u64::from(is_counted);
            return Ok(());
        };
        if is_counted {
            self.ledger.count(self.block.source, &expected);
        }
        let mut count = StateCount::default();
        let checked = one_game::check(engines, &expected, &mut count);
        *lock(&self.ledger.coverage).states.get_or_insert_default() += count;
        checked?;
        self.passed.push(case);
        self.outcomes.push(expected.outcome);
        Ok(())
    }

    /// A saved case may be wrong only in a lane, and only for a few moves.
    fn passes_in_each_lane(&self) -> bool {
        let engines = &self.campaign.engines;
        for (at, case) in self.passed.iter().enumerate() {
            let mut batches = Vec::new();
            for &seed in &self.block.neighbour_seeds {
                batches.push(Neighbourhood::of(case, seed, |other| engines.all_play(other)));
            }
            let is_a_fuzzers = !batches.is_empty();
            if !is_a_fuzzers && (2..=MAX_LANES_WATCHED).contains(&self.passed.len()) {
                batches.push(Neighbourhood { cases: self.passed.clone(), at });
            }
            for Neighbourhood { cases, at } in batches {
                let mut checked = batch::check_lane(engines, &cases, at);
                if is_a_fuzzers {
                    checked = checked.and_then(|()| batch::check_all(engines, &cases).map(drop));
                }
                if let Err(failure) = checked {
                    self.ledger.record(*failure, &cases);
                    return false;
                }
            }
        }
        true
    }

    fn in_two_batches(&self, number: u64) {
        let cut = (number as usize).wrapping_mul(CUT_STRIDE) % (self.passed.len() + 1);
        for part in [0..cut, cut..self.passed.len()] {
            let (cases, outcomes) = (&self.passed[part.clone()], &self.outcomes[part]);
            if let Err(failure) = batch::check_outcomes(&self.campaign.engines, cases, outcomes) {
                self.ledger.record(*failure, cases);
            }
        }
    }
}
