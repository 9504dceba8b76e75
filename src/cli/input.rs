//! Opens the judge input or finding that a command was given.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::output;
use crate::judge::{Judged, Reader};
use crate::model::Case;
use crate::store::finding::{Finding, HEADER};
use crate::store::saved;

/// Enough for a finding's first line in UTF-16.
const SNIFFED_BYTES: u64 = 64;
const MAX_FINDING_BYTES: u64 = 16 << 20;

pub(super) struct Input {
    name: String,
    stream: Box<dyn Read>,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { name: "standard input".to_owned(), stream: Box::new(io::stdin()) });
        }
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { name: path.display().to_string(), stream: Box::new(file) })
    }

    /// A reader for a judge input, and the name to put before its errors.
    pub fn reader<G: Judged>(self, strict: bool) -> Result<(Reader<'static, G>, String)> {
        let reader = Reader::new(self.stream, strict).with_context(|| self.name.clone())?;
        reader.notes.iter().for_each(|note| output::say(&format!("note: {}: {note}", self.name)));
        Ok((reader, self.name))
    }

    /// The cases of a judge input, or those of a finding followed by its originals.
    pub fn cases<G: Judged>(mut self) -> Result<Box<dyn Iterator<Item = Result<Case<G>>>>> {
        let (mut bytes, cannot_read) = (Vec::new(), || format!("cannot read {}", self.name));
        self.stream
            .by_ref()
            .take(SNIFFED_BYTES)
            .read_to_end(&mut bytes)
            .with_context(cannot_read)?;
        if saved::decode(&bytes).trim_start().starts_with(HEADER) {
            self.stream
                .take(MAX_FINDING_BYTES)
                .read_to_end(&mut bytes)
                .with_context(cannot_read)?;
            ensure!(
                (bytes.len() as u64) < MAX_FINDING_BYTES,
                "{}: a finding is at most 16 MiB",
                self.name
            );
            let finding = Finding::parse(&saved::decode(&bytes))
                .map_err(|cause| anyhow!("{}: {cause}", self.name))?;
            let finding = finding
                .with_context(|| format!("{}: this finding is not of {}", self.name, G::NAME))?;
            return Ok(Box::new(finding.cases.into_iter().chain(finding.original).map(Ok)));
        }
        let (reader, name) =
            Self { stream: Box::new(io::Cursor::new(bytes).chain(self.stream)), ..self }
                .reader(false)?;
        Ok(Box::new(reader.map(move |case| case.with_context(|| name.clone()))))
    }
}
