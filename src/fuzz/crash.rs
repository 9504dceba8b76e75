//! What a crash under libFuzzer leaves behind: a saved case, and the commands to go on with.

use std::env;
use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use crate::diff::Failure;
use crate::diff::isolate::{Role, Watch};
use crate::generate::bytes;
use crate::model::{Finding, InPlay, PlainCase};
use crate::report::FindingReport;
use crate::run::{Harness, Rerun, Statistics};
use crate::store::{FindingStore, FuzzTarget, finding_file};
use crate::text::{shell_path, shell_word};

/// The last value given for a flag such as `-timeout=`.
pub(super) fn libfuzzer_flag(name: &str) -> Option<String> {
    env::args_os().rev().find_map(|word| Some(word.to_str()?.strip_prefix(name)?.to_owned()))
}

/// The folder that libFuzzer writes artifacts to.
fn artifact_folder() -> PathBuf {
    // A prefix may end with the start of a file's name.
    let file = PathBuf::from(libfuzzer_flag("-artifact_prefix=").unwrap_or_default() + "crash");
    let folder = file.parent().unwrap_or(&file);
    folder.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(folder).to_owned()
}

/// The command that runs this target. cargo-fuzz keeps its artifacts in `FUZZ_DIR/artifacts/TARGET`.
fn cargo_fuzz_run() -> String {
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

/// The harness with what only a failure needs. Outside a build by cargo-fuzz, the caller is an
/// ordinary test and wants no files.
pub(super) fn equipped(harness: &Harness) -> Harness {
    let mut harness = harness.clone();
    if !cfg!(fuzzing) {
        harness.statistics = Statistics::Events(|_| None);
        return harness;
    }
    harness.store = Some(FindingStore::new(artifact_folder()));
    harness.rerun = Rerun::FuzzTarget(harness.own_code.is_none().then(cargo_fuzz_run));
    harness
}

pub(super) fn settle(harness: &Harness, failure: Failure, watch: &Watch) -> FindingReport {
    let (game, mut harness) = (harness.engines.game, equipped(harness));
    if failure.engine == Role::Reference && cfg!(fuzzing) {
        // `twindeck replay` has no C++ in it.
        harness.rerun = Rerun::FuzzTarget(Some(cargo_fuzz_run()));
    }
    let folder = match (&failure.in_play, &harness.own_code) {
        (_, None) => Path::new(FindingStore::DEFAULT_FOLDER).join(game.name),
        (InPlay::Games(_), _) => "tests/regressions".into(),
        (InPlay::Position(_), _) => Path::new("tests/corpus").join(FuzzTarget::Position.name(game)),
        (InPlay::Text(_), _) => Path::new("tests/corpus").join(FuzzTarget::Parser.name(game)),
    };
    let mut report = Arc::new(harness).settle(failure, vec![watch.history()]);
    let (file, folder) =
        (report.file.as_ref().map(|file| shell_path(file.as_ref())), shell_path(&folder));
    report.keep = file.map(|file| format!("mkdir -p {folder} && cp {file} {folder}/"));
    report
}

/// No handler can run when a thread that an engine has started overflows its stack, since under
/// libFuzzer it has no signal stack. So each input is on disk while it plays, until the run ends in order.
static IN_PLAY: LazyLock<PathBuf> =
    LazyLock::new(|| artifact_folder().join(format!("in-play-{}", std::process::id())));

pub(super) fn note_in_play(cases: &[PlainCase]) {
    static FILE: LazyLock<Option<File>> = LazyLock::new(|| File::create(&*IN_PLAY).ok());
    let Some(mut file) = FILE.as_ref() else { return };
    let bytes = match cases {
        [] => return,
        [case] => bytes::encode(case),
        _ => finding_file::to_text(&Finding::of(cases)).into_bytes(),
    };
    let _ = file
        .rewind()
        .and_then(|()| file.write_all(&bytes))
        .and_then(|()| file.set_len(bytes.len() as u64));
}

/// The words for the head of a run, on what to do if it dies with no report.
pub(super) fn if_it_dies() -> String {
    format!(
        "if it dies with no report, run {}",
        Rerun::FuzzTarget(Some(cargo_fuzz_run())).command(&IN_PLAY)
    )
}

pub(super) fn forget_in_play() {
    let _ = fs::remove_file(&*IN_PLAY);
}
