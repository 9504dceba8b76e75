//! `stress any` forks programs from a waiting copy. Each run must be as good as a new start.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::support::*;

const HEADERS: &str = "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
    #include <string.h>\n#include <unistd.h>\n";

/// Tests 10 to 19, each of which holds its number, and has it for its answer.
fn echo_tests() -> Folder {
    let folder = Folder::new();
    for test in 10..20 {
        for extension in ["in", "ans"] {
            folder.write(&format!("t/{test}.{extension}"), format!("{test}\n"));
        }
    }
    folder
}

/// A program that reads `n`, does something, and prints `n`.
fn echo_after(deed: &str) -> String {
    format!(
        "{HEADERS}int n, runs;\nint main(int count, char** words) {{ \
        if (scanf(\"%d\", &n) != 1) return 1; {deed}; printf(\"%d\\n\", n); }}"
    )
}

fn stress(folder: &Folder, deed: &str, options: &str) -> Ran {
    folder.write("a.c", echo_after(deed));
    folder.run(&format!("stress any a.c --tests t --sanitize off {options}"))
}

/// Has a run add to a log whether its parent is the same program.
fn note_the_parent(folder: &Folder) -> String {
    format!(
        r#"char path[99], parent[999] = "", own[999] = "";
        sprintf(path, "/proc/%d/exe", getppid());
        if (readlink(path, parent, 998) + readlink("/proc/self/exe", own, 998) < 0) return 1;
        FILE* log = fopen({:?}, "a");
        fputs(strcmp(parent, own) ? "started\n" : "forked\n", log);
        fclose(log)"#,
        folder.path("log")
    )
}

#[test]
fn runs_are_forked_unless_flags_are_unusual_or_two_versions_are_timed() {
    if !has("c++") {
        return;
    }
    let folder = echo_tests();
    for name in ["a.c", "a.cpp"] {
        folder.write(name, echo_after(&note_the_parent(&folder)));
    }
    for (line, start) in [
        ("stress any a.c --sanitize on", "forked\n"),
        ("stress any a.cpp --sanitize off --flags '-O1 -std=c++98 -Wall -Werror'", "forked\n"),
        ("stress any a.c --sanitize off --flags -pthread", "started\n"),
        ("compare any a.c a.c --sanitize off --new-flags -pthread --time 1s", "started\n"),
    ] {
        folder.run(&format!("{line} --tests t")).exits(0);
        assert_eq!(folder.shell("sort -u log; rm log").out, start, "{line}");
    }
}

#[test]
fn two_versions_are_linked_alike_whatever_their_flags() {
    if has("c++") {
        let folder = echo_tests();
        let fails_if_static =
            "#include <sys/auxv.h>\n".to_owned() + &echo_after("if (!getauxval(AT_BASE)) return 1");
        folder.write("a.cpp", fails_if_static);
        for flags in ["--old-flags", "--new-flags"] {
            folder
                .run(&format!(
                    "compare any a.cpp a.cpp {flags} -O1 --tests t --time 1s --sanitize off"
                ))
                .exits(0);
        }
    }
}

#[test]
fn a_run_finds_nothing_that_an_earlier_one_left() {
    if !has("cc") {
        return;
    }
    let folder = echo_tests();
    for deed in [
        "n += runs++",
        r#"n += !access("left", F_OK); fclose(fopen("left", "w"))"#,
        // The child would write into a later run's output.
        r#"if (n == 10 && !fork()) { setsid(); sleep(1); puts("late"); exit(0); }
        if (n == 11) sleep(2)"#,
        // Only a fork server leads its run's process group.
        "if (n == 12 && getppid() == getpgrp()) kill(getppid(), SIGKILL)",
        r#"if (count == 1) { lseek(0, 0, SEEK_SET); execl(words[0], "", "again", NULL); }"#,
    ] {
        stress(&folder, deed, "").exits(0).prints("right on 10 cases");
    }
    folder.write("t/10.in", format!("10{}99\n", " ".repeat(100_000)));
    stress(&folder, r#"if (n > 10 && scanf("%d", &n) == 1) return 1"#, "").exits(0);
}

#[test]
fn a_later_run_gets_each_verdict() {
    if !has("cc") {
        return;
    }
    let folder = echo_tests();
    for (deed, verdict) in [
        ("n++", "WA: the program prints a wrong answer"),
        ("return 3", "RE: the program exits with status 3"),
        ("raise(SIGSEGV)", "RE: the program is killed by SIGSEGV"),
        ("kill(0, SIGTERM)", "RE: the program is killed by SIGTERM"),
        ("for (;;) {}", "TLE: "),
        ("pause()", "TLE: "),
        ("for (;;) puts(\"more and more and more and more\")", "OLE: "),
        (
            "{ static char* volatile all; all = malloc(80 << 20); memset(all, 1, 80 << 20); }",
            "MLE: ",
        ),
    ] {
        let timeout = if verdict == "TLE: " { "100ms" } else { "10s" };
        let options = format!("--memory 64M --timeout {timeout}");
        let ran = stress(&folder, &format!("if (n == 15) {deed}"), &options).exits(1);
        assert_eq!(ran.prints(verdict).line("from:"), "t/15.in", "{deed}");
    }
    // This ends before its memory is first looked at.
    let brief = "static volatile char all[1 << 20]; \
        for (int at = 0; n == 15 && at < sizeof all; at += 4096) all[at] = 1";
    stress(&folder, brief, "--memory 1M").exits(1).prints("MLE: ");
}

#[test]
fn time_is_not_carried_from_run_to_run() {
    if has("cc") {
        let work = "while (clock() < CLOCKS_PER_SEC / 20) {}";
        let folder = echo_tests();
        folder.write("a.c", format!("#include <time.h>\n{}", echo_after(work)));
        folder.run("stress any a.c --tests t --sanitize off --timeout 250ms").exits(0);
    }
}

#[test]
fn the_habits_of_contest_code_do_no_harm() {
    if has("c++") {
        let folder = echo_tests();
        let source = "#include <iostream>\nint fork, wait4, prctl;\n\
            extern \"C\" int getppid(), getpgrp();\n\
            struct Early { int n; Early() { std::ios::sync_with_stdio(false); std::cin >> n; } } early;\n\
            int main() { std::cout << early.n + fork + wait4 + prctl << '\\n'; \
            return getppid() != getpgrp(); }";
        folder.write("a.cpp", source);
        folder.run("stress any a.cpp --tests t --sanitize on").exits(0);
    }
}

#[test]
fn each_run_of_a_helper_gets_its_own_arguments() {
    if !has("cc") {
        return;
    }
    let folder = Folder::new();
    let main = |body: &str| format!("{HEADERS}int main(int count, char** words) {{ {body}; }}");
    folder.write("gen.c", main(r#"printf("%d\n", atoi(words[2]) % atoi(words[1]))"#));
    let read =
        r#"int n[4]; for (int at = 1; at < 4; at++) fscanf(fopen(words[at], "r"), "%d", n + at)"#;
    folder.write("check.c", main(&format!("{read}; return n[1] != n[2] || n[1] != n[3]")));
    folder.write("right.c", echo_after(""));
    let run = |deed: &str| {
        folder.write("a.c", echo_after(deed));
        folder.run(
            "stress any a.c --generator 'gen.c 500' --reference right.c --checker check.c \
            --cases 500 --seed 1 --sanitize off",
        )
    };
    assert!(!run("").exits(0).out.contains("note"));
    assert_eq!(run("n += n == 77").exits(1).line("input:"), "77");
}

#[test]
fn no_run_outlives_a_killed_twindeck() {
    if !has("cc") {
        return;
    }
    let folder = echo_tests();
    let pids = folder.path("pids");
    let deed = format!(
        r#"FILE* log = fopen({pids:?}, "w"); fprintf(log, "%d %d\n", getpid(), getppid());
        fclose(log); sleep(60)"#
    );
    folder.write("a.c", echo_after(&deed));
    let mut command = folder.command("stress any a.c --tests t --sanitize off --timeout 1m");
    let mut twindeck =
        command.env("TMPDIR", folder.path("")).stdout(Stdio::null()).spawn().unwrap();
    let soon = |is_so: &dyn Fn() -> bool| {
        (0..600).any(|_| {
            sleep(Duration::from_millis(50));
            is_so()
        })
    };
    assert!(soon(&|| pids.metadata().is_ok_and(|about| about.len() > 0)));
    twindeck.kill().unwrap();
    twindeck.wait().unwrap();
    for pid in folder.read("pids").split_whitespace() {
        // A zombie has no program.
        assert!(soon(&|| std::fs::read_link(format!("/proc/{pid}/exe")).is_err()));
    }
}

fn stress_python(folder: &Folder, deed: &str, options: &str) -> Ran {
    folder.write("in/a.py", format!("import os, sys, time\nn = int(input())\n{deed}\nprint(n)\n"));
    folder.run(&format!("stress any in/a.py --tests t {options}"))
}

#[test]
fn a_python_run_is_forked_and_finds_all_as_a_new_interpreter_would() {
    if !has("python3") {
        return;
    }
    let folder = echo_tests();
    folder.write("in/beside.py", "seen = []");
    let is_forked = "assert os.getppid() == os.getpgrp()";
    stress_python(&folder, is_forked, "--flags -u").exits(1);
    for deed in [
        is_forked,
        "import beside; n += len(beside.seen); beside.seen.append(n)",
        "assert __name__ == '__main__' and sys.argv == [__file__] and __file__.endswith('a.py')",
        "import __main__; assert __main__.n is n and 'random' not in globals()",
        "n += os.path.exists('left'); open('left', 'w')",
        "if n == 10 and not os.fork(): os.setsid(); time.sleep(1); print('late'); exit()\n\
        if n == 11: time.sleep(2)",
        // These print only as the interpreter ends.
        "out = open(1, 'w'); out.write(f'{n}\\n'); exit()",
        "import threading; threading.Timer(0.01, lambda: print(n)).start(); exit()",
        "import atexit; atexit.register(print, n); exit()",
    ] {
        stress_python(&folder, deed, "").exits(0).prints("right on 10 cases");
    }
    let ran = stress_python(&folder, "n // (n - 15)", "").exits(1).prints("a.py\", line 3");
    assert!(ran.line("from:") == "t/15.in" && !ran.out.contains("fork_server"), "{ran:?}");
    stress_python(&folder, "while n == 15: pass", "--timeout 200ms").exits(1).prints("TLE: ");
    stress_python(&folder, "b'x' * (n // 15 * 80 << 20)", "--memory 64M").exits(1).prints("MLE: ");
}

#[test]
fn a_python_generator_gets_each_seed_and_fresh_random_numbers() {
    if has("python3") {
        let folder = Folder::new();
        let run = |printed: &str| {
            folder.write("gen.py", format!("import random, sys\nprint({printed})"));
            folder.run("stress any cat --generator 'gen.py 7' --reference cat --cases 9").exits(0)
        };
        assert!(!run("sys.argv[2] * (sys.argv[1] == '7')").out.contains("note"));
        run("random.random()").prints("different inputs for the same seed");
    }
}

#[test]
fn a_generator_that_is_seeded_by_an_address_gives_new_inputs() {
    if !has("c++") {
        return;
    }
    let folder = Folder::new();
    for address in ["new char", "&global"] {
        let source = format!(
            "#include <cstdio>\nint global;\nint main() {{ printf(\"%p\\n\", {address}); }}"
        );
        folder.write("gen.cpp", source);
        folder
            .run("stress any 'tee -a log' --generator gen.cpp --reference cat --cases 20")
            .exits(0);
        let inputs: u32 = folder.shell("sort -u log | wc -l; rm log").out.trim().parse().unwrap();
        assert!(inputs >= 15, "{address} gave {inputs} inputs");
    }
}

#[test]
fn a_c_program_may_have_its_own_memset() {
    if has("cc") {
        let folder = echo_tests();
        let source = r#"int scanf(const char*, ...), printf(const char*, ...), all[9];
            void memset(int* at, int value, int count) { while (count--) *at++ = value; }
            int main() { int n; scanf("%d", &n); memset(all, n, 9); printf("%d\n", all[5]); }"#;
        folder.write("a.c", source);
        folder.run("stress any a.c --tests t --sanitize off").exits(0);
    }
}

#[test]
fn python_is_started_anew_where_a_fork_would_differ() {
    if !has("python3") {
        return;
    }
    let folder = echo_tests();
    // An editor may save a comment in a code page, which some versions of Python refuse.
    folder.write("a.py", b"# \xf0\xe5\xf8\nprint(input())\n");
    let is_refused = folder.shell("echo 1 | python3 a.py 2>&1 || true").out.contains("SyntaxError");
    folder.run("stress any a.py --tests t").exits(is_refused.into());

    // The server imports a module of this name.
    folder.write("in/ctypes.py", "ZERO = 0");
    stress_python(&folder, "from ctypes import ZERO; n += ZERO", "").exits(0);

    folder.write("lacking/_ctypes.py", "raise ImportError");
    folder.write("a.py", "print(input())");
    let mut command = folder.command("stress any a.py --tests t");
    let ran = command.env("PYTHONPATH", folder.path("lacking")).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
}
