//! Times `twindeck solve` and the C++ reference programs on the same decks, whole process and one
//! thread, and prints their times for docs/figures.md.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use twindeck::Simd;

const DECKS: u32 = 100_000;
const ROUNDS: usize = 3;
/// A run of ours is over so soon that it takes more of them to find a quiet moment.
const OUR_RUNS_A_ROUND: usize = 5;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    println!("| game | program | µs a deck | times the reference |\n|---|---|---|---|");
    for (game, reference, rule) in
        [("10-20-30", "10-20-30", "exact"), ("hit-or-miss", "hit-or-miss-stall", "stall")]
    {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("reference/{reference}.cpp"));
        assert!(
            Command::new("c++")
                .arg("-O2")
                .arg(source)
                .arg("-o")
                .arg(path("reference"))
                .status()
                .unwrap()
                .success()
        );
        let decks = twindeck(&["gen", game, "--seed", "1", "--cases", &DECKS.to_string()])
            .output()
            .unwrap()
            .stdout;
        fs::write(path("decks"), decks).unwrap();
        let time = |command: &mut Command| {
            command
                .stdin(File::open(path("decks")).unwrap())
                .stdout(File::create(path("answers")).unwrap());
            let started = Instant::now();
            assert!(command.status().unwrap().success());
            (
                started.elapsed().as_secs_f64() * 1e6 / f64::from(DECKS),
                fs::read(path("answers")).unwrap(),
            )
        };

        // Taking turns lets a slow spell of the machine fall on both sides.
        let (mut theirs, mut ours) = (f64::MAX, vec![f64::MAX; Simd::available().len()]);
        for _ in 0..ROUNDS {
            let (micros, expected) = time(&mut Command::new(path("reference")));
            theirs = theirs.min(micros);
            for (level, best) in Simd::available().into_iter().zip(&mut ours) {
                for _ in 0..OUR_RUNS_A_ROUND {
                    let (micros, answers) = time(&mut twindeck(&[
                        "solve",
                        game,
                        "--give-up",
                        rule,
                        "--simd",
                        &level.to_string(),
                    ]));
                    assert!(answers == expected, "the answers differ at {level}");
                    *best = best.min(micros);
                }
            }
        }
        println!("| {game} | `reference/{reference}.cpp` | {theirs:.1} | 1 |");
        for (level, micros) in Simd::available().into_iter().zip(ours) {
            println!("| {game} | `solve`, {level} | {micros:.2} | {:.0} |", theirs / micros);
        }
    }
}

fn twindeck(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
    command.args(arguments);
    command
}
