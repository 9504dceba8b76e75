//! Turns a hang into a crash within seconds. libFuzzer would wait for twenty minutes.

use std::io::{self, Write};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use super::crash::{self, Owner, libfuzzer_flag};
use crate::diff::isolate::{Role, Watch, lock};
use crate::diff::{Failure, Symptom};
use crate::model::{Finding, Game};

/// Several times what the oracle, instrumented, needs for the longest game that it is given.
const LIMIT_SECONDS: usize = 5;
/// A batch gets a second more for each this many games, which may all be long.
const GAMES_PER_SECOND: usize = 4;

/// Reports the latest play of the fuzzing thread. It is of whichever game that thread checked last.
type Report = Box<dyn Fn(&Watch) -> String + Send>;

static REPORT: Mutex<Option<Report>> = Mutex::new(None);

/// Call before each input. It does nothing outside cargo-fuzz, or if the user gave `-timeout`.
pub(super) fn watch<G: Game>(owner: Owner) {
    static IS_WATCHING: OnceLock<bool> = OnceLock::new();
    if *IS_WATCHING.get_or_init(start) {
        *lock(&REPORT) = Some(Box::new(move |watch| describe::<G>(watch, owner)));
    }
}

fn start() -> bool {
    if !cfg!(fuzzing) || libfuzzer_flag("-timeout=").is_some() {
        return false;
    }
    let watch = Watch::new(false);
    watch.follow_this_thread();
    thread::spawn(move || {
        let mut seconds = 0;
        while seconds < LIMIT_SECONDS + watch.latest_size() / GAMES_PER_SECOND {
            let before = watch.play_in_progress();
            thread::sleep(Duration::from_secs(1));
            let is_same_play = before.is_some() && watch.play_in_progress() == before;
            seconds = if is_same_play { seconds + 1 } else { 0 };
        }
        if let Some(report) = &*lock(&REPORT) {
            let _ = writeln!(io::stderr(), "\n{}", report(watch));
        }
        // libFuzzer catches the signal and saves the input.
        std::process::abort();
    });
    true
}

fn describe<G: Game>(watch: &Watch, owner: Owner) -> String {
    let (role, cases) = watch.latest_play::<G>();
    let name = match role {
        Role::Baseline => "the baseline",
        Role::Reference => "the reference",
        Role::Checked(_) | Role::Helper => "the engine",
    };
    let summary = format!(
        "{name} hangs: no outcome after {LIMIT_SECONDS} s or more (-timeout=N waits longer)"
    );
    if cases.is_empty() {
        return format!("TLE: {summary}");
    }
    crash::report(&Failure::new(Symptom::Hang, role, summary), &Finding::of(&cases), owner)
}
