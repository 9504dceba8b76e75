//! A target whose inputs are a game's.

use std::path::Path;
use std::sync::Arc;

use super::crash::{artifact_folder, cargo_fuzz_run, offer_to_keep};
use super::tally;
use super::target::{self, Target, refuse_to_check_nothing};
use crate::diff::isolate::{Loss, Role, Watch};
use crate::diff::{Among, Batching, Engines, Expected, Failure, Listener, StateCount};
use crate::model::{InPlay, PlainCase};
use crate::report::{Command, FindingReport, Header, Report};
use crate::run::{Harness, Plan, Rerun, Statistics, play};
use crate::store::{FileError, FindingStore, FuzzTarget, replay};

pub(super) type Checked = Result<(), Box<Failure>>;

/// `subject` says what the target checks.
#[track_caller]
pub(super) fn run(
    harness: Harness,
    subject: &dyn Fn() -> String,
    check: Box<dyn FnOnce(&Harness) -> Checked + Send>,
) {
    let harness = Arc::new(harness);
    let (engines, own) = (&harness.engines, harness.clone());
    target::run(
        harness.clone(),
        &|| tally::open_for_a_game(engines.game, &subject(), engines.baseline.name()),
        Box::new(move |watch| check(&own).err().map(|failure| settle(&own, *failure, watch))),
    );
}

impl Target for Harness {
    fn name(&self) -> String {
        format!("{} {}", self.engines.game.name, self.engines.describe())
    }

    fn empty_report(&self) -> Report {
        Report::new(self.engines.game, Header::new(Command::Check))
    }

    fn settle_loss(&self, loss: Loss, watch: &Watch) -> FindingReport {
        settle(self, self.engines.lost(loss), watch)
    }

    fn replay(&self, path: &Path) -> Result<Report, FileError> {
        let game = self.engines.game;
        let plan = Plan::replaying(game, Header::new(Command::Replay), replay::load(game, path)?);
        Ok(play(Harness { store: None, jobs: 1, ..equipped(self) }, plan, &|_| {}))
    }
}

/// The harness with what only a failure needs. Outside a build by cargo-fuzz, the caller is an
/// ordinary test and wants no files.
fn equipped(harness: &Harness) -> Harness {
    let mut harness = harness.clone();
    if !cfg!(fuzzing) {
        harness.statistics = Statistics::Events(|_| None);
        return harness;
    }
    harness.store = Some(FindingStore::new(artifact_folder()));
    harness.rerun = Rerun::FuzzTarget(harness.own_code.is_none().then(cargo_fuzz_run));
    harness
}

fn settle(harness: &Harness, failure: Failure, watch: &Watch) -> FindingReport {
    let (game, mut harness) = (harness.engines.game, equipped(harness));
    if failure.engine == Role::Reference && cfg!(fuzzing) {
        // `twindeck replay` has no C++ in it.
        harness.rerun = Rerun::FuzzTarget(Some(cargo_fuzz_run()));
    }
    let folder = match (&failure.in_play, &harness.own_code) {
        (_, None) => Path::new(FindingStore::DEFAULT_FOLDER).join(game.name),
        (InPlay::Position(_), _) => Path::new("tests/corpus").join(FuzzTarget::Position.name(game)),
        (InPlay::Text(_), _) => Path::new("tests/corpus").join(FuzzTarget::Parser.name(game)),
        _ => "tests/regressions".into(),
    };
    let mut report = Arc::new(harness).settle(failure, vec![watch.history()]);
    offer_to_keep(&mut report, &folder);
    report
}

/// Checks each case in lockstep, and then all as one batch.
pub(super) fn check_together(engines: &Engines, cases: &[PlainCase]) -> Checked {
    let mut heard = Heard::default();
    engines.check(cases, Batching::Whole, &mut heard);
    refuse_to_check_nothing(!heard.games.is_empty());
    if let Some(failure) = heard.failure {
        return Err(failure.into());
    }
    tally::add(|tally| heard.games.iter().for_each(|(case, states)| tally.count(case, *states)));
    Ok(())
}

/// Checks one game under each of these rules, alone and among neighbours. It counts as the `deck`.
pub(super) fn check_among_neighbours(
    engines: &Engines,
    (deck, variants): (&PlainCase, &[PlainCase]),
    among: Among,
) -> Checked {
    let mut counts = Vec::new();
    for case in variants {
        counts.extend(engines.check_among_neighbours(case, among)?);
    }
    refuse_to_check_nothing(!counts.is_empty());
    tally::add(|tally| {
        tally.screened += counts.iter().map(|count| count.screened).sum::<u64>();
        counts.first().inspect(|count| tally.count(deck, count.states));
    });
    Ok(())
}

/// The different games that a check has compared, up to its first failure.
#[derive(Default)]
struct Heard {
    games: Vec<(PlainCase, StateCount)>,
    failure: Option<Failure>,
}

impl Listener for Heard {
    fn may_go_on(&mut self) -> bool {
        self.failure.is_none()
    }

    fn compared(&mut self, _: usize, expected: &Expected, states: StateCount) {
        if !self.games.contains(&(expected.case, states)) {
            self.games.push((expected.case, states));
        }
    }

    fn caught(&mut self, mut failures: Vec<Failure>) {
        self.failure.get_or_insert(failures.swap_remove(0));
    }
}
