//! Lays states out as text, with differences in brackets so that no colour is needed.

use crate::model::Moves;

/// Two of these and a label fit a line of 110 characters.
const COLUMN_WIDTH: usize = 44;

/// One part of a state, with a cell for each of one or two engines.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub label: String,
    pub cells: Vec<String>,
}

impl Row {
    pub(super) fn differs(&self) -> bool {
        self.cells.first() != self.cells.last()
    }
}

/// The rows of the state at index `at` of a game.
pub(super) fn rows_alone(moves: &Moves, at: usize) -> Vec<Row> {
    moves
        .rows(at, moves, at)
        .into_iter()
        .map(|(label, cards)| Row { label, cells: vec![cards] })
        .collect()
}

/// The same beside the state that another engine has `shown` for that move, matched by label.
pub(super) fn rows_paired(moves: &Moves, at: usize, shown: &Moves, own: usize) -> Vec<Row> {
    let (left, right) = (moves.rows(at, moves, at), shown.rows(own, moves, at));
    let mut rows: Vec<Row> = Vec::new();
    for (label, _) in left.iter().chain(&right) {
        if rows.iter().all(|row| row.label != *label) {
            let cells = bracket(cell(&left, label), cell(&right, label));
            rows.push(Row { label: label.clone(), cells });
        }
    }
    rows
}

fn cell<'a>(rows: &'a [(String, String)], wanted: &str) -> &'a str {
    rows.iter().find(|(label, _)| label == wanted).map_or("(absent)", |(_, cards)| cards)
}

/// Brackets whatever lies between the words that both sides start and end with.
fn bracket(left: &str, right: &str) -> Vec<String> {
    let left: Vec<_> = left.split_whitespace().collect();
    let right: Vec<_> = right.split_whitespace().collect();
    if left == right {
        return vec![left.join(" "); 2];
    }
    let same = |(one, other): &(&&str, &&str)| one == other;
    let head = left.iter().zip(&right).take_while(same).count();
    let tail = left[head..].iter().rev().zip(right[head..].iter().rev()).take_while(same).count();
    let mark = |words: &[&str]| {
        let (before, rest) = words.split_at(head);
        let (middle, after) = rest.split_at(rest.len() - tail);
        format!("{} [{}] {}", before.join(" "), middle.join(" "), after.join(" ")).trim().to_owned()
    };
    vec![mark(&left), mark(&right)]
}

/// An indented table. A labelled row that differs starts with `>`.
pub(super) fn table(rows: &[Row]) -> String {
    let label_width = rows.iter().map(|row| row.label.chars().count()).max().unwrap_or(0);
    let left_width = rows.iter().map(|row| row.cells[0].chars().count()).max().unwrap_or(0);
    let left_width = left_width.min(COLUMN_WIDTH);
    let mut text = String::new();
    for row in rows {
        let width = 2 * COLUMN_WIDTH / row.cells.len();
        let columns: Vec<_> = row.cells.iter().map(|cell| wrap(cell, width)).collect();
        let mut marker = if row.differs() && !row.label.is_empty() { '>' } else { ' ' };
        let mut label = row.label.as_str();
        for index in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
            let part = |column: usize| columns[column].get(index).map_or("", String::as_str);
            let mut line = format!("  {marker} {label:label_width$}  {:left_width$}", part(0));
            if columns.len() > 1 {
                line += &format!(" | {}", part(1));
            }
            text += line.trim_end();
            text.push('\n');
            marker = ' ';
            label = "";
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
