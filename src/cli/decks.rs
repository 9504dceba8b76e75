//! The decks that `stress` and `compare` give a program, as their options ask.

use std::path::Path;

use anyhow::{Result, ensure};

use super::input::Input;
use super::judging::{Judging, USUAL_TIME};
use crate::generate::stream::Mix;
use crate::judge::{self, Judged};
use crate::model::{Block, Case, Rules, Source};
use crate::program::cards::{Batches, Decks, long_run};
use crate::report::Header;
use crate::run::{Budget, Plan};
use crate::store::FindingStore;

const USUAL_BATCH: u32 = 10_000;

pub(super) fn choose<G: Judged>(options: &Judging, header: Header) -> Result<Decks<G>> {
    let mut decks = match &options.input {
        Some(path) => given_cases::<G>(options, header, path)?,
        None => drawn_cases(options, header)?,
    };
    decks.plan.header.rules = decks.batches.rules.describe::<G>();
    Ok(decks)
}

/// The sample, saved findings, and then the hard suite and fresh decks.
fn drawn_cases<G: Judged>(options: &Judging, header: Header) -> Result<Decks<G>> {
    let header = Header { seed: Some(options.budget.seed(&options.workers)?), ..header };
    let mut budget = options.budget.given().unwrap_or(Budget::usual(USUAL_TIME, None));
    let mut sample = judge::sample();
    // The sample counts towards `--cases`.
    if let Some(limit) = budget.cases {
        sample.truncate(limit as usize);
        budget.cases = Some(limit - sample.len() as u64);
    }
    let mix = if options.uniform { Mix::Uniform } else { Mix::Quick };
    let mut plan = Plan::drawing(header, mix, budget);
    if options.workers.shard().index == 1 {
        plan.first.push(Block::new(Source::Sample, sample));
    }
    let saved = FindingStore::new(&options.out).load()?;
    plan.first.extend(saved.into_iter().filter(|block| block.cases.iter().all(Case::is_standard)));
    let most_in_the_long_run = match (options.batch, options.budget.cases) {
        (Some(_), _) => 0,
        (None, Some(cases)) => long_run::MOST_DECKS.min(cases as usize),
        (None, None) => long_run::MOST_DECKS,
    };
    let batches = Batches {
        rules: options.rule.or(Rules::Only(0)),
        most_cases: options.batch.unwrap_or(USUAL_BATCH) as usize,
        most_in_the_long_run,
        given: None,
    };
    Ok(Decks { plan, batches, input: None, skipped: 0, is_uniform_only: options.uniform })
}

fn given_cases<G: Judged>(options: &Judging, header: Header, path: &Path) -> Result<Decks<G>> {
    let mut input = Input::<G>::open(path)?;
    let mut cases: Vec<_> = input.by_ref().collect::<Result<_, _>>()?;
    input.close(path);
    let read = cases.len();
    cases.retain(Case::is_full_size);
    let skipped = (read - cases.len()) as u64;
    let budget = options.budget.given().unwrap_or(Budget::UNLIMITED);
    cases.truncate(budget.cases.map_or(usize::MAX, |limit| limit as usize));
    ensure!(
        !cases.is_empty(),
        "{} holds no case that the judge's format can carry",
        path.display()
    );
    // A program follows one rule, and a finding says which it was held to.
    let rules = options.rule.or(Rules::of(&cases[0]));

    let digest = sha1_smol::Sha1::from(judge::input(&cases)).digest();
    let header = Header { seed: options.budget.seed, plan: format!("input {digest}"), ..header };
    let shard = options.workers.shard();
    let most_cases = options.batch.unwrap_or(USUAL_BATCH) as usize;
    let input = Some(cases.clone());
    let decks = |plan, given| {
        let batches = Batches { rules, most_cases, most_in_the_long_run: 0, given };
        Decks { plan, batches, input, skipped, is_uniform_only: false }
    };
    // Cases may fail only together, so an input is cut up only when something asks for that.
    if cases.len() <= most_cases && shard.count == 1 && budget.time.is_none() {
        let given = Some(cases.len() as u64);
        let plan = Plan::replaying(
            header,
            vec![Block { file: Some(path.to_owned()), ..Block::new(Source::Input, cases) }],
        );
        return Ok(decks(plan, given));
    }
    let own_blocks = cases.chunks(Block::<G>::SIZE).skip(shard.pick(0) as usize);
    let own_blocks: Vec<_> = own_blocks.step_by(shard.count as usize).map(<[_]>::to_vec).collect();
    let given = Some(own_blocks.iter().map(|cases| cases.len() as u64).sum());
    let blocks = move |nth| Some(Block::new(Source::Input, own_blocks.get(nth as usize)?.clone()));
    Ok(decks(Plan::new(header, budget, Box::new(blocks)), given))
}
