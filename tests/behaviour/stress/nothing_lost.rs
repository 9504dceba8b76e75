//! What was found is printed and saved, whatever goes wrong next.

use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use twindeck::games::ten_twenty_thirty::{self, Fast, Naive, Outcome, State};
use twindeck::games::{TenTwentyThirty, hit_or_miss};
use twindeck::{Case, Check, Engine, Game, Setting};

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

fn assert_one_is_saved(folder: &Folder) {
    assert_eq!(folder.list("findings/10-20-30").len(), 3);
}

#[test]
fn the_program_is_deleted_during_the_run() {
    let folder = Folder::new();
    folder.write("once", "#!/bin/sh\nrm once; echo wrong");
    let ran = folder.shell("chmod +x once; twindeck stress 10-20-30 -- ./once");
    ran.exits(1).prints("WA: ").prints("cannot run ./once");
    assert_one_is_saved(&folder);
}

/// A folder that is gone refuses a new file as a full one does.
#[test]
fn the_temporary_folder_fails() {
    if !has("cc") {
        return;
    }
    // Only a program that is built here has a folder for each run.
    let folder = Folder::new();
    folder.write(
        "a.c",
        "#include <stdlib.h>\nint main() { return system(\"rm -r \\\"$GONE\\\"; echo no\"); }",
    );
    let line =
        "mkdir tmp; GONE=$PWD/tmp TMPDIR=$PWD/tmp twindeck stress 10-20-30 a.c --sanitize off";
    folder.shell(line).exits(1).prints("WA: ").prints("cannot make a temporary folder");
    assert_one_is_saved(&folder);
}

#[test]
fn a_deck_is_too_long_for_the_oracle() {
    let folder = Folder::new();
    let sample = case_file("10-20-30", "sample.in");
    folder.write("decks.in", sample.replace("\n0\n", &format!("\n{OVERLONG_DECK}\n")));
    let script = "\"$0\" solve 10-20-30 | sed 's/Win :/Win:/; s/284647/1/'";
    let ran = folder.run(&stress_script("--input decks.in --batch 1 --jobs 1", script)).exits(1);
    let ran = ran.prints("PE: ").prints("WA: ").prints("only the fast engine gives this answer");
    folder.shell(ran.line("replay:")).exits(1).prints("expected: Draw: 284647");
}

#[test]
fn another_check_ends_the_process() {
    if part().is_some() {
        // One check is over, with its report held back, and one is still running.
        let _ = plain_check(Fault::RulesSwapped, "finished".as_ref()).run();
        let (found, has_found) = mpsc::channel();
        let wrong = move |_: &hit_or_miss::Case| {
            let _ = found.send(());
            hit_or_miss::Outcome::UNWINNABLE
        };
        thread::spawn(|| {
            Check::new(wrong).time(Duration::from_secs(600)).findings("running").run()
        });
        // Enough plays for a finding, since half of all games are won.
        assert_eq!(has_found.iter().take(100).count(), 100);
        let fatal = |_: &ten_twenty_thirty::Case| -> Outcome { std::process::abort() };
        return plain_check(fatal, "fatal".as_ref()).assert();
    }
    let folder = Folder::new();
    let ran = Ran::from(folder.this_test("die").output().unwrap()).exits(1);
    for saved in ["finished/10-20-30", "running/hit-or-miss", "fatal/10-20-30"] {
        let names = folder.list(saved);
        let finding = names.iter().find(|name| name.ends_with(".finding")).unwrap();
        assert!(ran.err.contains(&format!("{saved}/{finding}")), "{saved}: {ran:?}");
    }
}

/// 10-20-30 with a scout that panics on a win: alone, or only in a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Fragile<const IN_BATCH: bool>;

struct Scout;

fn plain<G: Game>(case: &Case<G>) -> ten_twenty_thirty::Case {
    Case::new(case.settings(), case.cards()).unwrap()
}

impl<const IN_BATCH: bool> Engine<Fragile<IN_BATCH>> for Scout {
    fn play(&self, case: &Case<Fragile<IN_BATCH>>) -> Outcome {
        let outcome = Fast::default().play(&plain(case));
        assert!(IN_BATCH || !matches!(outcome, Outcome::Win(_)), "the scout cannot win");
        outcome
    }

    fn play_batch(&self, cases: &[Case<Fragile<IN_BATCH>>]) -> Vec<Outcome> {
        let outcomes: Vec<_> = cases.iter().map(|case| self.play(case)).collect();
        assert!(!outcomes.iter().any(|end| matches!(end, Outcome::Win(_))), "the scout cannot win");
        outcomes
    }
}

impl<const IN_BATCH: bool> Game for Fragile<IN_BATCH> {
    const NAME: &'static str = "fragile";
    const SETTINGS: &'static [Setting] = TenTwentyThirty::SETTINGS;
    const STANDARD_DECK: &'static [u8] = TenTwentyThirty::STANDARD_DECK;
    const OUTCOME_KINDS: &'static [&'static str] = TenTwentyThirty::OUTCOME_KINDS;
    type Outcome = Outcome;
    type State = State;

    fn oracle() -> impl Engine<Self> {
        |case: &Case<Self>| Naive.play(&plain(case))
    }

    fn outcome_kind(outcome: &Outcome) -> &'static str {
        TenTwentyThirty::outcome_kind(outcome)
    }

    fn scout() -> impl Engine<Self> {
        Scout
    }

    fn promise(outcome: &Outcome) -> Option<u64> {
        Some(outcome.deals())
    }
}

#[test]
fn a_hunt_meets_a_crash_of_the_scout() {
    match part().as_deref() {
        Some("alone") => return drop(twindeck::hunt::<Fragile<false>>(1, 5000)),
        Some(_) => return drop(twindeck::hunt::<Fragile<true>>(1, 5000)),
        None => {}
    }
    for part in ["alone", "in a batch"] {
        let folder = Folder::new();
        let ran = Ran::from(folder.this_test(part).output().unwrap());
        let ran = ran.exits(101).prints("the scout cannot win");
        let finding = fs::read_to_string(folder.path(ran.line("saved:"))).unwrap();
        assert!(finding.contains("game: fragile\ncase: piles=1 "), "{finding}");
    }
}

#[test]
fn an_engines_failure_is_on_disk_before_it_is_shrunk() {
    let folder = Folder::new();
    let (saved, was_saved) = mpsc::channel();
    let findings = folder.path("findings/10-20-30");
    let wrong = move |case: &ten_twenty_thirty::Case| {
        // Only the shrinker plays small games.
        if case.cards().len() < 52 {
            saved.send(findings.exists()).unwrap();
        }
        Outcome::Win(0)
    };
    assert!(
        !plain_check(wrong, &folder.path("findings"))
            .run()
            .unwrap()
            .failing_cases::<TenTwentyThirty>()
            .is_empty()
    );
    assert_eq!(was_saved.recv(), Ok(true));
    assert_one_is_saved(&folder);
}

#[test]
fn a_finding_of_any_size_is_read_back_and_a_stray_file_is_passed_over() {
    let folder = Folder::new();
    let comments = "# a finding of 125,000 decks is this large\n".repeat(400_000);
    let finding = format!("twindeck finding 1\ngame: 10-20-30\n{comments}case: piles=1 cards=1\n");
    folder.write("findings/10-20-30/a.finding", finding);
    folder.write("findings/10-20-30/._a.finding", b"\0\x05\x16\x07Mac OS X");
    folder.run("replay findings").exits(0).prints("agree on 1 case");
}

#[test]
fn a_short_hunt_keeps_the_records_of_the_suite_that_is_there() {
    let folder = Folder::new();
    let suite =
        fs::read_to_string(in_repo("src/games/ten_twenty_thirty/search/hard-suite.txt")).unwrap();
    let longest = suite.lines().find(|line| line.contains("3,891 deals")).unwrap();
    folder.write("suite.txt", longest);
    folder.run("hunt 10-20-30 --cases 1 --seed 1 --suite suite.txt").exits(0);
    assert!(folder.read("suite.txt").contains(longest.rsplit(" | ").next().unwrap()));
    folder.write("notes.txt", "my notes");
    folder.run("hunt 10-20-30 --cases 1 --suite notes.txt").refuses("not a suite of 10-20-30");
}

#[test]
fn a_bad_path_or_file_is_refused_before_any_work() {
    let folder = Folder::new();
    let refused = folder.run("verify --time 1h --html .").refuses("cannot write .");
    assert!(refused.out.is_empty());
    folder.run("merge /dev/zero").refuses("it has not ended");
    folder.write("first-batch/input", "1 2 3 4 5\n");
    folder.run("replay first-batch/input").refuses("47 cards short");
}
