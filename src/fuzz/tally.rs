//! The lines in which a fuzz run says what it checks, and how much it has checked.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::ledger::{self, Ledger};
use super::{crash, process};
use crate::diff::StateCount;
use crate::diff::isolate::{exit_now, is_playing, lock};
use crate::generate::suite;
use crate::model::{PlainCase, PlainGame};
use crate::text::grouped;

/// A line comes after this many inputs, and at each doubling. A clock would make runs differ.
const FIRST_LINE_INPUTS: u64 = 1024;

#[derive(Clone, Default)]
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
    /// The place of each deck in the hard suite, and the places of those that have been checked.
    suite: FxHashMap<PlainCase, u64>,
    suite_checked: BTreeSet<u64>,
    is_closed: bool,
}

/// `None` outside a build by cargo-fuzz, where the caller is an ordinary test and wants no lines.
static TALLY: Mutex<Option<Tally>> = Mutex::new(None);

/// Prints what is checked.
pub(super) fn open(game: &'static PlainGame, subject: &str, baseline: String) {
    format!("{}: {subject}", game.name).lines().for_each(say);
    let suite = suite::cases(game).into_iter().zip(0..).collect();
    *lock(&TALLY) = Some(Tally { suite, baseline, ..Tally::default() });
    process::at_exit(at_exit);
    process::defer_interrupts();
}

/// Call before each input.
pub(super) fn pass_on_an_interrupt() {
    process::pass_on_an_interrupt(close);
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
        if ledger::is_a_worker() {
            Ledger::Counts.update(|others| tally.clone().added_to(others));
        }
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
        self.suite_checked.extend(self.suite.get(case));
    }

    /// Adds to the workers' ledger. That is a line for people, and then one of numbers: the counts, and
    /// the places of the suite's decks that have been checked.
    fn added_to(mut self, ledger: &str) -> String {
        let words = ledger.lines().nth(1).unwrap_or_default().split(' ');
        let mut theirs = words.filter_map(|word| word.parse::<u64>().ok());
        let Self { inputs, games, in_lockstep, screened, cases_parsed, suite_checked, .. } =
            &mut self;
        let mut numbers = Vec::new();
        for count in [inputs, games, in_lockstep, screened, cases_parsed] {
            *count += theirs.next().unwrap_or(0);
            numbers.push(count.to_string());
        }
        suite_checked.extend(theirs);
        numbers.extend(suite_checked.iter().map(u64::to_string));
        format!("{}\n{}\n", self.line(), numbers.join(" "))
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
        if !self.suite_checked.is_empty() {
            let size = grouped(self.suite.len() as u64);
            line += &format!("; hard suite {} of {size}", grouped(self.suite_checked.len() as u64));
        }
        line
    }
}

pub(super) fn say(line: &str) {
    let _ = writeln!(io::stderr(), "twindeck: {line}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workers_add_their_games_and_count_a_deck_of_the_suite_once() {
        let game = PlainGame::of::<crate::games::HitOrMiss>();
        let decks = &suite::cases(game)[..4];
        let worker = |played: &[PlainCase]| {
            let suite = decks.iter().copied().zip(0..).collect();
            let mut tally =
                Tally { suite, screened: 500, baseline: "naive".into(), ..Tally::default() };
            played.iter().for_each(|deck| tally.count(deck, StateCount::default()));
            tally
        };
        let ledger = worker(&decks[1..3]).added_to(&worker(&decks[..2]).added_to(""));
        let total = "1,004 games checked, 4 of them against naive, and 0 of those move by move; hard suite 3 of 4";
        assert_eq!(ledger.lines().next(), Some(total));
    }
}
