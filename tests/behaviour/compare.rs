//! `compare` on versions whose speeds differ some fiftyfold. How well it tells small changes from
//! noise is for `benches/compare_errors.rs`.

use serde_json::json;

use crate::support::*;

const SLOW: &str = "'twindeck solve 10-20-30 --engine naive'";
const QUICK: &str = "'twindeck solve 10-20-30'";
const WRONG: &str = r#""sh -c 'twindeck solve 10-20-30 | sed s/Draw/Loss/'""#;

fn compare(folder: &Folder, old: &str, new: &str, options: &str) -> Ran {
    folder.shell(&format!("twindeck compare 10-20-30 {old} {new} --seed 1 --time 2s {options}"))
}

#[test]
fn each_kind_of_deck_gets_an_interval_a_word_and_a_plot() {
    let folder = Folder::new();
    let report =
        compare(&folder, SLOW, QUICK, "--json --html a.html --fail-if-slower 5%").exits(0).report();
    for (timing, cases) in
        report["timing"].as_array().unwrap().iter().zip(["uniform", "hard suite"])
    {
        let [low, speedup, high] =
            ["low", "speedup", "high"].map(|at| timing[at].as_f64().unwrap());
        assert!(1.0 < low && low < speedup && speedup < high, "{timing}");
        assert_eq!((&timing["cases"], &timing["change"]), (&json!(cases), &json!("faster")));
        assert!(timing["new"]["start_up_seconds"].as_f64().unwrap() > 0.0);
        assert!(timing["old"]["peak_bytes"].as_u64().unwrap() > 0);
    }
    assert_eq!(folder.read("a.html").matches("<path class=pairs d='M").count(), 2);
}

#[test]
fn the_gate_trips_on_a_slower_version_and_the_worst_deck_is_named() {
    let folder = Folder::new();
    folder.write("a.in", case_file("10-20-30", "known-faults.in"));
    let ran = compare(&folder, QUICK, SLOW, "--input a.in --fail-if-slower 50%").exits(1);
    assert!(
        ran.prints("TLE: the new version is more than 50% slower (input)")
            .line("worst")
            .contains("piles=7")
    );
    compare(&folder, QUICK, SLOW, "--fail-if-slower 0.05").refuses("such as 5%");
}

#[test]
fn a_wrong_new_version_gets_its_finding_and_no_timing() {
    let folder = Folder::new();
    let report = compare(&folder, SLOW, WRONG, "--json").exits(1).report();
    assert_eq!((&report["verdict"], &report["timing"]), (&json!("WA"), &json!([])));
    folder.shell(report["findings"][0]["replay"].as_str().unwrap()).exits(1).prints("WA: ");
}

#[test]
fn a_new_version_that_goes_wrong_only_on_the_timed_decks_gets_a_finding_too() {
    let wrong = r#""sh -c 'twindeck solve 10-20-30 | sed /....../s/Draw:\ ...$/Draw/'""#;
    let line = format!("twindeck compare 10-20-30 {QUICK} {wrong} --cases 3 --json");
    let report = Folder::new().shell(&line).exits(1).report();
    assert_eq!((&report["verdict"], &report["timing"]), (&json!("WA"), &json!([])));
}

#[test]
fn a_wrong_old_version_gets_a_note_and_one_that_never_finishes_no_pass() {
    let folder = Folder::new();
    compare(&folder, WRONG, QUICK, "").exits(0).prints("the old version is WA").prints(" pairs");
    compare(&folder, "false", QUICK, "").refuses("finished too few runs").prints("is RE");
    compare(&folder, "none.cpp", QUICK, "").refuses("cannot read none.cpp");
}

#[test]
fn a_revision_brings_its_own_headers_and_each_version_its_own_flags() {
    if !has("c++") || !has("git") {
        return;
    }
    let folder = Folder::new();
    let main = "#include <suffix.h>\nint main() { for (string deck; read(deck);) cout << play(deck) << SUFFIX << endl; }";
    folder.write("my work/a.cpp", reference_with_main(main));
    folder.write("my work/lib/suffix.h", "#define SUFFIX \"?\"\n");
    let commit =
        "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t";
    folder.shell(commit).exits(0);
    folder.write("my work/lib/suffix.h", "#ifndef SUFFIX\n#define SUFFIX \"\"\n#endif\n");
    let run = |words: &str| {
        let options = "--flags=-Ilib --sanitize off --time 1s --uniform --out ../findings";
        folder.shell(&format!("cd 'my work' && twindeck compare 10-20-30 {words} {options}"))
    };
    run("HEAD:a.cpp a.cpp").exits(0).prints("the old version is WA");
    run("a.cpp a.cpp --new-flags '-Ilib -DSUFFIX=7'").exits(1).prints("WA: ");
    run("HEAD:b.cpp a.cpp").refuses("the revision HEAD has no file b.cpp");
    run("nothing:a.cpp a.cpp").refuses("nor in a git revision");
    assert_eq!(folder.shell("git diff --cached --name-only").exits(0).out, "");
}

#[test]
fn shards_that_were_timed_against_different_versions_do_not_merge() {
    let folder = Folder::new();
    for (shard, old) in [(1, QUICK), (2, "'twindeck solve uva246'")] {
        let ran = compare(&folder, old, QUICK, &format!("--uniform --shard {shard}/2 --json"));
        folder.write(&format!("{shard}.json"), ran.exits(0).out);
    }
    folder.run("merge 1.json 2.json").refuses("from different runs");
}
