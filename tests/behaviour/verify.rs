use twindeck::Simd;

use crate::support::*;

#[test]
fn both_games_agree_and_say_what_was_covered() {
    let folder = Folder::new();
    let ran = folder
        .run("verify --cases 3400 --seed 7")
        .exits(0)
        .prints("10-20-30: the engines agree on 3,400 cases");
    let ran = ran
        .prints("seed 7")
        .prints("give-up exact and stall")
        .prints("hard suite")
        .prints("rare")
        .prints("odd or small")
        .prints("longest");
    Simd::available()
        .iter()
        .for_each(|level| assert!(ran.out.contains(&format!("fast ({level})"))));
    assert!(!ran.out.contains('\x1b') && folder.list(".").is_empty());
}

#[test]
fn json_does_not_depend_on_the_number_of_threads() {
    let [one, three] = [1, 3].map(|jobs| {
        let mut reports =
            run(&format!("verify --cases 3400 --seed 7 --json --jobs {jobs} --simd portable"))
                .exits(0)
                .reports();
        reports.iter_mut().for_each(|report| report["seconds"] = 0.into());
        reports
    });
    assert!(one == three);
    for (report, game) in one.iter().zip(GAMES) {
        let head = serde_json::json!([
            report["format"],
            report["game"],
            report["seed"],
            report["cases"],
            report["verdict"],
            report["findings"]
        ]);
        assert_eq!(head, serde_json::json!([1, game, 7, 3400, "AC", []]));
        assert_eq!(
            report["outcomes"]
                .as_object()
                .unwrap()
                .values()
                .map(|count| count.as_u64().unwrap())
                .sum::<u64>(),
            3400
        );
    }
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
    assert_eq!(run("verify --time 200ms --json").exits(0).reports().len(), 2);
}

#[test]
fn a_timed_run_also_screens_the_lanes() {
    for game in GAMES {
        let report = run(&format!("verify {game} --time 4s --jobs 1 --json")).exits(0).report();
        assert!(report["screened"].as_u64() > Some(0), "{game}");
    }
    for options in ["--cases 600", "--time 1s --uniform"] {
        assert_eq!(
            run(&format!("verify 10-20-30 {options} --json")).exits(0).report()["screened"],
            0
        );
    }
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
