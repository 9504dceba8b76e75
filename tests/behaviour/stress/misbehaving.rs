use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::*;

/// Leaves one process in the program's group and one outside it, both holding its pipes.
const LITTER: &str =
    "sleep 600 & echo $! >> pids; setsid sh -c 'sleep 600 & echo $! >> pids'; echo $$ >> pids";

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
        .run(&stress_script("--timeout 100ms --cases 1", &format!("{LITTER}; sleep 600")))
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
fn a_failure_outlives_sigkill_and_the_program_does_not() {
    let folder = Folder::new();
    let script =
        "if mkdir once; then echo wrong; else echo $$ > pid; kill -KILL $PPID; exec sleep 600; fi";
    let status = folder.command(&stress_script("--timeout 500s", script)).status().unwrap();
    assert_eq!((status.code(), folder.list("findings/10-20-30").len()), (None, 3));
    // Whoever adopts it may never reap it.
    folder.shell("while grep -qs '^State:.[^Z]' /proc/$(cat pid)/status; do sleep 0.01; done");
}

#[test]
fn ctrl_c_stops_the_shrinking_at_once() {
    let folder = Folder::new();
    folder.write("a.in", run("gen 10-20-30 --cases 20000 --seed 1").out);
    let script = "echo >> runs; mkdir once || { kill -INT $PPID; sleep 600; }; exit 1";
    folder
        .run(&stress_script("--input a.in --timeout 500s", script))
        .exits(1)
        .prints("20,000 cases");
    assert!(folder.read("runs").len() < 9, "shrinking would take dozens");
}

#[test]
fn a_signal_ends_the_wait_for_standard_input() {
    for problem in ["any --reference cat", "10-20-30"] {
        // Once more than a pipe holds has gone in, it is being read.
        let line = format!(
            "mkfifo in; twindeck stress {problem} cat --input - < in & exec 3> in; \
             head -c 200000 /dev/zero >&3; kill $!; wait $!"
        );
        Folder::new().shell(&line).exits(143);
    }
}

#[test]
fn long_outputs_and_unread_input_do_not_block() {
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
