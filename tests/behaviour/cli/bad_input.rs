use std::io::Write;
use std::process::Stdio;

use crate::support::*;

#[test]
fn each_mistake_is_named_after_the_answers_before_it() {
    let head = |game: &str, lines: usize| {
        case_file(game, "known-faults.in")
            .lines()
            .take(lines)
            .map(|line| format!("{line}\n"))
            .collect::<String>()
    };
    let (patience, hits) =
        (head("10-20-30", 3) + "0\n", head("hit-or-miss", 4).replacen('7', "3", 1));
    let mistakes = [
        ("a missing card", "10-20-30", patience.replacen("2 4 10 ", "2 4 ", 1)),
        (
            "a missing card, with a number a line",
            "10-20-30",
            patience.replacen("2 4 10 ", "2 4 ", 1).replace(' ', "\n"),
        ),
        ("a short last deck", "10-20-30", patience.replace(" 4 9 4\n0\n", "")),
        ("a value out of range", "10-20-30", patience.replace("10 3 10 4 8", "10 3 14 4 8")),
        ("a typing mistake", "10-20-30", patience.replacen("2 4 10", "2 four 10", 1)),
        (
            "a negative number, with CR",
            "10-20-30",
            patience.replace("10 3 10 4 8", "10 -3 10 4 8").replace('\n', "\r"),
        ),
        ("a huge number", "10-20-30", "99999999999999999999999\n".to_owned()),
        ("terminal escapes", "10-20-30", "1 2 3 4 \x1b[2J\n".to_owned()),
        ("data after the final 0", "10-20-30", patience.clone() + "5 5\n"),
        ("an empty file", "10-20-30", "\n".to_owned()),
        ("the other game", "10-20-30", hits.clone()),
        ("an odd deck", "10-20-30 --strict", patience.replace("10 3 10 4 8", "10 3 3 4 8")),
        ("an empty file", "hit-or-miss", String::new()),
        ("too few cases", "hit-or-miss", hits.replacen('3', "4", 1)),
        ("too many cases", "hit-or-miss", hits.replacen('3', "2", 1)),
        ("too many players", "hit-or-miss", hits.replace("\n10 5 9", "\n11 5 9")),
        ("a missing card", "hit-or-miss", hits.replacen(" 13 7 9", " 7 9", 1)),
        ("the other game", "hit-or-miss", patience.clone()),
    ];
    let mut transcript = String::new();
    for (name, game, input) in mistakes {
        let ran = feed(&format!("solve {game}"), input).exits(2);
        transcript += &format!("## {game}: {name}\n{}{}\n", ran.out, ran.err);
    }
    snapshot!("cli/input-errors", &transcript);
}

#[test]
fn endless_junk_is_refused_without_reading_it_all() {
    for (byte, cause) in [
        (b'7', "more than 32 bytes"),
        (b'x', "more than 32 bytes"),
        (0, "more than 32 bytes"),
        (b' ', "1 MiB"),
        (b'\n', "1 MiB"),
    ] {
        let folder = Folder::new();
        let mut child = folder
            .command("solve 10-20-30")
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let accepted = (0..1000).take_while(|_| input.write_all(&[byte; 1 << 16]).is_ok()).count();
        drop(input);
        assert!(accepted < 50);
        assert!(Ran::from(child.wait_with_output().unwrap()).refuses(cause).err.len() < 1500);
    }
}

#[test]
fn wrong_calls_are_exit_2() {
    for (line, cause) in [
        ("solve chess", "invalid value"),
        ("solve 10-20-30 nowhere.in", "cannot read nowhere.in"),
        ("solve 10-20-30 .", "cannot read"),
        ("solve 10-20-30 --simd neon9", "this CPU has portable"),
        ("verify --cases 5 --time 1s", "cannot be used with"),
        ("verify --jobs 0", "invalid value"),
        ("verify --time -1", "unexpected argument"),
        ("verify --time 1e300", "invalid value"),
        ("verify --shard 3/2 --seed 1", "I from 1 to N"),
        ("verify --shard 1/2", "--shard needs --seed"),
    ] {
        run(line).refuses(cause);
    }
}

#[test]
fn a_missing_card_that_an_extra_one_hides_gets_a_note() {
    let input = case_file("10-20-30", "known-faults.in");
    assert_eq!(feed("solve 10-20-30", input.replace('\n', " ")).exits(0).err, "");
    let shifted = feed("solve 10-20-30", input.replacen(" 1\n", "\n1 ", 1)).exits(0);
    assert!(shifted.err.contains("deck 1 ended mid-line, on line 2"), "{shifted:?}");
}

#[test]
fn the_naive_engine_refuses_a_game_too_long_to_remember() {
    let input =
        case_file("10-20-30", "sample.in").replace("\n0\n", &format!("\n{OVERLONG_DECK}\n"));
    feed("solve 10-20-30 --engine naive", &input)
        .refuses("case 4: the game goes on for more than 250,000 moves")
        .prints("Draw: 73");
    feed("solve 10-20-30", &input).exits(0).prints("Draw: 284647");
}
