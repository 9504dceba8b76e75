//! The library's way in: check an engine from a test.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Duration;

use super::{
    Budget, CheckError, Harness, Plan, Replay, Rerun, Statistics, assert_passed, play, run_in_turn,
};
use crate::diff::Engines;
use crate::diff::isolate::Guards;
use crate::generate::stream::Mix;
use crate::model::{Engine, Game, PlainEngine, PlainGame, Rules};
use crate::report::{Command, Header, Report};
use crate::store::{FileError, FindingStore, replay};

const DEFAULT_CASES: u64 = 20_000;

/// Checks an engine against its game's oracle, with the settings of [`Check::new`]. It installs
/// [handlers in the process](Check#handlers).
///
/// # Panics
/// With the report, at the first difference.
#[track_caller]
pub fn check<G: Game>(engine: impl Engine<G>) {
    Check::new(engine).fail_fast().assert();
}

/// A comparison of two engines. It replays saved findings, plays the game's hard suite, and then
/// plays uniform and rare decks on all cores. Each fault is shrunk and saved once.
///
/// An engine's batch code is checked too, in batches of several shapes and move by move.
///
/// With a time limit, it also screens many more decks: it compares outcomes alone with those of
/// [`Game::scout`], and takes any difference to the oracle.
///
/// If the environment variable `TWINDECK_REPLAY` names a path, only that is played.
///
/// ```no_run
/// # use twindeck::games::hit_or_miss::{Fast, Naive as OldEngine};
/// # #[allow(non_snake_case)] let NewEngine = Fast::default();
/// twindeck::Check::new(NewEngine)
///     .against(OldEngine)      // in place of the naive engine
///     .every_legal_case()      // odd decks, small games, both give-up rules
///     .seed(7)
///     .jobs(1)                 // threads, in place of one for each core
///     .time(std::time::Duration::from_secs(60))
///     .assert();               // or .run(), for the Report
/// ```
///
/// # Handlers
///
/// To report an engine that panics or kills the process, the first check installs these, and they
/// stay until the process ends. [`Check::without_handlers`] goes without.
///
/// - A panic hook keeps an engine's panic quiet and notes its place.
/// - On Unix, handlers of `SIGABRT`, `SIGBUS`, `SIGFPE`, `SIGILL`, `SIGSEGV` and `SIGTRAP`, and an
///   `atexit` handler, hold a dying engine's thread while its case is saved.
///
/// They act only while an engine plays. Any other panic or signal goes to the hook or handler that
/// was there before.
///
/// To see that a finding replays, a check that has failed also starts the test or the program again.
/// That process ends inside the same check.
#[must_use]
pub struct Check<G: Game>(PlainCheck, PhantomData<G>);

/// All of a [`Check`] but the type of its game.
pub(crate) struct PlainCheck {
    pub harness: Harness,
    pub seed: u64,
    pub budget: Budget,
    mix: Mix,
    can_screen: bool,
    replay: Option<PathBuf>,
}

impl<G: Game> Check<G> {
    /// Checks `engine` against the oracle on standard decks under the standard rules, with seed 0.
    /// It plays the whole hard suite, and goes on until 20,000 cases or 8 seconds, whichever comes
    /// first. Findings go to `findings/`.
    pub fn new(engine: impl Engine<G>) -> Self {
        Self(PlainCheck::new(PlainGame::of::<G>(), PlainEngine::new(engine)), PhantomData)
    }

    /// Takes `baseline` as right, in place of the oracle.
    pub fn against(mut self, baseline: impl Engine<G>) -> Self {
        self.0.harness.engines.baseline = PlainEngine::new(baseline);
        // The measures are made for the oracle's states.
        self.0.harness.statistics = Statistics::Events(|_| None);
        self.0.can_screen = false;
        self
    }

    /// Chooses the fresh decks.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = seed;
        self
    }

    /// Plays just this many cases, however long they take.
    pub fn cases(mut self, cases: u64) -> Self {
        self.0.budget = Budget::of_cases(cases);
        self
    }

    /// Plays for just this long, even if that cuts the hard suite short.
    pub fn time(mut self, time: Duration) -> Self {
        self.0.budget = Budget::of_time(time);
        self
    }

    /// Plays on this many threads, in place of one for each core. 0 counts as 1.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.0.harness.jobs = jobs.max(1);
        self
    }

    /// Also plays odd decks, small games and every variant of the rules.
    pub fn every_legal_case(mut self) -> Self {
        self.0.harness.rules = Rules::All;
        self.0.mix = Mix::AnySize;
        self
    }

    /// Plays uniform shuffles alone, which shows how much the rare games add.
    pub fn uniform_only(mut self) -> Self {
        self.0.mix = Mix::Uniform;
        self.0.can_screen = false;
        self
    }

    /// Stops at the first finding.
    pub fn fail_fast(mut self) -> Self {
        self.0.harness.fail_fast = true;
        self
    }

    /// Calls an engine hung after this long on one case, in place of 5 seconds.
    pub fn hang_limit(mut self, limit: Duration) -> Self {
        let has_handlers = self.0.harness.guards.has_handlers;
        self.0.harness.guards = Guards { has_handlers, ..Guards::with_limit(limit) };
        self
    }

    /// Installs none of the [handlers](Check#handlers). A panic is still a finding, but your own
    /// hook sees it each time, and the report lacks its place. An engine that kills the process
    /// does so with no report, and no finding is tried in a new process.
    pub fn without_handlers(mut self) -> Self {
        self.0.harness.guards.has_handlers = false;
        self
    }

    /// Saves findings in this folder, and replays those that are there.
    pub fn findings(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.harness.store = Some(FindingStore::new(folder));
        self
    }

    /// Plays only a finding, a libFuzzer artifact or a judge input; or the findings and artifacts
    /// in a folder.
    pub fn replay(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.replay = Some(path.into());
        self
    }

    /// Runs the check. If an engine kills the process, this saves the case, prints the findings of
    /// every check in the process to standard error, and exits with status 1.
    ///
    /// # Errors
    /// If a saved finding cannot be read.
    pub fn run(mut self) -> Result<Report, CheckError> {
        self.0.run()
    }

    /// Runs the check as a test.
    ///
    /// # Panics
    /// With the report, if anything is found or no case could be compared.
    #[track_caller]
    pub fn assert(mut self) {
        assert_passed(self.0.run());
    }
}

impl PlainCheck {
    pub fn new(game: &'static PlainGame, engine: PlainEngine<'static>) -> Self {
        let mut harness = Harness::new(Engines::new(game, vec![engine]), Rerun::Nowhere);
        harness.store = Some(FindingStore::new(FindingStore::DEFAULT_FOLDER));
        // The suite has no more cases than lines.
        let cases = DEFAULT_CASES.max(game.hard_suite.lines().count() as u64);
        let budget = Budget::by_default(Budget::TIME_OF_A_TEST, Some(cases));
        Self { harness, seed: 0, budget, mix: Mix::Standard, can_screen: true, replay: None }
    }

    pub fn run(&mut self) -> Result<Report, CheckError> {
        run_in_turn(&mut |rerun| {
            let plan = self.plan()?;
            self.harness.rerun =
                if self.harness.guards.has_handlers { rerun } else { Rerun::of_this_thread(None) };
            Ok(play(self.harness.clone(), plan, &|_| {}))
        })
    }

    fn plan(&mut self) -> Result<Plan, FileError> {
        let (game, header) = (self.harness.engines.game, Header::new(Command::Check));
        if let Some(Replay { path, may_be_idle }) = Replay::asked_for(self.replay.clone())? {
            self.harness.store = None;
            let mut plan = Plan::replaying(game, header, replay::load(game, &path)?);
            plan.may_be_idle = may_be_idle;
            return Ok(plan);
        }
        let mut plan =
            Plan::drawing(game, Header { seed: Some(self.seed), ..header }, self.mix, self.budget);
        if let Some(store) = &self.harness.store {
            plan.saved = store.load(game)?;
        }
        if self.can_screen {
            plan.screen(Mix::Quick);
        }
        Ok(plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::TenTwentyThirty;
    use crate::games::ten_twenty_thirty::{Case, Fast, Naive, Outcome};
    use crate::generate::suite::hard_suite;

    #[test]
    fn nothing_is_screened_beyond_a_count_or_a_chosen_baseline() {
        let screens =
            |mut check: Check<TenTwentyThirty>| check.0.plan().unwrap().screening.is_some();
        let outcomes_only = || Check::new(|case: &Case| Naive.play(case));
        assert!(screens(outcomes_only()) && screens(outcomes_only().time(Budget::TIME_OF_A_TEST)));
        assert!(!screens(outcomes_only().cases(600)));
        assert!(!screens(outcomes_only().against(Naive)));
        assert!(!screens(outcomes_only().uniform_only()));
    }

    #[test]
    fn the_default_budget_covers_the_suite_when_the_time_is_up() {
        let last: Case = *hard_suite().last().unwrap();
        let engine = move |case: &Case| {
            if *case == last { Outcome::Win(1) } else { Fast::default().play(case) }
        };
        let folder = tempfile::tempdir().unwrap();
        let mut check = Check::new(engine).findings(folder.path());
        check.0.budget = Budget::by_default(Duration::ZERO, None);
        let report = check.run().unwrap();
        assert_eq!(report.failing_cases(), [last]);
        assert_eq!((report.counts.suite.unwrap().played, report.cases()), (2000, 2000));
    }
}
