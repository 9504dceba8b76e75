use std::collections::BTreeMap;

use serde_json::Value;
use twindeck::Game;
use twindeck::games::{HitOrMiss, TenTwentyThirty};

use crate::support::*;

fn records(report: &Value) -> BTreeMap<String, u64> {
    let record = |measure: &Value| {
        (
            format!("{} {}", measure["outcome"], measure["name"]),
            measure["highest"].as_u64().unwrap(),
        )
    };
    report["measures"].as_array().unwrap().iter().map(record).collect()
}

#[test]
fn a_hunt_is_reproducible_and_resumes_without_losing_a_record() {
    let folder = Folder::new();
    let hunt = |options: &str| {
        folder.run(&format!("hunt 10-20-30 --cases 8000 --json {options}")).exits(0)
    };
    let first = hunt("--seed 1 --jobs 1 --out one --suite suite.txt");
    hunt("--seed 1 --jobs 3 --out three");
    assert!(folder.read("one/10-20-30.archive") == folder.read("three/10-20-30.archive"));
    assert!(folder.read("suite.txt") == twindeck::hunt::<TenTwentyThirty>(1, 8000));
    assert!(first.err.contains("deals in the cycle") && first.report()["cases"] == 8000);

    let second = hunt("--seed 1 --out one");
    let (before, after) = (records(&first.report()), records(&second.report()));
    assert!(second.err.contains("resuming") && after != before);
    assert!(before.iter().all(|(name, &value)| after[name] >= value));
}

#[test]
fn a_short_hunt_goes_where_ten_million_shuffles_do_not() {
    let report = run("hunt hit-or-miss --cases 10000 --seed 1 --json").exits(0).report();
    assert!(records(&report)[r#""win" "rounds in a row with no hit""#] > 192);
    assert!(records(&report)[r#""win" "rounds""#] > 1512);
}

#[test]
fn merged_hunts_keep_the_best_of_each() {
    let folder = Folder::new();
    let shards = [1, 2].map(|shard| {
        let ran = folder
            .run(&format!("hunt 10-20-30 --cases 8001 --seed 1 --shard {shard}/2 --json"))
            .exits(0);
        folder.write(&format!("{shard}.json"), &ran.out);
        records(&ran.report())
    });
    let merged = folder.run("merge 1.json 2.json --out all --json").exits(0).report();
    assert_ne!(shards[0], shards[1]);
    assert_eq!(merged["cases"], 8001);
    for (name, value) in records(&merged) {
        assert_eq!(Some(&value), shards[0].get(&name).max(shards[1].get(&name)), "{name}");
    }
    assert_eq!(
        folder.read("all/10-20-30.archive").lines().count(),
        1 + merged["archive"].as_array().unwrap().len()
    );
}

#[test]
fn a_damaged_archive_is_left_alone() {
    let (folder, text) =
        (Folder::new(), "# twindeck archive 1, generations 3\nspread | x | piles=7 cards=1\n");
    folder.write("hunts/10-20-30.archive", text);
    folder.run("hunt 10-20-30 --cases 10").refuses("line 2: not a standard deck");
    assert_eq!(folder.read("hunts/10-20-30.archive"), text);
    folder.run("hunt hit-or-miss --focus luck").refuses("rounds in a row with no hit");
}

#[test]
fn the_hard_suites_beat_the_best_figures_known_elsewhere() {
    let best = |suite: &str, outcome: &str, name: &str| {
        let labels = suite
            .lines()
            .filter_map(|line| line.split(" | ").nth(1)?.strip_suffix(name)?.split_once(": "));
        labels
            .filter(|label| outcome.is_empty() || label.0 == outcome)
            .filter_map(|label| label.1.trim().replace(',', "").parse::<u32>().ok())
            .max()
            .unwrap()
    };
    assert!(best(TenTwentyThirty::HARD_SUITE, "", "deals") >= 2364);
    assert!(best(TenTwentyThirty::HARD_SUITE, "draw", "deals in the cycle") >= 810);
    assert!(best(TenTwentyThirty::HARD_SUITE, "", "cards in the tallest pile") == 52);
    assert!(best(HitOrMiss::HARD_SUITE, "win", "rounds") >= 1808);
    assert!(best(HitOrMiss::HARD_SUITE, "win", "rounds in a row with no hit") >= 611);
}
