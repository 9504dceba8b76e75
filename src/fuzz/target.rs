//! What every target does with one input: has it checked under the watchdog, and crashes on a failure.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::panic::Location;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use super::crash::{self, libfuzzer_flag};
use super::process::Alarm;
use super::tally;
use crate::diff::isolate::{
    EngineThread, Guards, Loss, Watch, Watchdog, add_a_signal_stack, exit_now, install_panic_hook,
    lock,
};
use crate::diff::{Among, Batching, Engines, Expected, Failure, Listener, StateCount};
use crate::model::PlainCase;
use crate::report::{Command, Header, Report};
use crate::run::{Harness, Plan, Rerun, end_the_process, play};
use crate::store::replay;

/// The games of a batch may all be long, and the oracle is instrumented.
const PER_GAME: Duration = Duration::from_millis(50);
/// The watchdog is woken when this part of the limit has gone by.
const WAKING_PART: u32 = 4;
const CALLS_IN_A_REPLAY: usize = 300;
/// A property test has 256 inputs by default, and must not pass on declining them all.
const MAX_DECLINED: u32 = 200;

pub(super) type Checked = Result<(), Box<Failure>>;

/// The harness of the input that libFuzzer's thread is playing.
static LATEST: Mutex<Option<Arc<Harness>>> = Mutex::new(None);

/// `subject` says what the target checks.
#[track_caller]
pub(super) fn run(
    harness: Harness,
    subject: &dyn Fn() -> String,
    check: Box<dyn FnOnce(&Harness) -> Checked + Send>,
) {
    if cfg!(fuzzing) && Rerun::is_replaying() {
        return replay_in_place_of_an_input(
            &harness,
            &Rerun::asked_path().unwrap_or_default(),
            Location::caller(),
        );
    }
    let harness = Arc::new(harness);
    let (checked, watch) = match cfg!(fuzzing) {
        true => under_libfuzzer(&harness, subject, check),
        false => in_a_test(&harness, check),
    };
    if let Err(failure) = checked {
        let finding = crash::settle(&harness, *failure, &watch);
        tally::close();
        panic!("{finding}");
    }
}

/// The engine keeps one thread for all of a test's inputs, as it would if it were called directly.
fn in_a_test(
    harness: &Arc<Harness>,
    check: Box<dyn FnOnce(&Harness) -> Checked + Send>,
) -> (Checked, Arc<Watch>) {
    thread_local! {
        static THREAD: RefCell<EngineThread> = RefCell::new(EngineThread::new(Guards::default()));
    }
    let own = harness.clone();
    let (checked, watch) =
        THREAD.with_borrow_mut(|thread| (thread.run(move || check(&own)), thread.watch().clone()));
    // A panic would have proptest shrink the case, and lose a thread at every try.
    let checked = checked.unwrap_or_else(|loss| {
        let mut report = Report::new(harness.engines.game, Header::new(Command::Check));
        report.add_finding(crash::settle(harness, harness.engines.lost(loss), &watch));
        end_the_process(&report)
    });
    (checked, watch)
}

/// libFuzzer counts the code of every thread as the input's, so the engine plays on libFuzzer's own,
/// and the watchdog sleeps until an input is slow.
fn under_libfuzzer(
    harness: &Arc<Harness>,
    subject: &dyn Fn() -> String,
    check: Box<dyn FnOnce(&Harness) -> Checked + Send>,
) -> (Checked, Arc<Watch>) {
    static STARTED: OnceLock<(Arc<Watch>, Duration)> = OnceLock::new();
    let (watch, waking_time) = STARTED.get_or_init(|| {
        let started = start_the_watchdog();
        tally::open(harness.engines.game, &subject(), harness.engines.baseline.name());
        started
    });
    tally::pass_on_an_interrupt();
    *lock(&LATEST) = Some(harness.clone());
    Alarm::set(*waking_time);
    (check(harness), watch.clone())
}

/// A finding's `replay:` command has the target play just that, in place of its inputs. A target may
/// make several checks, so each is given it once, and the process ends after some hundreds of calls.
fn replay_in_place_of_an_input(harness: &Harness, path: &Path, caller: &Location) {
    static CALLS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    static HAS_PASSED: AtomicBool = AtomicBool::new(false);
    let (game, calls) = (harness.engines.game, &mut *lock(&CALLS));
    let call = format!("{caller} {} {}", game.name, harness.engines.describe());
    if !calls.contains(&call) {
        let saved = replay::load(game, path).unwrap_or_else(|error| {
            eprintln!("error: {error}");
            exit_now(2)
        });
        let harness = Harness { store: None, jobs: 1, ..crash::equipped(harness) };
        let report =
            play(harness, Plan::replaying(game, Header::new(Command::Replay), saved), &|_| {});
        eprintln!("{report}");
        if !report.findings().is_empty() {
            exit_now(1);
        }
        HAS_PASSED.fetch_or(report.passed(), SeqCst);
    }
    calls.push(call);
    if calls.len() == CALLS_IN_A_REPLAY {
        Rerun::answer(false);
        exit_now(if HAS_PASSED.load(SeqCst) { 0 } else { 2 });
    }
}

/// Gives the watch on the calling thread, and the time after which an input should wake the watchdog.
fn start_the_watchdog() -> (Arc<Watch>, Duration) {
    let usual = Guards::default().hang_limit;
    let (hang_limit, per_game) =
        match libfuzzer_flag("-timeout=").and_then(|flag| flag.parse().ok()) {
            Some(0) => (Duration::MAX, Duration::ZERO),
            // With the time before the watchdog wakes, this comes just before libFuzzer's own time-out,
            // which names no case and is ignored under `--jobs`.
            Some(seconds) => (Duration::from_secs(seconds) * 3 / 5, Duration::ZERO),
            None => (usual, PER_GAME),
        };
    install_panic_hook();
    // A thread that has a signal stack already has it from a sanitizer, which reports crashes itself.
    let watchdog = Guards { hang_limit, per_game, has_handlers: add_a_signal_stack() }.watchdog();
    let watch = watchdog.watch.clone();
    watch.follow_this_thread();
    let (alarm, (is_ready, readiness)) = (Alarm::new(), mpsc::channel());
    thread::spawn(move || {
        let (watch, _) = (watchdog.watch.clone(), is_ready.send(()));
        let loss = wait_for_a_loss(alarm, watchdog);
        let harness = lock(&LATEST).clone().expect("an input is in play");
        let finding = crash::settle(&harness, harness.engines.lost(loss), &watch);
        tally::close();
        let _ = writeln!(io::stderr(), "\n{finding}");
        // libFuzzer catches the signal and saves the input.
        std::process::abort();
    });
    let _ = readiness.recv();
    (watch, hang_limit.min(usual) / WAKING_PART)
}

fn wait_for_a_loss(mut alarm: Alarm, mut watchdog: Watchdog) -> Loss {
    loop {
        alarm.wait();
        let play = watchdog.watch.play_in_progress();
        while play.is_some() && watchdog.watch.play_in_progress() == play {
            if let Some(loss) = watchdog.poll() {
                return loss;
            }
            thread::sleep(Watchdog::POLL_INTERVAL);
        }
    }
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

/// Under libFuzzer the tally does this, when the run ends.
fn refuse_to_check_nothing(has_compared: bool) {
    thread_local! {
        /// The inputs so far, until one is compared.
        static DECLINED: Cell<Option<u32>> = const { Cell::new(Some(0)) };
    }
    DECLINED.set(DECLINED.get().filter(|_| !has_compared && !cfg!(fuzzing)).map(|count| count + 1));
    assert!(
        DECLINED.get() < Some(MAX_DECLINED),
        "the engine has declined every case, so nothing was checked"
    );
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
