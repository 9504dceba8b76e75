//! `trace`: one game, move by move.

use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use clap::Args;

use super::input::Input;
use super::options::{GameName, RuleOption};
use super::{Status, output};
use crate::isolate::play_out;
use crate::judge::Judged;
use crate::model::Rules;
use crate::text::counted;

/// Show one game move by move, as the naive engine plays it
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck trace 10-20-30 decks.in --case 3
  twindeck trace hit-or-miss findings/hit-or-miss/3fa9c2d41b.finding --give-up stall")]
pub(super) struct Trace {
    game: GameName,
    /// A judge input or a finding; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Which case; a finding's original comes after its small case
    #[arg(long, value_name = "K", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    case: u64,
    #[command(flatten)]
    rule: RuleOption,
}

impl Trace {
    pub fn run(self) -> Result<Status> {
        for_game!(self.game, trace(&self)).map(|()| Status::Clean)
    }
}

fn trace<G: Judged>(options: &Trace) -> Result<()> {
    // Reading to the end shows a missing card further up, which would make this the wrong deck.
    let mut input = Input::<G>::open(&options.file)?;
    let mut wanted = None;
    let mut count = 0;
    for case in &mut input {
        let case = case?;
        count += 1;
        if count == options.case {
            wanted = Some(case);
        }
    }
    input.close(&options.file);
    let case = wanted.with_context(|| {
        format!("there is no case {}: the input has {}", options.case, counted(count, "case"))
    })?;
    let case = options.rule.or(Rules::AsGiven).first(case);
    let (outcome, states) = play_out(&G::oracle(), &case).map_err(Error::msg)?;
    output::print(format!("{case:?}\n{}", G::trace(&case, &outcome, &states)).as_bytes())
}
