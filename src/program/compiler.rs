//! Runs a compiler, within a limit, and keeps the part of its words that matters.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::build::{BuildError, Program};
use super::process::{self, Ending, Limits};
use crate::text::printable_lines;

/// Judges allow less, and a sanitized build of a template-heavy source needs a fraction of it.
const TIME_LIMIT: Duration = Duration::from_secs(60);
const MEMORY_MEBIBYTES: u64 = 8 << 10;
/// As much as GCC asks for by itself.
const STACK_MEBIBYTES: u64 = 64;
/// The first errors are the ones that matter, and a template error can run to megabytes.
const WORDS_KEPT_BYTES: usize = 64 << 20;
const LINES_SHOWN: usize = 60;
/// Flags that start otherwise may bring threads or a runtime, which a fork or static linking breaks.
const ORDINARY_FLAGS: [&str; 8] = ["-O", "-std=", "-W", "-D", "-U", "-I", "-g", "-m"];

/// What the user chose in place of the usual compiler and flags.
#[derive(Clone, Default)]
pub(crate) struct Toolchain {
    pub compiler: Option<OsString>,
    pub flags: Option<Vec<String>>,
    /// Where the compiler is started, if not in the current folder.
    pub folder: Option<PathBuf>,
    /// Whether the program is started for each small input, so that loading it is most of a run.
    pub starts_often: bool,
}

impl Toolchain {
    /// The chosen compiler, or the `usual` one.
    pub(super) fn compiler(&self, usual: &str) -> Result<OsString, BuildError> {
        Ok(match &self.compiler {
            // An interpreter is later started from another folder.
            Some(path) if Path::new(path).components().count() > 1 => path::absolute(path)?.into(),
            Some(name) => name.clone(),
            None => usual.into(),
        })
    }

    pub(super) fn flags(&self, usual: &[&str]) -> Vec<OsString> {
        match &self.flags {
            Some(flags) => flags.iter().map(Into::into).collect(),
            None => usual.iter().map(Into::into).collect(),
        }
    }

    pub(super) fn wants_fork_server(&self) -> bool {
        let is_ordinary = |flag: &String| ORDINARY_FLAGS.iter().any(|it| flag.starts_with(it));
        cfg!(target_os = "linux")
            && self.starts_often
            && self.flags.iter().flatten().all(is_ordinary)
    }

    pub(super) fn compile(&self, words: Vec<OsString>) -> Result<(), BuildError> {
        self.compile_unless(&AtomicBool::new(false), words)
    }

    /// Setting `cancelled` ends the compiler at once.
    pub(super) fn compile_unless(
        &self,
        cancelled: &AtomicBool,
        words: Vec<OsString>,
    ) -> Result<(), BuildError> {
        let compiler = Program { started_in: self.folder.clone(), ..Program::command(words) };
        compile_within(TIME_LIMIT, &compiler, cancelled)
    }
}

fn compile_within(
    time: Duration,
    compiler: &Program,
    cancelled: &AtomicBool,
) -> Result<(), BuildError> {
    let name = compiler.command[0].display().to_string();
    let limits = Limits {
        time,
        memory_mebibytes: MEMORY_MEBIBYTES,
        stack_mebibytes: Some(STACK_MEBIBYTES),
        stdout_bytes: WORDS_KEPT_BYTES,
        stderr_kept_bytes: WORDS_KEPT_BYTES,
        cancelled,
    };
    let run = process::run(compiler, &[], b"", &limits, &[]).with_context(|| {
        format!("cannot run the compiler {name} (install it, or name one with --compiler)")
    })?;
    match run.ending {
        Ending::Exited(status) if status.success() => Ok(()),
        Ending::Interrupted => Err(anyhow!("interrupted").into()),
        Ending::OutOfTime => {
            Err(BuildError::Endless(format!("{name} does not finish in {time:?}")))
        }
        Ending::OutOfMemory => Err(BuildError::Endless(format!("{name} runs out of memory"))),
        _ => Err(BuildError::Compile(around_first_error(&[run.stderr, run.stdout].concat()))),
    }
}

fn around_first_error(said: &[u8]) -> String {
    let said = printable_lines(said);
    let lines: Vec<&str> = said.lines().collect();
    let first_error =
        lines.iter().position(|line| line.contains("error:") || line.starts_with("error"));
    let start = first_error.unwrap_or(0).saturating_sub(LINES_SHOWN / 4);
    let end = lines.len().min(start + LINES_SHOWN);
    let before = if start > 0 { "...\n" } else { "" };
    let after = if end < lines.len() { "\n..." } else { "" };
    format!("{before}{}{after}", lines[start..end].join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compiler_that_never_ends_is_stopped() {
        let words = ["sh", "-c", "while :; do :; done"].map(OsString::from).into();
        let result = compile_within(
            Duration::from_millis(100),
            &Program::command(words),
            &AtomicBool::new(false),
        );
        assert!(
            matches!(result, Err(BuildError::Endless(words)) if words.contains("does not finish"))
        );
    }
}
