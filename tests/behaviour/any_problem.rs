//! `stress any` and `compare any`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::json;

use crate::support::*;

/// `tests/programs/problems.cpp`, built once.
fn problems() -> &'static PathBuf {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    BUILT.get_or_init(|| {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("problems");
        let mut build = Command::new("c++");
        build.args(["-O1", &in_repo("tests/programs/problems.cpp"), "-o"]).arg(&path);
        assert!(build.status().unwrap().success());
        path
    })
}

/// The failing input of a problem's slip, which the validator must accept.
fn shrunk(name: &str) -> String {
    let folder = Folder::new();
    std::os::unix::fs::symlink(problems(), folder.path("p")).unwrap();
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
    for (name, smallest) in [
        ("increasing", "2 1 1"),
        ("islands", "2 3 1 0 1 1 1 1"),
        ("palindrome", "2 aa"),
        ("shortest", "2 2 1 2 1 1 2 2"),
        ("distinct", "2 1 1 1 1"),
        ("two_sum", "1 2 1"),
        ("leaves", "2 1 2"),
    ] {
        let input = shrunk(name);
        assert!(input.split_whitespace().count() <= 2 * smallest.split(' ').count(), "{input}");
        assert!(name != "palindrome" || input.len() <= 2 * smallest.len(), "{input}");
    }
}

/// A folder for the problem of counting an input's lines, whose generator writes 1 to 60.
fn counting() -> Folder {
    let folder = Folder::new();
    folder.write("gen", "seq $(($1 % 60 + 1))");
    folder.write("right", "wc -l");
    folder.write("wrong", "head -n 9 | wc -l");
    folder
}

const HELPERS: &str = "--generator 'sh gen' --reference 'sh right' --seed 1";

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
        "cat > $$; seq $(wc -l < $$) | cmp -s - $$ && [ $(wc -l < $$) -ge 1 ] || kill -SEGV $$",
    );
    let ran =
        folder.run(&format!("stress any 'sh wrong' {HELPERS} --validator 'sh valid'")).exits(1);
    assert_eq!(
        folder.read(ran.line("saved:").split(',').next().unwrap()),
        "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"
    );
}

#[test]
fn a_helper_that_fails_is_named_with_the_seed_and_its_words() {
    let folder = counting();
    folder.write("crash", "echo my last words >&2; kill -SEGV $$");
    folder.write("hang", "while :; do :; done");
    folder.write("bad.c", "not C");
    let run = |role: &str, program: &str| {
        let mut line =
            format!("stress any 'sh right' --cases 3 --timeout 100ms --{role} '{program}'");
        for (other, usual) in [("generator", "sh gen"), ("reference", "sh right")] {
            if other != role {
                line += &format!(" --{other} '{usual}'");
            }
        }
        folder.run(&line)
    };
    for role in ["generator", "reference", "validator", "checker"] {
        let crashed = format!("the {role} 'sh crash' is killed by SIGSEGV on ");
        run(role, "sh crash").refuses(&crashed).refuses("seed ").refuses("my last words");
        run(role, "sh hang").refuses(&format!("the {role} 'sh hang' does not finish"));
        if has("cc") {
            run(role, "bad.c").refuses(&format!("the {role} bad.c does not compile"));
        }
    }
    run("validator", "false").refuses("refuses the input of the generator 'sh gen' for seed");
    run("checker", "false").refuses("refuses the right answer itself");
    run("generator", "true").refuses("prints nothing");
    run("generator", "yes").refuses("more than the limit of 256 MiB");
    assert!(!folder.path("findings").exists());
    let silent = "stress any true --generator 'sh gen' --reference true --cases 3";
    folder.run(silent).refuses("every right answer was empty");
}

#[test]
fn a_generator_that_ignores_its_seed_gets_a_note() {
    let folder = counting();
    let run = |generator: &str| {
        folder.write("gen", generator);
        folder.run(&format!("stress any 'sh right' {HELPERS} --cases 5")).exits(0)
    };
    run("echo 1").prints("the same input for different seeds");
    run("echo $$").prints("different inputs for the same seed");
    assert!(!run("echo $1").out.contains("note"));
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
    for shard in 1..=2 {
        let line = format!(
            "stress any 'tee -a seen' --generator 'sh gen' --reference cat --seed 1 --cases 9 --json --shard {shard}/2"
        );
        folder.write(&format!("{shard}.json"), folder.run(&line).exits(0).out);
    }
    assert_eq!(folder.shell("sort -u seen | wc -l; wc -l < seen").out, "9\n9\n");
    assert_eq!(folder.run("merge 1.json 2.json --json").exits(0).report()["cases"], 9);
}

#[test]
fn undefined_behaviour_is_found_as_in_the_card_games() {
    if has("c++") {
        let folder = counting();
        let source = "#include <cstdio>\nint main() { long long seen = 0; int n = 0;\nwhile (scanf(\"%*d\") != EOF) seen |= 1 << n++;\nprintf(\"%d\\n\", seen ? n : 0); }";
        folder.write("a.cpp", source);
        folder.write("gen", "seq $(($1 % 2 + 40))");
        let ran =
            folder.run(&format!("stress any a.cpp {HELPERS} --cases 8 --validator true")).exits(1);
        assert!(
            ran.prints("only by luck").line("RE:").ends_with("at a.cpp:3 on an input of 33 tokens")
        );
    }
}

#[test]
fn compare_takes_the_old_version_for_the_reference() {
    let folder = counting();
    folder.write("slow", "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; wc -l");
    let run = |new: &str| {
        folder.run(&format!("compare any 'sh slow' '{new}' --generator 'sh gen' --time 3s --json"))
    };
    let timing = &run("wc -l").exits(0).report()["timing"][0];
    assert_eq!((&timing["cases"], &timing["change"]), (&json!("generated"), &json!("faster")));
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
            "stress any {mine} --generator {generator} --reference {brute} --seed 1 --cases 100"
        ))
        .exits(1)
        .prints("WA: ");
    }
}

#[test]
fn a_gate_times_every_given_test_however_short_the_time() {
    let folder = Folder::new();
    for test in 10..30 {
        folder.write(&format!("t/{test}.in"), format!("{test}\n"));
        folder.write(&format!("t/{test}.ans"), "ok\n");
    }
    folder.write("old", "echo ok");
    folder.write(
        "new",
        "read n; i=0; while [ $n = 29 ] && [ $i -lt 200000 ]; do i=$((i + 1)); done; echo ok",
    );
    let ran = folder.run("compare any 'sh old' 'sh new' --tests t --time 1ms --fail-if-slower 20%");
    assert!(ran.code != 0 && ran.line("worst").ends_with("t/29.in"), "{ran:?}");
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
