//! Runs `stress` on each fault of `tests/gallery/optimized/`, first with default settings and then
//! on the input that its writer found, and prints what it finds and how soon.

use std::fs;
use std::process::Command;

use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/gallery/optimized");
const FAULTS_IN_A_GAME: usize = 14;

fn main() {
    println!("| game | fault | by default | seconds | on its witness |\n|---|---|---|---|---|");
    for game in ["10-20-30", "hit-or-miss"] {
        let source = fs::read_to_string(format!("{FOLDER}/{game}.cpp")).unwrap();
        for fault in 1..=FAULTS_IN_A_GAME {
            let source = format!("#define FAULT {fault}\n{source}");
            let usual = stress(game, &source, &[]);
            let witness = format!("{FOLDER}/witness/{game}-{fault}.in");
            let given = stress(game, &source, &["--input", &witness]);
            let [found, shown] = [&usual, &given].map(|report| report["verdict"].as_str().unwrap());
            let seconds = usual["seconds"].as_f64().unwrap();
            println!("| {game} | {fault} | {found} | {seconds:.1} | {shown} |");
        }
    }
}

fn stress(game: &str, source: &str, options: &[&str]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.cpp"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
    command.args(["stress", game, "a.cpp", "--json"]).args(options).current_dir(&folder);
    serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
}
