use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::*;

/// Leaves one process in the program's group and one outside it, both holding its pipes.
const LITTER: &str =
    "sleep 600 & echo $! >> pids; setsid sh -c 'sleep 600 & echo $! >> pids'; echo $$ >> pids";

/// Answers rightly, and leaves the input in `in.$$` with a deck on each line.
const ANSWER: &str = "xargs -n 52 > in.$$; \"$0\" solve 10-20-30 in.$$";

fn assert_nothing_survives(folder: &Folder) {
    let pids = folder.read("pids");
    assert!(pids.lines().count() >= 3);
    pids.lines()
        .for_each(|pid| assert!(!Path::new("/proc").join(pid).exists(), "process {pid} survives"));
}

#[test]
fn a_hang_is_tle_on_one_case_and_nothing_survives() {
    let folder = Folder::new();
    folder
        .run(&stress_script("--timeout 300ms", &format!("{LITTER}; sleep 600")))
        .exits(1)
        .prints("TLE: ")
        .prints("on 1 case");
    assert_nothing_survives(&folder);
}

#[test]
fn a_grandchild_holding_the_pipes_delays_nothing() {
    let folder = Folder::new();
    folder
        .run(&stress_script(
            "--cases 20 --timeout 500s",
            &format!("{LITTER}; \"$0\" solve 10-20-30"),
        ))
        .exits(0);
    assert_nothing_survives(&folder);
}

#[test]
fn ctrl_c_keeps_the_findings_and_nothing_survives() {
    let folder = Folder::new();
    let script = format!(
        "if mkdir once; then \"$0\" solve 10-20-30 | tr -d ' '; else {LITTER}; touch ready; sleep 600; fi"
    );
    let child = folder
        .command(&stress_script("--timeout 500s --jobs 1", &script))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    while !folder.path("ready").exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    Ran::from(child.wait_with_output().unwrap()).exits(1).prints("PE: ").prints("stopped early");
    assert_eq!(folder.list("findings/10-20-30").len(), 3);
    assert_nothing_survives(&folder);
}

#[test]
fn a_slow_program_is_not_a_time_out() {
    // A batch of the three sample cases takes longer than one case is allowed.
    let script = format!("{ANSWER}; sed '$d' in.$$ | while read deck; do sleep 1; done");
    // Here and below, a second of sleep counts as a third of one.
    run(&stress_script("--cases 3 --timeout 830ms", &script)).exits(0);
}

#[test]
fn one_slow_case_cannot_hide_in_a_batch() {
    let slow = run("gen 10-20-30 --cases 3 --seed 1").out.lines().nth(2).unwrap()[..30].to_owned();
    let script = format!("{ANSWER}; sleep 0.6; ! grep -q '^{slow}' in.$$ || sleep 1.5");
    run(&stress_script("--uniform --cases 7 --timeout 0.6 --jobs 1", &script))
        .exits(1)
        .prints("TLE: ")
        .prints(&slow);
}

#[test]
fn a_program_that_starts_slowly_and_hangs_on_a_batch_is_tle() {
    let script = format!("{ANSWER}; sleep 0.2; [ $(wc -l < in.$$) -le 3 ] || sleep 600");
    run(&stress_script("--cases 3 --timeout 0.7", &script))
        .exits(1)
        .prints("TLE: ")
        .prints("on 3 cases");
}

#[test]
fn cases_that_hang_only_together_are_tle() {
    let script = format!("{ANSWER}; [ -z \"$(uniq -d in.$$)\" ] || sleep 600");
    run(&stress_script("--cases 50 --timeout 0.7 --jobs 1", &script))
        .exits(1)
        .prints("TLE: ")
        .prints("on 2 cases");
}

#[test]
fn full_pipes_and_unread_input_do_not_block() {
    let noise = "head -c 5000000 /dev/zero | tr '\\0' x";
    run(&stress_script("--cases 30 --timeout 60s", &format!("{noise} >&2; \"$0\" solve 10-20-30")))
        .exits(0);
    let both =
        run(&stress_script("--timeout 60s", &format!("{noise} >&2; {noise}; cat > /dev/null")))
            .exits(1)
            .prints("WA: ");
    assert!(both.out.len() < 3000);
    let folder = Folder::new();
    folder.write("big.in", run("gen 10-20-30 --cases 5000 --seed 1").out);
    folder
        .run(&stress_script("--input big.in", "exit 0"))
        .exits(1)
        .prints("WA: ")
        .prints("(no line)");
}

#[test]
fn printing_forever_is_ole_with_a_short_report() {
    for script in ["yes", "yes >&2"] {
        assert!(
            run(&stress_script("--timeout 60s", script)).exits(1).prints("OLE: ").out.len() < 3000
        );
    }
}

#[test]
fn stray_bytes_and_escapes_are_shown_escaped() {
    let ran =
        run(&stress_script("", r"printf '\377\033[2J\n'; printf 'oops \033]0;x\007' >&2; exit 3"))
            .exits(1);
    let ran = ran
        .prints("RE: the program exits with status 3")
        .prints(r"actual:   \xff\x1b[2J")
        .prints(r"stderr:   oops \x1b]0;x\x07");
    assert!(!ran.out.contains('\x1b'));
}

#[test]
fn abort_is_re_and_endless_allocation_is_mle() {
    if !has("cc") || !has("javac") {
        return;
    }
    let folder = Folder::new();
    folder.write("abort.c", "#include <stdlib.h>\nint main(void) { abort(); }");
    folder.write(
        "hog.c",
        "#include <stdlib.h>\nint main(void) { for (;;) *(volatile char *)malloc(4000) = 1; }",
    );
    folder.write("hog.java", "public class Main { public static void main(String[] a) { var all = new java.util.ArrayList<long[]>(); for (;;) all.add(new long[9999]); } }");
    folder
        .run("stress 10-20-30 abort.c --memory 64M")
        .exits(1)
        .prints("RE: the program is killed by SIGABRT");
    folder.run("stress 10-20-30 hog.c --memory 64M --timeout 60s").exits(1).prints("MLE: ");
    folder.run("stress 10-20-30 hog.java --memory 256M --timeout 60s").exits(1).prints("MLE: ");
    folder
        .run(&stress_script("--memory 64M --timeout 60s", "tail /dev/zero; true"))
        .exits(1)
        .prints("MLE: ");
}

#[test]
fn a_leak_too_slow_for_any_usual_batch_gets_one_that_is_long_enough() {
    if !has("c++") {
        return;
    }
    // At five milliseconds a case, a batch of a second and a half leaks 300M.
    let source = std::fs::read_to_string(in_repo("tests/gallery/programs/10-20-30.cpp")).unwrap();
    let folder = Folder::new();
    folder.write(
        "slow.cpp",
        format!(
            "#include <ctime>\n{}",
            source.replace(
                "seen.clear();",
                "seen.clear(), [] { for (clock_t end = clock() + 5000; clock() < end;); }();"
            )
        ),
    );
    let line = "stress 10-20-30 slow.cpp --flags '-O1 -DLEAKS' --memory 400M --timeout 60s --cases 3000 --uniform";
    folder.run(line).exits(1).prints("MLE: ");
}

#[test]
fn a_wrong_answer_does_not_shrink_into_a_crash() {
    let script = "xargs -n 52 > in.$$; [ $(wc -l < in.$$) -gt 2 ] || exit 9; \"$0\" solve 10-20-30 in.$$ | tr 6 7";
    let report = run(&stress_script("--json", script)).exits(1).report();
    assert_eq!(
        (&report["verdict"], report["findings"][0]["cases"].as_array().unwrap().len()),
        (&"WA".into(), 2)
    );
}
