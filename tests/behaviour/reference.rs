//! The C++ references on decks that no snapshot holds.

use crate::support::*;

#[test]
fn the_reference_programs_agree_with_both_engines() {
    if !has("c++") {
        return;
    }
    for reference in REFERENCES {
        let Reference { name, game, rule } = reference;
        let program = reference.built();
        let shuffles = run(&format!("gen {game} --cases 1000 --seed 1")).out;
        for input in [case_file(game, "odd-decks.in"), shuffles] {
            let expected = answers_of(&program, &input);
            for engine in ["naive", "fast"] {
                let ran = feed(&format!("solve {game} --engine {engine} --give-up {rule}"), &input);
                assert_same_lines(&ran.out, &expected, &format!("{engine} against {name}.cpp"));
            }
        }
    }
}
