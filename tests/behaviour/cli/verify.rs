use serde_json::json;
use twindeck::Simd;

use crate::support::*;

/// One run past the hard suite on three threads, and the same cases in two shards on one each.
#[test]
fn a_run_says_what_it_covered_whatever_its_threads_and_shards() {
    let folder = Folder::new();
    let line = "verify --cases 3300 --seed 7 --json --simd portable";
    let whole = folder.run(&format!("{line} --jobs 3")).exits(0);
    assert!(folder.list(".").is_empty());
    for shard in 1..=2 {
        let ran = folder.run(&format!("{line} --jobs 1 --shard {shard}/2")).exits(0);
        folder.write(&format!("{shard}.json"), ran.out);
    }
    let merged = folder.run("merge 2.json 1.json --json").exits(0);
    assert!(merged.totals() == whole.totals());

    for (report, game) in whole.reports().iter().zip(GAMES) {
        let head = ["format", "game", "seed", "cases", "verdict", "findings"].map(|at| &report[at]);
        assert_eq!(json!(head), json!([1, game, 7, 3300, "AC", []]));
        assert!(report["parsed"].as_u64().unwrap() > 400);
        let outcomes = report["outcomes"].as_object().unwrap().values();
        assert_eq!(outcomes.map(|count| count.as_u64().unwrap()).sum::<u64>(), 3300);
    }
    let text =
        folder.run("merge 1.json 2.json").prints("10-20-30: the engines agree on 3,300 cases").out;
    for words in ["seed 7", "exact and stall", "hard suite", "rare", "odd or small", "longest"] {
        assert!(text.contains(words), "no {words:?} in {text}");
    }
    assert!(!text.contains('\x1b') && !text.contains(" of 2,000"), "{text}");
}

#[test]
fn every_level_is_checked_by_default() {
    let ran = run("verify --cases 20").exits(0);
    assert!(Simd::available().iter().all(|level| ran.out.contains(&format!("fast ({level})"))));
}

#[test]
fn uniform_plays_what_gen_writes() {
    let answers =
        feed("solve hit-or-miss --give-up stall", run("gen hit-or-miss --cases 700 --seed 3").out)
            .out;
    let report =
        run("verify hit-or-miss --uniform --cases 700 --seed 3 --give-up stall --json").report();
    assert_eq!(report["outcomes"]["unwinnable"], answers.matches("unwinnable").count());
}

#[test]
fn a_time_budget_ends_the_run() {
    assert_eq!(run("verify --time 200ms --json").reports().len(), 2);
}

#[test]
fn colour_can_be_forced_and_refused() {
    let folder = Folder::new();
    let is_coloured = |no_color: &str| {
        let output = folder
            .command("verify --cases 1")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap();
        Ran::from(output).out.contains('\x1b')
    };
    assert!(is_coloured("") && !is_coloured("1"));
}

#[test]
fn every_command_has_an_example_and_completes() {
    let script = run("completions bash").exits(0).out;
    for command in
        ["verify", "solve", "gen", "trace", "replay", "exhaust", "hunt", "export", "merge"]
    {
        run(&format!("{command} --help")).exits(0).prints("Example");
        assert!(script.contains(command));
    }
}
