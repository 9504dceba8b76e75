//! The library's way in: check an engine from a test.

use std::any::Any;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io, thread};

use super::campaign::Campaign;
use crate::compare::engines::Engines;
use crate::generate::stream::{Block, Mix, Rules, SCREENED, Stream};
use crate::isolate::guard;
use crate::model::{Engine, Game};
use crate::report::{Report, Shard};
use crate::store::saved;
use crate::text::shell_word;

const REPLAY_VARIABLE: &str = "TWINDECK_REPLAY";
/// Blocks screened for each that the oracle plays, which gives them some two thirds of the time.
const SCREENED_PER_BLOCK: u64 = 9;

/// Checks an engine against its game's oracle, with the settings of [`Check::new`].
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
#[must_use]
pub struct Check<G: Game> {
    campaign: Campaign<G>,
    seed: u64,
    cases: Option<u64>,
    mix: Mix,
    can_screen: bool,
    replay: Option<PathBuf>,
}

/// Why a check could not run: a saved finding cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CheckError(String);

impl<G: Game> Check<G> {
    /// Checks `engine` against the oracle on standard decks under the standard rules, with seed 0,
    /// for 20,000 cases or 8 seconds, whichever ends first. Findings go to `findings/`.
    pub fn new(engine: impl Engine<G>) -> Self {
        let again = command_that_runs_this();
        let replay_command =
            move |path: &Path| format!("{REPLAY_VARIABLE}={} {again}", shell_word(path));
        // Screening an engine against itself could find nothing.
        let can_screen = engine.type_id() != G::scout().type_id();
        let engines = Engines(vec![Box::new(G::oracle()), Box::new(engine)]);
        let (time, out) = (Some(Duration::from_secs(8)), Some("findings".into()));
        let campaign = Campaign { time, out, ..Campaign::new(engines, replay_command) };
        Self {
            campaign,
            seed: 0,
            cases: Some(20_000),
            mix: Mix::Standard,
            can_screen,
            replay: None,
        }
    }

    /// Takes `baseline` as right, in place of the oracle.
    pub fn against(mut self, baseline: impl Engine<G>) -> Self {
        self.campaign.engines.0[0] = Box::new(baseline);
        (self.campaign.measure, self.can_screen) = (false, false);
        self
    }

    /// Chooses the fresh decks.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Plays just this many cases, however long they take.
    pub fn cases(mut self, cases: u64) -> Self {
        (self.cases, self.campaign.time) = (Some(cases), None);
        self
    }

    /// Plays for just this long.
    pub fn time(mut self, time: Duration) -> Self {
        (self.cases, self.campaign.time) = (None, Some(time));
        self
    }

    /// Also plays odd decks, small games and every variant of the rules.
    pub fn every_legal_case(mut self) -> Self {
        (self.mix, self.campaign.rules) = (Mix::AnySize, Rules::All);
        self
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

    /// Saves findings in this folder, and replays those that are there.
    pub fn findings(mut self, folder: impl Into<PathBuf>) -> Self {
        self.campaign.out = Some(folder.into());
        self
    }

    /// Plays only a finding or a libFuzzer artifact, or those in a folder.
    pub fn replay(self, path: impl Into<PathBuf>) -> Self {
        Self { replay: Some(path.into()), ..self }
    }

    /// Runs the check. If an engine kills the process, this saves the case, prints the report to
    /// standard error and exits with status 1.
    ///
    /// # Errors
    /// If a saved finding cannot be read.
    pub fn run(self) -> Result<Report, CheckError> {
        let mut report = match self.replay.or(env::var_os(REPLAY_VARIABLE).map(PathBuf::from)) {
            Some(path) => {
                self.campaign.run(saved::load(&path).map_err(CheckError)?, |_| None, &|_| {})
            }
            None => {
                let saved =
                    self.campaign.out.as_deref().map_or(Ok(Vec::new()), saved::load_findings);
                let stream = Stream::new(self.seed, self.mix, self.cases, Shard::WHOLE);
                let screened = (self.can_screen && self.campaign.time.is_some())
                    .then(|| Stream::new(!self.seed, Mix::Quick, None, Shard::WHOLE));
                let blocks = move |nth| match &screened {
                    Some(screened) => interleaved(&stream, screened, nth),
                    None => stream.block(nth),
                };
                let report = self.campaign.run(saved.map_err(CheckError)?, blocks, &|_| {});
                Report { seed: Some(self.seed), ..report }
            }
        };
        report.command = "check".to_owned();
        if guard::is_dying() {
            // Not `eprint!`, whose text a test harness would hold back and lose.
            let _ = write!(io::stderr(), "{report}");
            guard::exit_now();
        }
        Ok(report)
    }

    /// Runs the check as a test.
    ///
    /// # Panics
    /// With the report, if anything is found or no case could be compared.
    #[track_caller]
    pub fn assert(self) {
        match self.run() {
            Ok(report) if !report.passed() => panic!("{report}"),
            Ok(report)
                if report.cases + report.replayed == 0
                    && env::var_os(REPLAY_VARIABLE).is_none() =>
            {
                panic!("no case was compared\n{report}")
            }
            Ok(_) => {}
            Err(error) => panic!("{error}"),
        }
    }
}

/// The `nth` block of both streams together, until `compared` ends.
fn interleaved<G: Game>(compared: &Stream<G>, screened: &Stream<G>, nth: u64) -> Option<Block<G>> {
    let lap = nth / (SCREENED_PER_BLOCK + 1);
    if nth.is_multiple_of(SCREENED_PER_BLOCK + 1) {
        return compared.block(lap);
    }
    compared.size_of(lap + 1)?;
    Some(Block { source: SCREENED, ..screened.block(nth - lap - 1)? })
}

/// Rust's test harness names each thread after its test.
fn command_that_runs_this() -> String {
    match thread::current().name() {
        Some(test) if test != "main" => format!("cargo test {}", shell_word(test)),
        _ => env::args_os().map(shell_word).collect::<Vec<_>>().join(" "),
    }
}
