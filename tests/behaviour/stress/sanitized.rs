//! Undefined behaviour in programs whose plain build answers rightly.

use crate::support::*;

const WIDE_SHIFT: &str = "volatile int wide = 1 << n;";

fn stress(options: &str, extra: &str) -> Ran {
    echo_problem("a.c", &echo_in_c(extra)).run(&format!("stress any a.c --input a.in {options}"))
}

#[test]
fn a_report_is_re_with_its_kind_and_place() {
    if !has("cc") {
        return;
    }
    for (kind, extra) in [
        ("shift exponent", WIDE_SHIFT),
        ("heap-buffer-overflow", "volatile char* volatile tally = malloc(39); tally[n] = 1;"),
        ("outside the range of representable values", "volatile int big = 1e12 * n;"),
        // This is how libc++ stops a program.
        ("ILL", "#ifdef __SANITIZE_ADDRESS__\n__builtin_trap();\n#endif"),
    ] {
        let ran = stress("", extra).exits(1).prints("the plain build answers this rightly");
        assert!(ran.line("RE:").contains(kind) && ran.line("RE:").contains(" at a.c:"), "{ran:?}");
    }
}

#[test]
fn the_librarys_own_assertions_are_on_and_the_replay_fails_too() {
    if has("c++") {
        let extra = "std::vector<int> few(10); few.reserve(50); few[n] = 1;";
        let folder = echo_problem("a.cpp", &format!("#include <vector>\n{}", echo_in_c(extra)));
        let ran = folder.run("stress any a.cpp --input a.in").exits(1).prints("--sanitize off");
        assert!(ran.line("RE:").contains("Assertion") && ran.line("RE:").contains("a.cpp:6"));
        folder.shell(ran.line("replay:")).exits(1).prints("Assertion");
    }
}

#[test]
fn the_check_can_be_turned_off_and_a_users_own_sanitizer_stops_the_program() {
    if has("cc") {
        assert!(!stress("--sanitize off", WIDE_SHIFT).exits(0).out.contains("sanitized"));
        let own = "--sanitize off --flags=-fsanitize=undefined";
        stress(own, WIDE_SHIFT).exits(1).prints("shift exponent");
    }
}

#[test]
fn undefined_behaviour_hides_no_wrong_answer() {
    if has("cc") {
        let ran = stress("", &format!("{WIDE_SHIFT} n++;"));
        ran.exits(1).prints("WA: the program prints a wrong answer");
    }
}

#[test]
fn a_leak_at_exit_is_no_fault_and_a_pass_counts_the_sanitized_cases() {
    if has("cc") {
        let report =
            stress("--json", "int* volatile lost = malloc(4); lost = 0;").exits(0).report();
        assert_eq!(report["sanitized"], 1);
        assert!(report["cost"]["cpu_seconds"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn a_compiler_without_sanitizers_gets_a_note_or_fails_a_run_that_asked_for_them() {
    if !has("cc") {
        return;
    }
    let tools = Folder::new();
    let script =
        "#!/bin/sh\ncase $* in *-fsanitize*) echo no such flag >&2; exit 1; esac\nexec cc \"$@\"\n";
    tools.write_executable("cc", script);
    let compiler = format!("--compiler {}", tools.path("cc").display());
    stress(&compiler, "").exits(0).prints("undefined behaviour was not looked for");
    stress(&format!("{compiler} --sanitize on"), "").exits(2).prints("no such flag");
    run("stress 10-20-30 --sanitize on -- true").refuses("needs a C or C++ source");
}

#[test]
fn a_source_that_builds_only_without_sanitizers_does_not_pass() {
    if has("cc") {
        let extra = "#ifndef __OPTIMIZE_SIZE__\n#error sanitized\n#endif";
        stress("--flags=-Os", extra).exits(2).prints("no sanitized build");
        stress("--flags=-Os --sanitize off", extra).exits(0);
    }
}

#[test]
fn an_uninitialized_variable_is_filled_with_a_pattern() {
    if has("cc") {
        let extra = "volatile unsigned char unset[64]; if (unset[9] == 0xfe || unset[9] == 0xaa) \
            if (unset[9] == unset[30] && unset[9] == unset[50]) n++;";
        stress("", extra).exits(1).prints("fills uninitialized variables with a pattern");
    }
}
