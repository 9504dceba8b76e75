//! The body of a finding, as typed sections. They become text here and nowhere else.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::side_by_side::{Row, table};

/// The longest label, its colon and a space.
const MARGIN: usize = 10;

/// JSON holds only the text, so a detail that is read back is one [`Section::Text`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Detail(Vec<Section>);

#[derive(Clone, Debug, PartialEq)]
enum Section {
    /// A label in the margin, and lines of text beside it.
    Field(Label, String),
    /// The rows of a state, under a heading.
    Table { heading: String, rows: Vec<Row> },
    /// Lines that stand as they are, such as a compiler's.
    Text(String),
}

/// A field's label is its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(all(feature = "cli", unix)), expect(dead_code, reason = "some are for programs"))]
pub(crate) enum Label {
    Earlier,
    Case,
    Original,
    Message,
    Position,
    Input,
    Answer,
    Output,
    Expected,
    Actual,
    Checker,
    Report,
    Stderr,
    From,
    Shrunk,
    Game,
    Unusual,
    Moves,
    Timing,
    Note,
    Seen,
    Saved,
    Trace,
    Replay,
    Keep,
}

impl Detail {
    pub fn field(&mut self, label: Label, text: impl Into<String>) {
        self.0.push(Section::Field(label, text.into()));
    }

    pub fn text(&mut self, lines: impl Into<String>) {
        self.0.push(Section::Text(lines.into()));
    }

    pub(super) fn table(&mut self, heading: String, rows: Vec<Row>) {
        self.0.push(Section::Table { heading, rows });
    }

    pub fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn has(&self, wanted: Label) -> bool {
        self.0.iter().any(|section| matches!(section, Section::Field(label, _) if *label == wanted))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for section in &self.0 {
            match section {
                Section::Field(label, text) => {
                    let mut margin = format!("{label:?}:").to_lowercase();
                    for line in text.split('\n') {
                        writeln!(f, "{margin:MARGIN$}{line}")?;
                        margin.clear();
                    }
                }
                Section::Table { heading, rows } => write!(f, "{heading}:\n{}", table(rows))?,
                Section::Text(text) => text.lines().try_for_each(|line| writeln!(f, "{line}"))?,
            }
        }
        Ok(())
    }
}

impl From<String> for Detail {
    fn from(text: String) -> Self {
        Self(vec![Section::Text(text)])
    }
}

impl From<Detail> for String {
    fn from(detail: Detail) -> Self {
        detail.to_string()
    }
}
