//! Where a problem's findings are kept, and which of them a run replays. File names are used again
//! from problem to problem, so a problem is known by its programs' texts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha1_smol::Sha1;

use super::helpers::{HelperRole, Helpers, Test};
use super::tests_folder::{self, PROBLEM_FILE, TestFile};
use crate::model::Source;
use crate::store::{FindingFiles, FindingStore, files};

const KEY_LENGTH: usize = 10;
/// The findings whose answer is a judge's, and not the reference's, are in a folder of this name.
const JUDGES_FOLDER: &str = "judge";

pub(super) struct Place {
    /// A digest of all the helpers, which names the folder for new findings.
    pub key: String,
    /// The same with only the name of the generator, since an edit to that or to its arguments leaves the
    /// problem as it is. The second has the arguments too, as the marks of some stored findings do.
    marks: [String; 2],
}

impl Place {
    pub fn of(helpers: &Helpers, generator: &str) -> Self {
        let digest = |start: &str, left_out: Option<HelperRole>| {
            let mut digest = Sha1::from(start);
            for (&role, helper) in
                helpers.by_role.iter().filter(|(role, _)| Some(**role) != left_out)
            {
                digest.update(format!("{} {}\n", role.name(), helper.program.identity).as_bytes());
                helper.program.digest_files(&mut digest);
            }
            digest.digest().to_string()
        };
        let arguments = helpers.get(HelperRole::Generator).map_or(0, |it| it.program.own_arguments);
        let words = shlex::split(generator).unwrap_or_default();
        let name = &match arguments {
            0 => generator.to_owned(),
            _ => words[..words.len().saturating_sub(arguments)].join(" "),
        };
        let marks = [name, generator].map(|start| digest(start, Some(HelperRole::Generator)));
        Self { key: digest("", None)[..KEY_LENGTH].to_owned(), marks }
    }

    pub fn save(&self, test: &Test, store: &FindingStore) -> FindingFiles {
        let own = store.folder_of_other_problems().join(&self.key);
        let folder = if test.has_judges_answer { own.join(JUDGES_FOLDER) } else { own.clone() };
        let mut files = FindingFiles::save_test(&folder, &test.files);
        files.error = files.error.or(self.mark(&own).err());
        files
    }

    fn mark(&self, folder: &Path) -> Result<(), files::FileError> {
        files::write_new(&folder.join(PROBLEM_FILE), format!("{}\n", self.marks[0]).as_bytes())
    }

    /// A helper may have changed in a header or an import, which no digest shows. So an input that
    /// the reference answered is validated and answered afresh, and left out if it is not legal now.
    pub fn load(&self, helpers: &Helpers, store: &FindingStore) -> Result<Vec<Test>> {
        let mut tests = Vec::new();
        for folder in self.folders(store) {
            for path in tests_folder::list(&folder)?.0 {
                let file = TestFile::read(path)?;
                let origin = file.path.display().to_string();
                if file.path.starts_with(folder.join(JUDGES_FOLDER)) {
                    tests.push(helpers.test_of_file(file, Source::Saved)?);
                } else if helpers.validate(&file.input, &origin).is_ok() {
                    tests.push(helpers.answered(file.input, Source::Saved, origin)?);
                }
            }
        }
        Ok(tests)
    }

    fn folders(&self, store: &FindingStore) -> Vec<PathBuf> {
        let own = store.folder_of_other_problems().join(&self.key);
        if own.is_dir() {
            // It may have come with no mark. Where that cannot be written, the key still finds it.
            let _ = self.mark(&own);
        }
        let entries = fs::read_dir(store.folder_of_other_problems()).into_iter().flatten();
        let mut folders: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        folders.retain(|folder| {
            let mark = files::read_text(&folder.join(PROBLEM_FILE));
            *folder == own || mark.is_ok_and(|mark| self.marks.contains(&mark.trim().to_owned()))
        });
        folders.sort();
        folders
    }
}
