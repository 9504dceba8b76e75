//! A run as numbered lines, with repeats folded.

use super::pair::PlainPair;
use super::play::outside_a_run;
use crate::model::Operation;
use crate::text::printable;

/// A fold shows three operations, so it takes this many to save a line.
const MIN_FOLDED: usize = 4;

/// What the operation's `Debug` says, on one line. Bytes that make none give an empty text.
pub(super) fn text(pair: &PlainPair, operation: &[u8]) -> String {
    let text = outside_a_run(|| (pair.debug_text)(operation).unwrap_or_default());
    printable(text.as_deref().unwrap_or("(it cannot be shown)").trim().as_bytes())
}

pub(super) fn texts(pair: &PlainPair, run: &[Operation]) -> Vec<String> {
    run.iter().map(|operation| text(pair, operation)).collect()
}

/// A `HashSet` prints in another order each time, so an operation with one needs only the same
/// characters.
pub(super) fn has_text(pair: &PlainPair, operation: &[u8], wanted: &str) -> bool {
    /// A set of two is all but sure to change its order within so many.
    const TRIES: usize = 32;
    let first = text(pair, operation);
    first == wanted
        || (sorted(&first) == sorted(wanted) && (0..TRIES).any(|_| text(pair, operation) != first))
}

pub(super) fn sorted(text: &str) -> Vec<u8> {
    let mut bytes = Vec::from(text);
    bytes.sort_unstable();
    bytes
}

/// Operations in a row share a line if each number in them stays the same or keeps its step.
pub(super) fn folded(texts: &[String]) -> Vec<String> {
    let steps = Vec::from_iter(texts.windows(2).map(|pair| steps_between(&pair[0], &pair[1])));
    let (mut lines, mut at) = (Vec::new(), 0);
    while at < texts.len() {
        let alike = steps[at..].iter().take_while(|step| step.is_some() && **step == steps[at]);
        let last = at + alike.count();
        let count = last - at + 1;
        let (places, first) = (format!("{}-{}", at + 1, last + 1), &texts[at]);
        if count > 1 && *first == texts[last] {
            lines.push(format!("{places}  {first}, {count} times"));
        } else if count >= MIN_FOLDED {
            lines.push(format!("{places}  {first}, {}, ..., {}", texts[at + 1], texts[last]));
        } else {
            lines.push(format!("{}  {first}", at + 1));
            at += 1;
            continue;
        }
        at += count;
    }
    lines
}

/// How much each number grows from one text to the next. `None` if they differ in anything else.
fn steps_between(earlier: &str, later: &str) -> Option<Vec<i128>> {
    let (earlier, later) = (words(earlier), words(later));
    let step = |(earlier, later): (&str, &str)| {
        if earlier == later {
            return Some(0);
        }
        // Digits with a zero before them, as in 0.05, are not the number that they would parse to.
        let number =
            |word: &str| word.parse::<i128>().ok().filter(|number| number.to_string() == word);
        number(later)?.checked_sub(number(earlier)?)
    };
    (earlier.len() == later.len()).then(|| earlier.into_iter().zip(later).map(step).collect())?
}

/// Cuts a text wherever a number starts or ends.
fn words(text: &str) -> Vec<&str> {
    let is_of_a_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let words = text.as_bytes().chunk_by(|a, b| is_of_a_number(a) == is_of_a_number(b));
    words.map(|word| str::from_utf8(word).expect("the cuts are beside ASCII")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_operations_that_the_line_spells_out_are_folded() {
        let fold = |run: &str| folded(&Vec::from_iter(run.split(' ').map(str::to_owned)));
        assert_eq!(
            fold("A(2,7) A(0,7) A(-2,7) A(-4,7) B B"),
            ["1-4  A(2,7), A(0,7), ..., A(-4,7)", "5-6  B, 2 times"]
        );
        assert_eq!(fold("A(1) A(2) A(3) A(5)"), ["1  A(1)", "2  A(2)", "3  A(3)", "4  A(5)"]);
        assert_eq!(fold("A(1) A(2) B(3) A(4)").len(), 4);
        assert_eq!(fold("A(\"1\") A(\"01\") A(\"1\")").len(), 3);
    }
}
