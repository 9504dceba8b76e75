//! What insta leaves for review outside the folder of snapshots.

use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

pub(crate) struct Change {
    /// Its path in the folder, without `.snap`; or the file and line of an inline snapshot.
    pub name: String,
    pub old: String,
    pub new: String,
}

#[derive(Default)]
pub(super) struct Elsewhere {
    /// The folder's counterpart under `INSTA_PENDING_DIR`, if it has one.
    pub mirror: Option<PathBuf>,
    pub inline: Vec<Change>,
    pub unexplained: Vec<String>,
}

impl Elsewhere {
    /// An inline snapshot waits beside its test's source, so all of the current folder is searched.
    pub fn find(folder: &Path) -> Result<Self> {
        let (here, whole) = (env::current_dir()?, path::absolute(folder)?);
        let relative = whole.strip_prefix(&here).ok();
        let pending_dir = env::var_os("INSTA_PENDING_DIR").map(PathBuf::from);
        let mirror = pending_dir.as_ref().zip(relative).map(|(root, folder)| root.join(folder));
        let mut found = Self { mirror: mirror.filter(|it| it.is_dir()), ..Self::default() };

        let project = if relative.is_some() { Path::new(".") } else { folder };
        for file in files_outside_builds(project).filter(|file| is_inline(file)) {
            found.read_inline(&file);
        }
        for file in pending_dir.iter().flat_map(|root| files_outside_builds(root)) {
            let is_mirrored = found.mirror.as_ref().is_some_and(|it| file.starts_with(it));
            if is_inline(&file) {
                found.read_inline(&file);
            } else if !is_mirrored && file.to_string_lossy().contains(".snap.new") {
                found.unexplained.push(file.display().to_string());
            }
        }
        Ok(found)
    }

    /// The file has a line of JSON for each assertion, and only those of the last run count.
    fn read_inline(&mut self, file: &Path) {
        let text = std::fs::read(file).unwrap_or_default();
        let lines: Result<Vec<Value>, _> =
            serde_json::Deserializer::from_slice(&text).into_iter().collect();
        let lines = lines.unwrap_or_default();
        let Some(last) = lines.last() else {
            return self.unexplained.push(file.display().to_string());
        };
        for line in lines.iter().filter(|it| it["run_id"] == last["run_id"] && !it["new"].is_null())
        {
            let source = line["new"]["metadata"]["source"].as_str().unwrap_or_default();
            let name = format!("{source}:{}", line["line"]);
            let [old, new] =
                ["old", "new"].map(|side| line[side]["snapshot"].as_str().map(str::to_owned));
            match new {
                _ if self.inline.iter().any(|change| change.name == name) => {}
                Some(new) => self.inline.push(Change { name, old: old.unwrap_or_default(), new }),
                None => self.unexplained.push(file.display().to_string()),
            }
        }
    }
}

fn is_inline(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "pending-snap")
}

fn files_outside_builds(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_skipped = |entry: &DirEntry| {
        entry.file_name() == ".git" || entry.path().join("CACHEDIR.TAG").exists()
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry));
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}
