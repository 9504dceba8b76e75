//! The decks that are not drawn: the user's input, the judge's sample and saved findings. Each goes
//! in one run, since its cases may fail only together.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::answers::Answers;
use super::batch::{Batch, Deck};
use super::layout::as_in_file;
use crate::judge::{self, BuiltIn};
use crate::model::{Block, PlainCase, Rules, Shard, Source};
use crate::store::{self, FindingStore, Saved};

/// The naive engine answers this many decks of a long input, in a second or so.
const ANSWERED_BY_NAIVE: usize = 10_000;

/// The file of `--input`, read.
pub(crate) struct GivenDecks<'a> {
    pub path: &'a Path,
    pub cases: Vec<PlainCase>,
    /// Its bytes, unless it is a finding.
    pub judge_input: Option<Vec<u8>>,
}

impl GivenDecks<'_> {
    /// All that the judge's format can carry, under the rule that was `asked` for or that they name.
    pub(super) fn into_batch(
        mut self,
        answers: &Arc<Answers>,
        asked: Option<Rules>,
    ) -> Result<(Batch, Rules)> {
        self.cases.retain(PlainCase::is_full_size);
        ensure!(
            !self.cases.is_empty(),
            "{} holds no case that the judge's format can carry",
            self.path.display()
        );
        let rules = asked.unwrap_or(Rules::of(&self.cases[0]));
        let cases: Vec<_> = self.cases.iter().map(|&case| rules.first(case)).collect();
        answers.ask_naive(cases.iter().take(ANSWERED_BY_NAIVE).copied().collect());
        let batch = match self.judge_input {
            Some(file) => as_in_file(answers, &cases, &file, Source::Input),
            None => of_finding(answers, &cases, self.path, Source::Input),
        };
        Ok((batch, rules))
    }
}

/// Only a shard or the user's own limit on a batch cuts it up.
pub(super) fn cut_up(whole: Batch, shard: Shard, max: Option<usize>) -> Vec<Batch> {
    let max = max.unwrap_or(usize::MAX);
    if shard.count == 1 && whole.decks.len() <= max {
        return vec![whole];
    }
    let blocks = whole.decks.chunks(Block::SIZE).skip(shard.pick(0) as usize);
    let own: Vec<_> = blocks.step_by(shard.count as usize).flatten().cloned().collect();
    own.chunks(max).map(|decks| Batch::new(&whole.answers, decks.to_vec())).collect()
}

/// The first `count` cases of the judge's sample, which is given byte for byte when it is whole.
pub(super) fn sample(
    built_in: &BuiltIn,
    answers: &Arc<Answers>,
    count: usize,
    rules: Rules,
) -> Batch {
    let cases: Vec<_> = built_in.sample_cases().into_iter().map(|case| rules.first(case)).collect();
    answers.ask_naive(cases.clone());
    let whole = as_in_file(answers, &cases, built_in.sample.as_bytes(), Source::Sample);
    if count < cases.len() { Batch::new(answers, whole.decks[..count].to_vec()) } else { whole }
}

/// Those findings that a judge could give.
pub(super) fn saved(
    answers: &Arc<Answers>,
    store: &FindingStore,
    rules: Rules,
) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    for Saved { file, earlier, parts, .. } in store.load(answers.game)? {
        for part in parts {
            let cases = Vec::from_iter(
                earlier.iter().chain(part.in_play.cases()).map(|&case| rules.first(case)),
            );
            if !cases.is_empty() && cases.iter().all(PlainCase::is_standard) {
                answers.ask_naive(cases.iter().take(ANSWERED_BY_NAIVE).copied().collect());
                batches.push(of_finding(answers, &cases, &file, Source::Saved));
            }
        }
    }
    Ok(batches)
}

/// A finding's layout is in the judge's input beside it, if that is of the same cases.
fn of_finding(
    answers: &Arc<Answers>,
    cases: &[PlainCase],
    finding: &Path,
    source: Source,
) -> Batch {
    if let Ok(file) = store::files::read(&finding.with_extension("in"))
        && let Ok(beside) = judge::read_plainly(answers.game, &file[..])
        && judge::input(answers.game, &beside) == judge::input(answers.game, cases)
    {
        return as_in_file(answers, cases, &file, source);
    }
    Batch::new(answers, cases.iter().map(|&case| Deck::on_one_line(case, Some(source))).collect())
}
