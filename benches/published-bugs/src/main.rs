//! Prints a Markdown table of how often each method finds each published bug.
//!
//! Usage: `cargo run --release -- [CASE...] [METHOD...]`. Naming no case, or no method, runs them
//! all.
//! The method `cargo-fuzz` needs `cargo install cargo-fuzz`.

use std::fs::{self, File};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use published_bugs::{CASES, FOUND, SEARCH_TIME};
use wait_timeout::ChildExt;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SEEDS: RangeInclusive<u64> = 1..=10;
/// A try that takes this long is stuck, which is an error. The limit leaves time for shrinking.
const TIME_LIMIT: Duration = Duration::from_secs(120);
const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
/// All the builds share this folder, so that twindeck is compiled once.
const TARGET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target");

/// A column of the table.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    Twindeck,
    Proptest,
    CargoFuzz,
    /// This is twindeck on the fixed release, where every find is a false alarm.
    Fixed,
}

impl Method {
    const ALL: [Self; 4] = [Self::Twindeck, Self::Proptest, Self::CargoFuzz, Self::Fixed];

    fn name(self) -> &'static str {
        match self {
            Self::Twindeck => "twindeck",
            Self::Proptest => "proptest",
            Self::CargoFuzz => "cargo-fuzz",
            Self::Fixed => "fixed",
        }
    }

    /// Builds the program that makes one try, and returns its path.
    fn build(self, case: &str) -> Result<PathBuf> {
        let (arguments, program) = match self {
            Self::Twindeck | Self::Proptest => {
                ("build -q --release --bin attempt".to_owned(), "release/attempt".to_owned())
            }
            Self::Fixed => (
                "build -q --release --manifest-path fixed/Cargo.toml --bins".to_owned(),
                "release/attempt-fixed".to_owned(),
            ),
            Self::CargoFuzz => {
                let host = output_of(Command::new("rustc").args(["--print", "host-tuple"]))?;
                (
                    format!("fuzz build plain --sanitizer none --debug-assertions --target {host}"),
                    format!("{host}/release/plain"),
                )
            }
        };
        output_of(
            Command::new(env!("CARGO"))
                .args(arguments.split(' '))
                .env("CARGO_TARGET_DIR", TARGET)
                .env("CASE", case),
        )?;
        Ok(Path::new(TARGET).join(program))
    }

    fn arguments(self, case: &str, seed: u64) -> Vec<String> {
        match self {
            Self::Twindeck | Self::Fixed => vec!["twindeck".into(), case.into(), seed.to_string()],
            Self::Proptest => vec!["proptest".into(), case.into(), seed.to_string()],
            Self::CargoFuzz => {
                vec![format!("-max_total_time={}", SEARCH_TIME.as_secs()), format!("-seed={seed}")]
            }
        }
    }
}

/// Runs a tool in the package's folder, and returns what it printed.
fn output_of(command: &mut Command) -> Result<String> {
    let output = command.current_dir(PACKAGE).output()?;
    if !output.status.success() {
        return Err(
            format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into()
        );
    }
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

/// Makes one try in an empty folder, and returns what it printed if it found a failure.
fn attempt(command: &mut Command) -> Result<Option<String>> {
    // Printing backtraces would take time from a search that shrinks.
    command.env("RUST_BACKTRACE", "0");
    let (empty, logs) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let (stdout, stderr) = (logs.path().join("stdout"), logs.path().join("stderr"));
    let mut child = command
        .current_dir(&empty)
        .stdout(File::create(&stdout)?)
        .stderr(File::create(&stderr)?)
        .spawn()?;
    let Some(status) = child.wait_timeout(TIME_LIMIT)? else {
        child.kill()?;
        child.wait()?;
        return Err(format!("{command:?} was still running after {TIME_LIMIT:?}").into());
    };
    match status.code() {
        Some(0) => Ok(None),
        Some(code) if code == i32::from(FOUND) => Ok(Some(fs::read_to_string(stdout)?)),
        _ => Err(format!(
            "{command:?} ended with {status}:\n{}",
            String::from_utf8_lossy(&fs::read(stderr)?)
        )
        .into()),
    }
}

/// Tries every seed, and returns the text of the table's cell.
fn cell(case: &str, method: Method) -> Result<String> {
    let program = method.build(case)?;
    let mut finds = Vec::new();
    for seed in SEEDS {
        finds.extend(attempt(Command::new(&program).args(method.arguments(case, seed)))?);
    }
    let score = format!("{}/{}", finds.len(), SEEDS.count());
    if method != Method::Twindeck || finds.is_empty() {
        return Ok(score);
    }
    let mut lengths = Vec::new();
    for printed in &finds {
        lengths.push(printed.lines().last().unwrap_or_default().parse::<u32>()?);
    }
    lengths.sort_unstable();
    let last = lengths.len() - 1;
    let median = f64::from(lengths[last / 2] + lengths[last.div_ceil(2)]) / 2.0;
    Ok(format!("{score}, length {median} ({} to {})", lengths[0], lengths[last]))
}

/// Returns the items that the arguments name, or all of them if they name none.
fn chosen<T: Copy>(all: &[T], name: impl Fn(T) -> &'static str, arguments: &[String]) -> Vec<T> {
    let named: Vec<T> = all
        .iter()
        .copied()
        .filter(|&item| arguments.iter().any(|word| word == name(item)))
        .collect();
    if named.is_empty() { all.to_vec() } else { named }
}

fn print_table(arguments: &[String]) -> Result<()> {
    let all_cases: Vec<&str> = CASES.iter().map(|case| case.name).collect();
    let cases = chosen(&all_cases, |name| name, arguments);
    let methods = chosen(&Method::ALL, Method::name, arguments);
    let headings: Vec<&str> = methods.iter().map(|method| method.name()).collect();
    if let Some(word) = arguments
        .iter()
        .find(|word| !cases.contains(&word.as_str()) && !headings.contains(&word.as_str()))
    {
        let methods = Method::ALL.map(Method::name).join(", ");
        return Err(
            format!("`{word}` is neither a case in src/lib.rs nor a method ({methods})").into()
        );
    }

    println!("| case | {} |", headings.join(" | "));
    println!("| --- |{}", " --- |".repeat(headings.len()));
    for case in cases {
        let cells = methods.iter().map(|&method| cell(case, method)).collect::<Result<Vec<_>>>()?;
        println!("| {case} | {} |", cells.join(" | "));
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match print_table(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
