use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use arbitrary::{Arbitrary, Unstructured};
use serde_json::Value;
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::{Engine, Game};

use crate::faults;

pub const GAMES: [&str; 2] = ["10-20-30", "hit-or-miss"];

pub fn in_repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A file of `tests/cases`. The samples' inputs are the ones built into the program.
pub fn case_file(game: &str, name: &str) -> String {
    let path = match (game, name) {
        ("10-20-30", "sample.in") => "src/games/ten_twenty_thirty/sample.in".to_owned(),
        (_, "sample.in") => "src/games/hit_or_miss/sample.in".to_owned(),
        _ => format!("tests/cases/{game}/{name}"),
    };
    fs::read_to_string(in_repo(&path)).unwrap()
}

fn numbers(game: &str, name: &str) -> Vec<u8> {
    case_file(game, name).split_whitespace().map(|word| word.parse().unwrap()).collect()
}

pub fn patience_cases(name: &str) -> Vec<ten_twenty_thirty::Case> {
    numbers("10-20-30", name)
        .chunks_exact(52)
        .map(|deck| twindeck::Case::new(&[7], deck).unwrap())
        .collect()
}

pub fn hit_or_miss_cases(name: &str) -> Vec<hit_or_miss::Case> {
    numbers("hit-or-miss", name)[1..]
        .chunks(53)
        .map(|case| twindeck::Case::new(&[case[0], 13, 0], &case[1..]).unwrap())
        .collect()
}

pub fn snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(in_repo("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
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

    pub fn reports(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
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

pub fn states<G: Game>(engine: &impl Engine<G>, case: &twindeck::Case<G>) -> Vec<G::State> {
    let mut states = Vec::new();
    engine.play_showing(case, &mut |state| states.push(state.clone()));
    states
}

/// A check on one thread and on uniform decks, whose report does not change with the hard suite.
pub fn plain_check<G: Game>(engine: impl Engine<G>, findings: &Path) -> twindeck::Check<G> {
    twindeck::Check::new(engine).uniform_only().cases(256).findings(findings)
}
