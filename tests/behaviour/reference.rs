use std::process::Command;

use crate::support::*;

#[test]
fn the_reference_programs_agree_with_both_engines() {
    if !has("c++") {
        return;
    }
    let folder = Folder::new();
    for (name, game, rule) in [
        ("10-20-30", "10-20-30", "exact"),
        ("hit-or-miss", "hit-or-miss", "exact"),
        ("hit-or-miss-stall", "hit-or-miss", "stall"),
    ] {
        let mut build = Command::new("c++");
        build
            .args(["-O2", "-Wall", "-Werror", &in_repo(&format!("reference/{name}.cpp")), "-o"])
            .arg(folder.path(name));
        assert!(build.status().unwrap().success());
        let mut inputs = ["sample.in", "known-faults.in", "odd-decks.in"]
            .map(|file| case_file(game, file))
            .to_vec();
        inputs.extend(
            ["--cases 1000 --seed 1", "--hard"]
                .map(|decks| run(&format!("gen {game} {decks}")).out),
        );
        for input in inputs {
            let expected = Ran::from(
                assert_cmd::Command::new(folder.path(name))
                    .write_stdin(input.clone())
                    .output()
                    .unwrap(),
            )
            .exits(0)
            .out;
            for engine in ["naive", "fast"] {
                assert!(
                    feed(&format!("solve {game} --engine {engine} --give-up {rule}"), &input).out
                        == expected,
                    "{name}, {engine}"
                );
            }
        }
    }
}
