//! The lines in which a fuzz run says what it checks, and how much it has checked.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashMap};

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
pub(crate) struct Tally {
    inputs: u64,
    /// The games that the baseline played. Each counts once, however many paths play it.
    games: u64,
    in_lockstep: u64,
    /// Their neighbours, whose outcomes were held to a second opinion.
    pub screened: u64,
    pub cases_parsed: u64,
    /// The name of the engine that moves are held to. A data structure has none.
    baseline: Option<String>,
    /// The place of each deck in the hard suite.
    suite: FxHashMap<PlainCase, u64>,
    /// For a data structure: its kinds of operation, how many it was given, and the most in one run.
    kinds: Vec<String>,
    operations: u64,
    longest_run: u64,
    /// The places of the suite's decks that have been checked, or the hashes of the kinds that have.
    reached: BTreeSet<u64>,
    is_closed: bool,
}

/// `None` outside a build by cargo-fuzz, where the caller is an ordinary test and wants no lines.
static TALLY: Mutex<Option<Tally>> = Mutex::new(None);

pub(super) fn open_for_a_game(game: &'static PlainGame, subject: &str, baseline: String) {
    let suite = suite::cases(game).into_iter().zip(0..).collect();
    open(
        &format!("{}: {subject}", game.name),
        Tally { suite, baseline: Some(baseline), ..Tally::default() },
    );
}

pub(crate) fn open_for_operations(subject: &str, kinds: Vec<String>) {
    open(subject, Tally { kinds, ..Tally::default() });
}

/// Prints what is checked.
fn open(subject: &str, tally: Tally) {
    subject.lines().for_each(say);
    *lock(&TALLY) = Some(tally);
    process::at_exit(at_exit);
    process::defer_interrupts();
}

/// Call before each input.
pub(super) fn pass_on_an_interrupt() {
    process::pass_on_an_interrupt(close);
}

/// Counts an input that has passed.
pub(crate) fn add(count: impl FnOnce(&mut Tally)) {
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
    let Some(tally) = &*lock(&TALLY) else { return };
    if [tally.games, tally.cases_parsed, tally.operations] == [0; 3] {
        say(if tally.baseline.is_none() {
            "0 operations checked is no pass: no input held one"
        } else {
            "0 games checked is no pass: every case was declined, or was too long for the oracle"
        });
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
        self.reached.extend(self.suite.get(case));
    }

    /// Counts a run that had so many operations of each kind.
    pub fn count_run(&mut self, kinds: &[(&str, u64)]) {
        let length = kinds.iter().map(|(_, count)| count).sum();
        self.operations += length;
        self.longest_run = self.longest_run.max(length);
        let drawn = kinds.iter().filter(|(_, count)| *count > 0);
        self.reached.extend(drawn.map(|(kind, _)| FxBuildHasher.hash_one(kind)));
    }

    /// Adds to the workers' ledger. That is a line for people, and then one of numbers: the longest run,
    /// the counts, and what has been reached.
    fn added_to(mut self, ledger: &str) -> String {
        let words = ledger.lines().nth(1).unwrap_or_default().split(' ');
        let mut theirs = words.filter_map(|word| word.parse::<u64>().ok());
        self.longest_run = self.longest_run.max(theirs.next().unwrap_or(0));
        let mut numbers = vec![self.longest_run.to_string()];
        let Self {
            inputs, games, in_lockstep, screened, cases_parsed, operations, reached, ..
        } = &mut self;
        for count in [inputs, games, in_lockstep, screened, cases_parsed, operations] {
            *count += theirs.next().unwrap_or(0);
            numbers.push(count.to_string());
        }
        reached.extend(theirs);
        numbers.extend(reached.iter().map(u64::to_string));
        format!("{}\n{}\n", self.line(), numbers.join(" "))
    }

    fn line(&self) -> String {
        match &self.baseline {
            Some(baseline) => self.line_on_games(baseline),
            None => self.line_on_operations(),
        }
    }

    fn line_on_operations(&self) -> String {
        let [operations, runs, longest] =
            [self.operations, self.inputs, self.longest_run].map(grouped);
        let line =
            format!("{operations} operations checked in {runs} runs, the longest of {longest}");
        let mut never_drawn = self.kinds.clone();
        never_drawn.retain(|kind| !self.reached.contains(&FxBuildHasher.hash_one(kind)));
        if never_drawn.is_empty() {
            line
        } else {
            format!("{line}; never drew {}", never_drawn.join(", "))
        }
    }

    fn line_on_games(&self, baseline: &str) -> String {
        let mut line = format!("{} games checked", grouped(self.games + self.screened));
        if self.cases_parsed > 0 {
            let (inputs, cases) = (grouped(self.inputs), grouped(self.cases_parsed));
            return format!(
                "{line}, since none is played; {inputs} texts parsed, {cases} cases read back"
            );
        }
        let (games, in_lockstep) = (grouped(self.games), grouped(self.in_lockstep));
        line += &format!(
            ", {games} of them against {baseline}, and {in_lockstep} of those move by move"
        );
        if !self.reached.is_empty() {
            let size = grouped(self.suite.len() as u64);
            line += &format!("; hard suite {} of {size}", grouped(self.reached.len() as u64));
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
                Tally { suite, screened: 500, baseline: Some("naive".into()), ..Tally::default() };
            played.iter().for_each(|deck| tally.count(deck, StateCount::default()));
            tally
        };
        let ledger = worker(&decks[1..3]).added_to(&worker(&decks[..2]).added_to(""));
        let total = "1,004 games checked, 4 of them against naive, and 0 of those move by move; hard suite 3 of 4";
        assert_eq!(ledger.lines().next(), Some(total));
    }
}
