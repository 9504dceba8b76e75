//! Turns a hang or a stack overflow into a report and an artifact. libFuzzer would wait twenty
//! minutes for the one, and lose the input of the other.

use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use super::crash::{self, libfuzzer_flag};
use super::process::{Alarm, add_a_signal_stack};
use super::tally;
use crate::diff::isolate::{Role, Watch, install_crash_handlers, lock};
use crate::diff::{Failure, Watchdog};
use crate::model::{Finding, Game};
use crate::report::Owner;

/// Several times what the oracle, instrumented, needs for the longest game that it is given.
const LIMIT: Duration = Duration::from_secs(5);
/// The games of a batch may all be long.
const PER_GAME: Duration = Duration::from_millis(50);
/// The watchdog is woken when this part of the limit has gone by.
const WAKING_PART: u32 = 4;

/// Reports the latest play of the fuzzing thread. It is of whichever game that thread checked last.
type Report = Box<dyn Fn(&Failure, &Watch) -> String + Send>;

static REPORT: Mutex<Option<Report>> = Mutex::new(None);

/// Call before each input. It does nothing outside a build by cargo-fuzz.
pub(super) fn watch<G: Game>(owner: Owner) {
    static WAKING_TIME: OnceLock<Option<Duration>> = OnceLock::new();
    if let Some(time) = *WAKING_TIME.get_or_init(start) {
        *lock(&REPORT) = Some(Box::new(move |failure, watch| describe::<G>(failure, watch, owner)));
        Alarm::set(time);
    }
}

/// Starts the watchdog's thread, and gives the time after which an input should wake it.
fn start() -> Option<Duration> {
    if !cfg!(fuzzing) {
        return None;
    }
    let (limit, per_game) = match libfuzzer_flag("-timeout=").and_then(|flag| flag.parse().ok()) {
        Some(0) => (Duration::MAX, Duration::ZERO),
        // With the time before the watchdog wakes, this comes just before libFuzzer's own time-out,
        // which names no case and is ignored under `--jobs`.
        Some(seconds) => (Duration::from_secs(seconds) * 3 / 5, Duration::ZERO),
        None => (LIMIT, PER_GAME),
    };
    let handles_crashes = add_a_signal_stack();
    if handles_crashes {
        install_crash_handlers();
    }
    let watch = Watch::new(handles_crashes);
    watch.follow_this_thread();
    let alarm = Alarm::new();
    let (is_ready, readiness) = mpsc::channel();
    thread::spawn(move || {
        let watchdog = Watchdog::new(watch, limit, per_game);
        let _ = is_ready.send(());
        let failure = wait_for_a_failure(alarm, watchdog, watch);
        tally::close();
        if let Some(report) = &*lock(&REPORT) {
            let _ = writeln!(io::stderr(), "\n{}", report(&failure, watch));
        }
        // libFuzzer catches the signal and saves the input.
        std::process::abort();
    });
    let _ = readiness.recv();
    Some(limit.min(LIMIT) / WAKING_PART)
}

fn wait_for_a_failure(mut alarm: Alarm, mut watchdog: Watchdog, watch: &Watch) -> Failure {
    loop {
        alarm.wait();
        let play = watch.play_in_progress();
        loop {
            if let Some(failure) = watchdog.poll(&name_of) {
                return failure;
            }
            thread::sleep(Watchdog::POLL_INTERVAL);
            if play.is_none() || watch.play_in_progress() != play {
                break;
            }
        }
    }
}

fn name_of(role: Role) -> String {
    let name = match role {
        Role::Baseline => "the baseline",
        Role::Reference => "the reference",
        Role::Checked(_) | Role::Helper => "the engine",
    };
    name.to_owned()
}

fn describe<G: Game>(failure: &Failure, watch: &Watch, owner: Owner) -> String {
    let (_, cases) = watch.latest_play::<G>();
    if cases.is_empty() {
        return format!("{:?}: {}", failure.verdict(), failure.summary);
    }
    crash::report(failure, &Finding::of(&cases), owner)
}
