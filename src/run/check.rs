//! The library's way in: check an engine from a test.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, thread};

use super::exit_handler::Running;
use super::{Budget, Campaign, Plan, Screen, Screening, Statistics, play};
use crate::diff::Engines;
use crate::generate::stream::Mix;
use crate::model::{Engine, Game, Rules, Shard};
use crate::report::{Command, Header, Report};
use crate::store::{FileError, FindingStore, replay};
use crate::text::{shell_path, shell_word};

const REPLAY_VARIABLE: &str = "TWINDECK_REPLAY";
/// Short enough to leave in a test suite.
const DEFAULT_TIME: Duration = Duration::from_secs(8);
const DEFAULT_CASES: u64 = 20_000;
/// Screening plays about five times the cases a second that lockstep does, but only lockstep sees
/// a difference that cancels out.
const SCREENING_SHARE: f64 = 0.6;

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
/// With a time limit, it also screens many more decks: it compares outcomes alone with those of
/// [`Game::scout`], and takes any difference to the oracle.
///
/// If the environment variable `TWINDECK_REPLAY` names a path, only that is played.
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
/// They act only while an engine plays on one of a check's threads. Any other panic or signal goes
/// to the hook or handler that was there before.
#[must_use]
pub struct Check<G: Game> {
    campaign: Campaign<G>,
    seed: u64,
    budget: Budget,
    mix: Mix,
    can_screen: bool,
    replay: Option<PathBuf>,
}

/// Why a check could not run: a saved finding cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CheckError(String);

impl<G: Game> Check<G> {
    /// Checks `engine` against the oracle on standard decks under the standard rules, with seed 0.
    /// It plays the whole hard suite, and goes on until 20,000 cases or 8 seconds, whichever comes
    /// first. What is left of the suite by then is screened. Findings go to `findings/`.
    pub fn new(engine: impl Engine<G>) -> Self {
        // Screening an engine against itself could find nothing.
        let can_screen = engine.type_id() != G::scout().type_id();
        let mut campaign = Campaign::new(Engines::pair(G::oracle(), engine), replay_command());
        campaign.store = Some(FindingStore::new(FindingStore::DEFAULT_FOLDER));
        let budget = Budget::by_default(DEFAULT_TIME, Some(DEFAULT_CASES.max(suite_lines::<G>())));
        Self { campaign, seed: 0, budget, mix: Mix::Standard, can_screen, replay: None }
    }

    /// Takes `baseline` as right, in place of the oracle.
    pub fn against(mut self, baseline: impl Engine<G>) -> Self {
        self.campaign.engines.baseline = Box::new(baseline);
        // The measures are made for the oracle's states.
        self.campaign.statistics = Statistics::Events(|_| None);
        Self { can_screen: false, ..self }
    }

    /// Chooses the fresh decks.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays just this many cases, however long they take.
    pub fn cases(self, cases: u64) -> Self {
        Self { budget: Budget::of_cases(cases), ..self }
    }

    /// Plays for just this long, even if that cuts the hard suite short.
    pub fn time(self, time: Duration) -> Self {
        Self { budget: Budget::of_time(time), ..self }
    }

    /// Plays on this many threads, in place of one for each core. 0 counts as 1.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.campaign.jobs = jobs.max(1);
        self
    }

    /// Also plays odd decks, small games and every variant of the rules.
    pub fn every_legal_case(mut self) -> Self {
        self.campaign.rules = Rules::All;
        Self { mix: Mix::AnySize, ..self }
    }

    /// Plays uniform shuffles alone, which shows how much the rare games add.
    pub fn uniform_only(self) -> Self {
        Self { mix: Mix::Uniform, can_screen: false, ..self }
    }

    /// Stops at the first finding.
    pub fn fail_fast(mut self) -> Self {
        self.campaign.fail_fast = true;
        self
    }

    /// Calls an engine hung after this long on one case, in place of 5 seconds.
    pub fn hang_limit(mut self, limit: Duration) -> Self {
        self.campaign.hang_limit = limit;
        self
    }

    /// Installs none of the [handlers](Check#handlers). A panic is still a finding, but your own
    /// hook sees it each time, and the report lacks its place. An engine that kills the process
    /// does so with no report.
    pub fn without_handlers(mut self) -> Self {
        self.campaign.installs_handlers = false;
        self
    }

    /// Saves findings in this folder, and replays those that are there.
    pub fn findings(mut self, folder: impl Into<PathBuf>) -> Self {
        self.campaign.store = Some(FindingStore::new(folder));
        self
    }

    /// Plays only a finding, a libFuzzer artifact or a judge input; or the findings and artifacts
    /// in a folder.
    pub fn replay(self, path: impl Into<PathBuf>) -> Self {
        Self { replay: Some(path.into()), ..self }
    }

    /// Runs the check. If an engine kills the process, this saves the case, prints the findings of
    /// every check in the process to standard error, and exits with status 1.
    ///
    /// # Errors
    /// If a saved finding cannot be read.
    pub fn run(self) -> Result<Report, CheckError> {
        let plan = self.plan().map_err(|cause| CheckError(cause.to_string()))?;
        let running = Running::start();
        let report = play(self.campaign, plan, &|_| {});
        running.finish(&report);
        Ok(report)
    }

    /// Runs the check as a test.
    ///
    /// # Panics
    /// With the report, if anything is found or no case could be compared.
    #[track_caller]
    pub fn assert(self) {
        match self.run() {
            Ok(report) => assert!(report.passed(), "{report}"),
            Err(error) => panic!("{error}"),
        }
    }

    fn plan(&self) -> Result<Plan<G>, FileError> {
        let header = Header::new(Command::Check);
        if let Some(path) = &self.replay {
            return Ok(Plan::replaying(header, replay::load(path)?));
        }
        if let Some(path) = env::var_os(REPLAY_VARIABLE) {
            // The variable reaches every check in the test binary, whatever its game.
            let mut plan = Plan::replaying(header, replay::load(path.as_ref())?);
            plan.may_be_idle = true;
            return Ok(plan);
        }
        let header = Header { seed: Some(self.seed), ..header };
        let mut plan = Plan::drawing(header, self.mix, self.budget);
        if let Some(store) = &self.campaign.store {
            plan.first = store.load()?;
        }
        if self.can_screen && self.budget.time.is_some() {
            let screen = Screen::AgainstScout;
            plan.screening = Some(Screening::drawing(
                self.seed,
                Mix::Quick,
                Shard::WHOLE,
                SCREENING_SHARE,
                screen,
            ));
        }
        Ok(plan)
    }
}

/// No fewer than the hard suite's cases.
fn suite_lines<G: Game>() -> u64 {
    G::HARD_SUITE.lines().count() as u64
}

/// Makes the command that runs the calling test or program again, on one finding.
fn replay_command() -> impl Fn(&Path) -> String + Send + Sync + 'static {
    // Rust's test harness names each thread after its test. Some faults show in one profile only.
    let profile = if cfg!(debug_assertions) { "" } else { " --release" };
    let command = match thread::current().name() {
        Some(test) if test != "main" => format!("cargo test{profile} {}", shell_word(test)),
        _ => env::args_os().map(shell_word).collect::<Vec<_>>().join(" "),
    };
    move |path| format!("{REPLAY_VARIABLE}={} {command}", shell_path(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::TenTwentyThirty;
    use crate::games::ten_twenty_thirty::{Case, Fast, Naive, Outcome};
    use crate::generate::suite::hard_suite;

    #[test]
    fn nothing_is_screened_against_itself_or_beyond_a_count_or_a_chosen_baseline() {
        let screens = |check: Check<TenTwentyThirty>| check.plan().unwrap().screening.is_some();
        let outcomes_only = || Check::new(|case: &Case| Naive.play(case));
        assert!(screens(outcomes_only()) && screens(outcomes_only().time(DEFAULT_TIME)));
        assert!(!screens(Check::new(Fast::default())));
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
        let check = Check::new(engine).findings(folder.path());
        let report =
            Check { budget: Budget::by_default(Duration::ZERO, None), ..check }.run().unwrap();
        assert_eq!(report.failing_cases(), [last]);
        assert_eq!(report.counts.suite.unwrap().played, 2000);
    }
}
