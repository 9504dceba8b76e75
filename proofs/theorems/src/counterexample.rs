//! Puts a counterexample into words, and into a file that `twindeck replay` plays.

use std::fs;
use std::path::Path;

pub fn spaced(cards: &[u8]) -> String {
    Vec::from_iter(cards.iter().map(u8::to_string)).join(" ")
}

/// `bytes` are an input for the game's `*_position` fuzz target, whose decoding never changes.
pub fn replay_line(game: &str, bytes: &[u8]) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    let folder = root.join(format!("counterexamples/{game}_position"));
    let path = folder.join(format!("crash-{:08x}", bytes.iter().fold(0u32, mix)));
    match fs::create_dir_all(&folder).and_then(|()| fs::write(&path, bytes)) {
        Ok(()) => format!("replay:   cargo run -- replay '{}'\n", path.display()),
        Err(error) => format!("cannot write {}: {error}\n", path.display()),
    }
}

fn mix(hash: u32, byte: &u8) -> u32 {
    hash.wrapping_mul(31).wrapping_add(u32::from(*byte))
}
