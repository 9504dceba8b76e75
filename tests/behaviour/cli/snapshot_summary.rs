//! `twindeck snapshots`, in a repository that holds only snapshots, and the scripts that CI calls.
#![cfg(unix)]

use twindeck::games::TenTwentyThirty;
use twindeck::games::ten_twenty_thirty::{Case, Outcome};
use twindeck::snapshot::games;

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

const SUITE: &str = "snapshots/hard-suite/10-20-30.snap";
const COMMIT: &str = "git add . && git -c user.name=test -c user.email=test@example.com commit -qm";

fn repository() -> Folder {
    let folder = Folder::new();
    let root = in_repo("");
    let copy = format!(
        "tar -c -C {} --exclude '*.new' .ci snapshots | tar -x",
        shlex::try_quote(&root).unwrap()
    );
    folder
        .shell(&format!(
            "{copy} && printf '*.new\\ntarget' > .gitignore && git init -q && {COMMIT} base"
        ))
        .exits(0);
    folder
}

/// The lines above the folded diffs.
fn lead(ran: &Ran) -> &str {
    ran.out.split("<details>").next().unwrap()
}

#[test]
fn a_wrong_engine_in_any_crate_is_named_until_it_is_mended() {
    let folder = Folder::new();
    let cases = cases::<TenTwentyThirty>("known-faults.in");
    let file =
        |text: String| format!("---\r\nsource: a.rs\r\n---\r\n{}", text.replace('\n', "\r\n"));
    folder.run("snapshots tests").refuses("cannot read tests");
    folder.write("tests/a.rs", "");
    folder.run("snapshots tests").refuses("holds no .snap file");
    folder.write("tests/mine.snap", file(games(&Fault::None, &cases)));
    folder.run("snapshots tests").exits(0).prints("No snapshot has changed");

    folder.write("tests/mine.snap.new", file(games(&Showing(Fault::RulesSwapped), &cases)));
    let ran = folder.run("snapshots tests").exits(1).prints("no longer match: 1");
    let ran = ran.prints("`engine` disagrees with naive on ").prints("naive's move: `deal ");
    folder.shell(ran.line("- trace:").trim_matches('`')).exits(0).prints("deal   1:");
    folder.shell("mv tests/mine.snap.new tests/mine.snap").exits(0);
    folder.run("snapshots tests").exits(1).prints("accepted with a disagreement: 1");

    folder.write("tests/mine.snap", folder.read("tests/mine.snap").replace('\n', ""));
    folder.run("snapshots tests").exits(1).prints("accepted with a disagreement: 1");

    let hostile = |_: &Case| -> Outcome { panic!("`</details>`<b>") };
    folder.write("tests/mine.snap.new", file(games(&hostile, &cases)));
    folder.run("snapshots tests").exits(1).prints("`` panics: `</details>`<b> ``");
}

#[test]
fn a_change_to_every_engine_is_counted_and_its_first_move_is_shown() {
    if !has("git") {
        return;
    }
    let folder = repository();
    folder.run("snapshots --base no-such-revision").refuses("not a revision");
    let text = folder.read(SUITE);
    folder.write(SUITE, text.replacen("| Draw: ", "| Loss: ", 2));
    folder.run("snapshots").exits(0).prints("No snapshot has changed");
    let ran = folder.run("snapshots --base HEAD").exits(0).prints("changed here: 1");
    ran.prints("every engine changes 2 answers (2 draw → loss)").prints("only the answer differs");

    folder.write(SUITE, text.replacen(" moves ", " moves 0", 1));
    folder.write_executable("old", "twindeck \"$@\" | sed 's/^deal 3: .*/deal 3: another card/'");
    let ran = folder.shell("twindeck snapshots --base HEAD --old 'sh old'").exits(0);
    ran.prints("plays 1 more game differently").prints("was `deal 3: another card`, now `deal 3: ");
}

#[test]
fn it_stays_short_and_within_githubs_limit_when_everything_changes() {
    if !has("git") {
        return;
    }
    let folder = repository();
    for path in folder.shell("find snapshots -name '*.snap'").out.lines() {
        let text = folder.read(path);
        if !path.contains("hard-suite") {
            folder.write(path, text.replace('e', "E"));
        }
        folder.write(&format!("{path}.new"), text + &("`".repeat(300) + "\n").repeat(100));
    }
    let ran = folder.run("snapshots --base HEAD").exits(0);
    let (lines, bytes) = (lead(&ran).lines().count(), ran.out.len());
    assert!(lines <= 40 && (500_000..1 << 20).contains(&bytes), "{lines} lines, {bytes} bytes");
}

/// A stand-in for cargo notes each build, and gives a command that is wrong if its source says so.
#[test]
fn a_revision_is_built_once_and_one_game_can_be_compared() {
    if !has("git") {
        return;
    }
    let folder = repository();
    let cargo = format!(
        "#!/bin/sh\npwd >> {}\nfor last; do :; done\nmkdir -p $last/quick && cp command $last/quick/twindeck",
        folder.path("builds").display()
    );
    folder.write_executable("cargo", &cargo);
    let command = |filter: &str| {
        let twindeck = shlex::try_quote(env!("CARGO_BIN_EXE_twindeck")).unwrap();
        format!("#!/bin/sh\n[ $1 = solve ] || exec {twindeck} \"$@\"\n{twindeck} \"$@\" | {filter}")
    };
    folder.write_executable("command", &command("cat"));
    folder.shell(&format!("{COMMIT} right")).exits(0);
    folder.write("sample.in", case_file("hit-or-miss", "sample.in"));
    let script = |line: &str| folder.shell(&format!("PATH=$PWD:$PATH .ci/{line}"));
    let compare = || script("compare-revision HEAD hit-or-miss --input sample.in --time 1ms");

    script("revision HEAD trace hit-or-miss sample.in").exits(0).prints("round ");
    let ran = compare().exits(0).prints("### Speed against ").prints("    hit-or-miss: AC");
    assert!(!ran.out.contains("10-20-30"));
    folder.write_executable("command", &command("tr 2 3"));
    compare().exits(1).prints("    hit-or-miss: WA");
    assert_eq!(folder.read("builds").matches("revisions/source").count(), 1);
    script("compare-revision no-such-revision").refuses("not a revision");
}

const WON: &str = "001eabdd | - | Win : 603 | 603 moves e5da1dde";
const MARK: &str = "001eabdd ! engine | Loss: 98 | 97 moves cd207ce9";

#[test]
fn what_is_pending_anywhere_is_never_called_nothing() {
    let inline =
        serde_json::json!({"run_id": "1", "line": 8, "new": {"snapshot": MARK}, "old": null});
    for (file, text, status, words) in [
        ("tests/.t.rs.pending-snap", inline.to_string(), 1, "`engine` disagrees"),
        ("src/.lib.rs.pending-snap", "?".into(), 0, "cannot explain: 1"),
        ("later/tests/snapshots/a.snap.new", MARK.into(), 1, "`engine` disagrees"),
        ("later/other/b.snap.new", WON.into(), 0, "cannot explain: 1"),
        ("tests/snapshots/a.snap.new.png", WON.into(), 0, "cannot explain: 1"),
    ] {
        let folder = Folder::new();
        folder.write("tests/snapshots/a.snap", WON);
        folder.write(file, text);
        folder
            .shell("INSTA_PENDING_DIR=later twindeck snapshots tests/snapshots")
            .exits(status)
            .prints(words);
    }
}

#[test]
fn a_branch_answers_for_its_own_changes_even_under_a_new_name() {
    let folder = Folder::new();
    folder.write("snapshots/a.snap", WON);
    let lose = "sed -i 's/Win : 603/Loss: 600/' snapshots/*";
    let branch = format!(
        "git init -qb main && {COMMIT} a && git branch work && {lose} && {COMMIT} b && git checkout -q work"
    );
    folder.shell(&branch).exits(0);
    folder.run("snapshots --base main").exits(0).prints("No snapshot has changed");
    folder.shell(&format!("mv snapshots/a.snap snapshots/b.snap && {lose}")).exits(0);
    let ran =
        folder.run("snapshots --base main --old false").prints("changes 1 answer (1 win → loss)");
    assert!(!ran.out.contains("--old"));
}

#[test]
fn a_large_or_odd_summary_stays_small_and_plain_and_keeps_its_status() {
    let folder = Folder::new();
    folder.write("snapshots/a.snap", WON);
    folder.write(
        "snapshots/a.snap.new",
        WON.replace("Win : 603", "\x1b[31m www.example.com") + "\n" + MARK,
    );
    (0..6000).for_each(|nth| folder.write(&format!("snapshots/{nth:0120}.snap.new"), "b"));
    let ran = folder.run("snapshots").exits(1).prints("(1 win → other)").prints("more diffs");
    assert!(ran.out.len() < 1 << 20 && !ran.out.contains('\x1b'));
    folder.shell("(twindeck snapshots; echo $? > status) | true; exit $(cat status)").exits(1);
}
