//! The decks on which two versions are timed, cut into runs of a few hundredths of a second.

use std::time::{Duration, Instant};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::Decks;
use super::layout::Layout;
use super::slowest::{DeckTimer, longest_games};
use crate::generate::decks::shuffles;
use crate::generate::suite::hard_suite;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Source, Verdict};
use crate::program::problem::{Test, Versions, Workload};
use crate::program::runner::Runner;
use crate::report::WorstCase;
use crate::run::{SHUFFLED_RUNS, cases_in_a_run, costliest, dealt_out};

/// Looking for the worst deck takes about this long.
const WORST_SEARCH_TIME: Duration = Duration::from_secs(1);
/// After a slow start-up, a run needs this many times as much work to stand out from it.
const WORK_PER_START_UP: f64 = 2.0;
/// A run with this much work is long enough to size the others by.
const TRIAL_WORK: Duration = Duration::from_millis(5);

pub(super) fn of<G: Judged>(decks: &Decks<G>, versions: Versions) -> Result<Vec<Workload>> {
    let most = decks.batches.most_cases;
    let mut workloads = Vec::new();
    for (source, mut cases) in kinds(decks) {
        let start_up = longest_games(cases.iter().copied().take(most.min(256)).collect()).pop();
        let start_up = Vec::from_iter(start_up);
        let old = Speed::of(versions.old, &cases, &start_up, most)?;
        let new = Speed::of(versions.new, &cases, &start_up, most)?;
        let least_work = WORK_PER_START_UP * old.start_up.max(new.start_up);
        let size = cases_in_a_run([old.seconds_a_deck, new.seconds_a_deck], least_work);
        let slower = old.seconds_a_deck.max(new.seconds_a_deck);
        let within_the_limit = versions.new.timeout.as_secs_f64() / 2.0 / slower;
        let size = size.min(within_the_limit as usize).clamp(1, most);
        match source {
            Source::Uniform => cases.truncate(SHUFFLED_RUNS * size),
            // A few decks are over too soon to time.
            Source::Input => cases = cases.repeat((size / cases.len()).max(1)),
            _ => {}
        }
        let origin = format!("some decks ({})", source.name());
        let tests = dealt_out(&cases, size).iter().map(|run| test(run, &origin)).collect();
        let start_up = Some(test(&start_up, &origin));
        workloads.push(Workload { name: source.name(), tests, are_tests_alike: true, start_up });
    }
    Ok(workloads)
}

pub(super) fn worst_deck<G: Judged>(
    mut cases: Vec<Case<G>>,
    versions: Versions,
    most_in_a_batch: usize,
) -> Result<Option<WorstCase>> {
    let mut seen = FxHashSet::default();
    cases.retain(|&case| seen.insert(case));
    let cases = longest_games(cases);
    let mut old = DeckTimer::new(versions.old, most_in_a_batch);
    let mut new = DeckTimer::new(versions.new, most_in_a_batch);
    let deadline = Instant::now() + WORST_SEARCH_TIME;
    let loss = |cases: &[Case<G>]| anyhow::Ok(new.seconds(cases)? - old.seconds(cases)?);
    let Some(case) = costliest(cases, deadline, loss)? else { return Ok(None) };
    let (old_seconds, new_seconds) = (old.seconds(&[case])?, new.seconds(&[case])?);
    if let Some(failed) = new.failed {
        anyhow::bail!("given a deck many times over, the new version {}", failed.attempt.cause);
    }
    Ok(Some(WorstCase { case: case.to_string(), old_seconds, new_seconds }))
}

fn kinds<G: Judged>(decks: &Decks<G>) -> Vec<(Source, Vec<Case<G>>)> {
    let shuffled = shuffles(decks.plan.header.seed.unwrap_or(0));
    let mut kinds = match &decks.input {
        Some(cases) => vec![(Source::Input, cases.clone())],
        None => {
            let count = decks.batches.most_cases * SHUFFLED_RUNS;
            vec![(Source::Uniform, shuffled.take(count).collect())]
        }
    };
    if decks.input.is_none() && !decks.is_uniform_only {
        kinds.push((Source::HardSuite, hard_suite()));
    }
    for case in kinds.iter_mut().flat_map(|(_, cases)| cases) {
        *case = decks.batches.rules.first(*case);
    }
    kinds
}

fn test<G: Judged>(cases: &[Case<G>], origin: &str) -> Test {
    let answer = judge::answers::<G>(1, &G::scout().play_batch(cases));
    Test { input: judge::input(cases), answer, cases: cases.len(), origin: origin.to_owned() }
}

/// A first guess, in seconds.
struct Speed {
    start_up: f64,
    seconds_a_deck: f64,
}

impl Speed {
    fn of<G: Judged>(
        runner: &Runner,
        cases: &[Case<G>],
        least: &[Case<G>],
        most: usize,
    ) -> Result<Self> {
        let run = |cases: &[Case<G>]| runner.trial(cases, &Layout::CaseToALine, runner.timeout);
        // The first run also reads the program from disk.
        let start_up = run(least)?.attempt.run.time.min(run(least)?.attempt.run.time);
        let mut size = 4.min(most);
        let mut speed = Self { start_up: start_up.as_secs_f64(), seconds_a_deck: 1e-3 };
        loop {
            let mut sample = dealt_out(cases, size).swap_remove(0);
            sample = sample.repeat(size / sample.len());
            let attempt = run(&sample)?.attempt;
            if attempt.verdict > Verdict::WA {
                return Ok(speed);
            }
            let work = attempt.run.time.saturating_sub(start_up);
            speed.seconds_a_deck = (work.as_secs_f64() / sample.len() as f64).max(1e-9);
            if work >= TRIAL_WORK.max(start_up) || size == most {
                return Ok(speed);
            }
            size = (4 * size).min(most);
        }
    }
}
