//! Times `twindeck solve` and the C++ reference programs on the same decks, whole process and one
//! thread, and prints the ratios for docs/figures.md.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use twindeck::Simd;

const DECKS: u32 = 100_000;
/// It is odd, so that one round is the median.
const ROUNDS: usize = 7;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let [program, decks, answers] =
        ["reference", "decks", "answers"].map(|name| folder.path().join(name));
    let levels = Simd::available();
    let headings = String::from_iter(levels.iter().map(|level| format!(" `{level}` |")));
    println!("| game | reference, µs a deck |{headings}\n|---|---|{}", "---|".repeat(levels.len()));
    for (game, reference, rule) in
        [("10-20-30", "10-20-30", "exact"), ("hit-or-miss", "hit-or-miss-stall", "stall")]
    {
        let source =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("reference/{reference}.cpp"));
        let built = Command::new("c++").arg("-O2").arg(source).arg("-o").arg(&program).status();
        assert!(built.unwrap().success());
        let generated =
            twindeck(&["gen", game, "--seed", "1", "--cases", &DECKS.to_string()]).output();
        fs::write(&decks, generated.unwrap().stdout).unwrap();
        let micros_a_deck = |mut command: Command| {
            command.stdin(File::open(&decks).unwrap()).stdout(File::create(&answers).unwrap());
            let started = Instant::now();
            assert!(command.status().unwrap().success());
            started.elapsed().as_secs_f64() * 1e6 / f64::from(DECKS)
        };

        // Each ratio is of two runs in one round, so a slow spell of the machine falls on both.
        let (mut theirs, mut ratios) = (Vec::new(), vec![Vec::new(); levels.len()]);
        for round in 0..ROUNDS {
            theirs.push(micros_a_deck(Command::new(&program)));
            let expected = fs::read(&answers).unwrap();
            for (level, ratios) in levels.iter().zip(&mut ratios) {
                let solve =
                    twindeck(&["solve", game, "--give-up", rule, "--simd", &level.to_string()]);
                ratios.push(theirs[round] / micros_a_deck(solve));
                assert!(fs::read(&answers).unwrap() == expected, "the answers differ at {level}");
            }
        }
        let cells = Vec::from_iter([theirs].into_iter().chain(ratios).map(median_and_range));
        println!("| {game} | {} |", cells.join(" | "));
    }
}

fn median_and_range(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    format!("{:.0} ({:.0} to {:.0})", values[ROUNDS / 2], values[0], values[ROUNDS - 1])
}

fn twindeck(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
    command.args(arguments);
    command
}
