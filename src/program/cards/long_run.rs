//! One run of so many different decks that a 32-bit key of the deck collides.

use std::time::Duration;

use anyhow::Result;

use super::layout::Layout;
use super::trial::Trial;
use crate::generate::decks::shuffles;
use crate::judge::Judged;
use crate::model::{Case, Rules, Verdict};
use crate::program::runner::Runner;
use crate::text::grouped;

/// Seven pairs of these are expected to share a key, so all are apart once in 1,400 runs.
pub(crate) const MOST_DECKS: usize = 250_000;
pub(super) const MOST_WORK: Duration = Duration::from_secs(3);
/// A run that takes this many times the time foreseen has hung, or slows as it fills up.
const PATIENCE: u32 = 3;

pub(super) struct LongRun<'a> {
    pub runner: &'a Runner<'a>,
    pub rules: Rules,
    pub seed: u64,
    pub most_decks: usize,
    pub work: Duration,
    /// No finding needs more cases than this.
    pub usual_batch: usize,
}

pub(super) enum LongResult<G: Judged> {
    /// The number of decks, which is 0 if no more fit than in a usual batch.
    Passed(usize),
    Failed(Box<Trial<G>>),
    /// It fails on nothing shorter. Judges give far less, so this is only a note.
    Overflowed(String),
}

impl LongRun<'_> {
    pub fn run<G: Judged>(&self) -> Result<LongResult<G>> {
        let runner = self.runner;
        let decks = || shuffles::<G>(self.seed).map(|case| self.rules.first(smallest(case)));
        // These games are shorter than the rare ones that set the usual pace.
        let few: Vec<_> = decks().take(runner.pace().usual_size().min(self.usual_batch)).collect();
        let first = runner.settle(&few, &Layout::CaseToALine)?;
        if first.attempt.verdict > Verdict::PE {
            return Ok(LongResult::Failed(Box::new(first)));
        }
        let fitting = few.len() as f64 * self.work.div_duration_f64(first.attempt.run.time);
        let cases: Vec<_> = decks().take(self.most_decks.min(fitting as usize)).collect();
        if cases.len() <= self.usual_batch {
            return Ok(LongResult::Passed(0));
        }
        let time = runner.timeout + PATIENCE * self.work;
        let whole = runner.trial(&cases, &Layout::CaseToALine, time)?;
        if whole.attempt.verdict <= Verdict::PE {
            return Ok(LongResult::Passed(cases.len()));
        }
        Ok(match self.failing_piece(&whole)? {
            Some(piece) => LongResult::Failed(Box::new(piece)),
            None => LongResult::Overflowed(format!(
                "the program {} on {} decks in one run, though on no {} of them; a larger --batch counts that as a failure",
                whole.attempt.cause,
                grouped(cases.len() as u64),
                grouped(self.usual_batch as u64),
            )),
        })
    }

    /// Each piece ends with the first case that was answered wrongly, so a collision's pair meets.
    fn failing_piece<G: Judged>(&self, whole: &Trial<G>) -> Result<Option<Trial<G>>> {
        let wrong_line = whole.difference(false).map_or(0, |(line, ..)| line);
        let wrong = wrong_line.min(whole.cases.len() - 1);
        let suspects = match whole.attempt.verdict {
            Verdict::WA => &whole.cases[..=wrong],
            // The usual batches look for leaks.
            Verdict::MLE => &[],
            // Answers that were not yet written out hide where it stopped.
            _ => &whole.cases[..],
        };
        for piece in suspects.chunks(self.usual_batch - 1) {
            let cases = [piece, &[whole.cases[wrong]]].concat();
            let trial = self.runner.settle(&cases, &Layout::CaseToALine)?;
            if trial.attempt.verdict > Verdict::PE {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }
}

/// The quickest standard game on the same deck.
fn smallest<G: Judged>(mut case: Case<G>) -> Case<G> {
    for (index, setting) in G::SETTINGS.iter().enumerate() {
        case = case.with_setting(index, *setting.standard.start());
    }
    case
}
