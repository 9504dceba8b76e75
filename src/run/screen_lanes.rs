//! Screens our own engines: holds their lanes to their one-game path.

use std::collections::BTreeMap;

use super::blocks::BlockCheck;
use super::ledger::Ledger;
use crate::diff::isolate::{NoOutcome, Role, lock, protect};
use crate::diff::{Caught, Engines, LaneScreen};
use crate::generate::neighbours::Neighbourhood;
use crate::model::random::{mutated, rng_for};
use crate::model::{Block, Case, Engine, Game, Source, State};

/// The batches around rare games in each round. They take about a third of its time.
const NEIGHBOURHOODS: u64 = 40;
/// One round in this many repeats its games, until a 16-bit count of games or steps would overflow.
const HUGE_ONE_IN: u64 = 53;
const HUGE_BATCH: usize = 70_000;

/// The longest game of each outcome, and its length.
type Longest<G> = BTreeMap<&'static str, (u64, Case<G>)>;

/// Plays the `given` decks as one batch, and then some of the `suite` in batches of other shapes.
pub(super) fn screen<G: Game>(
    ledger: &Ledger<G>,
    given: &[Case<G>],
    suite: &[Case<G>],
    round: u64,
) {
    let screened = unrelated_games(ledger, given, round);
    if let Err(Caught { failure, cases }) = screened.and_then(|()| rare_games(ledger, suite, round))
    {
        ledger.record(*failure, &cases);
    }
}

/// Only games that the lanes finish are counted. One that falls back would be compared with
/// itself, so it goes to the oracle, as does the longest of each outcome.
fn unrelated_games<G: Game>(
    ledger: &Ledger<G>,
    given: &[Case<G>],
    round: u64,
) -> Result<(), Caught<G>> {
    let campaign = &ledger.session.campaign;
    // Each deck gets one rule. Every other round mixes them, which is a path of its own.
    let under_one_rule = |(index, &case): (usize, &Case<G>)| {
        let variants = campaign.rules.apply(case);
        variants[index * (round as usize % 2) % variants.len()]
    };
    let size = if (round + 1).is_multiple_of(HUGE_ONE_IN) { HUGE_BATCH } else { given.len() };
    let cases: Vec<_> = given.iter().enumerate().map(under_one_rule).cycle().take(size).collect();
    // The engines take turns, two rounds each.
    let index = round as usize / 2 % campaign.engines.checked.len();
    let lanes = LaneScreen { engines: &campaign.engines, index, cases: &cases };
    let mut longest = Longest::new();
    let screened =
        lanes.compare(lanes.play()?, |case| measured(lanes.engines, case, &mut longest))?;

    // The longest are counted with the oracle's cases, and not twice.
    let count = screened.compared - longest.len() as u64;
    lock(&ledger.coverage).count_screened(Source::Uniform, count);
    let longest = longest.into_values().map(|(_, case)| case).collect();
    BlockCheck::run(ledger, &Block::new(Source::Rare, longest), round);
    BlockCheck::run(ledger, &Block::new(Source::FellBack, screened.fell_back), round);
    Ok(())
}

/// The suite's decks take turns, as they are on one lap and with a change on the next.
fn rare_games<G: Game>(ledger: &Ledger<G>, suite: &[Case<G>], round: u64) -> Result<(), Caught<G>> {
    let (campaign, header) = (&ledger.session.campaign, &ledger.session.plan.header);
    let engines = &campaign.engines;
    let shard = header.shard.map_or(0, |shard| shard.index);
    let rng = &mut rng_for(header.seed.unwrap_or(0) ^ shard << 32, round);
    for nth in (round * NEIGHBOURHOODS..(round + 1) * NEIGHBOURHOODS).filter(|_| !suite.is_empty())
    {
        let (lap, place) = (nth as usize / suite.len(), nth as usize % suite.len());
        let case = if lap % 2 == 0 { suite[place] } else { mutated(rng, suite[place]) };
        let variants = campaign.rules.apply(case);
        let case = variants[rng.usize(..variants.len())];
        let is_wanted = |other: &Case<G>| campaign.rules.first(*other) == *other;
        let cases = &Neighbourhood::of(&case, rng.u64(..), is_wanted).cases;
        let lanes = LaneScreen { engines, index: rng.usize(..engines.checked.len()), cases };
        let (role, quickest) = quickest(engines);
        let screened =
            lanes.compare(lanes.play()?, |case| protect(role, &[*case], || quickest.play(case)))?;
        lock(&ledger.coverage).count_screened(Source::Rare, screened.compared);
    }
    Ok(())
}

fn quickest<G: Game>(engines: &Engines<G>) -> (Role, &dyn Engine<G>) {
    engines.each_checked().last().expect("an engine is checked")
}

/// Plays one game alone, and keeps it if it is the longest of its outcome.
fn measured<G: Game>(
    engines: &Engines<G>,
    case: &Case<G>,
    longest: &mut Longest<G>,
) -> Result<G::Outcome, NoOutcome> {
    let (role, engine) = quickest(engines);
    let mut length = 0;
    let outcome = protect(role, &[*case], || {
        engine.play_showing(case, &mut |state| length = state.moment().max(length))
    })?;
    let record = longest.entry(G::outcome_kind(&outcome)).or_insert((0, *case));
    if length > record.0 {
        *record = (length, *case);
    }
    Ok(outcome)
}
