//! What a release stored opens in every later one, with the same meaning. The expected values are
//! those that the release itself printed.

use std::fs;

use serde_json::{Value, json};
use twindeck::Check;
use twindeck::fuzz::{AnyCase, Batch, Standard};
use twindeck::games::{HitOrMiss, TenTwentyThirty};

use crate::support::faults::hit_or_miss::Fault as HitFault;
use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

const RELEASE: &str = "tests/released/7337f7f";
const SECOND_RELEASE: &str = "tests/released/f9b8f2b";

fn stored(path: &str) -> String {
    in_repo(&format!("{RELEASE}/{path}"))
}

fn field(reports: &[Value], name: &str) -> Value {
    reports.iter().map(|report| report[name].clone()).collect()
}

#[test]
fn findings_replay_and_still_show_their_faults() {
    let reports = run(&format!("replay --json @/{RELEASE}/findings")).exits(0).reports();
    assert_eq!(field(&reports, "replayed"), json!([4, 3]));

    let report = Check::new(Fault::RulesSwapped).replay(stored("findings")).run().unwrap();
    let small = "piles=1 cards=6 8 1 8 6".parse().unwrap();
    let shown = Check::new(Showing(Fault::RulesSwapped)).replay(stored("findings")).run().unwrap();
    assert!(has_finding(&report) && shown.failing_cases::<TenTwentyThirty>().contains(&small));
    let report = Check::new(HitFault::CountRunsWhileEmpty).replay(stored("findings")).run();
    let small = "players=2 ranks=6 give-up=exact cards=2 6".parse().unwrap();
    assert!(report.unwrap().failing_cases::<HitOrMiss>().contains(&small));

    for (game, name) in [("10-20-30", "bb56ba387f"), ("hit-or-miss", "4330ffa687")] {
        let stem = stored(&format!("findings/{game}/{name}"));
        let answers = fs::read_to_string(format!("{stem}.ans")).unwrap();
        assert_eq!(run(&format!("solve {game} {stem}.in")).exits(0).out, answers);
        let answer = answers.lines().next().unwrap().trim_start_matches("Case 1: ");
        assert!(run(&format!("trace {game} {stem}.finding")).out.ends_with(&format!("{answer}\n")));
    }
}

#[test]
fn artifacts_replay_and_decode_to_the_same_cases() {
    fn decoded<G: twindeck::Game>(prefix: &str) -> String {
        let bytes = |target: &str| {
            fs::read(stored(&format!("artifacts/{prefix}_{target}/crash-1"))).unwrap()
        };
        let batch = decode::<Batch<G>>(&bytes("batch"));
        let digest = sha1_smol::Sha1::from(format!("{:?}", batch.as_ref())).digest();
        format!(
            "{:?}\n{:?}\na batch of {}, with SHA-1 {digest}\n",
            decode::<Standard<G>>(&bytes("standard")).as_ref(),
            decode::<AnyCase<G>>(&bytes("any")).as_ref(),
            batch.as_ref().len()
        )
    }
    let reports = run(&format!("replay --json @/{RELEASE}/artifacts")).exits(0).reports();
    assert_eq!(field(&reports, "replayed"), json!([321, 495]));
    let text =
        decoded::<TenTwentyThirty>("ten_twenty_thirty") + &decoded::<HitOrMiss>("hit_or_miss");
    snapshot!("cli/released-artifacts", &text);
}

#[test]
fn reports_merge_to_the_same_totals() {
    let merge = |names: &[&str], code| {
        let paths: Vec<_> =
            names.iter().map(|name| format!("@/{RELEASE}/reports/{name}.json")).collect();
        run(&format!("merge --json {}", paths.join(" "))).exits(code).reports()
    };
    let verify = merge(&["verify-1", "verify-2"], 0);
    assert_eq!(
        field(&verify, "outcomes"),
        json!([{"draw": 2, "loss": 587, "win": 11}, {"unwinnable": 263, "win": 337}])
    );
    assert_eq!(field(&verify, "longest"), json!([[601, "deals"], [1196, "rounds"]]));
    assert_eq!(field(&verify, "verdict"), json!(["AC", "AC"]));

    let exhaust = &merge(&["exhaust-1", "exhaust-2"], 0)[0];
    assert_eq!(exhaust["outcomes"], json!({"unwinnable": 1854, "win": 3186}));
    assert_eq!(exhaust["events"], json!({"never a hit": 1854}));

    // One whole report merges to itself, so every field that it had must come through.
    let before: Value =
        serde_json::from_slice(&fs::read(stored("reports/stress.json")).unwrap()).unwrap();
    assert_keeps(&before, &merge(&["stress"], 1)[0]);
}

#[test]
fn reports_with_costs_and_timings_merge_to_the_same_figures() {
    let path = |name: &str| in_repo(&format!("{SECOND_RELEASE}/reports/{name}.json"));
    let verify = run(&format!("merge --json {} {}", path("verify-1"), path("verify-2")));
    let verify = verify.exits(0).reports();
    assert_eq!(
        field(&verify, "outcomes"),
        json!([{"draw": 236, "loss": 171, "win": 193}, {"unwinnable": 300, "win": 300}])
    );
    assert_eq!(field(&verify, "suite"), json!([[600, 2000], [600, 2000]]));
    assert_eq!(verify[0]["states"]["compared"], 1_109_404);
    for (name, code) in [("stress", 1), ("stress-any", 1), ("compare", 0)] {
        let before: Value = serde_json::from_slice(&fs::read(path(name)).unwrap()).unwrap();
        assert_keeps(&before, &run(&format!("merge --json {}", path(name))).exits(code).report());
    }
}

#[test]
fn positions_decode_to_the_same_games() {
    let reports = run(&format!("replay --json @/{SECOND_RELEASE}/artifacts")).exits(0).reports();
    assert_eq!(field(&reports, "replayed"), json!([1, 1]));
    for (game, target, digest) in [
        ("10-20-30", "ten_twenty_thirty", "7390e11bf3d1b0ce861fd18961fcfc97470e78c5"),
        ("hit-or-miss", "hit_or_miss", "fb8f77bb08590ce12c808c20e6a57a23a4c7c64d"),
    ] {
        let artifact = format!("@/{SECOND_RELEASE}/artifacts/{target}_position/crash-1");
        let trace = run(&format!("trace {game} {artifact}")).exits(0).out;
        assert_eq!(sha1_smol::Sha1::from(&trace).digest().to_string(), digest, "{trace}");
    }
}

#[cfg(unix)]
#[test]
fn a_finding_is_replayed_in_the_layout_that_was_saved_with_it() {
    let folder = Folder::new();
    folder.shell(&format!("cp -r '{}' .", in_repo(&format!("{SECOND_RELEASE}/findings")))).exits(0);
    // The first shard has the sample, so the second has only the finding.
    let by_lines = "awk 'NF == 52 || $0 == \"0\"' | \"$0\" solve 10-20-30";
    let ran = folder.run(&stress_script("--cases 1 --shard 2/2", by_lines)).exits(1);
    ran.prints("expected: Win : 66").prints("7ebc4eda61.finding");
}

#[cfg(unix)]
#[test]
fn a_finding_of_another_problem_is_replayed_first() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder.shell(&format!("cp -r '{}'/. .", in_repo(&format!("{SECOND_RELEASE}/any")))).exits(0);
    let helpers = "--generator gen.py --reference brute.py --validator valid.py";
    let report = folder.run(&format!("stress any brute.py {helpers} --cases 1 --json")).exits(0);
    assert_eq!(report.report()["replayed"], 1);
}

#[track_caller]
fn assert_keeps(before: &Value, after: &Value) {
    match before {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, value)| assert_keeps(value, &after[name]));
        }
        Value::Array(items) => {
            assert_eq!(Some(items.len()), after.as_array().map(Vec::len));
            items.iter().enumerate().for_each(|(index, item)| assert_keeps(item, &after[index]));
        }
        _ => assert_eq!(before, after),
    }
}

#[test]
fn an_archive_resumes_with_every_record() {
    let (folder, archive) = (Folder::new(), "hunts/10-20-30.archive");
    folder.write(archive, fs::read(stored(archive)).unwrap());
    let before = folder.read(archive);
    let ran = folder.run("hunt 10-20-30 --cases 1 --seed 1 --json").exits(0);
    assert!(ran.err.contains("resuming") && ran.err.contains("loss: 751 deals"), "{ran:?}");
    assert!(folder.read(archive).starts_with("# twindeck archive 1, generations 2\n"));

    let measures = ran.report()["measures"].as_array().unwrap().clone();
    let records: Vec<_> =
        before.lines().filter_map(|line| line.strip_prefix("highest | ")).collect();
    assert_eq!(records.len(), 44);
    for record in records {
        let (outcome, label) = record.split(" | ").next().unwrap().split_once(": ").unwrap();
        let (value, name) = label.split_once(' ').unwrap();
        let is_kept = |measure: &Value| {
            let pattern = measure["name"].as_str().unwrap();
            let (head, tail) = pattern.split_once('#').unwrap_or((pattern, ""));
            measure["outcome"] == outcome
                && name.starts_with(head)
                && name.ends_with(tail)
                && measure["highest"].as_u64() >= value.replace(',', "").parse().ok()
        };
        assert!(measures.iter().any(is_kept), "{record}");
    }
}

/// Scripts rely on these, so a change here may only add.
#[cfg(unix)]
#[test]
fn every_command_keeps_its_arguments_and_flags() {
    let overview = run("--help").exits(0).out;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let mut text = String::new();
    for command in listed.filter_map(|line| line.split_whitespace().next()) {
        if command == "help" {
            continue;
        }
        text += &format!("{command}\n");
        let help = run(&format!("{command} -h")).exits(0).out;
        let help = help.split("\nExample").next().unwrap();
        for entry in help_entries(help) {
            let spelling = entry.split("  ").next().unwrap();
            let words = entry.split_whitespace().collect::<Vec<_>>().join(" ");
            let notes = words[spelling.len()..].split('[').skip(1);
            let notes: String = notes.map(|note| format!(" [{}", note.trim_end())).collect();
            text += &format!("  {spelling}{notes}\n");
        }
    }
    snapshot!("cli/flags", &text);
}

/// Each argument or flag with its description, which may have been wrapped.
fn help_entries(help: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in help.lines().filter(|line| line.starts_with("  ")) {
        let indent = line.len() - line.trim_start().len();
        match entries.last_mut() {
            Some(entry) if indent > 6 => *entry += &format!("  {}", line.trim()),
            _ => entries.push(line.trim().to_owned()),
        }
    }
    entries
}
