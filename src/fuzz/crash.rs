//! What a crash under libFuzzer leaves behind: a saved case, and the commands to go on with.

use std::env;
use std::path::{Path, PathBuf};

use crate::diff::Failure;
use crate::diff::isolate::Role;
use crate::judge::{Judged, TestFiles};
use crate::model::{Finding, Game};
use crate::report::{FindingReport, Owner, trace_of_failure};
use crate::store::{FindingFiles, FindingStore};
use crate::text::shell_path;

/// The folder that libFuzzer writes artifacts to. `None` outside a build by cargo-fuzz, where the
/// caller is an ordinary test and wants no files.
fn artifact_folder() -> Option<PathBuf> {
    if !cfg!(fuzzing) {
        return None;
    }
    let prefix = libfuzzer_flag("-artifact_prefix=").unwrap_or_default();
    // A prefix may end with the start of a file's name.
    let folder = Path::new(&format!("{prefix}crash")).parent()?.to_owned();
    let here = env::current_dir().unwrap_or_default();
    Some(folder.strip_prefix(here).unwrap_or(&folder).to_owned())
}

/// The last value given for a flag such as `-timeout=`.
pub(super) fn libfuzzer_flag(name: &str) -> Option<String> {
    env::args_os().rev().find_map(|word| Some(word.to_str()?.strip_prefix(name)?.to_owned()))
}

/// Under libFuzzer, saves bytes for the target of this `kind`, and gives the report their commands.
pub(super) fn save_artifact<G: Judged>(bytes: &[u8], kind: &str, report: &mut FindingReport) {
    let Some(folder) = artifact_folder() else { return };
    let files = FindingFiles::save_artifact(&folder, bytes);
    report.set_files(&files);
    let Some(path) = files.finding.map(|path| shell_path(&path)) else { return };
    report.replay = Some(format!("twindeck replay {path}"));
    report.keep = Some(format!("cp {path} tests/corpus/{}_{kind}/", G::FUZZ_PREFIX));
}

/// The report of a crash. Under libFuzzer the finding is saved beside the artifacts.
pub(super) fn report<G: Game>(failure: &Failure, finding: &Finding<G>, owner: Owner) -> String {
    let mut report = FindingReport::of_failure(failure, finding);
    report.trace = trace_of_failure(failure, &finding.cases, None, owner);
    let Some(folder) = artifact_folder() else { return report.to_string() };
    let test = || TestFiles::for_finding(finding).filter(|_| failure.engine != Role::Baseline);
    let files = FindingStore::new(folder).save(finding, &failure.summary, test);
    report.set_files(&files);
    let Some(path) = files.finding else { return report.to_string() };
    report.trace = trace_of_failure(failure, &finding.cases, Some(&path), owner);
    let path = shell_path(&path);
    let keep = match owner {
        Owner::Twindeck => format!("cp {path} tests/regressions/"),
        Owner::User => {
            let folder = shell_path(&Path::new(FindingStore::DEFAULT_FOLDER).join(G::NAME));
            format!("mkdir -p {folder} && cp {path} {folder}/")
        }
    };
    // The command has no C++ in it, so it could not show that fault.
    if let (Owner::Twindeck, false) = (owner, failure.engine == Role::Reference) {
        report.replay = Some(format!("twindeck replay {path}"));
    }
    report.keep = Some(keep);
    report.to_string()
}
