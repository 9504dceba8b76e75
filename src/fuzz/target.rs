//! What every target does with one input: has it checked under the watchdog, and crashes on a failure.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::panic::Location;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use super::crash::libfuzzer_flag;
use super::process::Alarm;
use super::tally;
use crate::diff::isolate::{
    EngineThread, Guards, Loss, Watch, Watchdog, add_a_signal_stack, exit_now, install_panic_hook,
    lock,
};
use crate::model::Verdict;
use crate::report::{FindingReport, Report};
use crate::run::{Rerun, end_the_process};
use crate::store::FileError;

/// The games of a batch may all be long, and the oracle is instrumented.
const PER_GAME: Duration = Duration::from_millis(50);
/// The watchdog is woken when this part of the limit has gone by.
const WAKING_PART: u32 = 4;
const CALLS_IN_A_REPLAY: usize = 300;
/// A property test has 256 inputs by default, and must not pass on declining them all.
const MAX_DECLINED: u32 = 200;

/// What a target checks: a game's engines, or a data structure.
pub(crate) trait Target: Send + Sync {
    /// It tells apart the checks that one line of a target makes.
    fn name(&self) -> String;
    fn empty_report(&self) -> Report;
    /// Saves and explains a hang or a crash.
    fn settle_loss(&self, loss: Loss, watch: &Watch) -> FindingReport;
    fn replay(&self, path: &Path) -> Result<Report, FileError>;
}

/// Checks one input on the thread that has this watch, and gives any finding.
pub(crate) type CheckOfAnInput = Box<dyn FnOnce(&Watch) -> Option<FindingReport> + Send>;

/// The target whose input libFuzzer's thread is playing.
static LATEST: Mutex<Option<Arc<dyn Target>>> = Mutex::new(None);

#[track_caller]
pub(crate) fn run(target: Arc<dyn Target>, open_the_tally: &dyn Fn(), check: CheckOfAnInput) {
    if cfg!(fuzzing) && Rerun::is_replaying() {
        let path = Rerun::asked_path().unwrap_or_default();
        return replay_in_place_of_an_input(&*target, &path, Location::caller());
    }
    let finding = match cfg!(fuzzing) {
        true => under_libfuzzer(target, open_the_tally, check),
        false => in_a_test(&*target, check),
    };
    if let Some(finding) = finding {
        tally::close();
        panic!("{finding}");
    }
}

/// The engine keeps one thread for all of a test's inputs, as it would if it were called directly.
fn in_a_test(target: &dyn Target, check: CheckOfAnInput) -> Option<FindingReport> {
    thread_local! {
        static THREAD: RefCell<EngineThread> = RefCell::new(EngineThread::new(Guards::default()));
    }
    THREAD.with_borrow_mut(|thread| {
        let watch = thread.watch().clone();
        // A panic would have proptest shrink the case, and lose a thread at every try.
        thread.run(move || check(&watch)).unwrap_or_else(|loss| {
            let mut report = target.empty_report();
            report.add_finding(target.settle_loss(loss, thread.watch()));
            end_the_process(&report)
        })
    })
}

/// libFuzzer counts the code of every thread as the input's, so the engine plays on libFuzzer's own,
/// and the watchdog sleeps until an input is slow.
fn under_libfuzzer(
    target: Arc<dyn Target>,
    open_the_tally: &dyn Fn(),
    check: CheckOfAnInput,
) -> Option<FindingReport> {
    static STARTED: OnceLock<(Arc<Watch>, Duration)> = OnceLock::new();
    let (watch, waking_time) = STARTED.get_or_init(|| {
        let started = start_the_watchdog();
        open_the_tally();
        started
    });
    tally::pass_on_an_interrupt();
    *lock(&LATEST) = Some(target);
    Alarm::set(*waking_time);
    check(watch)
}

/// A finding's `replay:` command has the target play just that, in place of its inputs. A target may
/// make several checks, so each is given it once, and the process ends after some hundreds of calls.
fn replay_in_place_of_an_input(target: &dyn Target, path: &Path, caller: &Location) {
    static CALLS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    static HAS_PASSED: AtomicBool = AtomicBool::new(false);
    let (calls, call) = (&mut *lock(&CALLS), format!("{caller} {}", target.name()));
    if !calls.contains(&call) {
        let report = target.replay(path).unwrap_or_else(|error| {
            eprintln!("error: {error}");
            exit_now(2)
        });
        eprintln!("{report}");
        if !report.findings().is_empty() {
            exit_now(1);
        }
        HAS_PASSED.fetch_or(report.passed(), SeqCst);
    }
    calls.push(call);
    if calls.len() == CALLS_IN_A_REPLAY {
        Rerun::answer(Verdict::AC);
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
    let (mut alarm, (is_ready, readiness)) = (Alarm::new(), mpsc::channel());
    thread::spawn(move || {
        let (watch, _) = (watchdog.watch.clone(), is_ready.send(()));
        // The alarm goes on ringing during the report, and with no listener that would raise SIGPIPE.
        let loss = wait_for_a_loss(&mut alarm, watchdog);
        let target = lock(&LATEST).clone().expect("an input is in play");
        let finding = target.settle_loss(loss, &watch);
        tally::close();
        let _ = writeln!(io::stderr(), "\n{finding}");
        // libFuzzer catches the signal and saves the input.
        std::process::abort();
    });
    let _ = readiness.recv();
    (watch, hang_limit.min(usual) / WAKING_PART)
}

fn wait_for_a_loss(alarm: &mut Alarm, mut watchdog: Watchdog) -> Loss {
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

/// Under libFuzzer the tally does this, when the run ends.
pub(crate) fn refuse_to_check_nothing(has_compared: bool) {
    thread_local! {
        /// The inputs so far, until one is compared.
        static DECLINED: Cell<Option<u32>> = const { Cell::new(Some(0)) };
    }
    DECLINED.set(DECLINED.get().filter(|_| !has_compared && !cfg!(fuzzing)).map(|count| count + 1));
    assert!(
        DECLINED.get() < Some(MAX_DECLINED),
        "every case was declined or empty, so nothing was checked"
    );
}
