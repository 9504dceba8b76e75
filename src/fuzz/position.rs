//! The check behind the `*_position` targets, which start in the middle of a game.

use super::crash::{Owner, artifact_folder};
use super::hang;
use crate::diff::isolate::install_panic_hook;
use crate::diff::{self, Detail, Failure, Label, Tries, delta_debug};
use crate::judge::Judged;
use crate::model::Position;
use crate::report::FindingReport;
use crate::store::FindingFiles;
use crate::text::shell_path;

/// Enough to try every lower value of every byte several times.
const SHRINKING_TRIES: u64 = 20_000;

/// Plays each path of a built-in game's fast engine from the position that the bytes give.
///
/// # Panics
/// On a difference, with the shrunk position and the first wrong move.
#[doc(hidden)]
pub fn check_position<G: Judged>(bytes: &[u8]) {
    install_panic_hook();
    hang::watch::<G>(Owner::Twindeck);
    let Err(failure) = diff::check_position(&G::Position::decode(bytes)) else { return };
    let (failure, bytes) = shrink::<G>(*failure, bytes);
    let mut report = position_finding::<G>(&failure, &bytes);
    if let Some(folder) = artifact_folder() {
        let path = folder.join(format!("crash-{}", sha1_smol::Sha1::from(&bytes).digest()));
        if std::fs::write(&path, &bytes).is_ok() {
            report.set_files(&FindingFiles::at(&path));
            let path = shell_path(&path);
            report.trace = Some(format!("twindeck trace {} {path}", G::NAME));
            report.replay = Some(format!("twindeck replay {path}"));
            report.keep = Some(format!("cp {path} tests/corpus/{}_position/", G::FUZZ_PREFIX));
        }
    }
    panic!("{report}");
}

pub(crate) fn position_finding<G: Judged>(failure: &Failure, bytes: &[u8]) -> FindingReport {
    let mut detail = Detail::default();
    detail.field(Label::Position, G::Position::decode(bytes).to_string());
    detail.append(failure.detail.clone());
    FindingReport::new(failure.verdict(), failure.summary.clone(), detail)
}

/// Fewer and lower bytes are a smaller position.
fn shrink<G: Judged>(mut failure: Failure, bytes: &[u8]) -> (Failure, Vec<u8>) {
    let tries = Tries::new(SHRINKING_TRIES);
    let size = |bytes: &[u8]| G::Position::decode(bytes).to_string().len();
    let mut smallest = size(bytes);
    let mut fails = |bytes: &[u8]| {
        if size(bytes) > smallest || tries.are_spent() {
            return false;
        }
        tries.spend(1);
        match diff::check_position(&G::Position::decode(bytes)) {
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
        bytes = delta_debug(bytes, &tries, &mut fails);
        if bytes == before {
            return (failure, bytes);
        }
    }
}
