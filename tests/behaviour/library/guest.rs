//! What a check does to the process that it runs in.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::thread;

use twindeck::games::ten_twenty_thirty::{Case, Fast, Outcome};
use twindeck::{Check, Engine};

use crate::support::*;

#[test]
fn a_check_uses_the_threads_that_it_is_given() {
    let threads = Arc::new(Mutex::new(HashSet::new()));
    let seen = threads.clone();
    let engine = move |case: &Case| {
        seen.lock().unwrap().insert(thread::current().id());
        Fast::default().play(case)
    };
    Check::new(engine).uniform_only().cases(2000).jobs(1).findings(Folder::new().path("")).assert();
    assert_eq!(threads.lock().unwrap().len(), 1);
}

/// Linux lists the signals that a process catches. A panic hook of ours would keep panics quiet.
#[cfg(target_os = "linux")]
#[test]
fn a_check_can_go_without_its_handlers() {
    let caught = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        status.lines().find(|line| line.starts_with("SigCgt")).unwrap().to_owned()
    };
    if let Some(part) = part() {
        let heard = Arc::new(Mutex::new(false));
        let hook = heard.clone();
        std::panic::set_hook(Box::new(move |_| *hook.lock().unwrap() = true));
        let before = caught();
        let mut check = plain_check(|_: &Case| -> Outcome { panic!("no") }, "findings".as_ref());
        if part == "without" {
            check = check.without_handlers();
        }
        let is_found = check.run().unwrap().to_string().contains("RE: engine panics");
        let is_untouched = [caught() == before, *heard.lock().unwrap()];
        return assert!(is_found && is_untouched == [part == "without"; 2]);
    }
    for part in ["with", "without"] {
        Ran::from(Folder::new().this_test(part).output().unwrap()).exits(0).prints("1 passed");
    }
}
