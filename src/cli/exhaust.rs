//! `exhaust`: both engines on every deck of a small game.

use anyhow::{Result, bail, ensure};
use clap::{Args, value_parser};

use super::options::GameName;
use super::verify::EngineRun;
use super::{Status, output};
use crate::generate::enumerate::Decks;
use crate::judge::Judged;
use crate::report::Report;
use crate::run::campaign::Campaign;
use crate::text::{counted, grouped};

/// Days of work for one machine.
const MOST_DECKS_A_SHARD: u128 = 10_000_000_000;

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

impl Exhaust {
    pub fn run(self) -> Result<Status> {
        let (decks, settings, plan) =
            match (self.game, [self.piles, self.cards], [self.ranks, self.suits, self.players]) {
                (GameName::TenTwentyThirty, [Some(piles), Some(cards)], [None, None, None]) => (
                    Decks::Sequences { values: 10, cards },
                    vec![piles],
                    format!("--piles {piles} --cards {cards}"),
                ),
                (GameName::HitOrMiss, [None, None], [Some(ranks), Some(suits), Some(players)]) => {
                    ensure!(
                        u32::from(ranks) * u32::from(suits) <= 52,
                        "{ranks} ranks of {suits} suits are more than 52 cards"
                    );
                    let plan = format!("--ranks {ranks} --suits {suits} --players {players}");
                    (Decks::Orderings { ranks, suits }, vec![players, ranks, 0], plan)
                }
                (GameName::TenTwentyThirty, ..) => {
                    bail!("10-20-30 takes --piles and --cards, and no other size")
                }
                (GameName::HitOrMiss, ..) => {
                    bail!("hit-or-miss takes --ranks, --suits and --players, and no other size")
                }
            };
        let count = match decks.count() {
            Some(count)
                if count <= MOST_DECKS_A_SHARD * u128::from(self.engines.workers.shard().count) =>
            {
                count as u64
            }
            count => bail!(
                "{plan} makes {} decks, and the limit is {} a shard: choose a smaller game",
                count.map_or("more than 10^36".to_owned(), grouped),
                grouped(MOST_DECKS_A_SHARD)
            ),
        };
        output::say(&format!("{} to play", counted(count, "deck")));
        output::stop_gently_on_signals()?;
        let report = for_game!(self.game, exhaust(&self.engines, decks, count, settings));
        let (command, shard) = ("exhaust".to_owned(), self.engines.workers.shard);
        self.engines.views.show([Ok(Report { command, plan, shard, ..report })])
    }
}

fn exhaust<G: Judged>(engines: &EngineRun, decks: Decks, count: u64, settings: Vec<u8>) -> Report {
    let shard = engines.workers.shard();
    let progress = output::progress(G::NAME, Some(count / shard.count));
    let campaign = Campaign::<G> { census: Some(G::census_event), ..engines.campaign() };
    campaign.run(Vec::new(), move |nth| decks.block(&settings, shard, nth), &|cases| {
        progress.set_position(cases)
    })
}
