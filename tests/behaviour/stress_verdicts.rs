//! `stress` builds, feeds and limits a program as a judge does.

use std::fs;

use crate::support::*;

const PLAY_ALL: &str = "for (string deck; read(deck);) cout << play(deck) << endl;";

fn stress_in(folder: &Folder, options: &str, main: &str) -> Ran {
    folder.write("a.cpp", reference_with_main(main));
    folder.run(&format!("stress 10-20-30 a.cpp --cases 30 --seed 1 --sanitize off {options}"))
}

fn stress(options: &str, main: &str) -> Ran {
    stress_in(&Folder::new(), options, main)
}

#[test]
fn the_stack_may_grow_to_the_memory_limit() {
    if has("c++") {
        let main = format!(
            "int main() {{ volatile char big[40 << 20]; for (auto& byte : big) byte = 0; {PLAY_ALL} }}"
        );
        stress("", &main).exits(0);
        stress("--memory 24M", &main).exits(1);
    }
}

#[test]
fn pages_shared_after_a_fork_count_once() {
    if has("c++") {
        let main = format!(
            "#include <unistd.h>\nvolatile char big[60 << 20];\n\
             int main() {{ for (int at = 0; at < 60 << 20; at += 999) big[at] = 1; \
             for (int child = 0; child < 3; child++) if (!fork()) pause(); usleep(100000); {PLAY_ALL} }}"
        );
        stress("--memory 128M", &main).exits(0);
    }
}

#[test]
fn the_time_of_every_process_counts_and_a_wait_counts_less() {
    let answer = "\"$0\" solve 10-20-30";
    let options = "--cases 1 --timeout 1s";
    run(&stress_script(options, &format!("sleep 1.5; {answer}"))).exits(0);
    let spin = "sh -c 'while :; do :; done' & sleep 600";
    run(&stress_script(options, spin)).exits(1).prints("TLE: ");
}

#[test]
fn the_sample_and_a_valid_input_go_in_byte_for_byte() {
    let folder = Folder::new();
    let sample = case_file("10-20-30", "sample.in");
    // Later runs time the decks.
    let keep = "{ [ -e seen ] && cat || tee seen; } | \"$0\" solve 10-20-30";
    folder.run(&stress_script("--cases 3", keep)).exits(0);
    assert_eq!(folder.read("seen"), sample);
    let given = sample.replace(" 7 ", "   7\n\n");
    folder.write("given.in", &given);
    fs::remove_file(folder.path("seen")).unwrap();
    folder.run(&stress_script("--input given.in", keep)).exits(0);
    assert_eq!(folder.read("seen"), given);
}

#[test]
fn a_finding_keeps_the_layout_that_fails() {
    // It takes each line for a deck.
    let by_lines = "awk 'NF == 52 || $0 == \"0\"' | \"$0\" solve 10-20-30";
    let folder = Folder::new();
    let ran = folder.run(&stress_script("", by_lines)).exits(1).prints("line breaks");
    folder.shell(ran.line("replay:")).exits(1).prints("WA: ");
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
    if has("c++") {
        let main = format!(
            "int main() {{\n#ifndef ONLINE_JUDGE\nif (!freopen(\"in.txt\", \"r\", stdin)) return 0;\n#endif\n{PLAY_ALL} }}"
        );
        stress("--flags=-O0", &main).exits(0);
        stress("--flags=-UONLINE_JUDGE", &main).exits(1).prints("it never read its input");
    }
    run(&stress_script("", "cat > out.txt")).exits(1).prints("it printed nothing");
}

#[test]
fn old_code_is_tried_under_old_standards() {
    if !has("c++") {
        return;
    }
    let main = |global: &str| {
        format!("int {global}; int main() {{ {global} = strlen(\"\"); {PLAY_ALL} }}")
    };
    stress("", &main("data")).exits(0).prints("-std=gnu++11");
    let refused = stress("--flags=-O2", &main("data")).refuses("ambiguous");
    assert!(!refused.out.contains("ambiguous"), "the compiler's words appear once");

    let folder = Folder::new();
    let source = "#include <vector>\nusing namespace std;\nint end;\nint main() { return end; }\n";
    folder.write("a.cpp", source);
    folder.run("stress 10-20-30 a.cpp").exits(1).prints("-std=gnu++98");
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

#[test]
fn java_runs_the_right_main_in_any_language_and_with_the_users_heap() {
    if !has("javac") {
        return;
    }
    let right = fs::read_to_string(in_repo("tests/programs/right.java")).unwrap();
    let other = "class Another { public static void main(String[] words) {} }";
    let folder = Folder::new();
    folder.write("a.java", format!("{}\n{other}", right.replace("class Main", "class Solver")));
    folder.run("stress hit-or-miss a.java --cases 2 --flags=-J-Duser.language=ja").exits(0);
    folder.write("Main.java", right);
    folder.run("stress hit-or-miss --cases 2 --timeout 60s -- java -Xms1g Main.java").exits(0);
}
