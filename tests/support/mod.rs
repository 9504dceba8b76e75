//! What the test binaries share.
#![allow(dead_code, unused_imports, unused_macros, reason = "each binary uses a part")]

#[path = "../gallery/faults.rs"]
pub mod faults;
mod snapshot;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs};

use arbitrary::{Arbitrary, Unstructured};
use serde_json::Value;
pub(crate) use snapshot::snapshot;
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::judge::{self, Judged};
use twindeck::{Engine, Game};

pub const GAMES: [&str; 2] = ["10-20-30", "hit-or-miss"];

pub fn in_repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A file of `tests/cases`. The samples' inputs are the ones built into the program.
pub fn case_file(game: &str, name: &str) -> String {
    let path = match (game, name) {
        ("10-20-30", "sample.in") => "src/games/ten_twenty_thirty/text/sample.in".to_owned(),
        (_, "sample.in") => "src/games/hit_or_miss/text/sample.in".to_owned(),
        _ => format!("tests/cases/{game}/{name}"),
    };
    fs::read_to_string(in_repo(&path)).unwrap()
}

pub fn cases<G: Judged>(name: &str) -> Vec<twindeck::Case<G>> {
    judge::read_input(case_file(G::NAME, name).as_bytes()).unwrap()
}

/// A C++ reference program, and the game and the rule that it plays.
pub struct Reference {
    pub name: &'static str,
    pub game: &'static str,
    pub rule: &'static str,
}

pub const REFERENCES: [Reference; 3] = [
    Reference { name: "10-20-30", game: "10-20-30", rule: "exact" },
    Reference { name: "hit-or-miss", game: "hit-or-miss", rule: "exact" },
    Reference { name: "hit-or-miss-stall", game: "hit-or-miss", rule: "stall" },
];

impl Reference {
    /// The program's path.
    pub fn built(&self) -> PathBuf {
        let header = in_repo("tests/programs/buffered_stderr.h");
        let flags = ["-O2", "-Wall", "-Werror", "-include", &header];
        built_once(&format!("reference/{}.cpp", self.name), &flags)
    }
}

/// A C++ source of the repository, compiled when a test first needs it or it has changed.
pub fn built_once(source: &str, flags: &[&str]) -> PathBuf {
    static BUILDING: Mutex<()> = Mutex::new(());
    let source = in_repo(source);
    let digest = sha1_smol::Sha1::from(format!("{flags:?} {:?}", fs::read(&source).unwrap()));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(digest.digest().to_string());
    let _building = BUILDING.lock();
    if !path.exists() {
        // Another test process may be building it too.
        let unfinished = path.with_extension(std::process::id().to_string());
        let mut build = Command::new("c++");
        assert!(
            build.args(flags).args([&source, "-o"]).arg(&unfinished).status().unwrap().success()
        );
        fs::rename(unfinished, &path).unwrap();
    }
    path
}

/// What a program prints for an input.
pub fn answers_of(program: &Path, input: &str) -> String {
    Ran::from(assert_cmd::Command::new(program).write_stdin(input).output().unwrap()).exits(0).out
}

/// Whether a tool is there. A missing one skips a test aloud, and in CI fails it.
pub fn has(tool: &str) -> bool {
    let found = Command::new(tool).arg("--version").stdin(Stdio::null()).output().is_ok();
    assert!(found || env::var_os("CI").is_none(), "{tool} is missing, and CI skips nothing");
    if !found {
        // Not `eprintln!`, which the test harness hides for a passing test.
        let _ = writeln!(
            std::io::stderr(),
            "SKIPPED {}: {tool} is missing",
            std::thread::current().name().unwrap_or("")
        );
    }
    found
}

/// What [`Folder::this_test`] asked this process to do.
pub fn part() -> Option<String> {
    env::var("PART").ok()
}

/// A 10-20-30 deck that draws after 284,647 deals, which is too many for the oracle.
pub const OVERLONG_DECK: &str = "10 10 10 10 2 2 10 10 6 8 6 2 6 2 6 10 8 2 2 6 2 8 6 2 8 2 8 6 8 8 6 6 2 2 2 10 2 6 6 2 8 10 10 2 8 2 2 10 10 10 2 10";

/// `stress 10-20-30` on a shell script, in which `$0` is twindeck, for right answers.
pub fn stress_script(options: &str, script: &str) -> String {
    let words = shlex::try_join([script, env!("CARGO_BIN_EXE_twindeck")]).unwrap();
    format!("stress 10-20-30 --seed 1 {options} -- sh -c {words}")
}

/// An empty folder to run the command in.
pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// A shell writes it, since a child of ours could hold it open and keep it from being run.
    pub fn write_executable(&self, name: &str, script: &str) {
        self.write("script", script);
        self.shell(&format!("cp script {name} && chmod +x {name} && rm script")).exits(0);
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split as a shell would split it, and `@/` starts a path in the repository.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
        let words = shlex::split(line)
            .unwrap()
            .into_iter()
            .map(|word| word.strip_prefix("@/").map(in_repo).unwrap_or(word));
        command
            .args(words)
            .current_dir(&self.0)
            .env_remove("TWINDECK_SIMD")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::from(
            assert_cmd::Command::from(self.command(line))
                .write_stdin(input.as_ref())
                .output()
                .unwrap(),
        )
    }

    /// Runs a line as a user would paste it, with `twindeck` on the path.
    pub fn shell(&self, line: &str) -> Ran {
        let tools = Path::new(env!("CARGO_BIN_EXE_twindeck")).parent().unwrap();
        let path = format!("{}:{}", tools.display(), env::var("PATH").unwrap());
        let mut shell = Command::new("bash");
        Ran::from(shell.args(["-c", line]).env("PATH", path).current_dir(&self.0).output().unwrap())
    }

    /// Runs the calling test again in a process of its own, where [`part`] gives `part`.
    pub fn this_test(&self, part: &str) -> Command {
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["--exact", std::thread::current().name().unwrap()]);
        child.env("PART", part).current_dir(&self.0);
        child
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in:\n{}", self.err);
        self.exits(2)
    }

    /// The text after a label such as `replay:`, on the first line that has it.
    #[track_caller]
    pub fn line(&self, label: &str) -> &str {
        let line = self.out.lines().find_map(|line| line.trim_start().strip_prefix(label));
        line.unwrap_or_else(|| panic!("no {label:?} in {self:?}")).trim()
    }

    pub fn reports(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The reports without their times.
    pub fn totals(&self) -> Vec<Value> {
        let mut reports = self.reports();
        reports.iter_mut().for_each(|report| report["seconds"] = 0.into());
        reports
    }

    pub fn report(&self) -> Value {
        let [report] = self.reports().try_into().unwrap();
        report
    }
}

pub fn feed(line: &str, input: impl AsRef<[u8]>) -> Ran {
    Folder::new().feed(line, input)
}

pub fn run(line: &str) -> Ran {
    feed(line, "")
}

/// A fuzz target's input, as libFuzzer's bytes give it.
pub fn decode<T: for<'a> Arbitrary<'a>>(bytes: &[u8]) -> T {
    T::arbitrary_take_rest(Unstructured::new(bytes)).unwrap()
}

/// A gallery fault that shows its states.
pub struct Showing<F>(pub F);

macro_rules! showing {
    ($game:ty, $module:ident) => {
        impl Engine<$game> for Showing<faults::$module::Fault> {
            fn play(&self, case: &$module::Case) -> $module::Outcome {
                self.0.play(case)
            }

            fn play_showing(
                &self,
                case: &$module::Case,
                show: &mut dyn FnMut(&$module::State),
            ) -> $module::Outcome {
                faults::$module::play(self.0, case, Some(show))
            }
        }
    };
}
showing!(TenTwentyThirty, ten_twenty_thirty);
showing!(HitOrMiss, hit_or_miss);

/// Plays with a fault while it is watched, but always gives the right outcome.
pub struct CancelsOut;

impl Engine<HitOrMiss> for CancelsOut {
    fn play(&self, case: &hit_or_miss::Case) -> hit_or_miss::Outcome {
        faults::hit_or_miss::Fault::None.play(case)
    }

    fn play_showing(
        &self,
        case: &hit_or_miss::Case,
        show: &mut dyn FnMut(&hit_or_miss::State),
    ) -> hit_or_miss::Outcome {
        Showing(faults::hit_or_miss::Fault::CountRunsWhileEmpty).play_showing(case, show);
        self.play(case)
    }
}

pub fn states<G: Game>(engine: &impl Engine<G>, case: &twindeck::Case<G>) -> Vec<G::State> {
    let mut states = Vec::new();
    engine.play_showing(case, &mut |state| states.push(state.clone()));
    states
}

/// A check on one thread and on uniform decks, whose report does not change with the hard suite.
pub fn plain_check<G: Game>(engine: impl Engine<G>, findings: &Path) -> twindeck::Check<G> {
    twindeck::Check::new(engine).uniform_only().cases(256).jobs(1).findings(findings)
}

/// Fails with the first line that differs, where `assert_eq!` would print both texts whole.
#[track_caller]
pub fn assert_same_lines(actual: &str, expected: &str, what: &str) {
    let mut actual_lines = actual.split_inclusive('\n');
    for (expected, number) in expected.split_inclusive('\n').zip(1..) {
        assert_eq!(actual_lines.next(), Some(expected), "{what}, line {number}");
    }
    assert_eq!(actual_lines.next(), None, "{what}, after the last line");
}

/// A folder with the test `a.in`, whose right answer is its own text, and the file `name`.
pub fn echo_problem(name: &str, source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.in", "40\n");
    folder.write("a.ans", "40\n");
    folder.write(name, source);
    folder
}

/// A C program for that problem, which does `extra` with the number `n` before it prints it.
pub fn echo_in_c(extra: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
         int main(void) {{ int n; scanf(\"%d\", &n);\n{extra}\nprintf(\"%d\\n\", n); }}\n"
    )
}

/// A run that checked nothing has not passed either, so a test that expects a fault asks this.
pub fn has_finding(report: &twindeck::Report) -> bool {
    serde_json::to_value(report).unwrap()["findings"][0].is_object()
}

/// A report's finding, without what depends on the folder, the build or `RUST_BACKTRACE`.
pub fn finding_text(report: &twindeck::Report, folder: &Folder) -> String {
    let text = report.to_string().replace(folder.path("").to_str().unwrap(), "");
    let mut finding = text.split_once("\n\n").expect("a finding").1.to_owned();
    for (start, end) in [("backtrace:", "game:  "), ("-p twindeck", "-- --include-ignored")] {
        if let (Some(start), Some(end)) = (finding.find(start), finding.find(end)) {
            finding.replace_range(start..end, "");
        }
    }
    finding
}
