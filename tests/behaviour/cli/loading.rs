//! Every command reads a file of cases in the same way.

use twindeck::Check;

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

#[test]
fn a_finding_opens_in_every_command_however_it_starts() {
    let folder = Folder::new();
    let deck = case_file("10-20-30", "known-faults.in").lines().next().unwrap().to_owned();
    let finding = format!("twindeck finding 1\ngame: 10-20-30\ncase: piles=7 cards={deck}\n");
    let commented = format!("\n# {}\n\n  # two\r\n{finding}", "a long note ".repeat(1000));
    let utf16 = format!("\u{feff}{commented}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in
        [("a.finding", commented.clone().into()), ("b.txt", commented.into()), ("c", utf16)]
    {
        let bytes: Vec<u8> = bytes;
        folder.write(name, &bytes);
        folder.run(&format!("replay {name}")).exits(0).prints("agree on 1 case");
        folder.run(&format!("trace 10-20-30 {name}")).exits(0).prints("Loss: 115");
        assert_eq!(folder.feed("solve 10-20-30", &bytes).exits(0).out, "Loss: 115\n");
        if cfg!(unix) {
            let line = stress_script(&format!("--input {name}"), "echo Loss: 115");
            folder.run(&line).exits(0).prints("right on 1 case");
            folder.shell(&format!("twindeck replay <(cat {name})")).exits(0).prints("on 1 case");
        }
    }
}

#[test]
fn replay_takes_a_judge_input_by_any_name() {
    let folder = Folder::new();
    for (game, played) in [("10-20-30", 11), ("hit-or-miss", 2 * 7)] {
        for name in ["decks", "decks.in", "crash-1"] {
            folder.write(name, case_file(game, "known-faults.in"));
            let report = folder.run(&format!("replay {name} --json")).exits(0).report();
            assert_eq!((&report["game"], &report["replayed"]), (&game.into(), &played.into()));
        }
    }
    folder.write("decks", case_file("10-20-30", "known-faults.in"));
    let report = Check::new(Fault::StopsAt1000).replay(folder.path("decks")).run().unwrap();
    assert!(report.to_string().contains("\"Loss: 1006\""), "{report}");
}

#[test]
fn a_damaged_judge_input_is_not_taken_for_a_fuzzers_bytes() {
    let folder = Folder::new();
    let input = case_file("10-20-30", "known-faults.in");
    for (text, cause) in [
        (input.replacen("2 4 10 ", "2 4 ", 1), "1 card short"),
        (format!("Sample Input\n{input}the end\n"), "after the last case"),
        (String::new(), "the input is empty"),
    ] {
        folder.write("decks", text);
        folder.run("replay decks").refuses(cause);
    }
}

#[test]
fn in_a_targets_folder_any_bytes_are_the_fuzzers() {
    let folder = Folder::new();
    folder.write("corpus/ten_twenty_thirty_any/decks", case_file("10-20-30", "sample.in"));
    folder.run("replay corpus/ten_twenty_thirty_any/decks").exits(0).prints("agree on 1 case");
    folder.run("solve 10-20-30 corpus/ten_twenty_thirty_any/decks").exits(0).prints("Draw: 73");
}
