//! Runs `stress` on a planted program fault.

use std::path::Path;
use std::process::Command;

/// Whether the fault is found, with default settings but for `options`.
pub fn stress(game: &str, fault: &str, options: &[&str]) -> bool {
    let source =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/gallery/programs/{game}.cpp"));
    let findings = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_twindeck"));
    command
        .args(["stress", game, "--seed", "1", "--flags", &format!("-O2 -D{fault}")])
        .args(options)
        .arg(source);
    let output = command.current_dir(&findings).output().unwrap();
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    !output.status.success()
}
