//! Guesses which parts of an input can go, and which number counts them. Most guesses are wrong,
//! and the validator refuses those.

use std::collections::BTreeSet;

use super::tokens::{Line, Number, Span, Text};

/// A line with more tokens than this holds data, and only its first can be a count.
const MAX_HEADER: usize = 4;
/// A count is looked for among this many lines before what it counts, and on the first line.
const LINES_SEARCHED: usize = 2;
/// One of several tests in an input has up to this many lines, besides those that it counts.
const MAX_FIXED_LINES: usize = 4;

/// Items that may each be dropped, such as an array's elements or a grid's columns.
#[derive(Clone)]
pub(super) struct Cut {
    pub items: Vec<Vec<Span>>,
    /// It goes down by one for each item dropped.
    count: Option<Number>,
    /// Whether the numbers that stay close up to 1, 2, 3, as a permutation's or a tree's must.
    renumbers: bool,
}

impl Cut {
    fn new(items: Vec<Vec<Span>>, count: Option<&Number>) -> Self {
        Self { items, count: count.cloned(), renumbers: false }
    }

    fn of_lines(lines: &[Line], count: Option<&Number>) -> Self {
        Self::new(lines.iter().map(|line| vec![line.span.clone()]).collect(), count)
    }

    /// The input with only the items at these indexes, which are in order.
    pub fn keeping(&self, text: &Text, kept: &[usize]) -> Vec<u8> {
        let mut changes = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            if kept.binary_search(&index).is_err() {
                changes.extend(item.iter().map(|span| (span.clone(), String::new())));
            }
        }
        if let Some(count) = &self.count {
            let dropped = (self.items.len() - kept.len()) as i64;
            changes.push((count.span.clone(), (count.value - dropped).to_string()));
        }
        if self.renumbers {
            let spans = kept.iter().flat_map(|&index| &self.items[index]);
            let numbers = Vec::from_iter(spans.flat_map(|span| text.numbers_in(span)));
            let values = Vec::from_iter(BTreeSet::from_iter(numbers.iter().map(|it| it.value)));
            // Numbering from 0 stays so.
            let first = usize::from(values.first() != Some(&0));
            for number in numbers {
                let rank = values.partition_point(|&less| less < number.value);
                changes.push((number.span.clone(), (first + rank).to_string()));
            }
        }
        text.edited(changes)
    }
}

/// The lines that this line's numbers may count, and then its own tokens and characters.
pub(super) fn from_line(text: &Text, line: usize) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let width = |line: usize| text.lines.get(line).map(|line| line.tokens.len());
    // In the midst of lines of one shape, a number is data.
    if line < LINES_SEARCHED || width(line) != width(line - 1) {
        for count in counts(text, line) {
            cuts.extend(counted_lines(text, line, count));
            cuts.extend(counted_tests(text, line, count));
        }
    }
    cuts.extend(columns(text, line, |line| line.tokens.clone()));
    cuts.extend(columns(text, line, characters));
    let renumbered = cuts.iter().filter(|cut| cut.count.is_some());
    let renumbered: Vec<_> = renumbered.map(|cut| Cut { renumbers: true, ..cut.clone() }).collect();
    cuts.extend(renumbered);
    cuts.retain(|cut| cut.items.len() > 1);
    cuts
}

/// For an input that is read until it ends.
pub(super) fn any_lines(text: &Text) -> Cut {
    Cut::of_lines(&text.lines, None)
}

/// The numbers on a line that might count something.
fn counts<'a>(text: &'a Text, line: usize) -> impl Iterator<Item = &'a Number> {
    let Line { span, tokens } = &text.lines[line];
    let header = if tokens.len() > MAX_HEADER { &tokens[0] } else { span };
    text.numbers_in(header).iter().filter(|count| count.value > 1)
}

/// Those of the line's last token.
fn characters(line: &Line) -> Vec<Span> {
    line.tokens.last().cloned().unwrap_or_default().map(|at| at..at + 1).collect()
}

/// A line each: just after the count, after one more line, or last. A tree has one edge fewer.
fn counted_lines(text: &Text, line: usize, count: &Number) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for size in [count.value as usize, count.value as usize - 1] {
        let last = text.lines.len().saturating_sub(size).max(line + 1);
        for start in BTreeSet::from([line + 1, line + 2, last]) {
            let Some(rows) = text.lines.get(start..start.saturating_add(size)) else { continue };
            cuts.extend(square(rows, count, |row| row.tokens.clone()));
            cuts.extend(square(rows, count, characters));
            cuts.push(Cut::of_lines(rows, Some(count)));
        }
    }
    cuts
}

/// Tests that fill the rest of the input, each perhaps with a count of its own further lines.
fn counted_tests(text: &Text, line: usize, count: &Number) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for fixed in 1..=MAX_FIXED_LINES {
        for own_count in [None].into_iter().chain((0..MAX_HEADER).map(Some)) {
            let (mut tests, mut rest) = (Vec::new(), &text.lines[line + 1..]);
            while let Some(first) = rest.first() {
                let more = own_count.and_then(|at| text.numbers_in(first.tokens.get(at)?).first());
                let size = fixed + more.map_or(0, |more| more.value.max(0) as usize);
                let Some((test, after)) = rest.split_at_checked(size) else { break };
                tests.push(test.iter().map(|line| line.span.clone()).collect());
                rest = after;
            }
            if rest.is_empty() && tests.len() as i64 == count.value {
                cuts.push(Cut::new(tests, Some(count)));
            }
        }
    }
    cuts
}

/// In a square, each row goes together with its column.
fn square(rows: &[Line], count: &Number, cells: fn(&Line) -> Vec<Span>) -> Option<Cut> {
    let mut cut = Cut::of_lines(rows, Some(count));
    for row in rows {
        let cells = Some(cells(row)).filter(|cells| cells.len() == rows.len())?;
        cut.items.iter_mut().zip(cells).for_each(|(item, cell)| item.push(cell));
    }
    Some(cut)
}

/// The cells of one line, and the columns of the lines of that width which start with it.
fn columns(text: &Text, line: usize, cells: fn(&Line) -> Vec<Span>) -> Vec<Cut> {
    let own: Vec<_> = cells(&text.lines[line]).into_iter().map(|cell| vec![cell]).collect();
    let is_as_wide = |other: &&Line| cells(other).len() == own.len();
    let mut shapes = vec![own.clone()];
    if !text.lines[..line].last().is_some_and(|before| is_as_wide(&before)) || line == 1 {
        let mut grid = own.clone();
        for row in text.lines[line + 1..].iter().take_while(is_as_wide) {
            grid.iter_mut().zip(cells(row)).for_each(|(column, cell)| column.push(cell));
        }
        shapes.insert(0, grid);
        shapes.dedup();
    }
    let near = (line.saturating_sub(LINES_SEARCHED)..=line).rev();
    let counts: Vec<_> = near.chain([0]).flat_map(|line| counts(text, line)).collect();
    let mut cuts = Vec::new();
    for items in shapes {
        for &count in &counts {
            // A count may lead its own line, and a tree has one parent fewer than vertices.
            let items = items.iter().filter(|item| item[0].start >= count.span.end);
            let items: Vec<_> = items.cloned().collect();
            if [0, 1].contains(&(count.value - items.len() as i64)) {
                cuts.push(Cut::new(items, Some(count)));
            }
        }
        cuts.push(Cut::new(items, None));
    }
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_shape_can_lose_its_first_item_with_its_count() {
        for (input, wanted) in [
            ("3\n7 8 9\n", "2\n8 9\n"),
            ("3 7 8 9\n", "2 8 9\n"),
            ("3\n7 8 9\n4 5 6\n", "2\n8 9\n5 6\n"),
            ("3\n2 3 1\n", "2\n2 1\n"),
            ("2 3\n.#.\n##.\n", "2 2\n#.\n#.\n"),
            ("2 3\n.#.\n##.\n", "1 3\n##.\n"),
            ("2\n5 6\n7 8\n", "1\n8\n"),
            ("4\nabcd\n", "3\nbcd\n"),
            ("abcd\n", "bcd\n"),
            ("9 2\n1 2\n3 4\n", "9 1\n3 4\n"),
            ("4\n1 2\n2 4\n4 3\n", "3\n1 3\n3 2\n"),
            ("2\n1\n5\n2\n6 7\n", "1\n2\n6 7\n"),
            ("2\n3 2\n1 2\n2 3\n2 1\n1 2\n", "1\n2 1\n1 2\n"),
        ] {
            let text = Text::new(input.as_bytes());
            let mut cuts = (0..text.lines.len()).flat_map(|line| from_line(&text, line));
            let without_first = |cut: Cut| cut.keeping(&text, &Vec::from_iter(1..cut.items.len()));
            assert!(cuts.any(|cut| without_first(cut) == wanted.as_bytes()), "{input}");
        }
    }

    #[test]
    fn no_text_makes_a_cut_panic() {
        let pieces = ["0", "2", "3", "-5", "9223372036854775807", "é", " ", " ", "\n", "\n", "\r"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let input: String = (0..rng.usize(..14)).filter_map(|_| rng.choice(pieces)).collect();
            let text = Text::new(input.as_bytes());
            for cut in (0..text.lines.len()).flat_map(|line| from_line(&text, line)) {
                assert!(cut.keeping(&text, &[0]).len() <= input.len() + 1, "{input:?}");
            }
        }
    }
}
