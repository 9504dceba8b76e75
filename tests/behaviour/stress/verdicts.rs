//! `stress` builds, feeds and limits a program as a judge does.

use crate::support::*;

fn stress(options: &str, extra: &str) -> Ran {
    let folder = echo_problem("a.c", &echo_in_c(extra));
    folder.run(&format!("stress any a.c --input a.in --sanitize off {options}"))
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    if has("cc") {
        let deep = "volatile char big[300 << 20]; for (int at = 0; at < 300 << 20; at += 99999) big[at] = 1;";
        stress("", deep).exits(0);
        stress("--memory 8M", deep).exits(1).prints("RE: ");
    }
}

#[test]
fn pages_shared_after_a_fork_count_once() {
    if has("cc") {
        let forks = "static volatile char big[60 << 20]; for (int at = 0; at < 60 << 20; at += 999) big[at] = 1; \
            for (int child = 0; child < 3; child++) if (!fork()) pause(); usleep(100000);";
        stress("--memory 128M", forks).exits(0);
    }
}

#[test]
fn the_time_of_every_process_counts() {
    let spin = "sh -c 'while :; do :; done' & sleep 600";
    run(&stress_script("--cases 1 --timeout 50ms", spin)).exits(1).prints("TLE: ");
}

#[test]
fn a_program_is_linked_and_started_as_usual() {
    if has("c++") {
        // Linked statically, the library would call this array in place of read(2).
        let source = "#include <istream>\nnamespace std { extern istream cin; ios_base::Init init; }\n\
            extern \"C\" int puts(const char*);\nint read[9];\n\
            int main() { std::ios::sync_with_stdio(false); std::cin >> *read; if (*read) puts(\"40\"); }";
        echo_problem("a.cpp", source).run("stress any a.cpp --input a.in --sanitize off").exits(0);
    }
    if has("python3") {
        let source = "import sys\nn = int(input())\nsys.setrecursionlimit(n + 3)\n\
            def depth(k): return 1 + depth(k - 1) if k else 0\nprint(depth(n))";
        echo_problem("a.py", source).run("stress any a.py --input a.in").exits(0);
        // Each new process has a hash seed of its own.
        let folder =
            echo_problem("a.py", "print(hash(input()), file=open(__file__ + '.seen', 'a'))");
        folder.run("stress any a.py --input a.in").exits(1);
        assert_eq!(folder.shell("sort -u a.py.seen | wc -l").out, "2\n");
    }
}

#[test]
fn a_finding_keeps_the_layout_that_fails() {
    // It takes each line for a deck.
    let by_lines = "awk 'NF == 52 || $0 == \"0\"' | \"$0\" solve 10-20-30";
    let folder = Folder::new();
    let ran = folder.run(&stress_script("", by_lines)).exits(1).prints("line breaks");
    folder.shell(ran.line("replay:")).exits(1).prints("WA: ");
    let finding = ran.line("saved:").split(',').next().unwrap();
    folder.run(&stress_script(&format!("--input {finding}"), by_lines)).exits(1).prints("WA: ");

    // The same deck on one line, for another fault, is another finding.
    let on_one_line = format!("xargs -n 52 < {} > a.in", finding.replace(".finding", ".in"));
    folder.shell(&on_one_line).exits(0);
    let needs_two_lines =
        "[ $(tee in | wc -l) = 2 ] && grep -q '^2 6 5 10' in || \"$0\" solve 10-20-30 in";
    let other = folder.run(&stress_script("--input a.in", needs_two_lines)).exits(1);
    assert_ne!(other.line("saved:"), ran.line("saved:"));
    folder.shell(other.line("replay:")).exits(1).prints("WA: ");
}

#[test]
fn a_missing_last_newline_gets_a_note() {
    let script = "printf %s \"$(\"$0\" solve 10-20-30)\"";
    run(&stress_script("--cases 9", script)).exits(0).prints("UVa rejects");
    assert!(
        !run(&stress_script("--cases 9", "\"$0\" solve 10-20-30")).exits(0).out.contains("UVa")
    );
}

#[test]
fn online_judge_stays_defined_unless_the_flags_undefine_it() {
    if has("cc") {
        let source = "#include <stdio.h>\nint main(void) {\n#ifndef ONLINE_JUDGE\n\
            if (!freopen(\"in.txt\", \"r\", stdin)) return 0;\n#endif\ngetchar(); puts(\"40\"); }";
        let stress = |flags: &str| {
            echo_problem("a.c", source)
                .run(&format!("stress any a.c --input a.in --sanitize off {flags}"))
        };
        stress("--flags=-O0").exits(0);
        stress("--flags=-UONLINE_JUDGE").exits(1).prints("it printed nothing: does it use files");
    }
    run(&stress_script("", "cat > out.txt")).exits(1).prints("it printed nothing");
}

#[test]
fn old_code_is_tried_under_old_standards_for_the_card_games_alone() {
    if !has("c++") {
        return;
    }
    let source = "#include <vector>\nusing namespace std;\nint end;\nint main() { return end + strlen(\"\"); }\n";
    let folder = echo_problem("a.cpp", source);
    folder.run("stress 10-20-30 a.cpp").exits(1).prints("-std=gnu++98");
    let refused = folder.run("stress 10-20-30 a.cpp --flags=-O2").refuses("ambiguous");
    assert!(!refused.out.contains("ambiguous"), "the compiler's words appear once");
    folder.run("stress any a.cpp --input a.in").refuses("ambiguous");
    folder.write("a.cpp", "#include <cstdio>\nchar line[999];\nint main() { gets(line); }\n");
    folder.run("stress 10-20-30 a.cpp").exits(1).prints("-std=gnu++11");
}

#[test]
fn ctrl_c_ends_a_compiler_that_would_go_on() {
    let folder = Folder::new();
    folder.write("a.c", "");
    folder.write("cc", "#!/bin/sh\necho $$ > compiler\nkill -INT $PPID\nexec sleep 600\n");
    folder.shell("chmod +x cc; twindeck stress 10-20-30 a.c --compiler ./cc").exits(130);
    folder.shell("kill -0 $(cat compiler)").exits(1);
}

/// Right only with the optimizing compiler, a deep stack and UTF-8.
const JAVA: &str = r#"package my.own;
public class Solver {
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
    public static void main(String[] words) {
        boolean optimizes = !System.getProperty("java.vm.info").contains("emulated-client");
        System.out.println("naïve " + optimizes + " " + depth(200000));
    }
}
class Another { public static void main(String[] words) {} }"#;

#[test]
fn java_runs_the_right_main_as_plain_java_would_in_any_locale_and_with_the_users_heap() {
    if !has("javac") {
        return;
    }
    let folder = echo_problem("a.java", JAVA);
    folder.write("a.ans", "naïve true 200000\n");
    let stress = |rest: &str| {
        folder.shell(&format!("LC_ALL=C twindeck stress any --input a.in --timeout 60s {rest}"))
    };
    stress("a.java --flags=-J-Duser.language=ja").exits(0);
    stress("-- java -Xms1g -XX:+UseG1GC a.java").exits(0);
}

#[test]
fn java_gets_most_of_the_memory_and_the_classes_beside_its_source() {
    if has("javac") {
        let main = "public class Main { public static void main(String[] words) { System.out.println(Big.table.length >> 20); } }";
        let folder = echo_problem("Main.java", main);
        folder.write("Big.java", "class Big { static byte[] table = new byte[40 << 20]; }");
        folder.shell("javac Big.java && twindeck stress any Main.java --input a.in --memory 128M --timeout 60s").exits(0);
    }
}

#[test]
fn a_thread_can_start_under_a_limit_on_address_space() {
    if has("python3") {
        let source = "import threading\nthreading.Thread(target=lambda: print(open('/dev/stdin').read().strip())).start()";
        let line = "ulimit -v 1000000; twindeck stress any a.py --input a.in --jobs 1";
        echo_problem("a.py", source).shell(line).exits(0);
    }
}

#[test]
fn static_linking_does_not_hide_undefined_behaviour() {
    if has("cc") {
        let folder = echo_problem("a.c", &echo_in_c("static volatile int few[40]; few[n] = 1;"));
        folder.run("stress any a.c --input a.in --flags '-O2 -static'").exits(1).prints("RE: ");
    }
}

#[test]
fn an_interrupt_while_a_helper_is_built_exits_130() {
    let folder = echo_problem("brute.c", "");
    folder.write_executable("cc", "#!/bin/sh\nkill -INT $PPID; sleep 60");
    folder
        .shell("PATH=$PWD:$PATH twindeck stress any cat --generator echo --reference brute.c")
        .exits(130);
}
