use crate::support::*;

fn source(name: &str) -> String {
    std::fs::read_to_string(in_repo(name)).unwrap()
}

/// Our own `solve` behind a filter, as a program under test.
fn filtered(options: &str, filter: &str) -> String {
    stress_script(options, &format!("\"$0\" solve 10-20-30 | {filter}"))
}

#[test]
fn the_stall_rule_is_caught_named_and_replayed() {
    if !has("c++") {
        return;
    }
    let folder = Folder::new();
    folder.write("my [1] ü/it's.cpp", source("reference/hit-or-miss-stall.cpp"));
    let report = folder
        .run(r#"stress hit-or-miss "my [1] ü/it's.cpp" --cases 3000 --seed 1 --json"#)
        .exits(1)
        .report();
    let text = |field: &str| report["findings"][0][field].as_str().unwrap();
    assert_eq!(report["verdict"], "WA");
    assert!(text("detail").contains("the answer of the stall rule"));
    assert!(
        folder.read(text("input")).starts_with("1\n2 "),
        "one case, and the fewest players that can show it"
    );
    assert_eq!(
        folder.run(&format!("solve hit-or-miss --strict {}", text("input"))).out,
        folder.read(text("answer"))
    );
    assert_eq!(folder.list("my [1] ü"), ["it's.cpp"]);

    let again = |field: &str| folder.run(text(field).strip_prefix("twindeck ").unwrap());
    again("trace").exits(0).prints("that is wrong");
    snapshot!("cli/report-stress", again("replay").exits(1).out.split_once("\n\n").unwrap().1);
    folder
        .run(&format!(
            "stress hit-or-miss {} --give-up stall --cases 500",
            REFERENCES[2].built().display()
        ))
        .exits(0)
        .prints("1 saved case");
}

#[test]
fn a_right_solution_passes_in_each_language() {
    for (compiler, file) in
        [("cc", "right.c"), ("rustc", "right.rs"), ("javac", "right.java"), ("python3", "right.py")]
    {
        if has(compiler) {
            let folder = Folder::new();
            folder.write(&format!("-a [b] é {file}"), source(&format!("tests/programs/{file}")));
            let report = folder
                .run(&format!(
                    "stress soj1003 './-a [b] é {file}' --cases 9 --timeout 60s --memory 256M --json"
                ))
                .exits(0)
                .report();
            assert_eq!(
                (&report["verdict"], &report["cases"], folder.list(".").len()),
                (&"AC".into(), &9.into(), 1)
            );
        }
    }
}

#[test]
fn set_up_errors_are_exit_2_in_the_compilers_words() {
    let folder = Folder::new();
    for (compiler, file, words) in [
        ("c++", "a.cpp", "error"),
        ("rustc", "a.rs", "error"),
        ("javac", "a.java", "a.java:1"),
        ("python3", "a.py", "SyntaxError"),
    ] {
        folder.write(file, "this is ( not a program");
        if has(compiler) {
            assert_eq!(
                folder.run(&format!("stress 10-20-30 {file} --json")).refuses(words).report()["verdict"],
                "CE"
            );
        }
    }
    folder.write("a.txt", "");
    folder
        .run("stress 10-20-30 a.cpp --compiler no-such-cc")
        .refuses("cannot run the compiler no-such-cc");
    folder.run("stress 10-20-30 a.txt").refuses("cannot tell the language");
    folder.run("stress 10-20-30 b.cpp").refuses("cannot read b.cpp");
    folder.run("stress 10-20-30 -- ./nothing").refuses("cannot run ./nothing");
}

#[test]
fn line_ends_are_forgiven_unless_asked() {
    let crlf = r#"awk '{printf "%s \r\n", $0}'"#;
    run(&filtered("--cases 50", crlf)).exits(0).prints("AC, right on 50 cases");
    run(&filtered("--cases 50 --byte-for-byte", crlf)).exits(1).prints("PE: ").prints(r" \r\n");
    run(&filtered("--cases 50", "sed '$d'")).exits(1).prints("WA: ").prints("(no line)");
    run(&filtered("--cases 50", "sed '$p'")).exits(1).prints("WA: ");
}

#[test]
fn a_presentation_error_does_not_end_the_search() {
    let ran = run(&filtered("--cases 2000 --json", "sed 's/Win :/Win:/; s/Draw: ....$/Draw: 1/'"))
        .exits(1);
    let news: Vec<_> = ran.err.lines().filter_map(|line| line.split(';').next()).collect();
    assert_eq!(news, ["found PE", "found WA"]);
    let report = ran.report();
    let verdicts =
        [&report["verdict"], &report["findings"][0]["verdict"], &report["findings"][1]["verdict"]];
    assert_eq!(verdicts, ["WA", "WA", "PE"]);
    assert!(report["findings"][0]["detail"].as_str().unwrap().contains("unusual:  "));
}

#[test]
fn leaked_state_is_cut_to_two_cases() {
    let folder = Folder::new();
    let script = "xargs -n 52 | uniq | \"$0\" solve 10-20-30";
    let finding =
        &folder.run(&stress_script("--cases 100 --json", script)).exits(1).report()["findings"][0];
    assert_eq!(finding["cases"].as_array().unwrap().len(), 2);
    folder.shell(finding["replay"].as_str().unwrap()).exits(1).prints("state may leak");
}

#[test]
fn the_program_gets_only_what_a_judge_could_give() {
    let folder = Folder::new();
    let script = r#"tee "$(mktemp seen.XXXXXX)" | "$0" solve hit-or-miss --strict"#;
    let command = shlex::try_join(["sh", "-c", script, env!("CARGO_BIN_EXE_twindeck")]).unwrap();
    folder
        .run(&format!("stress hit-or-miss --cases 3300 --batch 200 -- {command}"))
        .exits(0)
        .prints("rare");
    let inputs: Vec<_> = folder.list(".").iter().map(|name| folder.read(name)).collect();
    let sizes: Vec<usize> = inputs.iter().map(|input| input.lines().count() - 1).collect();
    assert!(sizes.contains(&1) && sizes.iter().all(|&size| size <= 200), "{sizes:?}");
    assert!(
        inputs
            .iter()
            .any(|input| input.lines().zip(input.lines().skip(1)).any(|(one, next)| one == next))
    );
}

#[test]
fn shards_and_given_inputs_cover_each_case_once() {
    let folder = Folder::new();
    folder.write("decks.in", run("gen 10-20-30 --cases 700 --seed 1").out);
    for cases in ["--cases 700", "--input decks.in"] {
        for shard in 1..=2 {
            folder.write(
                &format!("{shard}.json"),
                folder
                    .run(&filtered(&format!("{cases} --shard {shard}/2 --json"), "cat"))
                    .exits(0)
                    .out,
            );
        }
        let [merged, whole] =
            ["merge 1.json 2.json --json".to_owned(), filtered(&format!("{cases} --json"), "cat")]
                .map(|line| folder.run(&line).report());
        assert_eq!((&merged["cases"], &merged["outcomes"]), (&700.into(), &whole["outcomes"]));
    }
}

#[test]
fn an_unwritable_findings_folder_still_prints_the_case() {
    let folder = Folder::new();
    folder.write("findings", "");
    folder
        .run("stress 10-20-30 -- true")
        .refuses("cannot write findings")
        .prints("case:     piles=7 cards=");
    folder.run("stress 10-20-30 --json -- true").refuses("case:     piles=7 cards=");
}

#[test]
fn a_given_input_is_run_as_it_is() {
    let folder = Folder::new();
    folder.write("decks.in", run("gen 10-20-30 --cases 40 --seed 1").out);
    folder.run(&filtered("--input decks.in", "sed 33,99d")).exits(1).prints("on 33 cases");
    for budget in ["--time 1ns", "--cases 1"] {
        let ran = folder.run(&filtered(&format!("--input decks.in {budget}"), "cat"));
        ran.exits(0).prints("right on 40 cases");
    }
}

#[test]
fn the_error_is_shown_however_many_warnings_come_first() {
    if has("c++") {
        let folder = Folder::new();
        folder.write(
            "a.cpp",
            (0..50).map(|n| format!("int f{n}() {{}}\n")).collect::<String>()
                + "int main() { oops; }",
        );
        folder.run("stress 10-20-30 a.cpp").refuses("oops");
    }
}
