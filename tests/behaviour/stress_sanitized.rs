//! Undefined behaviour in programs whose plain build answers rightly.

use crate::support::*;

/// Runs a program that does `extra` for each `deck`, whose `answer` it then prints.
fn stress(options: &str, extra: &str) -> (Folder, Ran, usize) {
    let source = reference_with_main(&format!(
        "int main() {{ for (string deck; read(deck);) {{ string answer = play(deck); {extra} cout << answer << endl; }} }}"
    ));
    let folder = Folder::new();
    folder.write("a.cpp", &source);
    let ran = folder.run(&format!("stress 10-20-30 a.cpp --cases 100 --seed 1 {options}"));
    (folder, ran, source.lines().count())
}

const WIDE_SHIFT: &str = "volatile int wide = 1 << (deck[0] == 'K' ? deck.size() : 0); (void)wide;";

#[test]
fn a_report_is_re_with_its_kind_place_and_one_deck() {
    if !has("c++") {
        return;
    }
    for (kind, extra) in [
        ("shift exponent", WIDE_SHIFT),
        (
            "heap-buffer-overflow",
            "volatile char* volatile tally = new char[10]; tally[deck[51] - 'A'] = 1;",
        ),
        ("Assertion", "vector<int> few(10); few.reserve(20); few[deck[51] - 'A'] = 1;"),
    ] {
        let (folder, ran, line) = stress("", extra);
        let ran =
            ran.exits(1).prints("the plain build answers this rightly").prints("--sanitize off");
        let summary = ran.line("RE:");
        assert!(summary.contains(kind) && summary.ends_with("on 1 case"), "{summary}");
        assert!(summary.contains(&format!("a.cpp:{line}")), "{summary}");
        if extra == WIDE_SHIFT {
            folder.shell(ran.line("replay:")).exits(1).prints(kind);
        }
    }
}

#[test]
fn the_check_can_be_turned_off_and_a_users_own_sanitizer_stops_the_program() {
    if has("c++") {
        assert!(!stress("--sanitize off", WIDE_SHIFT).1.exits(0).out.contains("sanitized"));
        let own = "--sanitize off --flags=-fsanitize=undefined";
        stress(own, WIDE_SHIFT).1.exits(1).prints("shift exponent");
    }
}

#[test]
fn undefined_behaviour_hides_no_wrong_answer() {
    if has("c++") {
        let extra = format!("{WIDE_SHIFT} if (answer.size() > 9) answer += '0';");
        stress("", &extra).1.exits(1).prints("WA: the program prints a wrong answer");
    }
}

#[test]
fn a_leak_at_exit_is_no_fault_and_a_pass_counts_the_sanitized_cases() {
    if has("c++") {
        let report =
            stress("--json", "int* volatile lost = new int; (void)lost;").1.exits(0).report();
        assert_eq!(report["sanitized"], 100);
        assert!(report["cost"]["cpu_seconds"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn a_compiler_without_sanitizers_gets_a_note_or_fails_a_run_that_asked_for_them() {
    if !has("c++") {
        return;
    }
    let tools = Folder::new();
    tools.write("cc", "#!/bin/sh\ncase $* in *-fsanitize*) echo no such flag >&2; exit 1; esac\nexec c++ \"$@\"\n");
    tools.shell("chmod +x cc").exits(0);
    let compiler = format!("--compiler {}", tools.path("cc").display());
    stress(&compiler, "").1.exits(0).prints("undefined behaviour was not looked for");
    stress(&format!("{compiler} --sanitize on"), "").1.exits(2).prints("no such flag");
    run("stress 10-20-30 --sanitize on -- true").refuses("needs a C or C++ source");
}

#[test]
fn an_uninitialized_variable_is_filled_with_a_pattern() {
    if has("c++") {
        let extra = "volatile unsigned char unset[64]; if (unset[9] == 0xfe || unset[9] == 0xaa) \
            if (unset[9] == unset[30] && unset[9] == unset[50]) answer += '0';";
        stress("", extra).1.exits(1).prints("fills uninitialized variables with a pattern");
    }
}
