//! `trace`: one game, move by move.

use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use clap::Args;

use super::input::Input;
use super::options::{GameName, RuleOption};
use super::{Status, output};
use crate::diff::isolate::Role;
use crate::diff::{Place, Stepper, play_out};
use crate::judge::BuiltIn;
use crate::model::{Answer, Moves, PlainCase, Rules};
use crate::simd::Cpu;
use crate::snapshot::moves_of;
use crate::store::{CaseFile, FileError, FuzzTarget, FuzzerFile};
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
        trace(&self).map(|()| Status::Clean)
    }
}

fn trace(options: &Trace) -> Result<()> {
    let (built_in, game) = (options.game.built_in(), options.game.game());
    // A finding of several cases fails only as a batch.
    let mut batch = Vec::new();
    let case = if let Some(deck) = &options.deck {
        game.parse(deck).context("--deck is not a case of this game")?
    } else if let Some(file) =
        FuzzerFile::read(&options.file)?.filter(FuzzerFile::is_meant_as_bytes)
    {
        if file.target() == Some(FuzzTarget::Position) {
            return trace_position(built_in, &file.bytes);
        }
        chosen(
            options,
            file.parts(game).iter().flat_map(|part| part.in_play.cases()).copied().map(Ok),
        )?
    } else {
        let file = CaseFile::open(game, &options.file)?;
        if let CaseFile::Finding(finding) = &file {
            batch.clone_from(&finding.cases);
        }
        let mut input = Input::new(game, &options.file, file)?;
        let case = chosen(options, &mut input)?;
        input.close(&options.file);
        case
    };
    let case = options.rule.or(Rules::AsGiven).first(case);
    let (outcome, states) = play_out(&case).map_err(Error::msg)?;
    let text = if options.moves {
        moves_of((game.oracle)(), &case)
    } else if options.side_by_side {
        let at = options.case as usize - 1;
        let is_in_a_batch = batch.len() > 1 && batch.get(at) == Some(&case);
        let (cases, place) =
            if is_in_a_batch { (batch, Place::Lane(at)) } else { (vec![case], Place::Alone) };
        format!("{case:?}\n{}", side_by_side(built_in, &cases, place, &outcome))
    } else {
        format!("{case:?}\n{}", (built_in.trace)(&case, &outcome, &states))
    };
    output::print(text.as_bytes())
}

/// The fast engine at the first level that goes wrong, or else at the last, beside the naive one.
fn side_by_side(built_in: &BuiltIn, cases: &[PlainCase], place: Place, outcome: &Answer) -> String {
    let engines = built_in.engines(&Vec::from_iter(Cpu::all()));
    let (role, verdict) = match engines
        .checked_roles()
        .find_map(|role| engines.check_again(role, cases, place).0)
    {
        Some(failure) => (failure.engine, failure.summary),
        None => (Role::Checked(engines.checked.len() - 1), format!("both end with \"{outcome}\"")),
    };
    format!("{}{verdict}\n", Stepper::beside(&engines, role, cases, place).to_detail())
}

/// Reading to the end shows a missing card further up, which would make this the wrong deck.
fn chosen(
    options: &Trace,
    cases: impl Iterator<Item = Result<PlainCase, FileError>>,
) -> Result<PlainCase> {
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

fn trace_position(built_in: &BuiltIn, bytes: &[u8]) -> Result<()> {
    let (position, mut moves) = ((built_in.position)(bytes, &[]), Moves::default());
    let outcome = position.play_naively(bytes, &mut moves);
    let mut text = format!("{}\n", position.text);
    for at in 0..moves.len() {
        let rows = moves
            .rows(at, &moves, at)
            .into_iter()
            .map(|(label, cards)| format!(" | {label}: {cards}"));
        text += &format!("{}{}\n", moves.title(at), rows.collect::<String>());
    }
    let outcome = outcome.ok().context("the game is too long for the naive engine")?;
    output::print(format!("{text}{outcome}\n").as_bytes())
}
