//! Counts the false alarms and the misses of `twindeck::bench` and `twindeck compare`, for
//! docs/figures.md. It takes twenty minutes, and an argument picks the rows that have it in their name.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

const RUNS: usize = 20;
/// The test is short, and each kind of deck is timed for five seconds.
const BUDGET: [&str; 5] = ["--cases", "100", "--time", "10s", "--json"];
/// Before the program ends, it spins for the fraction `SLOWER` of the CPU time that it has used.
const SLOWDOWN: &str = "
#include <ctime>
static struct Slowdown {
    std::clock_t start = std::clock();
    ~Slowdown() {
        const double end = start + (std::clock() - start) * (1 + SLOWER);
        while (std::clock() < end) for (volatile int spin = 0; spin < 2000; spin = spin + 1) {}
    }
} slowdown;";
/// The fast engine, which then spins for the fraction `SLOWER` of the time that it took.
const BENCH_TARGET: &str = "
use std::hint::black_box;
use twindeck::games::{TenTwentyThirty, ten_twenty_thirty::{Case, Fast, Outcome}};
struct Mine;
impl twindeck::Engine<TenTwentyThirty> for Mine {
    fn play(&self, case: &Case) -> Outcome {
        Fast::default().play(case)
    }
    fn play_batch(&self, cases: &[Case]) -> Vec<Outcome> {
        let started = std::time::Instant::now();
        let outcomes = Fast::default().play_batch(cases);
        let end = started.elapsed().mul_f64(1.0 + black_box(SLOWER));
        while started.elapsed() < end {}
        outcomes
    }
}
fn main() {
    black_box(unrelated as fn(u64) -> u64);
    twindeck::bench(Mine);
}";

enum Trial {
    /// The engine takes this fraction longer. With `is_moved`, each run has other unrelated code
    /// before it, which moves it in memory.
    Engine {
        slower: f64,
        is_moved: bool,
    },
    Program {
        slower: f64,
    },
}

const TRIALS: [(&str, Trial); 5] = [
    ("engine, after an unrelated edit", Trial::Engine { slower: 0.0, is_moved: true }),
    ("engine, 3% slower", Trial::Engine { slower: 0.03, is_moved: false }),
    ("C++, 5% slower", Trial::Program { slower: 0.05 }),
    ("engine, the same", Trial::Engine { slower: 0.0, is_moved: false }),
    ("C++, the same", Trial::Program { slower: 0.0 }),
];

fn main() {
    let folder = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("compare_errors");
    let wanted =
        env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    commit_a_crate(folder);
    println!(
        "| new version | called a change: uniform | hard suite | either | speed-ups | median half-width |"
    );
    println!("|---|---|---|---|---|---|");
    for (name, trial) in TRIALS.iter().filter(|(name, _)| name.contains(&wanted)) {
        let runs = Vec::from_iter((0..RUNS).map(|run| timings(folder, trial, run)));
        // Only the right word counts as finding a change, and either word as a false alarm.
        let (Trial::Engine { slower, .. } | Trial::Program { slower }) = *trial;
        let is_called = |it: &Value| {
            if slower > 0.0 { it["change"] == "slower" } else { it["change"] != "unclear" }
        };
        let [uniform, hard] =
            [0, 1].map(|at| runs.iter().filter(|run| is_called(&run[at])).count());
        let either = runs.iter().filter(|run| run.iter().any(is_called)).count();
        let sorted = |figure: &dyn Fn(&Value) -> f64| {
            let mut figures = Vec::from_iter(runs.iter().flatten().map(figure));
            figures.sort_by(f64::total_cmp);
            figures
        };
        let speedups = sorted(&|it| number(it, "speedup"));
        let width = sorted(&|it| 100.0 * (number(it, "high") / number(it, "speedup") - 1.0))[RUNS];
        let (lowest, highest) = (speedups[0], speedups[2 * RUNS - 1]);
        println!(
            "| {name} | {uniform} | {hard} | {either} | {lowest:.3} to {highest:.3} | {width:.1}% |"
        );
    }
}

fn number(timing: &Value, name: &str) -> f64 {
    timing[name].as_f64().unwrap()
}

fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// `steps` is the length of a function that the engine never calls.
fn write_the_bench_target(folder: &Path, slower: f64, steps: usize) {
    let body = "x = black_box(x ^ 5) * 3;".repeat(steps);
    let unrelated = format!("fn unrelated(mut x: u64) -> u64 {{ x += 1; {body} x }}");
    let source = format!("const SLOWER: f64 = {slower:?};\n{unrelated}{BENCH_TARGET}");
    fs::write(folder.join("benches/speed.rs"), source).unwrap();
}

fn commit_a_crate(folder: &Path) {
    let manifest = format!(
        "[package]\nname = 'mine'\nedition = '2024'\n[workspace]\n[[bench]]\nname = 'speed'\nharness = false\n\
         [dev-dependencies]\ntwindeck = {{ git = 'file://{}', default-features = false, features = ['bench'] }}\n",
        env!("CARGO_MANIFEST_DIR")
    );
    fs::create_dir_all(folder.join("benches")).unwrap();
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    let _ = fs::remove_file(folder.join("Cargo.lock"));
    write_the_bench_target(folder, 0.0, 0);
    let commit = "git init -q && git add Cargo.toml benches && \
                  git -c user.name=bench -c user.email=bench@example.com commit -q --allow-empty -m base";
    succeed(Command::new("sh").args(["-c", commit]).current_dir(folder));
}

/// One run's timing for each kind of deck.
fn timings(folder: &Path, trial: &Trial, run: usize) -> [Value; 2] {
    let mut command;
    match *trial {
        Trial::Engine { slower, is_moved } => {
            write_the_bench_target(folder, slower, if is_moved { 1 + 7 * run } else { 0 });
            command = Command::new(env!("CARGO"));
            command.args(["bench", "--quiet", "--bench", "speed", "--"]).args(BUDGET);
        }
        Trial::Program { slower } => {
            let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join("reference/10-20-30.cpp");
            fs::write(folder.join("a.cpp"), fs::read_to_string(reference).unwrap() + SLOWDOWN)
                .unwrap();
            for (name, slower) in [("old", 0.0), ("new", slower)].into_iter().filter(|_| run == 0) {
                let flags = ["-O2", &format!("-DSLOWER={slower}"), "a.cpp", "-o", name];
                succeed(Command::new("c++").args(flags).current_dir(folder));
            }
            command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
            // `--time` cannot go with `--cases` here, so the timing stops when it is clear.
            command.args([
                "compare", "10-20-30", "old", "new", "--jobs", "1", "--cases", "100", "--json",
            ]);
        }
    }
    let output = succeed(command.args(["--seed", &run.to_string()]).current_dir(folder));
    let report: Value = serde_json::from_slice(&output).unwrap();
    let timings = [0, 1].map(|at| report["timing"][at].clone());
    let figures =
        timings.each_ref().map(|it| ["low", "speedup", "high"].map(|name| number(it, name)));
    eprintln!("{figures:.3?} in {:.1} s", number(&report, "seconds"));
    timings
}
