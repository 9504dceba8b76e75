//! `exhaust`: both engines on every deck of a small game.

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};

use super::options::GameName;
use super::output::ProgressLine;
use super::verify::EngineRun;
use super::{Status, output};
use crate::diff::isolate::interrupt_on_signals;
use crate::generate::enumerate::SmallDecks;
use crate::judge::BuiltIn;
use crate::report::{Command, Header, Report};
use crate::run::{Budget, Plan, Statistics, play};
use crate::text::{counted, grouped};

/// Days of work for one machine.
const MAX_DECKS_A_SHARD: u128 = 10_000_000_000;

/// Check both engines on every deck of a small game, and count the outcomes
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck exhaust 10-20-30 --piles 1 --cards 5
  twindeck exhaust hit-or-miss --ranks 5 --suits 2 --players 4")]
pub(super) struct Exhaust {
    game: GameName,
    /// 10-20-30: the number of piles
    #[arg(long, value_name = "P", value_parser = value_parser!(u8).range(1..=7))]
    piles: Option<u8>,
    /// 10-20-30: the number of cards, each of any value
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=52))]
    cards: Option<u8>,
    /// Hit or Miss: the number of ranks
    #[arg(long, value_name = "R", value_parser = value_parser!(u8).range(1..=13))]
    ranks: Option<u8>,
    /// Hit or Miss: the number of cards of each rank
    #[arg(long, value_name = "S", value_parser = value_parser!(u8).range(1..=52))]
    suits: Option<u8>,
    /// Hit or Miss: the number of players
    #[arg(long, value_name = "P", value_parser = value_parser!(u8).range(1..=10))]
    players: Option<u8>,
    #[command(flatten)]
    engines: EngineRun,
}

/// The sizes that were asked for.
struct SmallGame {
    decks: SmallDecks,
    settings: Vec<u8>,
    /// The flags that give it.
    flags: String,
}

impl Exhaust {
    pub fn run(self) -> Result<Status> {
        let game = self.small_game()?;
        let most = MAX_DECKS_A_SHARD * u128::from(self.engines.workers.shard().count);
        let count = match game.decks.count() {
            Some(count) if count <= most => count as u64,
            count => bail!(
                "{} makes {} decks, and the limit is {} a shard: choose a smaller game",
                game.flags,
                count.map_or("more than 10^36".to_owned(), grouped),
                grouped(MAX_DECKS_A_SHARD)
            ),
        };
        output::say(&format!("{} to play", counted(count, "deck")));
        interrupt_on_signals()?;
        let report = exhaust(self.game.built_in(), &self.engines, game, count);
        Ok(self.engines.views.show([Ok(report)]))
    }

    fn small_game(&self) -> Result<SmallGame> {
        match (self.game, [self.piles, self.cards], [self.ranks, self.suits, self.players]) {
            (GameName::TenTwentyThirty, [Some(piles), Some(cards)], [None, None, None]) => {
                Ok(SmallGame {
                    decks: SmallDecks::Sequences { values: 10, cards },
                    settings: vec![piles],
                    flags: format!("--piles {piles} --cards {cards}"),
                })
            }
            (GameName::HitOrMiss, [None, None], [Some(ranks), Some(suits), Some(players)]) => {
                ensure!(
                    u32::from(ranks) * u32::from(suits) <= 52,
                    "{ranks} ranks of {suits} suits are more than 52 cards"
                );
                Ok(SmallGame {
                    decks: SmallDecks::Orderings { ranks, suits },
                    settings: vec![players, ranks, 0],
                    flags: format!("--ranks {ranks} --suits {suits} --players {players}"),
                })
            }
            (GameName::TenTwentyThirty, ..) => {
                bail!("10-20-30 takes --piles and --cards, and no other size")
            }
            (GameName::HitOrMiss, ..) => {
                bail!("hit-or-miss takes --ranks, --suits and --players, and no other size")
            }
        }
    }
}

fn exhaust(
    built_in: &'static BuiltIn,
    engines: &EngineRun,
    small: SmallGame,
    count: u64,
) -> Report {
    let SmallGame { decks, settings, flags } = small;
    let game = built_in.game;
    let shard = engines.workers.shard();
    let header =
        Header { plan: flags, shard: engines.workers.shard, ..Header::new(Command::Exhaust) };
    let blocks = Box::new(move |nth| decks.block(game, &settings, shard, nth));
    let mut harness = engines.harness(built_in);
    harness.statistics = Statistics::Events(built_in.census_event);
    let line = ProgressLine::new(game.name, Some(count / shard.count));
    play(harness, Plan::new(game, header, Budget::UNLIMITED, blocks), &|progress| {
        line.show(progress)
    })
}
