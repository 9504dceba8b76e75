use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use twindeck::Simd;

use crate::support::*;

fn engine_options() -> Vec<String> {
    let fast = Simd::available().into_iter().map(|level| format!("--simd {level}"));
    fast.chain(["--engine naive".to_owned()]).collect()
}

#[test]
fn every_engine_reproduces_every_answer_file() {
    for (game, rule, answers) in [
        ("10-20-30", "exact", "ans"),
        ("hit-or-miss", "exact", "ans"),
        ("hit-or-miss", "stall", "stall.ans"),
    ] {
        for name in ["sample", "known-faults", "odd-decks", "shuffled"] {
            for engine in engine_options() {
                let input = case_file(game, &format!("{name}.in"));
                let ran = feed(&format!("solve {game} {engine} --give-up {rule}"), input).exits(0);
                let expected = case_file(game, &format!("{name}.{answers}"));
                assert_same_lines(&ran.out, &expected, &format!("{game} {name} {engine}"));
            }
        }
    }
}

#[test]
fn threads_keep_the_order_and_the_answers_before_an_error() {
    for game in GAMES {
        let input = run(&format!("gen {game} --cases 20000 --seed 1")).out;
        let answers = feed(&format!("solve {game}"), &input).exits(0).out;
        assert_eq!(answers.lines().count(), 20000);
        assert!(feed(&format!("solve {game} --jobs 3"), &input).exits(0).out == answers);
        assert!(
            feed(&format!("solve {game} --jobs 3"), input + "x").refuses("case 20001").out
                == answers
        );
    }
}

#[test]
fn an_answer_comes_before_the_next_deck_is_sent() {
    let folder = Folder::new();
    let mut child = folder
        .command("solve uva246")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (deck, answer) in case_file("10-20-30", "known-faults.in")
        .lines()
        .zip(case_file("10-20-30", "known-faults.ans").lines())
    {
        writeln!(input, "{deck}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn gen_is_reproducible_and_valid() {
    for game in GAMES {
        let drawn = run(&format!("gen {game} --cases 300")).exits(0);
        let seed = drawn.err.trim().strip_prefix("seed ").unwrap();
        assert_eq!(run(&format!("gen {game} --cases 300 --seed {seed}")).out, drawn.out);
        assert_ne!(run(&format!("gen {game} --cases 300 --seed 1{seed}")).out, drawn.out);
        assert_eq!(
            feed(&format!("solve {game} --strict"), drawn.out).exits(0).out.lines().count(),
            300
        );
        let hard = feed(&format!("solve {game} --strict"), run(&format!("gen {game} --hard")).out)
            .exits(0);
        assert!((1000..=2000).contains(&hard.out.lines().count()));
    }
}

#[test]
fn uniform_decks_give_the_known_odds() {
    let answers = feed("solve 10-20-30", run("gen 10-20-30 --cases 200000 --seed 1").out).out;
    let share = |word: &str| answers.matches(word).count() as f64 / 2000.0;
    assert!(
        (share("Win") - 2.30).abs() < 0.12 && (share("Draw") - 0.646).abs() < 0.07,
        "{} {}",
        share("Win"),
        share("Draw")
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write("decks", run("gen soj1003 --cases 50000 --seed 1").out);
    for line in [
        "gen 10-20-30 --cases 1000000000 --seed 1",
        "solve soj1003 decks",
        "solve soj1003 decks --jobs 2",
    ] {
        let mut child =
            folder.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).exits(0).err, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output =
        Folder::new().command("gen 10-20-30 --cases 1 --seed 1").stdout(full).output().unwrap();
    Ran::from(output).refuses("cannot write to standard output: No space left");
}
