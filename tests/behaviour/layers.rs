//! The top-level modules of `src/` depend one way, in the order of docs/architecture.md.

use std::fs;
use std::path::Path;

use crate::support::*;

/// The modules in the first column of the page's first table.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(in_repo("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with('|'));
    let rows = table.take_while(|line| line.starts_with('|'));
    let names = rows.filter_map(|row| row.strip_prefix("| `")?.split(['/', '.']).next());
    names.map(str::to_owned).collect()
}

/// The modules that a file at `path`, under `src/`, uses and may not. Its unit tests may use any.
fn forbidden_uses(path: &Path, source: &str, layers: &[String]) -> Vec<String> {
    let own = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
    let rank = layers.iter().position(|layer| layer == own).expect("every module is in the table");
    let code = source.split("#[cfg(test)]").next().unwrap();
    let code: String = code.lines().filter_map(|line| line.split("//").next()).collect();
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let mut forbidden = Vec::new();
    for rest in code.split("crate::").skip(1) {
        // A group or a re-export from the root names no module, and is refused for that.
        let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
        if !layers[..=rank].iter().any(|layer| layer == used) {
            forbidden.push(format!("{} uses crate::{used}", path.display()));
        }
    }
    forbidden
}

fn check_folder(folder: &Path, layers: &[String], forbidden: &mut Vec<String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.strip_prefix(in_repo("src")).unwrap();
        if path.is_dir() {
            check_folder(&path, layers, forbidden);
        } else if path.extension().unwrap() == "rs" && name != "lib.rs" && name != "main.rs" {
            forbidden.extend(forbidden_uses(name, &fs::read_to_string(&path).unwrap(), layers));
        }
    }
}

#[test]
fn each_module_uses_only_those_above_it() {
    let mut forbidden = Vec::new();
    check_folder(in_repo("src").as_ref(), &layers(), &mut forbidden);
    assert_eq!(forbidden, [""; 0]);
}

#[test]
fn a_use_of_a_lower_module_is_caught_however_it_is_spelled() {
    let count = |path: &str, source| forbidden_uses(path.as_ref(), source, &layers()).len();
    assert_eq!(count("store/a.rs", "use crate::model::Case; use super::b; // crate::run"), 0);
    assert_eq!(count("store/a.rs", "use crate::run::Plan;"), 1);
    assert_eq!(count("store/a.rs", "use crate::{Check, model};"), 1);
    assert_eq!(count("store/a.rs", "fn f() { super::super::run::check() }"), 1);
    assert_eq!(count("store/mod.rs", "use super::Report;"), 1);
}
