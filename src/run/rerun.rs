//! How a finding is played again in a new process: by the user, and by us before we report it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::diff::isolate::{exit_now, interrupted};
use crate::model::Finding;
use crate::store::FindingStore;
use crate::text::{shell_path, shell_word};

const REPLAY_VARIABLE: &str = "TWINDECK_REPLAY";
/// Set in a process that we start. It holds the number of checks that the process is to pass over.
const RETRY_VARIABLE: &str = "TWINDECK_RETRY";
/// How such a process answers. Any other status means that it did not get as far as the check.
const FAILS: i32 = 71;
const PASSES: i32 = 72;
/// The process has a watchdog of its own, so this is only for a test that is slow before its check.
const MAX_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Rerun {
    /// The command that runs the calling test or program. With none, it is `twindeck replay`.
    pub caller: Option<String>,
    /// How this executable comes to the same check again, if it can.
    process: Option<NewProcess>,
}

#[derive(Clone)]
pub(crate) enum NewProcess {
    /// It takes these arguments, and finds the finding in its environment.
    Caller { arguments: Vec<OsString>, checks_before: u32 },
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "it is the command line"))]
    ReplayCommand,
}

impl Rerun {
    pub fn new(caller: Option<String>, process: Option<NewProcess>) -> Self {
        Self { caller, process }
    }

    /// For the test or the program that is calling. Rust's test harness names each thread after its test.
    pub fn of_the_caller() -> Self {
        let (caller, arguments) = match thread::current().name() {
            Some(test) if test != "main" => {
                let arguments = ["--include-ignored", "--exact", test].map(OsString::from);
                let words = arguments.clone().map(shell_word).join(" ");
                (format!("{} -- {words}", cargo_test()), Some(arguments.into()))
            }
            name => {
                let program = Vec::from_iter(env::args_os().map(shell_word)).join(" ");
                (program, name.map(|_| env::args_os().skip(1).collect()))
            }
        };
        let process = arguments.map(|arguments| NewProcess::Caller { arguments, checks_before: 0 });
        Self { caller: Some(caller), process }
    }

    /// Tells how many checks a new process is to pass over, or with `None` that there is to be none.
    pub fn come_after(&mut self, checks: Option<u32>) {
        match (&mut self.process, checks) {
            (Some(NewProcess::Caller { checks_before, .. }), Some(checks)) => {
                *checks_before = checks
            }
            _ => self.process = None,
        }
    }

    pub fn command(&self, finding: &Path) -> String {
        match &self.caller {
            Some(caller) => format!("{REPLAY_VARIABLE}={} {caller}", shell_path(finding)),
            None => format!("twindeck replay {}", shell_path(finding)),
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

    /// Whether the finding shows a fault in a new process. `None` if that cannot be asked.
    pub(super) fn fails_in_a_new_process(&self, finding: &Finding) -> Option<bool> {
        let process = self.process.as_ref()?;
        let folder = tempfile::tempdir().ok()?;
        let path = FindingStore::new(folder.path()).save(finding, "", || None).finding?;
        let mut command = Command::new(env::current_exe().ok()?);
        match process {
            NewProcess::Caller { arguments, checks_before } => {
                command.args(arguments).env(RETRY_VARIABLE, checks_before.to_string())
            }
            NewProcess::ReplayCommand => command.arg("replay").arg(&path).env(RETRY_VARIABLE, "0"),
        };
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
        child
            .wait()
            .ok()?
            .code()
            .filter(|code| [FAILS, PASSES].contains(code))
            .map(|code| code == FAILS)
    }

    /// In a process that we have started, the number of checks before the one that is asked about.
    pub(super) fn checks_to_pass_over() -> Option<u32> {
        env::var(RETRY_VARIABLE).ok()?.parse().ok()
    }

    /// Ends such a process with its answer. Any other goes on.
    pub(super) fn answer(fails: bool) {
        if Self::checks_to_pass_over().is_some() {
            exit_now(if fails { FAILS } else { PASSES });
        }
    }
}

/// The `cargo test` that builds the running executable: its package, profile, target and features.
/// Without any one of them it could run no test, and so pass.
fn cargo_test() -> String {
    let mut words = vec!["cargo test".to_owned()];
    words.extend(env::var("CARGO_PKG_NAME").map(|package| format!("-p {}", shell_word(package))));
    words.extend(built_with().unwrap_or_default());
    words.join(" ")
}

/// Cargo puts a test at `PROFILE/deps/NAME-HASH`, and its record at
/// `PROFILE/.fingerprint/PACKAGE-HASH/test-KIND-TARGET.json`.
fn built_with() -> Option<Vec<String>> {
    let executable = env::current_exe().ok()?;
    let profile = executable
        .ancestors()
        .nth(2)
        .filter(|_| executable.parent().is_some_and(|it| it.ends_with("deps")))?;
    let mut words = match profile.file_name()?.to_str()? {
        "debug" => Vec::new(),
        "release" => vec!["--release".to_owned()],
        other => vec![format!("--profile {}", shell_word(other))],
    };
    let (_, hash) = executable.file_stem()?.to_str()?.rsplit_once('-')?;
    let records =
        profile.join(".fingerprint").join(format!("{}-{hash}", env::var("CARGO_PKG_NAME").ok()?));
    for entry in fs::read_dir(records).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap_or_default();
        let Some(target) = name.strip_prefix("test-").and_then(|it| it.strip_suffix(".json"))
        else {
            continue;
        };
        words.extend(match target.trim_start_matches("integration-").split_once('-') {
            Some(("lib", _)) => Some("--lib".to_owned()),
            target => target.map(|(kind, name)| format!("--{kind} {}", shell_word(name))),
        });
        // The list is JSON inside a JSON string, such as `"features":"[\"default\", \"simd\"]"`.
        let record = fs::read_to_string(entry.path()).unwrap_or_default();
        let list = |key: &str| {
            let list = record
                .split_once(&format!("\"{key}\":\"["))
                .and_then(|(_, rest)| rest.split_once(']'));
            list.unwrap_or_default().0.replace(['\\', '"', ' '], "")
        };
        let has_default = |key| list(key).split(',').any(|feature| feature == "default");
        if has_default("declared_features") && !has_default("features") {
            words.push("--no-default-features".to_owned());
        }
        if !["", "default"].contains(&&*list("features")) {
            words.push(format!("--features {}", shell_word(list("features"))));
        }
    }
    Some(words)
}
