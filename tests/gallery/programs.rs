//! Runs `stress` on a planted program fault.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use super::faults::{Entry, Origin};

/// The seconds until the fault is found, with default settings but for `options`: to the end of the
/// run, or for a PE until it is announced, since the search for something worse goes on.
pub fn stress(fault: &Entry, options: &[&str]) -> Option<f64> {
    let Entry { game, name, origin, .. } = *fault;
    let folder = if origin == Origin::HeldOut { "held_out" } else { "programs" };
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/gallery/{folder}/{game}.cpp"));
    let findings = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
    command.args(["stress", game, "--seed", "1", "--flags", &format!("-O2 -D{name}")]);
    command.args(options).arg(source).current_dir(&findings);

    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let said: Vec<_> = lines.map(|line| (line.unwrap(), started.elapsed())).collect();
    let status = child.wait().unwrap();
    assert!(matches!(status.code(), Some(0 | 1)), "{said:?}");
    let last_found = said.iter().rfind(|(line, _)| line.starts_with("found "));
    let announced = last_found.filter(|(line, _)| line.starts_with("found PE"));
    let elapsed = announced.map_or(started.elapsed(), |&(_, elapsed)| elapsed);
    (!status.success()).then_some(elapsed.as_secs_f64())
}
