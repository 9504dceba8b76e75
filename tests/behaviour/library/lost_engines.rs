use std::thread;
use std::time::Duration;

use twindeck::Engine;
use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Naive, Outcome, State};

use crate::support::*;

/// Right, except that it does this on a win.
fn on_a_win(mishap: impl Fn() + Send + Sync + 'static) -> impl Engine<TenTwentyThirty> {
    move |case: &Case| {
        let outcome = Naive.play(case);
        if matches!(outcome, Outcome::Win(_)) {
            mishap();
        }
        outcome
    }
}

#[test]
fn a_panic_is_one_finding_and_the_run_goes_on() {
    let folder = Folder::new();
    let report = plain_check(on_a_win(|| panic!("too \x1b good")), &folder.path(""))
        .cases(1000)
        .run()
        .unwrap();
    assert_eq!((report.passed(), report.cases()), (false, 1000));
    assert_eq!(
        report
            .failing_cases::<TenTwentyThirty>()
            .iter()
            .map(|case| case.cards().len())
            .collect::<Vec<_>>(),
        [3]
    );
    assert!(
        report.to_string().contains(r"too \x1b good")
            && report.to_string().contains("lost_engines.rs:"),
        "{report}"
    );
}

#[test]
fn a_hang_is_saved_and_named() {
    let folder = Folder::new();
    let engine = on_a_win(|| thread::sleep(Duration::MAX));
    let report =
        plain_check(engine, &folder.path("")).hang_limit(Duration::from_secs(2)).run().unwrap();
    assert!(report.to_string().contains("TLE: engine hangs"), "{report}");
    assert!(matches!(Naive.play(&report.failing_cases()[0]), Outcome::Win(_)));
    assert_eq!(folder.list("10-20-30").len(), 3);
}

struct NeverStops;

impl Engine<TenTwentyThirty> for NeverStops {
    fn play(&self, case: &Case) -> Outcome {
        Naive.play(case)
    }

    fn play_showing(&self, case: &Case, show: &mut dyn FnMut(&State)) -> Outcome {
        let outcome = Naive.play_showing(case, show);
        if let Outcome::Draw(deals) = outcome {
            (deals + 1..u64::MAX).for_each(|deal| show(&State::new(deal, [1], [[1]], 0)));
        }
        outcome
    }
}

#[test]
fn an_engine_that_shows_states_without_end_is_stopped_and_shrunk() {
    let report = plain_check(NeverStops, &Folder::new().path("")).run().unwrap();
    assert!(report.to_string().contains("plays on without end"), "{report}");
    assert!(report.failing_cases::<TenTwentyThirty>()[0].cards().len() < 52);
}

fn recurse(depth: u64) -> u64 {
    if std::hint::black_box(depth) == u64::MAX {
        0
    } else {
        std::hint::black_box(recurse(depth + 1)) + 1
    }
}

/// Runs itself as a child process, which is the one that dies.
#[cfg(unix)]
#[test]
fn an_engine_that_kills_the_process_is_saved_and_named() {
    if let Some(death) = part() {
        let engine = on_a_win(move || match death.as_str() {
            "SIGABRT" => std::process::abort(),
            "calling exit" => std::process::exit(0),
            _ => _ = recurse(0),
        });
        return plain_check(engine, "findings".as_ref()).assert();
    }
    for death in
        ["SIGABRT", "calling exit", if cfg!(target_os = "linux") { "SIGSEGV" } else { "SIG" }]
    {
        let folder = Folder::new();
        let ran = Ran::from(folder.this_test(death).output().unwrap()).exits(1);
        let [answer, finding, _] = &folder.list("findings/10-20-30")[..] else { panic!("{ran:?}") };
        assert!(ran.err.contains(death) && ran.err.contains(finding), "{ran:?}");
        assert!(folder.read(&format!("findings/10-20-30/{answer}")).starts_with("Win"));
    }
}

/// The planted faults' table has the other ways in, and hangs.
#[cfg(unix)]
#[test]
fn an_exit_names_its_deck_in_a_snapshot_a_property_test_and_an_old_engine() {
    let cases = twindeck::judge::sample::<TenTwentyThirty>();
    let engine = on_a_win(|| std::process::exit(0));
    match part().as_deref() {
        Some("snapshot") => drop(twindeck::snapshot::games(&engine, &cases)),
        Some("property") => twindeck::fuzz::check(&cases, engine),
        Some(_) => twindeck::Comparison::new(engine, Naive).cases(1).assert(),
        None => {
            for way in ["snapshot", "property", "old engine"] {
                let ran = Ran::from(Folder::new().this_test(way).output().unwrap()).exits(1);
                let deck = ran.err.lines().find_map(|line| Some(&line[line.find("piles=7")?..]));
                let outcome = Naive.play(&deck.unwrap().parse().unwrap());
                assert!(
                    ran.err.contains("calling exit") && matches!(outcome, Outcome::Win(_)),
                    "{ran:?}"
                );
            }
        }
    }
}
