//! Turns a hang into a crash within seconds. libFuzzer would wait for twenty minutes.

use std::io::{self, Write};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use super::crash::{self, Owner, libfuzzer_flag};
use crate::diff::isolate::{Role, Watch, lock};
use crate::diff::{Failure, Watchdog};
use crate::model::{Finding, Game};

/// Several times what the oracle, instrumented, needs for the longest game that it is given.
const LIMIT: Duration = Duration::from_secs(5);
/// The games of a batch may all be long.
const PER_GAME: Duration = Duration::from_millis(250);

/// Reports the latest play of the fuzzing thread. It is of whichever game that thread checked last.
type Report = Box<dyn Fn(&Failure, &Watch) -> String + Send>;

static REPORT: Mutex<Option<Report>> = Mutex::new(None);

/// Call before each input. It does nothing outside cargo-fuzz, or if the user gave `-timeout`.
pub(super) fn watch<G: Game>(owner: Owner) {
    static IS_WATCHING: OnceLock<bool> = OnceLock::new();
    if *IS_WATCHING.get_or_init(start) {
        *lock(&REPORT) = Some(Box::new(move |failure, watch| describe::<G>(failure, watch, owner)));
    }
}

fn start() -> bool {
    if !cfg!(fuzzing) || libfuzzer_flag("-timeout=").is_some() {
        return false;
    }
    let watch = Watch::new(false);
    watch.follow_this_thread();
    thread::spawn(move || {
        let mut watchdog = Watchdog::new(watch, LIMIT, PER_GAME);
        let failure = loop {
            thread::sleep(Watchdog::POLL_INTERVAL);
            if let Some(failure) = watchdog.poll(&name_of) {
                break failure;
            }
        };
        if let Some(report) = &*lock(&REPORT) {
            let _ = writeln!(io::stderr(), "\n{}", report(&failure, watch));
        }
        // libFuzzer catches the signal and saves the input.
        std::process::abort();
    });
    true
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
