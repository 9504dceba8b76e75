//! What a crash under libFuzzer leaves behind: a saved case, and the commands to go on with.

use std::env;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::report::FindingReport;
use crate::run::Rerun;
use crate::text::{shell_path, shell_word};

/// The last value given for a flag such as `-timeout=`.
pub(super) fn libfuzzer_flag(name: &str) -> Option<String> {
    env::args_os().rev().find_map(|word| Some(word.to_str()?.strip_prefix(name)?.to_owned()))
}

/// The folder that libFuzzer writes artifacts to.
pub(crate) fn artifact_folder() -> PathBuf {
    // A prefix may end with the start of a file's name.
    let file = PathBuf::from(libfuzzer_flag("-artifact_prefix=").unwrap_or_default() + "crash");
    let folder = file.parent().unwrap_or(&file);
    let folder = folder.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(folder);
    folder.strip_prefix(".").unwrap_or(folder).to_owned()
}

/// The command that runs this target. cargo-fuzz keeps its artifacts in `FUZZ_DIR/artifacts/TARGET`.
pub(crate) fn cargo_fuzz_run() -> String {
    let (executable, folder) =
        (PathBuf::from(env::args_os().next().unwrap_or_default()), artifact_folder());
    let Some(fuzz_dir) =
        folder.parent().filter(|it| it.ends_with("artifacts")).and_then(Path::parent)
    else {
        return shell_path(&executable);
    };
    let target = shell_word(executable.file_stem().unwrap_or_default());
    let fuzz_dir = if fuzz_dir == "fuzz" {
        String::new()
    } else {
        format!("--fuzz-dir {} ", shell_path(&Path::new(".").join(fuzz_dir)))
    };
    format!("cargo fuzz run --sanitizer none {fuzz_dir}{target}")
}

/// Adds the command that makes a regression test of the finding, by copying it to `folder`.
pub(crate) fn offer_to_keep(report: &mut FindingReport, folder: &Path) {
    let folder = shell_path(folder);
    let command = |file| format!("mkdir -p {folder} && cp {} {folder}/", shell_path(file));
    report.keep = report.file.as_ref().map(Path::new).map(command);
}

/// No handler can run when a thread that an engine has started overflows its stack, since under
/// libFuzzer it has no signal stack. So each input is on disk while it plays, until the run ends in order.
static IN_PLAY: LazyLock<PathBuf> =
    LazyLock::new(|| artifact_folder().join(format!("in-play-{}", std::process::id())));

pub(crate) fn note_in_play(bytes: &[u8]) {
    static FILE: LazyLock<Option<File>> = LazyLock::new(|| File::create(&*IN_PLAY).ok());
    let Some(mut file) = FILE.as_ref() else { return };
    let _ = file
        .rewind()
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.set_len(bytes.len() as u64));
}

/// The words for the head of a run, on what to do if it dies with no report.
pub(crate) fn if_it_dies() -> String {
    format!(
        "if it dies with no report, run {}",
        Rerun::FuzzTarget(Some(cargo_fuzz_run())).command(&IN_PLAY)
    )
}

pub(super) fn forget_in_play() {
    let _ = fs::remove_file(&*IN_PLAY);
}
