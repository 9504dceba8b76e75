//! `.ci/snapshot-summary`, in a repository that holds only it, the suites and the snapshots.
#![cfg(unix)]

use crate::support::*;

const RARE: &str = "snapshots/rare-10-20-30.snap";

fn repository() -> Folder {
    let folder = Folder::new();
    let copy = format!(
        "(cd {} && tar -c .ci/snapshot-summary snapshots/*.snap src/games/*/search/hard-suite.txt) | tar -x",
        shlex::try_quote(&in_repo("")).unwrap()
    );
    let commit =
        "git add . && git -c user.name=test -c user.email=test@example.com commit -qm base";
    folder
        .shell(&format!("{copy} && echo '*.new' > .gitignore && git init -q && {commit}"))
        .exits(0);
    folder
}

/// The summary, and the lines above its folded diffs.
fn summary(folder: &Folder) -> (String, Vec<String>) {
    let text = folder.shell(".ci/snapshot-summary").exits(0).out;
    let lead =
        text.lines().take_while(|line| !line.starts_with("<details>")).map(str::to_owned).collect();
    (text, lead)
}

#[test]
fn it_leads_with_the_meaning_of_failing_and_of_committed_changes() {
    if !has("python3") || !has("git") {
        return;
    }
    let folder = repository();
    assert!(summary(&folder).0.starts_with("No snapshot has changed"));
    folder.shell(".ci/snapshot-summary no-such-revision").refuses("not a revision");

    let text = folder.read(RARE);
    let line = text.lines().find(|line| line.contains("| Win : ")).unwrap();
    let key = &line[..8];
    let marks = format!(
        "{line}\n{key} ! fast (avx2) | Loss: 9 | 9 moves 0\n\
         {key} ! fast (avx2) | naive has | deal 9: right\n{key} ! fast (avx2) | this has  | deal 9: <b>*wrong*"
    );
    folder.write(&format!("{RARE}.new"), text.replace(line, &marks));
    folder.write(RARE, text.replacen("| Draw: ", "| Loss: ", 2));
    let (_, lead) = summary(&folder);
    let lead = lead.join("\n");
    for words in [
        "no longer match: 1",
        "<code>fast (avx2)</code> on 1 deck",
        "changed here: 1",
        "every engine changes 2 answers (2 draw → loss)",
        "twindeck trace 10-20-30 --case ",
        "cargo insta test --review",
    ] {
        assert!(lead.contains(words), "no {words:?} in:\n{lead}");
    }

    folder.write(RARE, &text);
    let lead = summary(&folder).1.join("\n");
    assert!(
        lead.contains("naive: <code>deal 9: right") && lead.contains("&lt;b&gt;&#42;wrong"),
        "{lead}"
    );
}

#[test]
fn it_stays_short_and_within_githubs_limit_when_everything_changes() {
    if !has("python3") || !has("git") {
        return;
    }
    let folder = repository();
    for name in folder.list("snapshots") {
        let path = format!("snapshots/{name}");
        let text = folder.read(&path);
        folder.write(&path, text.replace(" moves ", " moves 0").replace('e', "E"));
        folder.write(&format!("{path}.new"), text + &"``````````\n".repeat(20_000));
    }
    let (text, lead) = summary(&folder);
    assert!(
        lead.len() <= 40 && (500_000..1 << 20).contains(&text.len()),
        "{} {}",
        lead.len(),
        text.len()
    );
}
