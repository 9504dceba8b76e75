//! The lines in which a fuzz run says what it checks, and how much it has checked.

use std::io::{self, Write};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::{crash, process};
use crate::diff::StateCount;
use crate::diff::isolate::{exit_now, is_playing, lock};
use crate::generate::suite;
use crate::model::{PlainCase, PlainGame};
use crate::text::grouped;

/// A line comes after this many inputs, and at each doubling. A clock would make runs differ.
const FIRST_LINE_INPUTS: u64 = 1024;

#[derive(Default)]
pub(super) struct Tally {
    inputs: u64,
    /// The games that the baseline played. Each counts once, however many paths play it.
    games: u64,
    in_lockstep: u64,
    /// Their neighbours, whose outcomes were held to a second opinion.
    pub screened: u64,
    pub cases_parsed: u64,
    /// The name of the engine that moves are held to.
    baseline: String,
    /// Whether each deck of the hard suite has been checked.
    suite: FxHashMap<PlainCase, bool>,
    suite_checked: u64,
    is_closed: bool,
}

/// `None` outside a build by cargo-fuzz, where the caller is an ordinary test and wants no lines.
static TALLY: Mutex<Option<Tally>> = Mutex::new(None);

/// Prints what is checked.
pub(super) fn open(game: &'static PlainGame, subject: &str, baseline: String) {
    format!("{}: {subject}", game.name).lines().for_each(say);
    let suite = suite::cases(game).into_iter().map(|case| (case, false)).collect();
    *lock(&TALLY) = Some(Tally { suite, baseline, ..Tally::default() });
    process::at_exit(at_exit);
    process::defer_interrupts();
}

/// Call before each input.
pub(super) fn pass_on_an_interrupt() {
    process::pass_on_an_interrupt(close);
}

pub(super) fn is_in_the_suite(case: &PlainCase) -> bool {
    lock(&TALLY).as_ref().is_some_and(|tally| tally.suite.contains_key(case))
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
        crash::forget_in_play();
        say(&tally.line());
    }
}

/// libFuzzer would call a run that checked nothing a pass.
extern "C" fn at_exit() {
    if is_playing() {
        // It is the engine that has called `exit`, and the watchdog reports that.
        return;
    }
    close();
    if lock(&TALLY).as_ref().is_some_and(|tally| tally.games == 0 && tally.cases_parsed == 0) {
        say("0 games checked is no pass: every case was declined, or was too long for the oracle");
        exit_now(1);
    }
}

impl Tally {
    pub fn count_game(&mut self, states: StateCount) {
        self.games += 1;
        self.in_lockstep += u64::from(states.compared > 0);
    }

    /// The same for a game that the hard suite may hold.
    pub fn count(&mut self, case: &PlainCase, states: StateCount) {
        self.count_game(states);
        if let Some(is_checked) = self.suite.get_mut(case) {
            self.suite_checked += u64::from(!std::mem::replace(is_checked, true));
        }
    }

    fn line(&self) -> String {
        let mut line = format!("{} games checked", grouped(self.games + self.screened));
        if self.cases_parsed > 0 {
            let (inputs, cases) = (grouped(self.inputs), grouped(self.cases_parsed));
            return format!(
                "{line}, since none is played; {inputs} texts parsed, {cases} cases read back"
            );
        }
        let (games, baseline, in_lockstep) =
            (grouped(self.games), &self.baseline, grouped(self.in_lockstep));
        line += &format!(
            ", {games} of them against {baseline}, and {in_lockstep} of those move by move"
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
