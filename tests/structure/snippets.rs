//! The manual's Rust is all quoted from code that is compiled, so none of it can go stale.

use std::fs;
use std::path::Path;

/// The text of each file with this extension at or under the paths.
fn texts(paths: &[&str], extension: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let walk = |path| walkdir::WalkDir::new(root.join(path)).into_iter();
    let entries = paths
        .iter()
        .flat_map(|path| walk(path).filter_entry(|entry| entry.file_name() != "target"));
    let files = entries.map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| file.extension().is_some_and(|its| its == extension));
    files.map(|file| fs::read_to_string(file).unwrap()).collect()
}

/// Doc tests count as code, and indentation does not count.
fn bare(code: &str) -> String {
    let lines =
        code.lines().map(|line| line.trim().trim_start_matches("//!").trim_start_matches("///"));
    lines.map(|line| format!("{}\n", line.trim())).collect()
}

fn unquoted(pages: &[String]) -> Vec<String> {
    let sources = texts(&["examples", "fuzz/gallery/fuzz_targets", "src"], "rs");
    let sources = Vec::from_iter(sources.iter().map(|source| bare(source)));
    let blocks = pages.iter().flat_map(|page| page.split("```rust").skip(1));
    let snippets = blocks.map(|block| bare(block.split("```").next().unwrap()));
    snippets.filter(|snippet| !sources.iter().any(|source| source.contains(snippet))).collect()
}

#[test]
fn each_snippet_is_from_an_example_or_a_doc_test() {
    let pages = texts(&["README.md", "docs"], "md");
    assert_eq!(unquoted(&pages), [""; 0]);
    let stale =
        Vec::from_iter(pages.iter().map(|page| page.replace("assert_agreed(", "assert_equal(")));
    assert_eq!(unquoted(&stale).len(), 1);
}
