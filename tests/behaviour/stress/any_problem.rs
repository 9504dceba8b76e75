//! `stress any` and `compare any`.

use std::path::Path;

use serde_json::json;

use crate::support::*;

/// Loading libraries would be most of each of the thousands of runs, but not every system can avoid it.
fn quick_start_flags() -> &'static [&'static str] {
    let has_archive = |name| {
        Folder::new().shell(&format!("test -f \"$(c++ -print-file-name={name})\"")).code == 0
    };
    if has_archive("libc.a") && has_archive("libstdc++.a") { &["-O1", "-static"] } else { &["-O1"] }
}

/// The failing input of a problem's slip, which the validator must accept.
fn shrunk(program: &Path, name: &str) -> String {
    let folder = Folder::new();
    std::os::unix::fs::symlink(program, folder.path("p")).unwrap();
    let mut line = format!(
        "stress any './p {name} slip' --seed 1 --cases 5000 --json --reference './p {name} right'"
    );
    for role in ["generator", "validator", "checker"] {
        if role != "checker" || name == "two_sum" {
            line += &format!(" --{role} './p {name} {role}'");
        }
    }
    let finding = &folder.run(&line).exits(1).report()["findings"][0];
    let [input, answer, replay] =
        ["input", "answer", "replay"].map(|at| finding[at].as_str().unwrap());
    folder.shell(&format!("./p {name} validator < {input}")).exits(42);
    assert_eq!(folder.shell(&format!("./p {name} right < {input}")).out, folder.read(answer));
    folder.shell(replay).exits(1).prints("WA: ");
    folder.read(input)
}

#[test]
fn an_input_of_each_shape_shrinks_to_twice_the_smallest_known_at_most() {
    if !has("c++") {
        return;
    }
    let program = built_once("tests/programs/problems.cpp", quick_start_flags());
    for (name, smallest) in [
        ("increasing", "2 1 1"),
        ("islands", "2 3 1 0 1 1 1 1"),
        ("palindrome", "2 aa"),
        ("shortest", "2 2 1 2 1 1 2 2"),
        ("distinct", "2 1 1 1 1"),
        ("two_sum", "1 2 1"),
        ("leaves", "2 1 2"),
    ] {
        let input = shrunk(&program, name);
        assert!(input.split_whitespace().count() <= 2 * smallest.split(' ').count(), "{input}");
        assert!(name != "palindrome" || input.len() <= 2 * smallest.len(), "{input}");
    }
}

/// A folder for the problem of counting an input's lines, whose generator writes 1 to 60.
pub fn counting() -> Folder {
    let folder = Folder::new();
    folder.write("gen", "exec seq $(($1 % 60 + 1))");
    folder.write("right", "exec wc -l");
    folder.write("wrong", "head -n 9 | wc -l");
    folder
}

pub const HELPERS: &str = "--generator 'sh gen' --reference 'sh right' --seed 1";

#[test]
fn without_a_validator_the_shortest_generated_input_is_kept_and_none_is_edited() {
    let folder = counting();
    let seeds_only = |options: &str| {
        let ran = folder.run(&format!("stress any 'sh wrong' {HELPERS} {options}")).exits(1);
        assert!(
            ran.line("WA:").ends_with("of 10 tokens") && !ran.out.contains("edited"),
            "{ran:?}"
        );
    };
    seeds_only("");
    // Whatever else a validator does with an edited input, it has not accepted it.
    folder.write(
        "valid",
        r#"n=0; while IFS= read -r line; do [ "$line" = $((n += 1)) ] || kill -SEGV $$; done
        [ $n -ge 1 ] && [ -z "$line" ] || kill -SEGV $$"#,
    );
    let ran =
        folder.run(&format!("stress any 'sh wrong' {HELPERS} --validator 'sh valid'")).exits(1);
    assert_eq!(
        folder.read(ran.line("saved:").split(',').next().unwrap()),
        "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"
    );
}

#[test]
fn tests_in_either_layout_need_no_helper_and_may_be_saved_on_windows() {
    let folder = counting();
    folder.write("data/sample/1.in", "\u{feff}a\r\nb");
    folder.write("data/sample/1.ans", "\u{feff}2\r\n\r\n");
    folder.write("data/secret/group/big.in", "x\n".repeat(12));
    folder.write("data/secret/group/big.out", "12");
    folder.write("data/invalid_input/no.in", "");
    folder.run("stress any 'sh right' --tests data").exits(0).prints("right on 2 cases");
    folder.run("stress any 'sh wrong' --tests data").exits(1).prints("data/secret/group/big.in");
    folder.write("data/alone.in", "1\n");
    folder.run("stress any 'sh right' --tests data").refuses("alone.in has no answer");
    folder.run("stress any 'sh right' --tests data --reference 'sh right'").exits(0);
    folder.run("stress any 'sh right' --tests nothing").refuses("cannot read");
    folder.run("stress any 'sh right'").refuses("needs inputs");
    folder.run("stress 10-20-30 'sh right' --tests data").refuses("for the game `any`");
}

#[test]
fn real_numbers_pass_within_the_tolerance() {
    let folder = Folder::new();
    folder.write("t/1.in", "1\n");
    folder.write("t/1.out", "0.333333333\n");
    folder.run("stress any 'echo 0.3333' --tests t").exits(1);
    folder.run("stress any 'echo 0.3333' --tests t --tolerance 1e-4").exits(0);
    let ran = folder.run("stress any 'echo 0.3333' --tests t --tolerance 1e-6").exits(1);
    folder.shell(&ran.line("replay:").replace("1e-6", "1e-4")).exits(0);
}

#[test]
fn a_finding_is_replayed_into_its_own_problem_alone() {
    let folder = counting();
    folder.write("gen", "seq 12; echo $1");
    folder.run(&format!("stress any 'sh wrong' {HELPERS}")).exits(1);
    let again = format!("stress any 'sh right' {HELPERS} --cases 2 --json");
    assert_eq!(folder.run(&again).exits(0).report()["replayed"], 1);
    // The next problem's files have the same names.
    folder.write("right", "wc -c");
    assert_eq!(folder.run(&again).exits(0).report()["replayed"], 0);

    folder.run("stress 10-20-30 -- true").exits(1);
    folder.run("replay findings").exits(0).prints("the engines agree on 1 case");
}

#[test]
fn shards_share_out_the_seeds_and_merge() {
    let folder = counting();
    folder.write("gen", "echo $1");
    folder.write("tee", "tee -a seen");
    for shard in 1..=2 {
        let line = format!(
            "stress any 'sh tee' --generator 'sh gen' --reference cat --seed 1 --cases 9 --json --shard {shard}/2"
        );
        folder.write(&format!("{shard}.json"), folder.run(&line).exits(0).out);
    }
    assert_eq!(folder.shell("sort -u seen | wc -l; wc -l < seen").out, "9\n9\n");
    assert_eq!(folder.run("merge 1.json 2.json --json").exits(0).report()["cases"], 9);
}

#[test]
fn undefined_behaviour_is_found_as_in_the_card_games() {
    if has("cc") {
        let folder = counting();
        let source = "#include <stdio.h>\nint main() { long long seen = 0; int n = 0;\nwhile (scanf(\"%*d\") != EOF) seen |= 1 << n++;\nprintf(\"%d\\n\", seen ? n : 0); }";
        folder.write("a.c", source);
        // Each edit that fails costs a sanitizer's report, and zeros leave few edits to try.
        folder.write("gen", "yes 0 | head -n $(($1 % 2 + 40))");
        let ran =
            folder.run(&format!("stress any a.c {HELPERS} --cases 8 --validator true")).exits(1);
        assert!(
            ran.prints("only by luck").line("RE:").ends_with("at a.c:3 on an input of 32 tokens")
        );
    }
}

#[test]
fn compare_takes_the_old_version_for_the_reference() {
    let folder = counting();
    folder.write("slow", "cat | wc -l");
    let run = |new: &str| {
        folder
            .run(&format!("compare any 'sh slow' '{new}' --generator 'sh gen' --time 0.4s --json"))
    };
    let timing = &run("wc -l").exits(0).report()["timing"][0];
    assert_eq!(timing["cases"], "generated");
    // With inputs of one size, the shrinker soon stops trying seeds.
    folder.write("gen", "echo $1");
    let wrong = run("echo 0").exits(1).report();
    assert_eq!(wrong["timing"], json!([]));
    assert!(wrong["notes"][0].as_str().unwrap().contains("'sh slow' gave the answers"));
    folder.shell(wrong["findings"][0]["replay"].as_str().unwrap()).exits(1);
}

#[test]
fn the_example_has_a_slip() {
    if has("c++") && has("python3") {
        let [mine, generator, brute] =
            ["mine.cpp", "gen.py", "brute.py"].map(|name| format!("@/examples/any/{name}"));
        run(&format!(
            "stress any {mine} --generator {generator} --reference {brute} --seed 1 --cases 100 --sanitize off --flags=-O0"
        ))
        .exits(1)
        .prints("WA: ");
    }
}

#[test]
fn a_saved_input_is_answered_afresh_and_replays_as_it_was_run() {
    let folder = counting();
    folder.write("gen", "printf 'a\\r\\n%s' $1");
    folder.write("right", ". ./imported");
    folder.write("imported", "wc -c");
    let ran = folder.run(&format!("stress any 'wc -l' {HELPERS}")).exits(1);
    assert_eq!(folder.shell(ran.line("replay:")).exits(1).line("actual:"), ran.line("actual:"));
    folder.write("imported", "wc -l");
    folder.run(&format!("stress any 'wc -l' {HELPERS} --cases 2")).exits(0).prints("1 saved case");
}

#[test]
fn a_source_may_be_given_arguments_and_a_spare_shard_of_tests_is_idle() {
    let folder = Folder::new();
    folder.write("t/1.in", "\n");
    folder.write("t/1.ans", "7\n");
    folder.run("stress any 'echo 7' --tests t --shard 2/2").exits(0).prints("idle");
    if has("cc") {
        folder.write(
            "a.c",
            "#include <stdio.h>\nint main(int n, char** words) { puts(words[n - 1]); }",
        );
        folder.run("stress any 'a.c 7' --tests t").exits(0).prints("sanitized");
    }
}

#[test]
fn a_finding_survives_an_edit_to_the_generator() {
    let folder = counting();
    folder.write("gen", "seq 10");
    folder.run(&format!("stress any 'sh wrong' {HELPERS}")).exits(1);
    folder.write("gen", "echo $1");
    folder.run(&format!("stress any 'sh wrong' {HELPERS} --cases 1")).exits(1).prints("10 tokens");
    // Another generator may be for the same problem with other bounds.
    folder.write("other", "echo $1");
    folder
        .run("stress any 'sh wrong' --generator 'sh other' --reference 'sh right' --cases 1")
        .exits(0);
}

#[test]
fn a_judges_test_keeps_the_judges_answer_where_the_reference_is_out_of_its_depth() {
    let folder = counting();
    folder.write("judge/big.in", "x\n".repeat(99));
    folder.write("judge/big.ans", "99\n");
    folder.write("right", "head -n 60 | wc -l");
    let wrong = format!("stress any 'sh wrong' {HELPERS} --tests judge --cases 1");
    folder.write("wrong", "head -n 70 | wc -l");
    folder.run(&format!("{wrong} --validator true")).exits(1).prints("99 tokens");
    let right = format!("stress any 'wc -l' {HELPERS} --validator true --cases 1");
    folder.run(&right).exits(0).prints("1 saved case");
}

#[test]
fn an_input_that_is_too_large_to_shrink_is_said_to_be() {
    let folder = echo_problem("a.in", &"1\n".repeat(600_000));
    folder.run("stress any 'wc -l' --input a.in").exits(1).prints("too large to shrink");
}

#[test]
fn shards_of_other_programs_or_other_tests_do_not_merge() {
    let folder = echo_problem("t/1.in", "1\n");
    folder.shell("cd t; cp 1.in 1.ans; cp 1.in 2.in; cp 1.in 2.ans; cp -r . ../u; cp ../a.* ../u");
    let merged = |second_script: &str, second_tests: &str| {
        for (shard, script, tests) in [(1, "cat", "t"), (2, second_script, second_tests)] {
            folder.write_executable("mine", &format!("#!/bin/sh\n{script}\n"));
            let ran =
                folder.run(&format!("stress any ./mine --tests {tests} --shard {shard}/2 --json"));
            folder.write(&format!("{shard}.json"), ran.exits(0).out);
        }
        folder.run("merge 1.json 2.json")
    };
    merged("cat", "t").exits(0);
    merged("echo 1", "t").refuses("from different runs");
    merged("cat", "u").refuses("from different runs");
}

#[test]
fn a_stored_answer_never_silently_beats_the_reference() {
    let folder = echo_problem("a.ans", "-1\n");
    folder
        .run("stress any 'echo -1' --input a.in --reference cat")
        .refuses("disagrees with the answer");
    folder.run("stress any cat --input a.in --reference cat").refuses("disagrees with the answer");
    folder
        .run("stress any 'echo -1' --input a.in --reference false")
        .exits(0)
        .prints("stand alone");
    folder.write("t/a.in", "0\n");
    folder.write("t/a.ans", "0\n");
    folder.write("t/b.in", "1234\n");
    folder.write("t/b.ans", "1234\n");
    folder
        .run("stress any cat --tests t --jobs 1 --reference \"sh -c 'read n; echo $((1 / n))'\"")
        .refuses("disagrees with the answer beside t/b.in");

    folder.run("stress any cat --generator echo --reference 'echo -1' --cases 1").exits(1);
    let mended = "--tests findings/any --reference cat --out other";
    folder.run(&format!("stress any cat {mended}")).exits(0);
    folder.run(&format!("stress any 'echo -1' {mended}")).exits(1);
}

#[test]
fn only_kattiss_invalid_folders_are_left_out_and_that_is_said() {
    let folder = Folder::new();
    for name in ["invalid_dates/1.in", "invalid_dates/1.ans", "invalid_input/2.in"] {
        folder.write(&format!("t/{name}"), "1\n");
    }
    folder
        .run("stress any cat --tests t")
        .exits(0)
        .prints("right on 1 case")
        .prints("invalid_input/2.in");
}

#[test]
fn a_finding_outlives_a_change_to_the_generators_arguments() {
    let folder = counting();
    folder.write("gen", "echo $1");
    let stress = |size| {
        folder.run(&format!(
            "stress any 'echo 5' --generator 'sh gen {size}' --reference cat --cases 1"
        ))
    };
    stress(5).exits(0);
    stress(10).exits(1);
    stress(5).exits(1);
}

#[test]
fn an_oversize_input_is_refused_unread() {
    let line = "truncate -s 3G big.in; ulimit -v 2000000; twindeck stress any cat --input big.in --reference cat";
    Folder::new().shell(line).refuses("256 MiB");
}
