//! The check behind the `*_position` targets, which start in the middle of a game.

use super::crash::save_artifact;
use super::{hang, tally};
use crate::diff::isolate::install_panic_hook;
use crate::diff::{self, Detail, Failure, Label, Tries, delta_debug};
use crate::judge::Judged;
use crate::model::Position;
use crate::report::{FindingReport, Owner};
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
    tally::open::<G>(|| {
        "each fast path at each level against naive, from the middle of a game".to_owned()
    });
    let failure = match diff::check_position(&G::Position::decode(bytes)) {
        Ok(count) => return tally::add(|tally| tally.count_in_lockstep(count.is_some().into())),
        Err(failure) => failure,
    };
    let (failure, bytes) = shrink::<G>(*failure, bytes);
    let mut report = position_finding::<G>(&failure, &bytes);
    save_artifact::<G>(&bytes, "position", &mut report);
    let path = report.file.as_ref().map(|path| shell_path(path.as_ref()));
    report.trace = path.map(|path| format!("twindeck trace {} {path}", G::NAME));
    tally::close();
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
