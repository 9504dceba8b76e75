//! The decks of one run, and how a run of them is judged: a slow program is told from a hung one.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use bstr::ByteSlice;

use super::answers::{Answers, Right};
use crate::diff::isolate::lock;
use crate::judge::{self, TestFiles};
use crate::model::{PlainCase, Source, Verdict};
use crate::stress::output;
use crate::stress::runner::{Purpose, Runner, Trial};

/// A program that gets more lines than this wrong has been found out by one of them.
const MAX_DISPUTED: usize = 200;
/// Cases that finish apart are hung together once they take this many times as long.
const HUNG_TOGETHER_FACTOR: u32 = 8;

#[derive(Clone)]
pub(super) struct Deck {
    pub case: PlainCase,
    /// `None` for a deck that a report does not count, such as a repeat.
    pub source: Option<Source>,
    /// Its words with their own line breaks, unless it has one line to itself.
    pub text: Option<Arc<[u8]>>,
}

impl Deck {
    pub fn on_one_line(case: PlainCase, source: Option<Source>) -> Self {
        Self { case, source, text: None }
    }
}

#[derive(Clone)]
pub(crate) struct Batch {
    pub(super) decks: Vec<Deck>,
    pub(super) answers: Arc<Answers>,
    pub(super) rights: Vec<Right>,
    pub(super) files: TestFiles,
}

impl AsRef<TestFiles> for Batch {
    fn as_ref(&self) -> &TestFiles {
        &self.files
    }
}

impl Batch {
    pub(super) fn new(answers: &Arc<Answers>, decks: Vec<Deck>) -> Self {
        let mut input = judge::head(answers.game, decks.len() as u64).into_bytes();
        for deck in &decks {
            match &deck.text {
                Some(text) => input.extend_from_slice(text),
                None => judge::write_case(&mut input, &deck.case),
            }
        }
        input.extend(judge::tail(answers.game).bytes());
        // The last deck's line may have gone on in the text that it came from.
        if input.ends_with(b" ") {
            input.push(b'\n');
        }
        let (answer, rights) = answers.of(&Vec::from_iter(decks.iter().map(|deck| deck.case)));
        Self { decks, answers: answers.clone(), rights, files: TestFiles { input, answer } }
    }

    /// Each on a line, and none counted.
    pub(super) fn of_cases(answers: &Arc<Answers>, cases: &[PlainCase]) -> Self {
        Self::new(answers, cases.iter().map(|&case| Deck::on_one_line(case, None)).collect())
    }

    /// The same batch, with the naive engine's answers for these of its cases.
    pub(super) fn answered_by_naive(mut self, cases: Vec<PlainCase>) -> Self {
        self.answers.ask_naive(cases);
        (self.files.answer, self.rights) = self.answers.of(&self.cases());
        self
    }

    pub(super) fn cases(&self) -> Vec<PlainCase> {
        self.decks.iter().map(|deck| deck.case).collect()
    }

    pub(super) fn has_own_layout(&self) -> bool {
        self.files.input != judge::input(self.answers.game, &self.cases())
    }

    /// One run, which is stopped after `time`.
    pub(super) fn run(self, runner: &Runner, time: Duration) -> Result<Trial<Self>> {
        let TestFiles { input, answer } = &self.files;
        let judge = |printed: &[u8]| Ok(output::judge(answer, printed, runner.judge.byte_for_byte));
        let attempt = runner.attempt(input, answer, time, judge)?;
        if attempt.verdict <= Verdict::WA {
            let (time, peak_bytes) = (attempt.run.judged_time(), attempt.run.peak_bytes);
            lock(&runner.sizer).learn(self.decks.len(), time, peak_bytes);
        }
        if attempt.verdict != Verdict::WA {
            return Ok(Trial { test: self, attempt });
        }
        // The naive engine settles each difference from the fast one, before the program is blamed.
        let (answer, disputed) = (answer.clone(), self.disputed(&attempt.run.stdout));
        let test = self.answered_by_naive(disputed);
        if test.files.answer == answer {
            Ok(Trial { test, attempt })
        } else {
            test.run(runner, time)
        }
    }

    /// The first cases whose line is not the answer's.
    fn disputed(&self, printed: &[u8]) -> Vec<PlainCase> {
        let mut printed = printed.lines();
        let lines = self.decks.iter().zip(self.files.answer.lines());
        let differing =
            lines.filter(|(_, line)| printed.next().is_none_or(|own| own.trim_ascii() != *line));
        differing.map(|(deck, _)| deck.case).take(MAX_DISPUTED).collect()
    }

    /// The worst trial of these decks. A batch that takes too long is run again in pieces, so TLE
    /// is given only to one case alone, or to cases that finish apart and hang together.
    pub(super) fn settle(self, runner: &Runner) -> Result<Trial<Self>> {
        let (size, timeout) = (self.decks.len(), runner.judge.timeout);
        if size == 1 {
            return self.run(runner, timeout);
        }
        let whole = self.run(runner, runner.sizer().patience(size))?;
        let may_hide_a_slow_case = runner.purpose == Purpose::Plain
            && whole.attempt.verdict <= Verdict::PE
            && whole.attempt.run.judged_time() > timeout;
        if whole.attempt.verdict != Verdict::TLE && !may_hide_a_slow_case {
            return Ok(whole);
        }
        let mut rest = &whole.test.decks[..];
        let mut apart = Duration::ZERO;
        while !rest.is_empty() {
            let count = runner.sizer().default_size().min(size.div_ceil(2)).min(rest.len());
            let piece = Self::new(&whole.test.answers, rest[..count].to_vec()).settle(runner)?;
            if piece.attempt.verdict > Verdict::PE {
                return Ok(piece);
            }
            rest = &rest[count..];
            apart += piece.attempt.run.judged_time();
        }
        if may_hide_a_slow_case {
            return Ok(whole);
        }
        whole.test.run(runner, timeout + HUNG_TOGETHER_FACTOR * apart)
    }
}

impl Trial<Batch> {
    pub(super) fn difference(&self, byte_for_byte: bool) -> Option<output::Difference<'_>> {
        self.attempt.difference(&self.test.files.answer, byte_for_byte)
    }

    /// The index of the first deck that was not answered rightly, or else of the last.
    pub(super) fn wrong_deck(&self, byte_for_byte: bool) -> usize {
        let last = self.test.decks.len() - 1;
        self.difference(byte_for_byte).map_or(last, |difference| difference.line.min(last))
    }

    /// Whether `other` fails in the same way: for a wrong answer, with the same words.
    pub(super) fn fails_like(&self, other: &Self) -> bool {
        self.attempt.fails_like(&other.attempt)
            && (self.test.decks.len() != other.test.decks.len()
                || self.wrong_words() == other.wrong_words())
    }

    /// The letters of the expected and of the actual line.
    fn wrong_words(&self) -> Option<[Vec<u8>; 2]> {
        let difference = self.difference(false).filter(|_| self.attempt.verdict == Verdict::WA)?;
        let letters = |line: &[u8]| line.iter().copied().filter(u8::is_ascii_alphabetic).collect();
        Some([difference.expected, difference.actual].map(|line| letters(line.unwrap_or_default())))
    }
}
