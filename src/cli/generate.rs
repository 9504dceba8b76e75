//! `gen`: writes a judge input.

use anyhow::Result;
use clap::Args;

use super::options::{GameName, seed_or_drawn};
use super::{Status, output};
use crate::generate::suite;
use crate::judge;
use crate::model::random::shuffles_of;

/// About what a pipe holds.
const PRINTED_BYTES: usize = 1 << 15;

/// Write a judge input of uniform standard decks, or the hard suite
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck gen 10-20-30 --cases 1000 --seed 7 > decks.in
  twindeck gen hit-or-miss --hard > hard.in")]
pub(super) struct Generate {
    game: GameName,
    /// How many cases; with --hard, the most to write
    #[arg(long, value_name = "N", required_unless_present = "hard")]
    cases: Option<u64>,
    /// Write the hard suite: rare games that long searches found
    #[arg(long)]
    hard: bool,
    /// Choose the decks [default: drawn and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Generate {
    pub fn run(self) -> Result<Status> {
        generate(&self).map(|()| Status::Clean)
    }
}

fn generate(options: &Generate) -> Result<()> {
    let game = options.game.game();
    let count = options.cases.unwrap_or(u64::MAX);
    if options.hard {
        let mut cases = suite::cases(game);
        cases.truncate(count as usize);
        return output::print(&judge::input(game, &cases));
    }
    let mut text = judge::head(game, count).into_bytes();
    for (_, case) in (0..count).zip(shuffles_of(game, seed_or_drawn(options.seed))) {
        judge::write_case(&mut text, &case);
        if text.len() >= PRINTED_BYTES {
            output::print(&text)?;
            text.clear();
        }
    }
    text.extend(judge::tail(game).bytes());
    output::print(&text)
}
