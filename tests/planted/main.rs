//! A fault in each path of each fast engine must fail every way in that reaches that path.
//!
//! `cargo test --test planted` copies the crate, plants every fault behind a switch, and builds the
//! copy once. Each way in then runs in a process of its own, with `FAULT` naming one fault.

mod faults;
mod ways_in;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use faults::{FAULTS, Fault};
use rayon::prelude::*;
use ways_in::Way;

const SWITCH: &str = r#"
fn planted(name: &str) -> bool {
    static FAULT: std::sync::LazyLock<String> =
        std::sync::LazyLock::new(|| std::env::var("FAULT").unwrap_or_default());
    *FAULT == name
}
"#;

fn main() {
    if let Ok(way) = env::var("WAY") {
        return Way::named(&way).run_here(&env::var("GAME").unwrap());
    }
    // Any arguments are the names of the faults to try.
    let wanted = Vec::from_iter(env::args().skip(1));
    let built = build_a_planted_copy();
    let mut rows = Vec::new();
    for fault in
        FAULTS.iter().filter(|it| wanted.is_empty() || wanted.iter().any(|name| name == it.name))
    {
        rows.extend(fault.ways.iter().map(|&way| (Some(fault), fault.game, way)));
    }
    for game in ["10-20-30", "hit-or-miss"].into_iter().filter(|_| wanted.is_empty()) {
        rows.extend(Way::ALL.map(|way| (None, game, way)));
    }
    let wrong = rows
        .par_iter()
        .with_max_len(1)
        .filter(|&&(fault, game, way)| !is_right(&built, fault, game, way))
        .count();
    println!("{} passed, {wrong} failed", rows.len() - wrong);
    assert!(wrong == 0 && !rows.is_empty());
}

/// With no fault a way in must pass, and with one it must fail and name a case.
fn is_right(built: &Built, fault: Option<&Fault>, game: &str, way: Way) -> bool {
    let (folder, name) =
        (tempfile::tempdir().unwrap(), fault.map_or("no fault", |fault| fault.name));
    let mut command = way.command(&built.twindeck, &built.this_test, game, folder.path());
    let output = command.env("FAULT", name).current_dir(&folder).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let names_a_case = ["cards=", "input:", "position:", "saved:", "the parser", "the fast engine"]
        .iter()
        .any(|it| text.contains(it));
    let is_right = match fault {
        Some(_) => !output.status.success() && output.status.code() != Some(2) && names_a_case,
        None => output.status.success(),
    };
    println!("{game}, {name}, {way:?}: {}", if is_right { "ok" } else { &text });
    is_right
}

struct Built {
    twindeck: PathBuf,
    this_test: PathBuf,
}

fn build_a_planted_copy() -> Built {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("planted");
    for part in ["Cargo.toml", "Cargo.lock", "src", "benches", "tests"] {
        let files = walkdir::WalkDir::new(root.join(part)).into_iter().map(Result::unwrap);
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(root).unwrap();
            let bytes = with_its_faults(name, fs::read(file.path()).unwrap());
            // A file that is left alone is not compiled again.
            if fs::read(copy.join(name)).ok().as_ref() != Some(&bytes) {
                fs::create_dir_all(copy.join(name).parent().unwrap()).unwrap();
                fs::write(copy.join(name), bytes).unwrap();
            }
        }
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "test",
        "--quiet",
        "--no-run",
        "--message-format=json-render-diagnostics",
        "--test",
        "planted",
    ]);
    let output =
        cargo.arg("--target-dir").arg(copy.join("target")).current_dir(&copy).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let executable = |name: &str| {
        let messages =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
        let mut built =
            messages.map(Result::unwrap).filter(|message| message["target"]["name"] == name);
        built.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
    };
    Built { twindeck: executable("twindeck"), this_test: executable("planted") }
}

fn with_its_faults(name: &Path, mut bytes: Vec<u8>) -> Vec<u8> {
    if name == "src/lib.rs" {
        bytes.extend(SWITCH.bytes());
    }
    for Fault { name: fault, old, new, .. } in FAULTS.iter().filter(|fault| name == fault.file) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(text.contains(old), "{} no longer holds: {old}", name.display());
        let new = new.replace("ON", &format!("crate::planted({fault:?})")).replace("OLD", old);
        bytes = text.replacen(old, &new, 1).into_bytes();
    }
    bytes
}
