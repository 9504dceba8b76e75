//! Counts the false alarms and the misses of `twindeck compare`, for docs/figures.md. It takes ten
//! minutes.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const RUNS: usize = 20;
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

struct Trial {
    slower: f64,
    /// With `--cases`, the test is short and the timing is as long as by default.
    budget: [&'static str; 2],
}

const TRIALS: [Trial; 2] = [
    Trial { slower: 0.0, budget: ["--cases", "100"] },
    Trial { slower: 0.10, budget: ["--cases", "100"] },
];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    build(folder.path(), "old", 0.0);
    println!("| slower by | budget | called slower or faster: uniform | hard suite | either |");
    println!("|---|---|---|---|---|");
    for Trial { slower, budget } in TRIALS {
        build(folder.path(), "new", slower);
        let runs: Vec<_> = (0..RUNS).map(|_| compare(folder.path(), budget)).collect();
        // Only the right word counts as finding a change, and either word as a false alarm.
        let is_called =
            |word: &String| if slower > 0.0 { word == "slower" } else { word != "unclear" };
        let [uniform, hard] =
            [0, 1].map(|at| runs.iter().filter(|run| is_called(&run[at])).count());
        let either = runs.iter().filter(|run| run.iter().any(is_called)).count();
        println!("| {}% | {} | {uniform} | {hard} | {either} |", slower * 100.0, budget.join(" "));
    }
}

fn build(folder: &Path, name: &str, slower: f64) {
    let reference = Path::new(env!("CARGO_MANIFEST_DIR")).join("reference/10-20-30.cpp");
    fs::write(folder.join("a.cpp"), fs::read_to_string(reference).unwrap() + SLOWDOWN).unwrap();
    let mut compiler = Command::new("c++");
    compiler.args(["-O2", &format!("-DSLOWER={slower}"), "a.cpp", "-o", name]).current_dir(folder);
    assert!(compiler.status().unwrap().success());
}

/// The word for each kind of deck.
fn compare(folder: &Path, budget: [&str; 2]) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
    command.args(["compare", "10-20-30", "old", "new", "--jobs", "1", "--json"]).args(budget);
    let output = command.current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let timings = [0, 1].map(|at| &report["timing"][at]);
    eprintln!(
        "{:.3?}",
        timings.map(|timing| ["low", "speedup", "high"].map(|at| timing[at].as_f64().unwrap()))
    );
    timings.map(|timing| timing["change"].as_str().unwrap().to_owned())
}
