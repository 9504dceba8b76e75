use twindeck::Check;
use twindeck::games::hit_or_miss;

use crate::support::faults::hit_or_miss::Fault as HitFault;
use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

#[test]
fn every_finding_in_the_regressions_folder_passes() {
    assert_eq!(run("replay @/tests/regressions --json").exits(0).reports().len(), 2);
}

#[test]
fn the_regressions_still_catch_the_faults_that_made_them() {
    let folder = in_repo("tests/regressions");
    assert!(has_finding(&Check::new(Fault::RulesSwapped).replay(&folder).run().unwrap()));
    assert!(has_finding(&Check::new(HitFault::CountRunsWhileEmpty).replay(&folder).run().unwrap()));
}

#[test]
fn a_finding_is_saved_once_replayed_first_and_never_overwritten() {
    let folder = Folder::new();
    let check =
        |fault: Fault, seed| plain_check(fault, &folder.path("findings")).seed(seed).run().unwrap();
    check(Fault::RulesSwapped, 0);
    let names = folder.list("findings/10-20-30");
    let [answer, finding, input] =
        [0, 1, 2].map(|index| format!("findings/10-20-30/{}", names[index]));
    snapshot!("cli/finding-file", &folder.read(&finding));
    assert_eq!(
        folder.run(&format!("solve 10-20-30 --strict {input}")).exits(0).out,
        folder.read(&answer)
    );

    folder.write(&finding, folder.read(&finding) + "# my note\n");
    assert!(check(Fault::RulesSwapped, 1).to_string().contains(&finding));
    assert!(check(Fault::None, 1).passed());
    assert_eq!(folder.list("findings/10-20-30"), names);
    assert!(folder.read(&finding).ends_with("# my note\n"));

    folder.run("verify 10-20-30 --cases 1").exits(0).prints("2 saved cases");
    for path in [finding.as_str(), &input, "findings"] {
        folder.run(&format!("replay {path}")).exits(0).prints("agree on 2 cases");
    }
    folder
        .run(&format!("trace 10-20-30 {finding} --case 2"))
        .exits(0)
        .prints(&folder.read(&answer));
}

#[test]
fn a_folder_that_cannot_be_written_still_shows_the_case() {
    let folder = Folder::new();
    folder.write("findings", "a file is in the way");
    let text =
        plain_check(Fault::RulesSwapped, &folder.path("findings")).run().unwrap().to_string();
    assert!(
        text.contains("NOT SAVED: cannot write") && text.contains("original: piles=7 cards="),
        "{text}"
    );
}

#[test]
fn a_damaged_finding_is_refused_with_its_line() {
    let folder = Folder::new();
    for (text, cause) in [
        ("", "line 1: a finding starts with"),
        ("twindeck finding 2\n", "line 1: this release reads format 1"),
        ("twindeck finding 1\ngame: 10-20-30\n", "line 3: expected `case:`"),
        (
            "twindeck finding 1\ngame: 10-20-30\ncase: piles=8 cards=1\n",
            "line 3: piles must be 1 to 7, not 8",
        ),
        (
            "twindeck finding 1\ngame: 10-20-30\ncase: piles=1 cards=1 x\n",
            "line 3: \"x\" is not a card",
        ),
        (
            "twindeck finding 1\ngame: hit-or-miss\n\ncase: players=1 ranks=2 give-up=exact cards=3\n",
            "line 4: a card must be 1 to 2",
        ),
        ("twindeck finding 1\ngame: snap\n", "a finding of a game that is not built in"),
    ] {
        folder.write("a.finding", text);
        folder.run("replay a.finding").refuses(&format!("a.finding: {cause}"));
    }
    folder.write("notes/a.txt", "hello");
    folder.run("replay notes").refuses("holds no finding");
    folder.run("replay notes/a.txt").refuses("neither a finding nor");
}

#[test]
fn a_finding_saved_on_windows_opens() {
    let folder = Folder::new();
    let text = "\u{feff}twindeck finding 1\r\ngame: hit-or-miss\r\ncase: players=1 ranks=2 give-up=stall cards=1 2\r\n";
    folder.write("a.finding", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.run("trace hit-or-miss a.finding").exits(0).prints("give-up=stall cards=1 2");
    Check::new(hit_or_miss::Fast::default()).replay(folder.path("a.finding")).assert();
}
