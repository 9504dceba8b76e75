//! Prints the tables of docs/assurance.md: how soon each method finds each planted fault.
//! Arguments keep only the faults whose name or origin contains one of them.

#[path = "../tests/gallery/faults.rs"]
#[allow(dead_code, reason = "only tests use the solutions without a fault")]
mod faults;
#[path = "../tests/gallery/programs.rs"]
mod programs;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use faults::{Entry, Origin, Planted};
use twindeck::{Case, Check, Engine, Game};

const BUDGET: Duration = Duration::from_secs(10);
const GUIDES: [&str; 4] = ["", "mutator", "counters", "counters mutator"];
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn main() {
    let filters: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let fuzzer = build_fuzzer();
    // Many faults are panics, and counting them should be quiet.
    panic::set_hook(Box::new(|_| {}));
    for (title, is_held_out) in [("Held-out faults", true), ("Known faults", false)] {
        let mut faults = faults::all();
        faults.retain(|fault| (fault.origin == Origin::HeldOut) == is_held_out);
        faults.retain(|fault| {
            filters.is_empty()
                || filters
                    .iter()
                    .any(|word| format!("{} {:?}", fault.name, fault.origin).contains(word))
        });
        println!("## {title}\n");
        println!(
            "| game | fault | uniform rate | sample | uniform | libFuzzer | + mutator | + counters | + both | twindeck |"
        );
        println!("|{}", "---|".repeat(10));
        let mut found = [0; 7];
        for fault in &faults {
            let (rate, results) = score(fault, &fuzzer);
            let mut cells = Vec::new();
            for (column, result) in results.into_iter().enumerate() {
                found[column] += usize::from(matches!(result, Some(Some(_))));
                cells.push(match result {
                    None => "n/a".to_owned(),
                    Some(None) => "-".to_owned(),
                    Some(Some(_)) if column == 0 => "yes".to_owned(),
                    Some(Some(seconds)) => format!("{seconds:.1}"),
                });
            }
            let marks = [
                (fault.origin == Origin::Public, " (public)"),
                (matches!(fault.planted, Planted::Program), " (program)"),
            ];
            let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
            println!(
                "| {} | {}{marks} | {rate} | {} |",
                fault.game,
                fault.story,
                cells.join(" | ")
            );
        }
        println!(
            "| | **found, of {}** | | {} |\n",
            faults.len(),
            found.map(|count| format!("**{count}**")).join(" | ")
        );
    }
}

/// Seconds until found; `Some(None)` for a miss, and `None` where a method does not apply.
type Score = Option<Option<f64>>;

fn score(fault: &Entry, fuzzer: &Path) -> (String, [Score; 7]) {
    let stress = |options: &[&str]| programs::stress(fault, options);
    let ours = Some(match fault.planted {
        Planted::TenTwentyThirty(engine) => check(engine),
        Planted::HitOrMiss(engine) => check(engine),
        Planted::Program => stress(&[]),
    });
    let (sample, (rate, uniform)) = match fault.planted {
        Planted::TenTwentyThirty(engine) => (sample(engine, "ten_twenty_thirty"), uniform(engine)),
        Planted::HitOrMiss(engine) => (sample(engine, "hit_or_miss"), uniform(engine)),
        Planted::Program => {
            let sample = stress(&["--cases", if fault.game == "10-20-30" { "3" } else { "2" }]);
            return (
                "n/a".to_owned(),
                [Some(sample), Some(stress(&["--uniform"])), None, None, None, None, ours],
            );
        }
    };
    let mut fuzzed = Vec::new();
    for guides in GUIDES.chunks(thread::available_parallelism().map_or(1, usize::from)) {
        thread::scope(|scope| {
            let runs: Vec<_> = guides
                .iter()
                .map(|guide| scope.spawn(|| fuzz(fuzzer, fault.name, guide)))
                .collect();
            fuzzed.extend(runs.into_iter().map(|run| Some(run.join().unwrap())));
        });
    }
    (rate, [Some(sample), Some(uniform), fuzzed[0], fuzzed[1], fuzzed[2], fuzzed[3], ours])
}

fn timed(finds: impl FnOnce() -> bool) -> Option<f64> {
    let started = Instant::now();
    finds().then(|| started.elapsed().as_secs_f64())
}

/// What `twindeck::check` does, with an empty folder for findings.
fn check<G: Game>(engine: impl Engine<G>) -> Option<f64> {
    let findings = tempfile::tempdir().unwrap();
    timed(|| !Check::new(engine).fail_fast().findings(findings.path()).run().unwrap().passed())
}

fn is_wrong<G: Game>(engine: &impl Engine<G>, case: &Case<G>, right: &G::Outcome) -> bool {
    !panic::catch_unwind(panic::AssertUnwindSafe(|| engine.play(case) == *right)).unwrap_or(false)
}

/// A case from the numbers that a judge's input gives for it.
fn judged<G: Game>(numbers: &[u8]) -> Case<G> {
    let settings = if let [players, ..] = numbers[..numbers.len() - 52] {
        vec![players, 13, 0]
    } else {
        vec![7]
    };
    Case::new(&settings, &numbers[numbers.len() - 52..]).unwrap()
}

fn sample<G: Game>(engine: impl Engine<G>, folder: &str) -> Option<f64> {
    let text = fs::read_to_string(format!("{ROOT}/src/games/{folder}/sample.in")).unwrap();
    let numbers: Vec<u8> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let leading = usize::from(G::SETTINGS.len() > 1);
    let mut cases = numbers[leading..].chunks_exact(52 + leading).map(judged);
    cases.any(|case| is_wrong(&engine, &case, &G::oracle().play(&case))).then_some(0.0)
}

/// Shuffles on all cores against the fast engine, which is the most that uniform decks can do.
/// Gives the fault's rate too, from 100 failures or as many as the time allows.
fn uniform<G: Game>(engine: impl Engine<G>) -> (String, Option<f64>) {
    let (started, cores) = (Instant::now(), thread::available_parallelism().map_or(1, usize::from));
    let run = |seed: usize| {
        let (mut rng, mut played, mut failures) =
            (fastrand::Rng::with_seed((seed as u64) << 40), 0, Vec::new());
        while started.elapsed() < BUDGET && failures.len() * cores < 100 {
            let mut numbers = G::STANDARD_DECK.to_vec();
            rng.shuffle(&mut numbers);
            numbers.splice(..0, (G::SETTINGS.len() > 1).then(|| rng.u8(1..=10)));
            let case = judged(&numbers);
            failures.extend(
                is_wrong(&engine, &case, &G::scout().play(&case))
                    .then(|| started.elapsed().as_secs_f64()),
            );
            played += 1;
        }
        (played, failures)
    };
    let (played, failures): (Vec<u32>, Vec<_>) = thread::scope(|scope| {
        let runs: Vec<_> = (0..cores).map(|seed| scope.spawn(move || run(seed))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).unzip()
    });
    let (played, failures) = (f64::from(played.iter().sum::<u32>()), failures.concat());
    let rate = if failures.is_empty() {
        format!("0 in {played:.0e}")
    } else {
        format!("{:.0e}", failures.len() as f64 / played)
    };
    (rate, failures.into_iter().reduce(f64::min))
}

fn build_fuzzer() -> PathBuf {
    let built = Command::new("cargo")
        .args(["fuzz", "build", "--sanitizer", "none", "gallery"])
        .current_dir(ROOT)
        .status();
    assert!(built.is_ok_and(|status| status.success()), "run `cargo install cargo-fuzz` first");
    let targets = fs::read_dir(format!("{ROOT}/fuzz/target"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("release/gallery"));
    targets.into_iter().find(|path| path.is_file()).expect("cargo-fuzz builds in fuzz/target")
}

/// From an empty corpus, so that the hard suite gets none of the credit.
fn fuzz(fuzzer: &Path, fault: &str, guide: &str) -> Option<f64> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(fuzzer);
    command.args([
        "-seed=1",
        "-max_len=64",
        "-len_control=0",
        &format!("-max_total_time={}", BUDGET.as_secs()),
    ]);
    command.env("FAULT", fault).env("GUIDE", guide).env("RUST_BACKTRACE", "0").current_dir(&folder);
    timed(|| !command.output().unwrap().status.success())
}
