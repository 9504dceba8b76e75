//! `trace`: one game, move by move.

use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use clap::Args;

use super::input::Input;
use super::options::{GameName, RuleOption};
use super::{Status, output};
use crate::diff::isolate::{Role, play_out, record_with};
use crate::judge::Judged;
use crate::model::{Case, Position, Rules, State};
use crate::snapshot;
use crate::store::{FileError, FuzzerFile, Target};
use crate::text::counted;

/// Show one game move by move, as the naive engine plays it
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck trace 10-20-30 decks.in --case 3
  twindeck trace hit-or-miss findings/hit-or-miss/3fa9c2d41b.finding --give-up stall")]
pub(super) struct Trace {
    game: GameName,
    /// A judge input, a finding or a libFuzzer artifact; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Which case; a finding's original comes after its small case
    #[arg(long, value_name = "K", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    case: u64,
    /// Print the short lines that snapshots hold
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    rule: RuleOption,
}

impl Trace {
    pub fn run(self) -> Result<Status> {
        for_game!(self.game, trace(&self)).map(|()| Status::Clean)
    }
}

fn trace<G: Judged>(options: &Trace) -> Result<()> {
    let case = match FuzzerFile::read(&options.file)?.filter(FuzzerFile::is_meant_as_bytes) {
        Some(file) if file.target() == Some(Target::Position) => {
            return trace_position::<G>(&G::Position::decode(&file.bytes));
        }
        Some(file) => {
            chosen(options, file.blocks::<G>().into_iter().flat_map(|b| b.cases).map(Ok))?
        }
        None => {
            let mut input = Input::<G>::open(&options.file)?;
            let case = chosen(options, &mut input)?;
            input.close(&options.file);
            case
        }
    };
    let case = options.rule.or(Rules::AsGiven).first(case);
    let (outcome, states) = play_out(&G::oracle(), &case).map_err(Error::msg)?;
    if options.moves {
        return output::print(snapshot::moves(&G::oracle(), &case).as_bytes());
    }
    output::print(format!("{case:?}\n{}", G::trace(&case, &outcome, &states)).as_bytes())
}

/// Reading to the end shows a missing card further up, which would make this the wrong deck.
fn chosen<G: Judged>(
    options: &Trace,
    cases: impl Iterator<Item = Result<Case<G>, FileError>>,
) -> Result<Case<G>> {
    let mut wanted = None;
    let mut count = 0;
    for case in cases {
        let case = case?;
        count += 1;
        if count == options.case {
            wanted = Some(case);
        }
    }
    wanted.with_context(|| {
        format!("there is no case {}: the input has {}", options.case, counted(count, "case"))
    })
}

fn trace_position<G: Judged>(position: &G::Position) -> Result<()> {
    let mut states = Vec::new();
    let outcome =
        record_with::<G>(Role::Helper, &[], &mut states, |show| position.play_naively(show));
    let mut text = format!("{position}\n");
    for (at, state) in states.iter().enumerate() {
        let rows = state
            .rows_after(&states[..at])
            .into_iter()
            .map(|(label, cards)| format!(" | {label}: {cards}"));
        text += &format!("{}{}\n", state.title(), rows.collect::<String>());
    }
    let outcome = outcome.ok().context("the game is too long for the naive engine")?;
    output::print(format!("{text}{outcome}\n").as_bytes())
}
