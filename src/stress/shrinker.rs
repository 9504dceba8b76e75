//! The smallest failing run so far, and the tries that are left to find a smaller one.

use anyhow::{Error, Result};

use super::runner::{Runner, Trial};
use crate::diff::Tries;

/// A run counts once, and once more for each millisecond of the program's own time. So a slow
/// program, a hang or a large input gets some fifteen seconds, whatever the machine's load.
pub(super) const TRIES: u64 = 15_000;

pub(crate) struct Shrinker<'a, T> {
    pub(super) runner: &'a Runner,
    pub(super) tries: &'a Tries,
    /// It stands even if shrinking is interrupted.
    pub(super) best: Trial<T>,
    /// The test on which the program first failed.
    pub(super) original: T,
    pub(super) is_flaky: bool,
    /// What ended the shrinking, such as a full disk.
    pub(super) error: Option<Error>,
}

impl<'a, T: Clone> Shrinker<'a, T> {
    pub(super) fn new(runner: &'a Runner, tries: &'a Tries, best: Trial<T>) -> Self {
        Self { runner, tries, original: best.test.clone(), best, is_flaky: false, error: None }
    }

    /// Pays for a try. One that could not be made ends the shrinking.
    pub(super) fn spend(&mut self, tried: Result<Trial<T>>) -> Option<Trial<T>> {
        match tried {
            Ok(trial) => {
                self.tries.spend(1 + trial.attempt.run.judged_time().as_millis() as u64);
                Some(trial)
            }
            Err(error) => {
                self.tries.spend(u64::MAX);
                self.error.get_or_insert(error);
                None
            }
        }
    }
}
