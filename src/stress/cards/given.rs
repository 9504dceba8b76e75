//! The decks that are not drawn: the user's input, the judge's sample and saved findings. Each goes
//! in one run, since its cases may fail only together.

use std::path::Path;

use anyhow::{Result, ensure};

use super::batch::{Batch, Deck};
use super::layout::as_in_file;
use crate::judge::{self, Judged};
use crate::model::{Block, Case, Rules, Shard, Source};
use crate::store::{self, FindingStore};

/// The file of `--input`, read.
pub(crate) struct GivenDecks<'a, G> {
    pub path: &'a Path,
    pub cases: Vec<Case<G>>,
    /// Its bytes, unless it is a finding.
    pub judge_input: Option<Vec<u8>>,
}

impl<G: Judged> GivenDecks<'_, G> {
    /// All that the judge's format can carry, under the rule that was `asked` for or that they name.
    pub(super) fn into_batch(mut self, asked: Option<Rules>) -> Result<(Batch<G>, Rules)> {
        self.cases.retain(Case::is_full_size);
        ensure!(
            !self.cases.is_empty(),
            "{} holds no case that the judge's format can carry",
            self.path.display()
        );
        let rules = asked.unwrap_or(Rules::of(&self.cases[0]));
        let cases: Vec<_> = self.cases.iter().map(|&case| rules.first(case)).collect();
        let batch = match self.judge_input {
            Some(file) => as_in_file(&cases, &file, Source::Input),
            None => of_finding(&cases, self.path, Source::Input),
        };
        Ok((batch, rules))
    }
}

/// Only a shard or the user's own limit on a batch cuts it up.
pub(super) fn cut_up<G: Judged>(
    whole: Batch<G>,
    shard: Shard,
    max: Option<usize>,
) -> Vec<Batch<G>> {
    let max = max.unwrap_or(usize::MAX);
    if shard.count == 1 && whole.decks.len() <= max {
        return vec![whole];
    }
    let blocks = whole.decks.chunks(Block::<G>::SIZE).skip(shard.pick(0) as usize);
    let own: Vec<_> = blocks.step_by(shard.count as usize).flatten().cloned().collect();
    own.chunks(max).map(|decks| Batch::new(decks.to_vec())).collect()
}

/// The first `count` cases of the judge's sample, which is given byte for byte when it is whole.
pub(super) fn sample<G: Judged>(count: usize, rules: Rules) -> Batch<G> {
    let cases: Vec<_> = judge::sample().into_iter().map(|case| rules.first(case)).collect();
    let whole = as_in_file(&cases, G::SAMPLE.as_bytes(), Source::Sample);
    if count < cases.len() { Batch::new(whole.decks[..count].to_vec()) } else { whole }
}

/// Those findings that a judge could give.
pub(super) fn saved<G: Judged>(store: &FindingStore, rules: Rules) -> Result<Vec<Batch<G>>> {
    let mut batches = Vec::new();
    for Block { cases, file, .. } in store.load::<G>()? {
        if let Some(file) = file.filter(|_| cases.iter().all(Case::is_standard)) {
            let cases: Vec<_> = cases.into_iter().map(|case| rules.first(case)).collect();
            batches.push(of_finding(&cases, &file, Source::Saved));
        }
    }
    Ok(batches)
}

/// A finding's layout is in the judge's input beside it, if that is of the same cases.
fn of_finding<G: Judged>(cases: &[Case<G>], finding: &Path, source: Source) -> Batch<G> {
    if let Ok(file) = store::files::read(&finding.with_extension("in"))
        && let Ok(beside) = judge::read_input::<G>(&file[..])
        && judge::input(&beside) == judge::input(cases)
    {
        return as_in_file(cases, &file, source);
    }
    Batch::new(cases.iter().map(|&case| Deck::on_one_line(case, Some(source))).collect())
}
