//! The file that holds a failing case. docs/findings.md gives the format.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::model::{Case, Game};
use crate::report::Reported;
use crate::text::printable;

pub(crate) const HEADER: &str = "twindeck finding";
pub(crate) const EXTENSION: &str = "finding";
const VERSION: &str = "1";

pub(crate) struct Finding<G> {
    /// The smallest failing case; or several, in order, if they fail only together.
    pub cases: Vec<Case<G>>,
    /// What failed before shrinking, if that differs.
    pub original: Vec<Case<G>>,
}

impl<G: Game> Finding<G> {
    pub fn of(cases: &[Case<G>]) -> Self {
        Self { cases: cases.to_vec(), original: Vec::new() }
    }

    /// Reads a finding's text; `None` if it is of another game.
    pub fn parse(text: &str) -> Result<Option<Self>, String> {
        let lines = text
            .trim_start_matches('\u{feff}')
            .split('\n')
            .flat_map(|line| line.trim_end().split('\r'));
        let mut lines = lines
            .map(str::trim)
            .zip(1..)
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let (header, number) = lines.next().unwrap_or(("", 1));
        match header.strip_prefix(HEADER).map(str::trim) {
            Some(VERSION) => {}
            Some(version) => {
                return Err(format!(
                    "line {number}: this release reads format {VERSION}, not {version:?}; upgrade twindeck"
                ));
            }
            None => {
                return Err(format!("line {number}: a finding starts with `{HEADER} {VERSION}`"));
            }
        }
        let (game, number) = lines.next().unwrap_or(("", number + 1));
        match game.strip_prefix("game:") {
            Some(name) if name.trim() == G::NAME => {}
            Some(_) => return Ok(None),
            None => return Err(format!("line {number}: expected `game:`")),
        }
        let mut finding = Self::of(&[]);
        for (line, number) in lines {
            let (list, case) = match line.split_once(':') {
                Some(("case", case)) => (&mut finding.cases, case),
                Some(("original", case)) => (&mut finding.original, case),
                _ => return Err(format!("line {number}: expected `case:` or `original:`")),
            };
            list.push(case.parse().map_err(|cause| format!("line {number}: {cause}"))?);
        }
        if finding.cases.is_empty() {
            return Err(format!("line {}: expected `case:`", number + 1));
        }
        Ok(Some(finding))
    }

    /// Copies the cases into a report's entry.
    pub fn describe(&self, reported: &mut Reported) {
        [reported.cases, reported.original] =
            [&self.cases, &self.original].map(|cases| cases.iter().map(Case::to_string).collect());
    }

    /// Writes the finding under `out`, and notes its files, or why there are none, in `reported`.
    /// Without `answerable`, the oracle is itself at fault, and no judge files are written.
    pub fn save(&self, out: &Path, answerable: bool, reported: &mut Reported) {
        let mut content = format!("{HEADER} {VERSION}\ngame: {}\n", G::NAME);
        self.cases.iter().for_each(|case| content += &format!("case: {case}\n"));
        self.original.iter().for_each(|case| content += &format!("original: {case}\n"));
        let name = sha1_smol::Sha1::from(&content).digest().to_string();
        let path = out.join(G::NAME).join(&name[..10]).with_extension(EXTENSION);
        content += &format!("# {}\n", printable(reported.summary.as_bytes()));

        let saved = write_new(&path, content.as_bytes()).and_then(|()| {
            let sources = [&self.cases, &self.original]
                .into_iter()
                .filter(|cases| answerable && !cases.is_empty());
            let Some([input, answer]) = sources.into_iter().find_map(|cases| G::judge_files(cases))
            else {
                return Ok(());
            };
            write_new(&path.with_extension("in"), &input)?;
            write_new(&path.with_extension("ans"), &answer)
        });
        reported.save_error =
            saved.err().map(|error| format!("cannot write {}: {error}", path.display()));
        reported.point_at(&path);
    }
}

/// Writes a file whole or not at all, and leaves one that exists alone.
fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    if path.is_file() {
        return Ok(());
    }
    match stage(path, content)?.persist_noclobber(path) {
        Err(refusal) if !path.is_file() => Err(refusal.error),
        _ => Ok(()),
    }
}

/// A temporary file beside `path` with the content, ready to be renamed into place.
pub(crate) fn stage(path: &Path, content: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| *folder != Path::new(""))
        .map_or(PathBuf::from("."), Path::to_owned);
    fs::create_dir_all(&folder)?;
    // Opened in the usual way, so that it gets the usual permissions and not a temporary file's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    Ok(file)
}
