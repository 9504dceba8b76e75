//! The lines in which a fuzz run says what it checks, and how much it has checked.

use std::io::{self, Write};
use std::sync::{Mutex, Once};

use rustc_hash::FxHashMap;

use super::process;
use crate::diff::isolate::{exit_now, lock};
use crate::generate::suite::hard_suite;
use crate::model::{Case, Game};
use crate::text::grouped;

/// A line comes after this many inputs, and at each doubling. A clock would make runs differ.
const FIRST_LINE_INPUTS: u64 = 1024;

#[derive(Default)]
pub(super) struct Tally {
    inputs: u64,
    /// Each counts once, however many paths play it, and only if its outcome was compared.
    pub games: u64,
    in_lockstep: u64,
    pub cases_parsed: u64,
    /// The name of the engine that moves are held to.
    pub baseline: String,
    /// Whether each deck of the hard suite has been checked.
    suite: FxHashMap<Case<()>, bool>,
    suite_checked: u64,
    is_closed: bool,
}

/// `None` outside a build by cargo-fuzz, where the caller is an ordinary test and wants no lines.
static TALLY: Mutex<Option<Tally>> = Mutex::new(None);

/// Call before each input. The first call prints what is checked.
pub(super) fn open<G: Game>(subject: impl FnOnce() -> String) {
    static OPENED: Once = Once::new();
    if !cfg!(fuzzing) {
        return;
    }
    OPENED.call_once(|| {
        say(&format!("{}: {}", G::NAME, subject()));
        let suite = hard_suite::<G>().into_iter().map(|case| (case.cast(), false)).collect();
        *lock(&TALLY) = Some(Tally { suite, baseline: "naive".to_owned(), ..Tally::default() });
        process::at_exit(at_exit);
        process::defer_interrupts();
    });
    process::pass_on_an_interrupt(close);
}

pub(super) fn is_in_the_suite<G: Game>(case: &Case<G>) -> bool {
    lock(&TALLY).as_ref().is_some_and(|tally| tally.suite.contains_key(&case.cast()))
}

/// Counts an input that has passed.
pub(super) fn add(count: impl FnOnce(&mut Tally)) {
    let Some(tally) = &mut *lock(&TALLY) else { return };
    count(tally);
    tally.inputs += 1;
    if tally.inputs >= FIRST_LINE_INPUTS && tally.inputs.is_power_of_two() {
        say(&tally.line());
    }
}

/// Prints the last line, unless that has been done.
pub(super) fn close() {
    if let Some(tally) = lock(&TALLY).as_mut().filter(|tally| !tally.is_closed) {
        tally.is_closed = true;
        say(&tally.line());
    }
}

/// libFuzzer would call a run that checked nothing a pass.
extern "C" fn at_exit() {
    close();
    if lock(&TALLY).as_ref().is_some_and(|tally| tally.games == 0 && tally.cases_parsed == 0) {
        say("0 games checked is no pass: every case was declined, or was too long for the oracle");
        exit_now();
    }
}

impl Tally {
    pub fn count_in_lockstep(&mut self, games: u64) {
        self.games += games;
        self.in_lockstep += games;
    }

    /// Counts a game that the baseline played.
    pub fn count<G: Game>(&mut self, case: &Case<G>, has_shown_states: bool) {
        self.games += 1;
        self.in_lockstep += u64::from(has_shown_states);
        if let Some(is_checked) = self.suite.get_mut(&case.cast()) {
            self.suite_checked += u64::from(!std::mem::replace(is_checked, true));
        }
    }

    fn line(&self) -> String {
        let mut line = format!("{} games checked", grouped(self.games));
        if self.cases_parsed > 0 {
            let (inputs, cases) = (grouped(self.inputs), grouped(self.cases_parsed));
            return format!(
                "{line}, since none is played; {inputs} texts parsed, {cases} cases read back"
            );
        }
        line += &format!(
            ", {} of them move by move against {}",
            grouped(self.in_lockstep),
            self.baseline
        );
        if self.suite_checked > 0 {
            let size = grouped(self.suite.len() as u64);
            line += &format!("; hard suite {} of {size}", grouped(self.suite_checked));
        }
        line
    }
}

fn say(line: &str) {
    let _ = writeln!(io::stderr(), "twindeck: {line}");
}
