use std::process::Command;

use crate::support::*;

#[test]
fn merge_names_what_is_wrong() {
    let folder = Folder::new();
    for (name, options) in [
        ("1", "7 --cases 9 --shard 1/3"),
        ("2", "7 --cases 9 --shard 2/3"),
        ("seed", "8 --cases 9 --shard 3/3"),
        ("size", "7 --cases 8 --shard 3/3"),
    ] {
        folder.write(name, folder.run(&format!("verify 10-20-30 --json --seed {options}")).out);
    }
    folder.run("merge 1 2").refuses("shard 3/3 is missing");
    folder.run("merge 1 1 2").refuses("shard 1/3 is repeated, in 1 and 1; shard 3/3 is missing");
    folder.run("merge 1 2 seed").refuses("different runs: they differ in seed (7; 8)");
    folder.run("merge 1 2 size").refuses("different runs: they differ in cases");
    for (content, cause) in [
        ("", "is empty"),
        ("{}", "not a report"),
        ("{\"format\": 1", "not a report"),
        ("{\"format\": 2, \"game\": \"x\"}", "not 2"),
    ] {
        folder.write("bad", content);
        folder.run("merge 1 bad").refuses(cause);
    }
}

#[cfg(unix)]
#[test]
fn the_gnu_parallel_recipe_runs() {
    if !has("parallel") {
        return;
    }
    let (folder, mut recipe) = (Folder::new(), Command::new("bash"));
    recipe
        .arg(in_repo("examples/parallel.sh"))
        .args(["3", "verify", "--seed", "7", "--cases", "900"]);
    let output = recipe
        .env("TWINDECK", env!("CARGO_BIN_EXE_twindeck"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    Ran::from(output).exits(0).prints("hit-or-miss: the engines agree on 900 cases");
}

#[cfg(unix)]
#[test]
fn a_gap_among_the_shards_hides_no_finding() {
    let folder = Folder::new();
    folder.write("wrong", folder.run("stress 10-20-30 --seed 1 --shard 1/3 --json -- true").out);
    folder.write("other seed", run("stress 10-20-30 --seed 2 --shard 2/3 --json -- true").out);
    folder.write("empty", "");
    for (files, gap) in [
        ("wrong", "shard 2/3 is missing"),
        ("empty wrong", "it is empty"),
        ("wrong nowhere", "cannot read nowhere"),
        ("wrong wrong", "is repeated"),
        ("wrong 'other seed'", "different runs"),
    ] {
        folder.run(&format!("merge {files} --junit junit.xml")).exits(1).prints("WA: ").prints(gap);
        let junit = quick_junit::Report::deserialize_from_str(&folder.read("junit.xml")).unwrap();
        assert!(junit.failures >= 1 && junit.errors == 1, "{files}");
    }
}

#[test]
fn a_game_that_no_shard_reports_on_is_a_gap() {
    let folder = Folder::new();
    for shard in 1..=2 {
        let ran =
            folder.run(&format!("verify --uniform --seed 1 --cases 300 --shard {shard}/2 --json"));
        folder.write(&format!("{shard}.json"), ran.out.lines().next().unwrap());
    }
    let ran = folder.run("merge 1.json 2.json --json").refuses("hit-or-miss: shard 1/2 is missing");
    assert_eq!([&ran.reports()[0]["verdict"], &ran.reports()[1]["verdict"]], ["AC", "NONE"]);
}

#[cfg(unix)]
#[test]
fn a_merged_compile_error_is_exit_2() {
    if has("python3") {
        let folder = Folder::new();
        folder.write("a.py", "(");
        folder.write("ce.json", folder.run("stress 10-20-30 a.py --json").exits(2).out);
        folder.run("merge ce.json").refuses("SyntaxError").prints("CE");
    }
}

#[test]
fn merged_shards_of_a_census_give_the_totals_of_one_run() {
    let (folder, line) =
        (Folder::new(), "exhaust hit-or-miss --ranks 7 --suits 1 --players 2 --json");
    for shard in 1..=3 {
        let ran = folder.run(&format!("{line} --shard {shard}/3")).exits(0);
        folder.write(&format!("{shard}.json"), ran.out);
    }
    let merged = folder.run("merge 3.json 1.json 2.json --json").exits(0);
    assert!(merged.totals() == folder.run(line).exits(0).totals());
}
