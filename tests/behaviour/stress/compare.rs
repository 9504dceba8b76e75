//! `compare` on real processes. Its gate is tested on made-up times, in `src/stress/tests`, and how
//! well it tells small changes from noise is for `benches/compare_errors.rs`.

use serde_json::json;

use crate::support::*;

const SLOW: &str = "'twindeck solve 10-20-30 --engine naive'";
const QUICK: &str = "'twindeck solve 10-20-30'";
const WRONG: &str = r#""sh -c 'twindeck solve 10-20-30 | sed s/Draw/Loss/'""#;

fn compare(folder: &Folder, old: &str, new: &str, options: &str) -> Ran {
    folder.shell(&format!(
        "twindeck compare 10-20-30 {old} {new} --seed 1 --time 0.1s --batch 100 {options}"
    ))
}

#[test]
fn each_kind_of_deck_gets_an_interval_a_word_and_a_plot() {
    let folder = Folder::new();
    let report = compare(&folder, SLOW, QUICK, "--json --html a.html").exits(0).report();
    for (timing, cases) in
        report["timing"].as_array().unwrap().iter().zip(["uniform", "hard suite"])
    {
        let [low, speedup, high] =
            ["low", "speedup", "high"].map(|at| timing[at].as_f64().unwrap());
        assert!(0.0 < low && low < speedup && speedup < high, "{timing}");
        assert!(timing["cases"] == cases && timing["change"].is_string(), "{timing}");
        assert!(timing["new"]["start_up_seconds"].as_f64().unwrap() > 0.0);
        assert!(timing["old"]["peak_bytes"].as_u64().unwrap() > 0);
    }
    assert_eq!(folder.read("a.html").matches("<path class=pairs d='M").count(), 2);
}

#[test]
fn a_gate_is_a_percentage() {
    compare(&Folder::new(), QUICK, SLOW, "--fail-if-slower 0.05").refuses("such as 5%");
}

#[test]
fn a_wrong_new_version_gets_its_finding_and_no_timing() {
    let folder = Folder::new();
    let report = compare(&folder, SLOW, WRONG, "--json").exits(1).report();
    assert_eq!((&report["verdict"], &report["timing"]), (&json!("WA"), &json!([])));
    folder.shell(report["findings"][0]["replay"].as_str().unwrap()).exits(1).prints("WA: ");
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
    if !has("cc") || !has("git") {
        return;
    }
    let folder = echo_problem("my work/a.c", &echo_in_c("#include <more.h>\nn += MORE;"));
    folder.write("my work/lib/more.h", "#define MORE 1\n");
    let absolute = format!("#include \"{}\"", folder.path("my work/lib/more.h").display());
    folder.write("my work/absolute.c", echo_in_c(&absolute));
    folder.write_executable("run", "#!/bin/sh\nexec sh ../inner\n");
    folder.write("inner", "echo 41");
    let commit =
        "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t";
    folder.shell(commit).exits(0);
    folder.write("my work/lib/more.h", "#ifndef MORE\n#define MORE 0\n#endif\n");
    folder.write("inner", "echo 40");
    let run = |words: &str| {
        let options = "--input ../a.in --sanitize off --time 1ms --out ../findings";
        folder.shell(&format!("cd 'my work' && twindeck compare any {words} {options}"))
    };
    for words in
        ["HEAD:a.c a.c --flags=-Ilib", "HEAD:a.c a.c --flags \"'-I$PWD/lib'\"", "HEAD:run ../run"]
    {
        run(words).exits(0).prints("the old version is WA");
    }
    run("HEAD:absolute.c absolute.c").refuses("more.h of the working tree");
    run("a.c a.c --flags=-Ilib --new-flags '-Ilib -DMORE=7'").exits(1).prints("WA: ");
    run("HEAD:b.c a.c").refuses("the revision HEAD has no file b.c");
    run("nothing:a.c a.c").refuses("nor in a git revision");
    assert_eq!(folder.shell("git diff --cached --name-only").exits(0).out, "");
}

#[test]
fn a_real_wait_is_seen() {
    let folder = echo_problem("slow", "sleep 0.05; cat");
    let ran = folder.run("compare any cat 'sh slow' --input a.in --time 1ms --json").exits(0);
    assert!(ran.report()["timing"][0]["new"]["seconds_a_case"].as_f64().unwrap() > 0.02, "{ran:?}");
}

#[test]
fn shards_that_were_timed_against_different_versions_do_not_merge() {
    let folder = Folder::new();
    // An input is tested whole, however busy the machine is.
    folder.shell("twindeck gen 10-20-30 --cases 8 --seed 1 > a.in").exits(0);
    for (shard, old) in [(1, QUICK), (2, "'twindeck solve uva246'")] {
        let ran = compare(&folder, old, QUICK, &format!("--input a.in --shard {shard}/2 --json"));
        folder.write(&format!("{shard}.json"), ran.exits(0).out);
    }
    folder.run("merge 1.json 2.json").refuses("from different runs");
}
