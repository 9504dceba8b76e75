//! `trace`: one game, move by move.

use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use clap::Args;

use super::input::Input;
use super::options::{GameName, RuleOption};
use super::{Status, output};
use crate::diff::isolate::{Role, play_out, record_with};
use crate::diff::{Stepper, batch};
use crate::judge::{self, Judged};
use crate::model::{Case, Position, Rules, State};
use crate::simd::Simd;
use crate::snapshot;
use crate::store::{CaseFile, FileError, FuzzerFile, Target};
use crate::text::counted;

/// Show one game move by move, as the naive engine plays it
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck trace 10-20-30 decks.in --case 3
  twindeck trace hit-or-miss findings/hit-or-miss/3fa9c2d41b.finding --side-by-side")]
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
    /// The game itself, in place of a file, such as 'piles=1 cards=6 8 1 8 6'
    #[arg(long, value_name = "CASE", conflicts_with_all = ["file", "case"])]
    deck: Option<String>,
    /// Show the fast engine's states beside the naive one's, at the first SIMD level that differs
    #[arg(long, conflicts_with = "moves")]
    side_by_side: bool,
    #[command(flatten)]
    rule: RuleOption,
}

impl Trace {
    pub fn run(self) -> Result<Status> {
        for_game!(self.game, trace(&self)).map(|()| Status::Clean)
    }
}

fn trace<G: Judged>(options: &Trace) -> Result<()> {
    // A finding of several cases fails only as a batch.
    let mut batch = Vec::new();
    let case = if let Some(deck) = &options.deck {
        deck.parse().context("--deck is not a case of this game")?
    } else if let Some(file) =
        FuzzerFile::read(&options.file)?.filter(FuzzerFile::is_meant_as_bytes)
    {
        if file.target() == Some(Target::Position) {
            return trace_position::<G>(&G::Position::decode(&file.bytes));
        }
        chosen(options, file.blocks::<G>().into_iter().flat_map(|block| block.cases).map(Ok))?
    } else {
        let file = CaseFile::<G>::open(&options.file)?;
        if let CaseFile::Finding(finding) = &file {
            batch.clone_from(&finding.cases);
        }
        let mut input = Input::new(&options.file, file)?;
        let case = chosen(options, &mut input)?;
        input.close(&options.file);
        case
    };
    let case = options.rule.or(Rules::AsGiven).first(case);
    let (outcome, states) = play_out(&G::oracle(), &case).map_err(Error::msg)?;
    let text = if options.moves {
        snapshot::moves(&G::oracle(), &case)
    } else if options.side_by_side {
        let at = options.case as usize - 1;
        let lane = (batch.len() > 1 && batch.get(at) == Some(&case)).then_some((&batch[..], at));
        format!("{case:?}\n{}", side_by_side(&case, &outcome, lane))
    } else {
        format!("{case:?}\n{}", G::trace(&case, &outcome, &states))
    };
    output::print(text.as_bytes())
}

/// The fast engine at the first level that goes wrong, or else at the last, beside the naive one.
fn side_by_side<G: Judged>(
    case: &Case<G>,
    outcome: &G::Outcome,
    lane: Option<(&[Case<G>], usize)>,
) -> String {
    let engines = judge::engines::<G>(&Simd::available());
    let failure = match lane {
        Some((cases, at)) => batch::check_lane(&engines, cases, at).err(),
        None => batch::check_all(&engines, &[*case]).err(),
    };
    let (role, verdict) = match failure {
        Some(failure) => (failure.engine, failure.summary),
        None => (Role::Checked(engines.checked.len() - 1), format!("both end with \"{outcome}\"")),
    };
    format!("{}{verdict}\n", Stepper::beside(&engines, role, case, lane).to_detail())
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
