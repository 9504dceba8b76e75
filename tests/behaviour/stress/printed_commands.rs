//! A report's commands, pasted into a shell, do what they say.

use crate::support::*;

/// Runs the `replay:` and `trace:` lines of a failing run, and gives the replay's report.
fn pasted(folder: &Folder, failing: &str) -> Ran {
    let first = folder.shell(failing).exits(1);
    folder.shell(first.line("trace:")).exits(0);
    let again = folder.shell(first.line("replay:")).exits(1);
    assert_eq!(again.line("replay:"), first.line("replay:"));
    again
}

#[test]
fn any_name_survives_the_report() {
    let folder = Folder::new();
    let names = [
        "e\u{301}",
        "it's $HOME",
        "a\u{a0}b",
        "a\tb",
        "back\\slash",
        "-x",
        "\u{1f469}\u{200d}\u{1f4bb}",
    ];
    let mut words: Vec<_> = names.map(|name| shlex::try_quote(name).unwrap().into_owned()).into();
    if cfg!(target_os = "linux") {
        words.push(r"$'\xff'".to_owned());
    }
    for word in words {
        folder.shell(&format!("echo 'echo wrong' > ./{word}.sh")).exits(0);
        let line = format!("twindeck stress hit-or-miss --cases 1 --out={word} -- sh ./{word}.sh");
        pasted(&folder, &line).prints("actual:   wrong");
    }
}

/// The program is right only when it is given one case.
#[test]
fn a_batch_size_is_kept() {
    let folder = Folder::new();
    folder.write("wrong.sh", "twindeck solve 10-20-30 | head -n 1");
    let again = pasted(&folder, "twindeck stress 10-20-30 --cases 3 --batch 20000 -- sh wrong.sh");
    assert!(again.line("replay:").contains("--batch 20000"));
}

#[test]
fn a_findings_rule_is_kept() {
    let folder = Folder::new();
    let line = "twindeck stress hit-or-miss --seed 1 --cases 500 --give-up stall";
    let again = pasted(&folder, &format!("{line} -- twindeck solve hit-or-miss"));
    let finding = again.line("saved:").split(',').next().unwrap();
    let line = format!("twindeck stress hit-or-miss --input {finding}");
    pasted(&folder, &format!("{line} -- twindeck solve hit-or-miss")).prints("give-up stall");
    folder.shell(&format!("{line} --give-up exact -- twindeck solve hit-or-miss")).exits(0);
}
