//! A finding is never lost, its `replay:` command shows the same fault in a new process, and its
//! report says why.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Fast, Outcome};
use twindeck::{Check, Engine};

use crate::support::*;

fn right(case: &Case) -> Outcome {
    Fast::default().play(case)
}

fn late_draws(case: &Case) -> Outcome {
    if let Outcome::Draw(deals) = right(case) { Outcome::Draw(deals + 1) } else { right(case) }
}

/// Right, but for what it does on a draw.
fn on_a_draw(habit: fn()) -> impl Fn(&Case) -> Outcome {
    move |case| {
        if let Outcome::Draw(_) = right(case) {
            habit();
        }
        right(case)
    }
}

fn on_its_own_thread(engine: impl Fn(&Case) -> Outcome + Sync) -> impl Fn(&Case) -> Outcome {
    move |case| thread::scope(|scope| scope.spawn(|| engine(case)).join().unwrap())
}

type Cache = BTreeMap<Vec<u8>, Outcome>;

fn cached(cache: &mut Cache, case: &Case) -> Outcome {
    *cache.entry(case.cards().iter().copied().take(4).collect()).or_insert_with(|| right(case))
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == 0 { 0 } else { black_box(recurse(depth + 1)) + 1 }
}

#[inline(never)]
fn steps_by_nothing() {
    black_box((0..3).step_by(black_box(0)).count());
}

fn check_the_engine_with(habit: &str) {
    fn check(engine: impl Engine<TenTwentyThirty>) {
        // An earlier check that passes must not keep a new process from coming to this one.
        Check::new(right).uniform_only().cases(1).findings("other").assert();
        Check::new(engine).cases(600).hang_limit(Duration::from_secs(1)).fail_fast().assert();
    }
    thread_local!(static OWN: RefCell<Cache> = RefCell::default());
    static SHARED: Mutex<Cache> = Mutex::new(Cache::new());
    let (deck, field) = (twindeck::hard_suite()[3], Mutex::new(Cache::new()));
    match habit {
        "one deck" => {
            check(move |case: &Case| if *case == deck { Outcome::Win(1) } else { right(case) })
        }
        "thread's cache" => check(|case: &Case| OWN.with_borrow_mut(|cache| cached(cache, case))),
        "static cache" => check(|case: &Case| cached(&mut SHARED.lock().unwrap(), case)),
        "field's cache" => check(move |case: &Case| cached(&mut field.lock().unwrap(), case)),
        "overflow on a thread" => check(on_its_own_thread(on_a_draw(|| _ = recurse(1)))),
        "panic on a thread" => check(on_its_own_thread(on_a_draw(|| panic!("a draw")))),
        "panic inside std" => check(on_a_draw(steps_by_nothing)),
        "exit" => check(on_a_draw(|| std::process::exit(0))),
        "hang on tiny decks" => check(|case: &Case| {
            while case.cards().len() < 9 {
                thread::park();
            }
            late_draws(case)
        }),
        // The file outlives the process, so no replay can show this.
        "once ever" => {
            check(
                |case: &Case| {
                    if fs::create_dir("once").is_ok() { Outcome::Win(1) } else { right(case) }
                },
            )
        }
        _ => unreachable!(),
    }
}

/// All that a failing run of the calling test prints.
fn failing(folder: &Folder, habit: &str, variables: &[(&str, &str)]) -> Ran {
    let mut test = folder.this_test(habit);
    let ran = Ran::from(
        test.env("RUST_BACKTRACE", "0").envs(variables.iter().copied()).output().unwrap(),
    );
    assert!(ran.code != 0, "{habit}: {ran:?}");
    Ran { out: ran.out + &ran.err, err: String::new(), code: ran.code }
}

/// Runs the `replay:` command, with this executable in the place of the Cargo that would build it.
fn follow(folder: &Folder, habit: &str, ran: &Ran) -> Ran {
    let (variable, cargo) = ran.line("replay:").split_once(" cargo test ").unwrap();
    let executable =
        shlex::try_quote(env::current_exe().unwrap().to_str().unwrap()).unwrap().into_owned();
    let arguments = cargo.split_once(" -- ").unwrap().1;
    folder.shell(&format!("PART={habit:?} {variable} {executable} {arguments} 2>&1"))
}

#[cfg(unix)]
#[test]
fn each_replay_command_shows_the_same_fault_in_a_new_process() {
    if let Some(habit) = part() {
        return check_the_engine_with(&habit);
    }
    for (habit, verdict, words) in [
        ("one deck", "WA:", "says \"Win : 1\""),
        ("thread's cache", "WA:", "only after 1 earlier game,"),
        ("static cache", "WA:", "only after 1 earlier game,"),
        ("field's cache", "WA:", "only after 1 earlier game,"),
        ("overflow on a thread", "RE:", "kills the process with SIG"),
        ("panic on a thread", "RE:", "panics at tests/behaviour/library/replays.rs:"),
        ("exit", "RE:", "calling exit"),
        ("hang on tiny decks", "WA:", "shrinking was cut short, since engine hangs"),
    ] {
        let folder = Folder::new();
        let ran = failing(&folder, habit, &[]);
        assert!(ran.out.contains(words) && !ran.out.contains("flaky"), "{habit}: {}", ran.out);
        // A panic is printed for each thread that meets it first, and not for each try.
        assert!(
            ran.out.matches("a draw").count() <= 2 + thread::available_parallelism().unwrap().get()
        );
        assert!(habit != "hang on tiny decks" || ran.out.contains("original: "), "{}", ran.out);
        let again = follow(&folder, habit, &ran);
        assert_ne!(again.code, 0, "{habit}");
        assert_eq!(
            [verdict, "case:"].map(|label| again.line(label)),
            [verdict, "case:"].map(|label| ran.line(label))
        );
    }
}

#[test]
fn a_fault_that_does_not_repeat_is_called_that_and_kept() {
    if let Some(habit) = part() {
        return check_the_engine_with(&habit);
    }
    let folder = Folder::new();
    let ran = failing(&folder, "once ever", &[])
        .prints("flaky")
        .prints("did not repeat from a clean start");
    assert!(folder.path(ran.line("saved:").split(',').next().unwrap()).exists());
}

#[test]
fn a_backtrace_is_given_once_and_only_when_it_is_asked_for() {
    if let Some(habit) = part() {
        return check_the_engine_with(&habit);
    }
    for (asked, times) in [("1", 1), ("0", 0)] {
        let ran = failing(&Folder::new(), "panic inside std", &[("RUST_BACKTRACE", asked)]);
        assert_eq!(ran.out.matches("steps_by_nothing").count(), times, "{}", ran.out);
    }
}

#[test]
#[ignore = "the next test runs it, as a user would a slow check"]
fn an_ignored_check() {
    if let Some(folder) = part() {
        Check::new(late_draws).cases(9).findings(folder).assert();
    }
}

#[cfg(unix)]
#[test]
fn cargo_runs_the_very_test_that_failed() {
    let folder = Folder::new();
    let findings = folder.path("findings").into_os_string().into_string().unwrap();
    let mut test = std::process::Command::new(env::current_exe().unwrap());
    let ran = Ran::from(
        test.args(["--ignored", "an_ignored_check"]).env("PART", &findings).output().unwrap(),
    );
    let command = ran.line("replay:");
    assert!(
        command.contains(" -p twindeck ") && command.contains(" --test behaviour "),
        "{command}"
    );
    let again =
        folder.shell(&format!("cd {:?} && PART={findings:?} {command}", in_repo(""))).exits(101);
    assert_eq!(again.line("case:"), ran.line("case:"));
}

#[test]
fn a_finding_that_a_killed_run_left_unshrunk_is_shrunk_by_the_next() {
    let folder = Folder::new();
    let draw = twindeck::judge::sample::<TenTwentyThirty>()[2];
    folder.write(
        "10-20-30/left.finding",
        format!("twindeck finding 1\ngame: 10-20-30\ncase: {draw}\n"),
    );
    let report = plain_check(late_draws, &folder.path("")).fail_fast().run().unwrap();
    assert!(report.failing_cases::<TenTwentyThirty>()[0].cards().len() <= 6, "{report}");
    assert!(folder.path("10-20-30/left.finding").exists());
}

#[test]
fn an_engine_gets_more_stack_than_a_main_thread_in_every_way_in() {
    let roomy = |case: &Case| {
        black_box(&mut [0u8; 8 << 20]);
        right(case)
    };
    let cases = twindeck::judge::sample();
    plain_check(roomy, &Folder::new().path("")).cases(3).assert();
    twindeck::snapshot::assert_agreed(&twindeck::snapshot::games(&roomy, &cases[..1]));
    twindeck::fuzz::check(&cases, roomy);
}
