//! A run as numbered lines, with repeats folded.

use super::pair::PlainPair;
use crate::diff::isolate::{Role, protect};
use crate::model::{Call, InPlay, Operation};
use crate::text::printable;

/// A fold shows three operations, so it takes this many to save a line.
const MIN_FOLDED: usize = 4;

/// What each operation's `Debug` says, on one line. Bytes that make none give an empty text.
pub(super) fn texts(pair: &PlainPair, run: &[Operation]) -> Vec<String> {
    let text = |operation: &Operation| {
        // A panic in the user's `Debug` must not lose the finding.
        let in_play = InPlay::Operations([operation.clone()].into(), Call::Step(1));
        let text = protect(Role::Checked(0), in_play, || (pair.debug_text)(operation));
        let text = text.unwrap_or_else(|_| Some("(it cannot be shown)".to_owned()));
        printable(text.unwrap_or_default().trim().as_bytes())
    };
    run.iter().map(text).collect()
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
        later.parse::<i128>().ok()?.checked_sub(earlier.parse().ok()?)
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
