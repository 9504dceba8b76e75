//! Where the line breaks of an input go. A program that reads by lines may take only some layouts.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::judge::{self, Judged};
use crate::model::Case;

/// About as in the judge's sample.
const SAMPLE_LINE: usize = 32;
/// It does not divide a deck, so decks end mid-line.
const FLOWING_LINE: usize = 20;
/// Most batches have the usual layout, whose inputs are the easiest to read. The number is prime,
/// so that each layout meets each size of batch.
const BATCHES_PER_ROUND: u64 = 11;

#[derive(Clone)]
pub(super) enum Layout<G> {
    CaseToALine,
    /// Each case starts a line, and a line holds this many numbers at most.
    Wrapped(usize),
    /// Every line holds this many numbers, wherever the cases end.
    Flowing(usize),
    Given(Arc<GivenFile<G>>),
}

/// A file that is valid as it stands.
pub(super) struct GivenFile<G> {
    bytes: Vec<u8>,
    cases: Vec<Case<G>>,
    /// Where each case starts in `bytes`, and then where the last ends.
    starts: Vec<usize>,
}

impl<G: Judged> Layout<G> {
    pub fn of_sample() -> Self {
        Self::of_bytes(G::SAMPLE.as_bytes().to_vec(), &judge::sample())
    }

    pub fn of_batch(number: u64) -> Self {
        match number % BATCHES_PER_ROUND {
            _ if !G::CASES_MAY_WRAP => Self::CaseToALine,
            2 => Self::Wrapped(SAMPLE_LINE),
            4 => Self::Flowing(FLOWING_LINE),
            6 => Self::Wrapped(1),
            _ => Self::CaseToALine,
        }
    }

    pub fn of_file(path: &Path, cases: &[Case<G>]) -> Self {
        let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
        Self::of_bytes(bytes, cases)
    }

    /// The text's own layout, if it holds just these cases as plain numbers, spaces and line feeds.
    fn of_bytes(bytes: Vec<u8>, cases: &[Case<G>]) -> Self {
        let usual = judge::input(cases);
        if !bytes.ends_with(b"\n") || !words(&bytes).eq(words(&usual)) {
            return Self::CaseToALine;
        }
        let is_start = |&at: &usize| !is_blank(&bytes[at]) && (at == 0 || is_blank(&bytes[at - 1]));
        let word_starts = (0..bytes.len()).filter(is_start).chain([bytes.len()]);
        let head = words(judge::head::<G>(0).as_bytes()).count();
        let starts = word_starts.skip(head).step_by(words_in_a_case::<G>()).collect();
        Self::Given(Arc::new(GivenFile { bytes, cases: cases.to_vec(), starts }))
    }

    pub fn input(&self, cases: &[Case<G>]) -> Vec<u8> {
        if let Self::Given(file) = self
            && file.cases == cases
        {
            return file.bytes.clone();
        }
        let mut out = judge::head::<G>(cases.len() as u64).into_bytes();
        let mut on_line = 0;
        for case in cases {
            let start = out.len();
            if let Self::Given(file) = self
                && let Some(text) = file.text_of(case)
            {
                out.extend(text);
            } else {
                judge::write_case(&mut out, case);
            }
            let (Self::Wrapped(width) | Self::Flowing(width)) = *self else { continue };
            for blank in out[start..].iter_mut().filter(|byte| is_blank(byte)) {
                on_line += 1;
                let ends_case = *blank == b'\n' && matches!(self, Self::Wrapped(_));
                *blank = if on_line == width || ends_case { b'\n' } else { b' ' };
                if *blank == b'\n' {
                    on_line = 0;
                }
            }
        }
        out.extend(judge::tail::<G>().bytes());
        out
    }
}

impl<G: Judged> GivenFile<G> {
    fn text_of(&self, case: &Case<G>) -> Option<&[u8]> {
        let at = self.cases.iter().position(|given| given == case)?;
        Some(&self.bytes[self.starts[at]..self.starts[at + 1]])
    }
}

fn words_in_a_case<G: Judged>() -> usize {
    let mut line = Vec::new();
    judge::write_case::<G>(&mut line, &judge::sample()[0]);
    words(&line).count()
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\n')
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_blank).filter(|word| !word.is_empty())
}
