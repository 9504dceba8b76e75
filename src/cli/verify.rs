//! `verify`: the fast engines against the naive ones.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use clap::{Args, ValueEnum};

use super::Status;
use super::options::{Budget, GameName, RuleOption, SimdOption, Workers};
use super::output::{self, Views};
use crate::generate::stream::{Mix, Rules, Stream};
use crate::judge::{self, Judged};
use crate::report::Report;
use crate::run::campaign::Campaign;
use crate::store::saved;
use crate::text::shell_word;

/// Play the fast engines against the naive ones, move by move
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck verify                                  both games, ten seconds in all
  twindeck verify hit-or-miss --cases 1000000 --seed 7
  twindeck verify --time 5m --junit report.xml --html report.html")]
pub(super) struct Verify {
    /// The game [default: both]
    game: Option<GameName>,
    #[command(flatten)]
    budget: Budget,
    /// Play uniform shuffles only: no hard suite, rare decks or small games
    #[arg(long)]
    uniform: bool,
    #[command(flatten)]
    engines: EngineRun,
}

/// What `verify` and `exhaust` have in common.
#[derive(Args)]
pub(super) struct EngineRun {
    #[command(flatten)]
    rule: RuleOption,
    #[command(flatten)]
    pub workers: Workers,
    #[command(flatten)]
    simd: SimdOption,
    /// The folder for findings
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    pub views: Views,
}

impl EngineRun {
    pub fn campaign<G: Judged>(&self) -> Campaign<G> {
        let (rules, jobs, out) =
            (self.rule.or(Rules::All), self.workers.jobs(), Some(self.out.clone()));
        Campaign { rules, jobs, out, ..engine_campaign(&self.simd) }
    }
}

pub(super) fn engine_campaign<G: Judged>(simd: &SimdOption) -> Campaign<G> {
    Campaign::new(judge::engines(&simd.levels()), replay_command)
}

pub(super) fn replay_command(path: &Path) -> String {
    format!("twindeck replay {}", shell_word(path))
}

impl Verify {
    pub fn run(self) -> Result<Status> {
        let games = self.game.as_ref().map_or(GameName::value_variants(), std::slice::from_ref);
        let seed = self.budget.seed(&self.engines.workers)?;
        output::stop_gently_on_signals()?;
        self.engines.views.show(
            games.iter().map(|&game| for_game!(game, verify(&self, seed, games.len() as u32))),
        )
    }
}

fn verify<G: Judged>(options: &Verify, seed: u64, games: u32) -> Result<Report> {
    let Verify { budget, engines, .. } = options;
    let mix = if options.uniform { Mix::Uniform } else { Mix::AnySize };
    let saved = saved::load_findings(&engines.out).map_err(Error::msg)?;
    let stream = Stream::<G>::new(seed, mix, budget.cases, engines.workers.shard());
    let progress =
        output::progress(G::NAME, budget.cases.map(|cases| cases / engines.workers.shard().count));
    let plan = format!("{}, {}", budget.plan(), stream.describe());
    let campaign =
        Campaign { time: budget.time_or(10).map(|time| time / games), ..engines.campaign() };
    let report =
        campaign.run(saved, move |nth| stream.block(nth), &|cases| progress.set_position(cases));
    Ok(Report {
        command: "verify".to_owned(),
        seed: Some(seed),
        plan,
        shard: engines.workers.shard,
        ..report
    })
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::Command;
    use crate::games::TenTwentyThirty;
    use crate::games::ten_twenty_thirty::{Case, Naive, Outcome};
    use crate::generate::enumerate::Decks;
    use crate::model::Engine;
    use crate::report::Shard;

    /// The binary holds no faulty engine, so one is added to what the options set up.
    #[test]
    fn a_fault_on_one_deck_in_all_is_saved_and_gives_exit_1() {
        let out = tempfile::tempdir().unwrap();
        let words = ["twindeck", "verify", "--out", out.path().to_str().unwrap()];
        let Command::Verify(options) = Command::parse_from(words) else { unreachable!() };
        let mut campaign = options.engines.campaign::<TenTwentyThirty>();
        let faulty = |case: &Case| {
            if case.cards() == [7, 3, 9, 9] { Outcome::Win(0) } else { Naive.play(case) }
        };
        campaign.engines.0.push(Box::new(faulty));
        let decks = Decks::Sequences { values: 10, cards: 4 };
        let report =
            campaign.run(Vec::new(), move |nth| decks.block(&[1], Shard::WHOLE, nth), &|_| {});

        let file = report.findings[0].file.clone().unwrap();
        assert!(report.to_string().ends_with(&format!("twindeck replay {file}\n")));
        assert!(std::fs::read_to_string(file).unwrap().contains("case: piles=1 cards=7 3 9 9"));
        assert_eq!(options.engines.views.show([Ok(report)]).unwrap(), Status::Found);
    }
}
