//! Finds the snapshots in a folder that have changed, with their old and new texts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::agreement::Marks;
use super::lines::DeckLine;
use super::pending::{Change, Elsewhere};
use crate::git::{base_commit, git_in, text_of};
use crate::store::files;

pub(crate) struct Changes {
    /// What the last test run gave in place of a snapshot.
    pub pending: Vec<Change>,
    /// What differs from the base revision.
    pub committed: Vec<Change>,
    /// Snapshots that have a `!` and are in neither list.
    pub marked: Vec<Change>,
    /// Pending or changed files of any other kind, such as binary snapshots.
    pub unexplained: Vec<String>,
}

impl Changes {
    pub fn find(folder: &Path, base: Option<&str>) -> Result<Self> {
        let (mut pending, mut committed, mut marked) = (Vec::new(), Vec::new(), Vec::new());
        let elsewhere = Elsewhere::find(folder)?;
        let mut paths = BTreeSet::new();
        for folder in [folder].into_iter().chain(elsewhere.mirror.as_deref()) {
            for file in files::under(folder)? {
                paths.extend(file.strip_prefix(folder).map(Path::to_owned));
            }
        }
        let at_base = base.map(|base| Revision::find(folder, base)).transpose()?;
        paths.extend(at_base.iter().flat_map(|revision| revision.files.clone()));
        let names: BTreeSet<_> = paths.iter().filter_map(|path| name_of(path)).collect();
        let has_any =
            !(names.is_empty() && elsewhere.inline.is_empty() && elsewhere.unexplained.is_empty());
        ensure!(has_any, "{} holds no .snap file", folder.display());

        let mut unexplained = elsewhere.unexplained;
        let others = paths.iter().filter(|path| name_of(path).is_none());
        unexplained.extend(
            others.map(|path| path.display().to_string()).filter(|it| it.contains(".snap.new")),
        );
        if let Some(Revision { commit, .. }) = &at_base {
            let changed = ["diff", "-z", "--name-only", "--relative", commit, "--", "*.snap.*"];
            let binary = text_of(git_in(folder).args(changed))?;
            unexplained.extend(
                binary
                    .split_terminator('\0')
                    .filter(|it| !it.contains(".snap.new"))
                    .map(str::to_owned),
            );
        }
        for name in names {
            let read = |folder: &Path, ending: &str| {
                let path = folder.join(format!("{name}{ending}"));
                path.is_file().then(|| files::read_text(&path).map(|text| body(&text))).transpose()
            };
            let accepted = read(folder, ".snap")?.unwrap_or_default();
            let change = |old: &str, new: &str| Change {
                name: name.clone(),
                old: old.into(),
                new: new.into(),
            };
            let old =
                at_base.as_ref().map(|revision| revision.snapshot(folder, &name)).transpose()?;
            let mut new = read(folder, ".snap.new")?;
            if let Some(mirror) = &elsewhere.mirror {
                new = read(mirror, ".snap.new")?.or(new);
            }
            match old.filter(|old| *old != accepted) {
                Some(old) => committed.push(change(&old, &accepted)),
                None if new.is_none() && Marks::of(&accepted).is_some() => {
                    marked.push(change(&accepted, &accepted))
                }
                None => {}
            }
            pending.extend(new.map(|new| change(&accepted, &new)));
        }
        pending.extend(elsewhere.inline);
        Ok(Self { pending, committed: with_renames_joined(committed), marked, unexplained })
    }

    pub fn has_marks(&self) -> bool {
        let mut all = self.pending.iter().chain(&self.committed).chain(&self.marked);
        all.any(|change| Marks::of(&change.new).is_some())
    }
}

/// A snapshot that has gone and a new one with some of its decks are one, whose answers may have changed.
fn with_renames_joined(changes: Vec<Change>) -> Vec<Change> {
    let keys = |text: &str| {
        BTreeSet::from_iter(text.lines().filter_map(DeckLine::parse).map(|line| line.key))
    };
    let (mut gone, mut kept): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|it| it.new.is_empty());
    for added in kept.iter_mut().filter(|change| change.old.is_empty()) {
        let own = keys(&added.new);
        let shared = gone.iter().map(|change| keys(&change.old).intersection(&own).count());
        if let Some((at, 1..)) = shared.enumerate().max_by_key(|&(_, count)| count) {
            let Change { name, old, .. } = gone.remove(at);
            (added.name, added.old) = (format!("{name} → {}", added.name), old);
        }
    }
    kept.extend(gone);
    kept
}

fn name_of(path: &Path) -> Option<String> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    Some(path.strip_suffix(".new").unwrap_or(&path).strip_suffix(".snap")?.to_owned())
}

/// A snapshot's text without its header or blank space at the end, whatever its line ends were.
fn body(file: &str) -> String {
    let file = file.replace("\r\n", "\n").replace('\r', "\n");
    let after_header = file.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    after_header.map_or(&file[..], |(_, body)| body).trim_end().to_owned()
}

/// A commit, and the files that it has in the folder.
struct Revision {
    commit: String,
    files: Vec<PathBuf>,
}

impl Revision {
    fn find(folder: &Path, name: &str) -> Result<Self> {
        let commit = base_commit(folder, name)
            .with_context(|| format!("{name:?} is not a revision of the folder's repository"))?;
        let listing =
            text_of(git_in(folder).args(["ls-tree", "-r", "-z", "--name-only", &commit]))?;
        Ok(Self { commit, files: listing.split_terminator('\0').map(PathBuf::from).collect() })
    }

    /// Empty if the commit has none of this name.
    fn snapshot(&self, folder: &Path, name: &str) -> Result<String> {
        if !self.files.contains(&PathBuf::from(format!("{name}.snap"))) {
            return Ok(String::new());
        }
        Ok(body(&text_of(
            git_in(folder).args(["show", &format!("{}:./{name}.snap", self.commit)]),
        )?))
    }
}
