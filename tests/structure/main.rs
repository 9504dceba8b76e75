//! The shape of `src/`: the two engines of a game are independent, and files depend one way.

mod imports;
mod snippets;

use std::collections::{BTreeMap, BTreeSet};

use imports::{Import, Sources};

const GAMES: [&str; 2] = ["games/ten_twenty_thirty", "games/hit_or_miss"];
/// All the functions of a game's `case.rs` and `position.rs`. Each only packs, reads or prints
/// data. One that knows a rule belongs in an engine, and not in this list.
const PLAIN_FUNCTIONS: &str = "card_count clone deals deck fmt give_up hand hit label last_cards \
    new pile piles players ranks win with_give_up";

/// What one of a game's engines uses from outside its own files.
fn used_by(sources: &Sources, engine: &str) -> BTreeSet<Import> {
    let files = sources.0.keys().filter(|file| file.starts_with(engine));
    let imports = files.flat_map(|file| sources.imports(file));
    imports.filter(|import| !import.file.starts_with(engine)).collect()
}

/// Each way in which a game's naive and fast engines could come to share a rule.
fn dependence(sources: &Sources, game: &str) -> Vec<String> {
    let plain = [format!("{game}/case.rs"), format!("{game}/position.rs")];
    let [naive, fast] = ["naive", "fast"].map(|engine| format!("{game}/{engine}"));
    let mut faults = Vec::new();
    for user in [&naive, &fast, &plain[0], &plain[1]] {
        let imports = used_by(sources, user);
        assert!(!imports.is_empty(), "{user} was not read");
        for Import { file, item } in imports {
            let is_allowed = match file.as_str() {
                "model/game.rs" => item == "Engine" || item == "WatchedLane",
                "model/case.rs" => plain.contains(user),
                "simd.rs" | "games/watcher.rs" => *user == fast,
                _ => plain.contains(&file),
            };
            if !is_allowed {
                faults.push(format!("{user} uses {item} of {file}"));
            }
        }
    }
    for Import { file, item } in used_by(sources, &naive).intersection(&used_by(sources, &fast)) {
        if !item.contains(char::is_lowercase) || !item.starts_with(char::is_uppercase) {
            faults.push(format!("both engines use {item} of {file}, which is not a type"));
        }
    }
    for file in &plain {
        for rest in sources.0[file].split("fn ").skip(1) {
            let name = rest.split(['(', '<']).next().unwrap();
            if !PLAIN_FUNCTIONS.split(' ').any(|plain| plain == name) {
                faults.push(format!("{file} has the function {name}"));
            }
        }
    }
    faults
}

#[test]
fn the_two_engines_of_a_game_share_only_plain_types() {
    for game in GAMES {
        assert_eq!(dependence(&Sources::read(), game), [""; 0]);
    }
}

#[test]
fn a_shared_rule_is_caught_however_it_is_reached() {
    let sources = Sources::read();
    for (file, code, fault) in [
        ("fast/tape.rs", "use super::super::Naive;", "uses Naive of"),
        ("fast/mod.rs", "fn f() { super::naive::stalls() }", "uses stalls of"),
        ("naive.rs", "use crate::games::hit_or_miss::{Case, Fast};", "uses Fast of"),
        ("naive.rs", "use super::*;", "uses * of"),
        ("naive.rs", "use crate::Game;", "uses Game of"),
        ("naive.rs", "use super::search::backwards::build;", "uses build of"),
        ("naive.rs", "use super::case::MAX_PLAYERS;", "both engines use MAX_PLAYERS"),
        ("case.rs", "impl Case { fn stalls(&self) {} }", "has the function stalls"),
        ("case.rs", "use super::Naive;", "uses Naive of"),
    ] {
        let faults = dependence(&sources.with(&format!("{}/{file}", GAMES[1]), code), GAMES[1]);
        assert!(faults.iter().any(|found| found.contains(fault)), "{code}: {faults:?}");
    }
}

/// Each use of a module that comes later in the first table of docs/architecture.md.
fn uses_of_later_modules(sources: &Sources) -> Vec<String> {
    let page = include_str!("../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| module |"));
    let rows = table.take_while(|line| line.starts_with('|'));
    let modules: Vec<_> =
        rows.filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    let rank = |file: &str| {
        let rank = modules.iter().position(|module| file.starts_with(module));
        rank.unwrap_or_else(|| panic!("{file} is not in the table"))
    };
    let mut faults = Vec::new();
    for file in sources.0.keys().filter(|file| !["lib.rs", "main.rs"].contains(&file.as_str())) {
        let later = sources.imports(file).into_iter().filter(|used| rank(&used.file) > rank(file));
        faults.extend(later.map(|used| format!("{file} uses {}", used.file)));
    }
    faults
}

#[test]
fn each_module_uses_only_those_before_it() {
    let sources = Sources::read();
    assert_eq!(uses_of_later_modules(&sources), [""; 0]);
    for code in ["use crate::run::Plan;", "use crate::{Check};", "super::super::run::check()"] {
        assert_eq!(uses_of_later_modules(&sources.with("store/files.rs", code)).len(), 1, "{code}");
    }
}

/// Each import from which other imports lead back.
fn circular_imports(sources: &Sources) -> Vec<String> {
    let files_used = |file| sources.imports(file).into_iter().map(|import| import.file).collect();
    let uses: BTreeMap<_, BTreeSet<_>> =
        sources.0.keys().map(|file| (file, files_used(file))).collect();
    let leads_to = |start: &String, goal: &String| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(file) = waiting.pop() {
            waiting.extend(uses[file].iter().filter(|&used| seen.insert(used)));
        }
        seen.contains(goal)
    };
    let mut circular = Vec::new();
    for (file, used) in &uses {
        let circling = used.iter().filter(|used| leads_to(used, file));
        circular.extend(circling.map(|used| format!("{file} uses {used}")));
    }
    circular
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = Sources::read();
    assert_eq!(circular_imports(&sources), [""; 0]);
    let planted = circular_imports(&sources.with("store/files.rs", "use super::FindingStore;"));
    assert!(planted.contains(&"store/files.rs uses store/findings.rs".to_owned()), "{planted:?}");
}
