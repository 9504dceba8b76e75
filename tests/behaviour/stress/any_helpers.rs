//! The user's generator, reference, validator and checker, sound and broken.

use super::any_problem::{HELPERS, counting};
use crate::support::*;

#[test]
fn a_helper_that_fails_is_named_with_the_seed_and_its_words() {
    let folder = counting();
    folder.write("crash", "echo my last words >&2; kill -SEGV $$");
    folder.write("hang", "while :; do :; done");
    folder.write("bad.c", "not C");
    let run = |role: &str, program: &str| {
        let timeout = if program == "sh hang" { "30ms" } else { "60s" };
        let mut line =
            format!("stress any 'sh right' --cases 3 --timeout {timeout} --{role} '{program}'");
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
    assert_eq!(folder.list("findings"), ["gaps"]);
    let silent = "stress any true --generator 'sh gen' --reference true --cases 3";
    folder.run(silent).refuses("every right answer was empty");
}

#[test]
fn a_broken_reference_is_blamed_and_its_input_is_saved() {
    let folder = counting();
    let stress = |reference: &str| {
        folder.write("right", reference);
        folder.run(&format!("stress any 'wc -l' {HELPERS} --cases 3"))
    };
    let in_a_thread = "echo 'Traceback (most recent call last):' >&2";
    for (reference, cause) in
        [("wc -l > answer", "prints nothing"), (in_a_thread, "crashes"), ("exit 3", "exits with")]
    {
        let ran = stress(reference).refuses(&format!("the reference 'sh right' {cause}"));
        let path = ran.line("GAP").rsplit(' ').next().unwrap().trim_end_matches(')');
        assert!(folder.read(path).starts_with("1\n"));
    }
    // Nothing is the right answer to some inputs of this problem.
    folder.write("gen", "echo $(($1 % 60 + 1))");
    stress("grep -x 60; true").exits(1).prints("WA: ");
}

#[test]
fn an_input_counts_once_and_a_generator_that_ignores_its_seed_is_doubted() {
    let run = |generator: &str| {
        let folder = counting();
        folder.write("gen", generator);
        folder.run(&format!("stress any 'sh right' {HELPERS} --cases 20 --jobs 1"))
    };
    run("echo 1").refuses("the same input for different seeds");
    run("echo >> ticks; echo $(($(wc -l < ticks) / 9))").refuses("goes by the clock");
    run("echo $$").exits(0).prints("different inputs for the same seed");
    assert!(!run("echo $(($1 % 2))").exits(0).prints("right on 2 cases").out.contains("note"));
}

/// Judges the output `printed` of a test whose answer is 40.
fn checked(checker: &str, printed: &str, options: &str) -> Ran {
    let folder = echo_problem("check", checker);
    folder.run(&format!("stress any 'echo {printed}' --input a.in --checker 'sh check' {options}"))
}

#[test]
fn a_checker_that_accepts_rubbish_is_a_gap() {
    checked("cmp -s $2 $3 && echo 1.0 || echo 0.0", "7", "").refuses("accepts rubbish");
    let parses = "grep -qx '[0-9]*' $2 && ! grep -q rubbish $2 || kill -ABRT $$; cmp -s $2 $3";
    checked(&format!("{parses} || echo WA"), "7", "").refuses("accepts rubbish");
    checked(parses, "40", "").exits(0);
}

#[test]
fn a_broken_checker_is_not_the_programs_fault() {
    checked("exit 2", "40", "").refuses("refuses the right answer itself");
    let mistyped = "stress any 'echo 7' --input a.in --checker 'sh chek.py'";
    echo_problem("check.py", "").run(mistyped).refuses("the checker: cannot run chek.py");
}

#[test]
fn a_kattis_checkers_flags_follow_its_paths() {
    let folder =
        echo_problem("check", "[ \"$4 $5\" = 'within 1' ] && cmp -s - $2 && exit 42; exit 43");
    let options = "--input a.in --conventions kattis --checker 'sh check within 1'";
    folder.run(&format!("stress any cat {options}")).exits(0);
}

#[test]
fn an_answer_may_be_only_a_hint_for_the_checker() {
    let divisor = "grep -qx '[2458]' $2";
    checked(divisor, "5", "").exits(0);
    checked(divisor, "3", "").exits(1).prints("WA: ");
}

#[test]
fn testlibs_partial_scores_are_wa_and_its_full_marks_are_not() {
    for marks in [0, 3, 40, 42, 50] {
        let partly =
            format!("cmp -s $2 $3 && exit; echo 'partially correct ({marks})' >&2; exit {marks}");
        checked(&partly, "7", "").exits(1).prints("partially correct");
    }
    let wordy = "cmp -s $2 $3 && exit; (echo 'partially correct (0)'; seq 100) >&2";
    checked(wordy, "7", "").exits(1).prints("WA: ");
    let points = "cmp -s $2 $3 && score=1 || score=0.5; echo points $score >&2; exit 7";
    checked(points, "7", "").exits(1).prints("points 0.5");
    checked(points, "40", "").exits(0);
}

#[test]
fn a_score_other_than_the_answers_own_is_no_pass() {
    let error = "cmp -s $2 $3 && score=0 || score=959; echo points $score >&2; exit 7";
    let kattis = "cmp -s - $2 && score=0 || score=959; echo $score > $3score.txt; exit 42";
    for (checker, options) in [(error, ""), (kattis, "--conventions kattis")] {
        checked(checker, "999", options).exits(1).prints("959");
        checked(checker, "40", options).exits(0);
    }
}

#[test]
fn kattis_has_its_own_checkers_and_its_own_comparison() {
    let kattis = "--conventions kattis";
    let checker =
        "[ -d $3 ] || kill -ABRT $$; cmp -s - $2 && exit 42; echo no > $3judgemessage.txt; exit 43";
    checked(checker, "40", kattis).exits(0);
    let ran = checked(checker, "7", kattis).exits(1).prints("checker:  no");
    assert!(ran.line("replay:").contains(kattis));
    checked(checker, "40", "").refuses(kattis);

    let folder = echo_problem("a.ans", "Yes\n40\n");
    folder.run(&format!("stress any 'echo YES 40' --input a.in {kattis}")).exits(0);
    folder.run("stress any 'echo YES 40' --input a.in").exits(1);
}

#[test]
fn a_validator_that_accepts_with_42_refuses_with_0() {
    let folder = counting();
    folder.write("gen", "seq 30");
    folder.write("valid", "[ $(wc -l) -lt 29 ] || exit 42");
    let stress = |options: &str| folder.run(&format!("stress any 'sh wrong' {HELPERS} {options}"));
    stress("--validator 'sh valid'").exits(1).prints("of 29 tokens");
    stress("--validator true --conventions kattis").refuses("with status 0");
}

#[test]
fn helpers_are_built_with_flags_of_their_own() {
    if has("cc") {
        let folder = echo_problem("brute.c", &echo_in_c("n += MORE;"));
        let line = "stress any cat --generator echo --reference brute.c --cases 2";
        folder.run(line).refuses("does not compile");
        folder.run(&format!("{line} --helper-flags -DMORE=0")).exits(0);
        if has("python3") {
            folder.write_executable("gen.py", "import sys; print(sys.argv[2])");
            let line = line.replace("echo", "'gen.py 10'");
            folder.run(&format!("{line} --helper-flags -DMORE=0")).exits(0);
        }
    }
}
