//! Counts the cases a second of `stress any` and of online-judge-tools, on the same three C++
//! programs, for docs/any-problem.md. It needs `oj` and `timeout` on the PATH.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

/// oj gives a generator no seed.
const GENERATOR: &str = r#"
#include <iostream>
#include <random>
int main(int count, char** words) {
    std::mt19937 random(count > 1 ? std::stoi(words[1]) : std::random_device()());
    std::cout << 200 << '\n';
    for (int at = 0; at < 200; at++) std::cout << random() % 1000 << " \n"[at == 199];
}"#;
const SOLUTION: &str = r#"
#include <iostream>
int main() {
    long sum = 0, number;
    for (std::cin >> number; std::cin >> number;) sum += number;
    std::cout << sum << '\n';
}"#;
const ROUNDS: usize = 3;
const SECONDS: f64 = 6.0;
/// For the way of using oj that takes a number of cases.
const CASES: f64 = 200.0;

struct Method {
    name: &'static str,
    cases_a_second: fn(&Path) -> f64,
}

const METHODS: [Method; 6] = [
    Method { name: "`oj generate-input --hack`", cases_a_second: |at| hack(at, "") },
    Method { name: "the same with `-j 2`", cases_a_second: |at| hack(at, "-j 2") },
    Method {
        name: "`oj generate-input`, `generate-output`, `test`, each with `-j 2`",
        cases_a_second: steps,
    },
    Method {
        name: "`stress any --sanitize off`, on the sources",
        cases_a_second: |at| stress(at, ".cpp", "off"),
    },
    Method {
        name: "`stress any`, on the sources",
        cases_a_second: |at| stress(at, ".cpp", "auto"),
    },
    Method {
        name: "`stress any`, on oj's executables",
        cases_a_second: |at| stress(at, "", "auto"),
    },
];

fn main() {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in [("gen", GENERATOR), ("sum", SOLUTION)] {
        fs::write(folder.path().join(format!("{name}.cpp")), source).unwrap();
        shell(folder.path(), &format!("c++ -O2 {name}.cpp -o {name}"));
    }
    // Taking turns lets a slow spell of the machine fall on all.
    let mut rates = [0.0; METHODS.len()];
    for _ in 0..ROUNDS {
        for (rate, method) in rates.iter_mut().zip(&METHODS) {
            *rate += (method.cases_a_second)(folder.path()) / ROUNDS as f64;
        }
    }
    let [on_one_core, on_two_cores, ..] = rates;
    println!("| method | cases a second | times the first | times the second |\n|---|---|---|---|");
    for (rate, Method { name, .. }) in rates.iter().zip(&METHODS) {
        println!("| {name} | {rate:.0} | {:.1} | {:.1} |", rate / on_one_core, rate / on_two_cores);
    }
}

fn shell(folder: &Path, line: &str) -> String {
    let output = Command::new("sh").args(["-c", line]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Less the time that oj takes to start.
fn hack(folder: &Path, jobs: &str) -> f64 {
    let started = Instant::now();
    shell(folder, "oj generate-input --help");
    let seconds = SECONDS - started.elapsed().as_secs_f64();
    let oj = format!("oj generate-input {jobs} --hack-actual ./sum --hack-expected ./sum ./gen");
    let attempts = shell(
        folder,
        &format!("timeout -s KILL {SECONDS} {oj} > log 2>&1; grep -c 'th attempt' log"),
    );
    attempts.trim().parse::<f64>().unwrap() / seconds
}

fn steps(folder: &Path) -> f64 {
    let started = Instant::now();
    shell(folder, &format!("rm -rf test; oj generate-input -j 2 ./gen {CASES}"));
    shell(folder, "oj generate-output -j 2 -c ./sum && oj test -j 2 -c ./sum");
    CASES / started.elapsed().as_secs_f64()
}

/// The report's time leaves out the first builds, as oj's does.
fn stress(folder: &Path, extension: &str, sanitize: &str) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
    let [generator, solution] = ["gen", "sum"].map(|name| format!("{name}{extension}"));
    command.args(["stress", "any", &solution, "--generator", &generator, "--reference", &solution]);
    command.args(["--time", &SECONDS.to_string(), "--sanitize", sanitize, "-j", "2", "--json"]);
    let output = command.current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    report["cases"].as_f64().unwrap() / report["seconds"].as_f64().unwrap()
}
