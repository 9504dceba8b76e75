//! Runs a compiler, within a limit, and keeps the part of its words that matters.

use std::ffi::OsString;
use std::path::{self, Path};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, anyhow};

use super::executor::{Ending, Executor, Job, Limits};
use super::program::Program;
use super::revision::Checkout;
use crate::text::printable_lines;

/// Judges allow less, and a sanitized build of a template-heavy source needs a fraction of it.
const TIME_LIMIT: Duration = Duration::from_secs(60);
const MEMORY_MEBIBYTES: u64 = 8 << 10;
/// The first errors are the ones that matter, and a template error can run to megabytes.
const WORDS_KEPT_BYTES: u64 = 64 << 20;
const LINES_SHOWN: usize = 60;

pub(crate) enum BuildError {
    /// The compiler's own words.
    Compile(String),
    /// The compiler had to be stopped.
    Endless(String),
    SetUp(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for BuildError {
    fn from(error: E) -> Self {
        Self::SetUp(error.into())
    }
}

/// What the user chose in place of the usual compiler and flags.
#[derive(Clone, Default)]
pub(super) struct Toolchain {
    pub compiler: Option<OsString>,
    pub flags: Option<Vec<String>>,
    /// The revision in which the compiler is started.
    pub checkout: Option<Checkout>,
    /// Whether C++ that does not compile is tried as the code of an old judge.
    pub tries_old_standards: bool,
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
            Some(flags) => flags.iter().map(|flag| self.within_checkout(flag)).collect(),
            None => usual.iter().map(Into::into).collect(),
        }
    }

    fn within_checkout(&self, flag: &str) -> OsString {
        match &self.checkout {
            Some(checkout) => checkout.redirect(flag.as_ref()),
            None => flag.into(),
        }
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
        let name = words[0].display().to_string();
        let compiler = Program { checkout: self.checkout.clone(), ..Program::command(words) };
        run_compiler(&name, &compiler, cancelled)
    }
}

fn run_compiler(
    name: &str,
    compiler: &dyn Executor,
    cancelled: &AtomicBool,
) -> Result<(), BuildError> {
    let limits = Limits {
        time: TIME_LIMIT,
        memory_mebibytes: MEMORY_MEBIBYTES,
        stdout_bytes: WORDS_KEPT_BYTES,
        stderr_kept_bytes: WORDS_KEPT_BYTES,
    };
    let environment = Vec::new();
    let job = Job {
        arguments: &[],
        input: b"",
        environment,
        limits,
        is_timed: false,
        core: None,
        cancelled,
    };
    let run = compiler.run(&job).with_context(|| {
        format!("cannot run the compiler {name} (install it, or name one with --compiler)")
    })?;
    match run.ending {
        Ending::Exited(status) if status.success() => Ok(()),
        Ending::Interrupted => Err(anyhow!("interrupted").into()),
        Ending::OutOfTime => {
            Err(BuildError::Endless(format!("{name} does not finish in {TIME_LIMIT:?}")))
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
    use super::super::executor::Run;
    use super::*;

    struct Endless;

    impl Executor for Endless {
        fn run(&self, job: &Job) -> anyhow::Result<Run> {
            Ok(Run { ending: Ending::OutOfTime, cpu: job.limits.time, ..Run::default() })
        }
    }

    #[test]
    fn a_compiler_that_never_ends_is_stopped() {
        let result = run_compiler("cc", &Endless, &AtomicBool::new(false));
        let stopped = "cc does not finish in 60s";
        assert!(matches!(result, Err(BuildError::Endless(words)) if words == stopped));
    }
}
