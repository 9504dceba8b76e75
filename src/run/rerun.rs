//! How a finding is played again in a new process: by the user, and by us before we report it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::CargoBuild;
use crate::diff::isolate::{exit_now, interrupted};
use crate::model::Verdict;
use crate::store::finding_file;
use crate::text::{shell_path, shell_word};

const REPLAY_VARIABLE: &str = "TWINDECK_REPLAY";
/// Set in a process that we start. It holds the number of checks that the process is to pass over.
const RETRY_VARIABLE: &str = "TWINDECK_RETRY";
/// Such a process answers with this exit status plus the number of its verdict. Any other status
/// means that it did not get as far as the check.
const FIRST_ANSWER: i32 = 71;
const ANSWERS: [Verdict; 4] = [Verdict::AC, Verdict::WA, Verdict::TLE, Verdict::RE];
/// The process has a watchdog of its own, so this is only for a test that is slow before its check.
const MAX_WAIT: Duration = Duration::from_secs(60);

/// How the check was called.
#[derive(Clone)]
pub(crate) enum Rerun {
    /// By a `twindeck` command.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "it is the command line"))]
    Twindeck,
    /// By a test or a program, on the thread of this name. A new process comes to the same check after
    /// passing over `checks_before`, and with `None` there is to be no new process.
    Caller { thread: Option<String>, checks_before: Option<u32> },
    /// By a fuzz target. This command runs it, and with none the user is sent to `twindeck replay`.
    FuzzTarget(Option<String>),
    /// By code that cannot be run again.
    Nowhere,
}

impl Rerun {
    pub fn of_this_thread(checks_before: Option<u32>) -> Self {
        Self::Caller { thread: thread::current().name().map(str::to_owned), checks_before }
    }

    pub fn command(&self, finding: &Path) -> String {
        let caller = match (self, CargoBuild::of_this_test()) {
            (Self::FuzzTarget(Some(command)), _) => command.clone(),
            // A target with no test harness has a `main` of its own.
            (Self::Caller { thread: Some(thread), .. }, Some(build)) if thread == "main" => {
                let arguments = Vec::from_iter(env::args_os().skip(1).map(shell_word));
                format!("cargo test {} -- {}", build.words(), arguments.join(" "))
            }
            (Self::Caller { thread, .. }, Some(build)) => {
                let filter =
                    test_named(thread).map(|test| format!(" --exact {}", shell_word(test)));
                format!(
                    "cargo test {} -- --include-ignored{}",
                    build.words(),
                    filter.unwrap_or_default()
                )
            }
            (Self::Caller { .. }, None) => Vec::from_iter(env::args_os().map(shell_word)).join(" "),
            _ => return format!("twindeck replay {}", shell_path(finding)),
        };
        format!("{REPLAY_VARIABLE}={} {caller}", shell_path(finding))
    }

    /// The arguments with which this executable comes to the same check, and the checks before that.
    fn arguments(&self, finding: &Path) -> Option<(Vec<OsString>, u32)> {
        match self {
            Self::Twindeck => Some((vec!["replay".into(), finding.into()], 0)),
            Self::FuzzTarget(_) => Some((Vec::new(), 0)),
            Self::Caller { thread, checks_before } => {
                let arguments = match test_named(thread) {
                    Some(test) => ["--include-ignored", "--exact", test].map(OsString::from).into(),
                    None if thread.as_deref() == Some("main") => env::args_os().skip(1).collect(),
                    None => return None,
                };
                Some((arguments, (*checks_before)?))
            }
            Self::Nowhere => None,
        }
    }

    /// The path that such a command has given to this process.
    pub fn asked_path() -> Option<PathBuf> {
        env::var_os(REPLAY_VARIABLE).map(PathBuf::from)
    }

    /// The same, as a fuzz target asks it of every input.
    pub fn is_replaying() -> bool {
        static IS_ASKED: LazyLock<bool> = LazyLock::new(|| Rerun::asked_path().is_some());
        *IS_ASKED
    }

    /// What a finding of this text comes to in a new process. `None` if that cannot be asked.
    pub fn verdict_in_a_new_process(&self, finding: &str) -> Option<Verdict> {
        self.arguments(Path::new(""))?;
        let folder = tempfile::tempdir().ok()?;
        let path = folder.path().join("tried").with_extension(finding_file::EXTENSION);
        fs::write(&path, finding).ok()?;
        let mut command = Command::new(env::current_exe().ok()?);
        let (arguments, checks_before) = self.arguments(&path)?;
        command.args(arguments).env(RETRY_VARIABLE, checks_before.to_string());
        // The process ends inside its check, so we remove its temporary files.
        command.env(REPLAY_VARIABLE, &path).env("TMPDIR", folder.path());
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let started = Instant::now();
        while child.try_wait().ok()?.is_none() && started.elapsed() < MAX_WAIT && !interrupted() {
            thread::sleep(Duration::from_millis(2));
        }
        let _ = child.kill();
        let status = child.wait().ok()?.code()?;
        ANSWERS.into_iter().find(|&verdict| FIRST_ANSWER + verdict as i32 == status)
    }

    /// In a process that we have started, the number of checks before the one that is asked about.
    pub(super) fn checks_to_pass_over() -> Option<u32> {
        env::var(RETRY_VARIABLE).ok()?.parse().ok()
    }

    /// Ends such a process with its answer. Any other goes on.
    pub fn answer(verdict: Verdict) {
        if Self::checks_to_pass_over().is_some() {
            exit_now(FIRST_ANSWER + verdict as i32);
        }
    }
}

/// Rust's test harness names each thread after its test, but a test may start threads of its own.
fn test_named(thread: &Option<String>) -> Option<&str> {
    static LISTING: LazyLock<String> = LazyLock::new(|| {
        let executable = env::current_exe().unwrap_or_default();
        let listed = Command::new(executable).arg("--list").output().map(|it| it.stdout);
        String::from_utf8_lossy(&listed.unwrap_or_default()).into_owned()
    });
    let name =
        thread.as_deref().filter(|&name| name != "main" && CargoBuild::of_this_test().is_some())?;
    LISTING.lines().any(|line| line.strip_suffix(": test") == Some(name)).then_some(name)
}
