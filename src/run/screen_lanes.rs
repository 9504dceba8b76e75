//! Screens our own engines: holds their lanes to their one-game path.

use std::collections::BTreeMap;

use super::Campaign;
use super::blocks::BlockCheck;
use super::ledger::Ledger;
use crate::diff::isolate::{lock, protect};
use crate::diff::{Caught, screen_lanes};
use crate::model::{Block, Case, Game, Source, State};

/// Only games that the lanes finish are counted. One that falls back would be compared with
/// itself, so it goes to the oracle, as does the longest of each outcome.
pub(super) fn screen<G: Game>(ledger: &Ledger<G>, given: &[Case<G>], round: u64) {
    let Campaign { engines, rules, .. } = &ledger.session.campaign;
    let Some((role, quickest)) = engines.each_checked().last() else { return };
    // Each deck gets one rule. Every other round mixes them, which is a path of its own.
    let under_one_rule = |(index, &case): (usize, &Case<G>)| {
        let variants = rules.apply(case);
        variants[index * (round as usize % 2) % variants.len()]
    };
    let cases: Vec<_> = given.iter().enumerate().map(under_one_rule).collect();

    let mut longest: BTreeMap<&str, (u64, Case<G>)> = BTreeMap::new();
    let play_alone = |case: &Case<G>| {
        let mut length = 0;
        let outcome = protect(role, &[*case], || {
            quickest.play_showing(case, &mut |state| length = state.moment().max(length))
        })?;
        let record = longest.entry(G::outcome_kind(&outcome)).or_insert((0, *case));
        if length > record.0 {
            *record = (length, *case);
        }
        Ok(outcome)
    };
    // The engines take turns, two rounds each.
    let turn = round as usize / 2 % engines.checked.len();
    let fell_back = match screen_lanes(engines, turn, &cases, play_alone) {
        Ok(fell_back) => fell_back,
        Err(Caught { failure, cases }) => return ledger.record(*failure, &cases),
    };

    let screened = cases.len() - fell_back.len() - longest.len();
    lock(&ledger.coverage).count_screened(Source::Uniform, screened as u64);
    let longest = longest.into_values().map(|(_, case)| case).collect();
    BlockCheck::run(ledger, &Block::new(Source::Rare, longest), round);
    BlockCheck::run(ledger, &Block::new(Source::FellBack, fell_back), round);
}
