//! The way in from a cargo-fuzz target.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::arguments::log_uniform;
use super::draw::{MAX_LENGTH, draw};
use super::edit::edit;
use super::fuzz_input;
use super::kinds::Kinds;
use super::pair::{Pair, PlainPair};
use super::play::{Comparing, Fault, play};
use super::search::folder_in;
use super::settle::Subject;
use super::trial::{Trial, count_kinds};
use crate::diff::isolate::{Guards, Loss, Watch, lock};
use crate::fuzz::target::{self, Target, refuse_to_check_nothing};
use crate::fuzz::{crash, ledger, tally};
use crate::model::random::rng_for;
use crate::report::{Command, FindingReport, Header, Report};
use crate::run::Rerun;
use crate::store::{FileError, FindingStore};

/// Checks a pair on the run that a fuzzer's bytes give. It prints what it has checked, and saves a
/// shrunk finding beside the artifact, as the [targets for games](crate::fuzz) do.
///
/// ```no_run
/// # macro_rules! fuzz_target { ($target:expr) => { let _ = $target; } }
/// # macro_rules! fuzz_mutator { ($mutator:expr) => { let _ = $mutator; } }
/// # fn target<Maps: twindeck::ops::Pair>() {
/// use twindeck::ops;
///
/// fuzz_target!(|bytes: &[u8]| ops::fuzz::<Maps>(bytes));
/// fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
///     ops::mutate::<Maps>(data, size, max, seed)
/// });
/// # }
/// ```
///
/// # Panics
/// On a difference, with the shrunk operations and the first wrong one.
#[track_caller]
pub fn fuzz<P: Pair>(bytes: &[u8]) {
    check_input(subject_of(PlainPair::of::<P>()), bytes);
}

/// A body for `fuzz_mutator!` in a [`fuzz`] target. It brings the runs that a
/// [`Search`](super::Search) draws, and edits whole operations, so do not leave it out.
pub fn mutate<P: Pair>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    next_input(&subject_of(PlainPair::of::<P>()).kinds, (data, size, max_size), seed)
}

/// The kinds are learnt once, since libFuzzer gives a target nowhere to keep them.
fn subject_of(pair: PlainPair) -> Arc<Subject> {
    static KNOWN: Mutex<Vec<Arc<Subject>>> = Mutex::new(Vec::new());
    let known = &mut *lock(&KNOWN);
    if let Some(subject) = known.iter().find(|subject| subject.kinds.pair.type_id == pair.type_id) {
        return subject.clone();
    }
    // Outside a build by cargo-fuzz, the caller is an ordinary test and wants no files.
    let (folder, rerun) = match cfg!(fuzzing) {
        true => (Some(crash::artifact_folder()), Rerun::FuzzTarget(Some(crash::cargo_fuzz_run()))),
        false => (None, Rerun::Nowhere),
    };
    let subject = Arc::new(Subject {
        kinds: Arc::new(Kinds::of(pair)),
        guards: Guards::default(),
        folder,
        rerun,
    });
    known.push(subject.clone());
    subject
}

#[track_caller]
fn check_input(subject: Arc<Subject>, bytes: &[u8]) {
    let (own, kinds, bytes) = (subject.clone(), subject.kinds.clone(), bytes.to_vec());
    let open_the_tally = || {
        let names = Vec::from_iter(kinds.all.iter().map(|kind| kind.name.clone()));
        let checked =
            format!("{}: runs of {}\n{}", kinds.pair.name, names.join(", "), crash::if_it_dies());
        tally::open_for_operations(&checked, names);
    };
    let check = move |_: &Watch| {
        if cfg!(fuzzing) {
            crash::note_in_play(&bytes);
        }
        let done = match play(&own.kinds.pair, &fuzz_input::decode(&bytes), Comparing::AtDoublings)
        {
            Ok(done) => done,
            Err(fault) => return Some(settle(&own, fault)),
        };
        refuse_to_check_nothing(!done.is_empty());
        let names = own.kinds.all.iter().map(|kind| &*kind.name);
        tally::add(|tally| {
            tally.count_run(&Vec::from_iter(names.zip(count_kinds(&own.kinds, &done))))
        });
        None
    };
    target::run(subject, &open_the_tally, Box::new(check));
}

fn settle(subject: &Subject, fault: Fault) -> FindingReport {
    let mut report = subject.settle(fault);
    crash::offer_to_keep(&mut report, &folder_in(FindingStore::DEFAULT_FOLDER));
    report
}

impl Target for Subject {
    fn name(&self) -> String {
        self.kinds.pair.name.to_owned()
    }

    fn empty_report(&self) -> Report {
        Report::titled(self.kinds.pair.name, Header::new(Command::Ops))
    }

    fn settle_loss(&self, loss: Loss, _: &Watch) -> FindingReport {
        settle(self, loss.into())
    }

    fn replay(&self, path: &Path) -> Result<Report, FileError> {
        let mut trial = Trial::new(Self { folder: None, ..self.clone() }, None);
        trial.replay(path)?;
        Ok(trial.finish(false))
    }
}

/// A third of the inputs are fresh, a third go on from the corpus's, and a third are edits of it.
fn next_input(
    kinds: &Kinds,
    (data, size, max_size): (&mut [u8], usize, usize),
    seed: u32,
) -> usize {
    let rng = &mut rng_for(seed.into(), ledger::stream_of_this_process());
    let mut run = fuzz_input::decode(&data[..size]);
    let (choice, length) = (rng.u8(..3), log_uniform(rng, MAX_LENGTH));
    match choice {
        0 if !run.is_empty() => edit(kinds, rng, &mut run),
        1 => run.extend(draw(kinds, rng, length.min(run.len().max(1)))),
        _ => run = draw(kinds, rng, length),
    }
    let bytes = fuzz_input::encode(&run, max_size.min(data.len()));
    data[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
}
