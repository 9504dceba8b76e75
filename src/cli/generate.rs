//! `gen`: writes a judge input.

use anyhow::Result;
use clap::Args;

use super::options::{GameName, seed_or_drawn};
use super::{Status, output};
use crate::generate::stream::{Mix, Stream};
use crate::generate::suite;
use crate::judge::{self, Judged};
use crate::report::Shard;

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
        for_game!(self.game, generate(&self)).map(|()| Status::Clean)
    }
}

fn generate<G: Judged>(options: &Generate) -> Result<()> {
    let count = options.cases.unwrap_or(u64::MAX);
    if options.hard {
        let cases: Vec<_> =
            suite::embedded::<G>().iter().zip(0..count).map(|(entry, _)| entry.case).collect();
        return output::print(&judge::input(&cases));
    }
    let stream =
        Stream::<G>::new(seed_or_drawn(options.seed), Mix::Uniform, Some(count), Shard::WHOLE);
    let (head, tail) = judge::frame::<G>(count);
    let mut text = head.into_bytes();
    for block in (0..).map_while(|nth| stream.block(nth)) {
        block.cases.iter().for_each(|case| judge::write_case(&mut text, case));
        output::print(&text)?;
        text.clear();
    }
    output::print(&[&text, tail.as_bytes()].concat())
}
