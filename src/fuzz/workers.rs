//! What a run under `--jobs` needs. Its first process only starts workers, hides their output, and
//! never calls the target, so this code has to run before `main`.
#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, thread};

use super::crash::libfuzzer_flag;
use super::ledger::Ledger;
use super::process;
use super::tally::say;
use crate::diff::isolate::lock;

/// With workers, libFuzzer otherwise passes over an input that uses up the memory or the time.
const IGNORE_FLAGS: [&str; 2] = ["-ignore_ooms=", "-ignore_timeouts="];
const LOOK_INTERVAL: Duration = Duration::from_secs(2);

// SAFETY: the loader calls each entry of this section once, and the function needs nothing of `main`.
#[cfg_attr(fuzzing, used)]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
#[allow(dead_code, reason = "only a build by cargo-fuzz has it")]
static BEFORE_MAIN: extern "C" fn() = oversee;

extern "C" fn oversee() {
    if libfuzzer_flag("-fork=").is_none_or(|workers| workers == "0") {
        return;
    }
    let unset = Vec::from_iter(IGNORE_FLAGS.iter().filter(|flag| libfuzzer_flag(flag).is_none()));
    if !unset.is_empty() {
        let mut words = env::args_os();
        let mut again = Command::new(words.next().unwrap_or_default());
        let cause = again.args(unset.iter().map(|flag| format!("{flag}0"))).args(words).exec();
        say(&format!("cannot start again to have running out of memory fail the run: {cause}"));
        std::process::exit(2);
    }
    Ledger::Counts.update(|_| String::new());
    say(&format!("the workers add up what they check in {}", Ledger::Counts.path().display()));
    process::at_exit(say_the_total);
    thread::spawn(|| {
        loop {
            thread::sleep(LOOK_INTERVAL);
            say_the_total();
        }
    });
}

extern "C" fn say_the_total() {
    static SAID: Mutex<String> = Mutex::new(String::new());
    let said = &mut *lock(&SAID);
    Ledger::Counts.update(|counts| {
        if let Some(total) = counts.lines().next().filter(|total| total != said) {
            say(total);
            total.clone_into(said);
        }
        counts.to_owned()
    });
}
