//! The gallery's planted programs, as `stress` is given them.

use crate::support::faults::{Entry, Origin};
use crate::support::*;

fn path(fault: &Entry) -> String {
    let folder = if fault.origin == Origin::HeldOut { "held_out" } else { "programs" };
    format!("tests/gallery/{folder}/{}.cpp", fault.game)
}

/// The arguments that have `stress` build the program.
pub fn source(fault: &Entry) -> String {
    format!("@/{} --flags=-D{}", path(fault), fault.name)
}

/// The argument for the program as an executable.
pub fn built(fault: &Entry) -> String {
    let program = built_once(&path(fault), &["-O1", &format!("-D{}", fault.name)]);
    shlex::try_quote(program.to_str().unwrap()).unwrap().into_owned()
}

pub fn is_found(game: &str, program: &str, options: &str) -> bool {
    let ran = run(&format!("stress {game} {program} --seed 1 --json {options}"));
    assert!(ran.code <= 1, "{ran:?}");
    ran.report()["findings"][0].is_object()
}
