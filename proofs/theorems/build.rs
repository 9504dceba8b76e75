//! Copies the 10-20-30 lanes' `row.rs` without its heading, which `include!` does not accept.

use std::path::Path;
use std::{env, fs, io};

const ROW: &str = "../../src/games/ten_twenty_thirty/fast/lanes/row.rs";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={ROW}");
    let copy = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("row.rs");
    fs::write(copy, fs::read_to_string(ROW)?.replace("//!", "//"))
}
