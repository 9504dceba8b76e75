//! An archive's records in a report: a hunt's own, or the hard suite's for comparison.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Histogram, Report};
use crate::generate::archive::Archive;
use crate::generate::suite::{self, Entry};
use crate::model::PlainGame;
use crate::text::{counted, grouped};

/// The highest value of each measure, by its name and outcome.
#[derive(Default)]
pub(crate) struct Records(BTreeMap<(String, String), u64>);

impl Records {
    pub fn of_hard_suite(game: &'static PlainGame) -> Self {
        let mut archive = Archive::new(game);
        archive.restore(&suite::embedded(game));
        let mut records = Self::default();
        for (key, column) in archive.columns() {
            let record = records.0.entry((key.name.into(), key.outcome.into())).or_default();
            *record = column.highest().value.max(*record);
        }
        records
    }

    pub(super) fn of(&self, measure: &Histogram) -> Option<u64> {
        self.0.get(&(measure.name.clone(), measure.outcome.clone())).copied()
    }
}

impl Report {
    /// Makes this the report of a hunt that ended with `archive`. A histogram's bars count cells.
    pub(crate) fn set_archive(&mut self, archive: &Archive, file: Option<&Path>) {
        self.archive = archive.entries().iter().map(ToString::to_string).collect();
        let decks = grouped(self.archive.len() as u64);
        self.header.subject = format!("{decks} decks in {}", counted(archive.cell_count(), "cell"));
        if let Some(file) = file {
            self.header.subject += &format!(", saved as {}", file.display());
        }
        let measures = archive.columns().into_iter().map(|(key, column)| Histogram {
            name: key.name.to_owned(),
            outcome: key.outcome.to_owned(),
            headline: archive.game.headline_measures.contains(&key.name),
            lowest: column.lowest.value,
            highest: column.highest().value,
            bars: column.cells.keys().map(|&cell| (cell, 1)).collect(),
        });
        self.measures.clear();
        self.add_measures(measures.collect());
    }

    /// The decks that a hunt's report holds.
    pub(crate) fn archive_entries(&self, game: &'static PlainGame) -> Result<Vec<Entry>, String> {
        suite::parse(game, &self.archive.join("\n"))
    }
}
