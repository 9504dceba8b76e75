//! Lays states out as text, with differences in brackets so that no colour is needed.

use crate::model::State;

const COLUMN_WIDTH: usize = 44;

/// A label and a cell for each of one or two states.
pub(super) type Row = (String, Vec<String>);

pub(super) fn rows_alone(state: &impl State) -> Vec<Row> {
    state.rows().into_iter().map(|(label, cards)| (label, vec![cards])).collect()
}

/// Two states' rows, matched by label.
pub(super) fn rows_paired<S: State>(left: &S, right: &S) -> Vec<Row> {
    let (left, right) = (left.rows(), right.rows());
    let cell = |rows: &[(String, String)], label: &str| {
        rows.iter().find(|row| row.0 == label).map_or("(absent)".to_owned(), |row| row.1.clone())
    };
    let only_right = right.iter().filter(|row| left.iter().all(|other| other.0 != row.0));
    let labels = left.iter().chain(only_right).map(|row| &row.0);
    labels
        .map(|label| (label.clone(), bracket(&cell(&left, label), &cell(&right, label))))
        .collect()
}

/// Brackets whatever lies between the words that both sides start and end with.
fn bracket(left: &str, right: &str) -> Vec<String> {
    let sides = [left, right].map(|side| side.split_whitespace().collect::<Vec<_>>());
    if sides[0] == sides[1] {
        return vec![left.to_owned(), right.to_owned()];
    }
    let same = |(one, other): &(&&str, &&str)| one == other;
    let head = sides[0].iter().zip(&sides[1]).take_while(same).count();
    let tail =
        sides[0][head..].iter().rev().zip(sides[1][head..].iter().rev()).take_while(same).count();
    let mark = |words: &Vec<&str>| {
        let (before, middle, after) =
            (&words[..head], &words[head..words.len() - tail], &words[words.len() - tail..]);
        format!("{} [{}] {}", before.join(" "), middle.join(" "), after.join(" ")).trim().to_owned()
    };
    sides.iter().map(mark).collect()
}

pub(super) fn differs((_, cells): &Row) -> bool {
    cells.first() != cells.last()
}

/// An indented table. A row that differs starts with `>`.
pub(super) fn table(rows: &[Row]) -> String {
    let label_width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    let left_width =
        rows.iter().map(|row| row.1[0].chars().count()).max().unwrap_or(0).min(COLUMN_WIDTH);
    let mut text = String::new();
    for row in rows {
        let columns: Vec<_> =
            row.1.iter().map(|cell| wrap(cell, 2 * COLUMN_WIDTH / row.1.len())).collect();
        for line in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let part = |column: usize| columns[column].get(line).map_or("", String::as_str);
            let marker = if line == 0 && !row.0.is_empty() && differs(row) { '>' } else { ' ' };
            let label = if line == 0 { row.0.as_str() } else { "" };
            let right = if columns.len() > 1 { format!(" | {}", part(1)) } else { String::new() };
            text += format!("  {marker} {label:label_width$}  {:left_width$}{right}", part(0))
                .trim_end();
            text.push('\n');
        }
    }
    text
}

fn wrap(cell: &str, width: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in cell.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line += word,
            Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
