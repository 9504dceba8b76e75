//! The check behind the `*_position` targets, which start in the middle of a game.

use std::time::{Duration, Instant};

use super::crash::{Owner, artifact_folder};
use super::hang;
use crate::compare::{self, Failure, fewest};
use crate::isolate::install_panic_hook;
use crate::judge::Judged;
use crate::model::Position;
use crate::report::FindingReport;
use crate::text::shell_path;

const SHRINKING_TIME: Duration = Duration::from_secs(2);

/// Plays each path of a built-in game's fast engine from the position that the bytes give.
///
/// # Panics
/// On a difference, with the shrunk position and the first wrong move.
#[doc(hidden)]
pub fn check_position<G: Judged>(bytes: &[u8]) {
    install_panic_hook();
    hang::watch::<G>(Owner::Twindeck);
    let Err(failure) = compare::check_position(&G::Position::decode(bytes)) else { return };
    let (failure, bytes) = shrink::<G>(*failure, bytes);
    let mut text = position_finding::<G>(&failure, &bytes).to_string();
    if let Some(folder) = artifact_folder() {
        let path = folder.join(format!("crash-{}", sha1_smol::Sha1::from(&bytes).digest()));
        if std::fs::write(&path, &bytes).is_ok() {
            let (path, game, prefix) = (shell_path(&path), G::NAME, G::FUZZ_PREFIX);
            text += &format!(
                "saved:    {path}\ntrace:    twindeck trace {game} {path}\n\
                 replay:   twindeck replay {path}\n\
                 keep:     cp {path} tests/corpus/{prefix}_position/\n"
            );
        }
    }
    panic!("{text}");
}

pub(crate) fn position_finding<G: Judged>(failure: &Failure, bytes: &[u8]) -> FindingReport {
    let position = G::Position::decode(bytes).to_string().replace('\n', "\n    ");
    let detail = format!("from the position:\n    {position}\n{}", failure.detail);
    FindingReport::new(failure.verdict(), failure.summary.clone(), detail)
}

/// Fewer and lower bytes are a smaller position.
fn shrink<G: Judged>(mut failure: Failure, bytes: &[u8]) -> (Failure, Vec<u8>) {
    let deadline = Instant::now() + SHRINKING_TIME;
    let size = |bytes: &[u8]| G::Position::decode(bytes).to_string().len();
    let mut smallest = size(bytes);
    let mut fails = |bytes: &[u8]| {
        if size(bytes) > smallest || Instant::now() >= deadline {
            return false;
        }
        match compare::check_position(&G::Position::decode(bytes)) {
            Err(same) if same.symptom == failure.symptom => {
                failure = *same;
                smallest = size(bytes);
                true
            }
            _ => false,
        }
    };
    let mut bytes = bytes.to_vec();
    loop {
        let before = bytes.clone();
        for index in 0..bytes.len() {
            let own = bytes[index];
            let lower = (0..own).find(|&lower| {
                bytes[index] = lower;
                fails(&bytes)
            });
            bytes[index] = lower.unwrap_or(own);
        }
        bytes = fewest(bytes, deadline, &mut fails);
        if bytes == before {
            return (failure, bytes);
        }
    }
}
