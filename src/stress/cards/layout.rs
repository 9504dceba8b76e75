//! Where the line breaks of an input go. A program that reads by lines may take only some layouts.

use std::sync::Arc;

use bstr::ByteSlice;

use super::answers::Answers;
use super::batch::{Batch, Deck};
use crate::judge;
use crate::model::{PlainCase, Source};
use crate::stress::test_text::as_a_judge_stores;

/// About as in the judge's sample.
const SAMPLE_LINE: usize = 32;
/// It does not divide a deck, so decks end mid-line.
const FLOWING_LINE: usize = 20;
/// Most batches have a deck on each line, which is the easiest to read. The number is prime, so that
/// each layout meets each size of batch.
const BATCHES_PER_ROUND: u64 = 11;

/// Gives some of a search's batches other line breaks. Call it only where the judge's format allows them.
pub(super) fn vary(decks: &mut [Deck], batch_number: u64) {
    let (width, flows_on) = match batch_number % BATCHES_PER_ROUND {
        2 => (SAMPLE_LINE, false),
        4 => (FLOWING_LINE, true),
        6 => (1, false),
        _ => return,
    };
    let mut on_line = 0;
    for deck in decks {
        let mut text = Vec::new();
        judge::write_case(&mut text, &deck.case);
        for blank in text.iter_mut().filter(|byte| byte.is_ascii_whitespace()) {
            on_line += 1;
            let ends_line = on_line == width || (*blank == b'\n' && !flows_on);
            *blank = if ends_line { b'\n' } else { b' ' };
            if ends_line {
                on_line = 0;
            }
        }
        deck.text = Some(text.into());
    }
}

/// The cases, with the line breaks that they have in `file`. A file that a judge could give goes in
/// whole, with its own spacing too.
pub(super) fn as_in_file(
    answers: &Arc<Answers>,
    cases: &[PlainCase],
    file: &[u8],
    source: Source,
) -> Batch {
    let plain = judge::input(answers.game, cases);
    let mut text = as_a_judge_stores(file).unwrap_or_default();
    if !words(&text).eq(words(&plain)) {
        text = on_lines(words(&plain), &judge::lines_of_tokens(file));
    }
    let is_start = |&at: &usize| {
        !text[at].is_ascii_whitespace() && (at == 0 || text[at - 1].is_ascii_whitespace())
    };
    let word_starts = (0..text.len()).filter(is_start).chain([text.len()]);
    let head = words(judge::head(answers.game, 0).as_bytes()).count();
    let starts: Vec<_> =
        word_starts.skip(head).step_by(judge::values_in_a_case(answers.game)).collect();
    let decks = cases.iter().zip(starts.windows(2)).map(|(&case, span)| Deck {
        case,
        source: Some(source),
        text: Some(text[span[0]..span[1]].into()),
    });
    let mut batch = Batch::new(answers, decks.collect());
    batch.files.input = text;
    batch
}

/// Word `n` goes on line `lines[n]`, and any further word on a line of its own.
fn on_lines<'a>(words: impl Iterator<Item = &'a [u8]>, lines: &[u64]) -> Vec<u8> {
    let mut text = Vec::new();
    for (index, word) in words.enumerate() {
        text.extend(word);
        match lines.get(index..index + 2) {
            Some([this, next]) if this == next => text.push(b' '),
            Some([this, next]) => text.extend(b"\n".repeat((next - this) as usize)),
            _ => text.push(b'\n'),
        }
    }
    text
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.fields_with(|character| character.is_ascii_whitespace())
}
