//! `verify`: the fast engines against the naive ones.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Status;
use super::options::{BudgetOptions, GameName, RuleOption, SimdOption, Workers};
use super::output::ProgressLine;
use super::views::Views;
use crate::diff::isolate::interrupt_on_signals;
use crate::generate::stream::Mix;
use crate::judge::BuiltIn;
use crate::model::{PlainGame, Rules};
use crate::report::{Command, Header, Report};
use crate::run::{Budget, Harness, Plan, Rerun, play};
use crate::store::FindingStore;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// The parser gets inputs by the run's time or by its cases, so few that they add a few hundredths to it.
const TEXTS_PER_SECOND: f64 = 250.0;
const CASES_PER_TEXT: u64 = 32;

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
    budget: BudgetOptions,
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
    #[arg(long, value_name = "DIR", default_value = FindingStore::DEFAULT_FOLDER)]
    out: PathBuf,
    #[command(flatten)]
    pub views: Views,
}

impl EngineRun {
    pub fn harness(&self, built_in: &'static BuiltIn) -> Harness {
        let mut harness = own_harness(built_in, &self.simd);
        harness.rules = self.rule.or(Rules::All);
        harness.jobs = self.workers.jobs();
        harness.store = Some(FindingStore::new(&self.out));
        harness
    }
}

pub(super) fn own_harness(built_in: &'static BuiltIn, simd: &SimdOption) -> Harness {
    Harness::of_own_code(built_in, simd.levels(), Rerun::Twindeck)
}

impl Verify {
    pub fn run(self) -> Result<Status> {
        let seed = self.budget.seed(&self.engines.workers)?;
        interrupt_on_signals()?;
        let reports = self.games().iter().map(|&game| verify(game, &self, seed));
        Ok(self.engines.views.show(reports))
    }

    fn games(&self) -> &[GameName] {
        self.game.as_ref().map_or(GameName::value_variants(), std::slice::from_ref)
    }
}

fn verify(game: GameName, options: &Verify, seed: u64) -> Result<Report> {
    let plan = plan(game.game(), options, seed)?;
    let line = ProgressLine::new(game.name(), options.budget.share(&options.engines.workers));
    Ok(play(options.engines.harness(game.built_in()), plan, &|progress| line.show(progress)))
}

fn plan(game: &'static PlainGame, options: &Verify, seed: u64) -> Result<Plan> {
    let EngineRun { workers, out, .. } = &options.engines;
    let names = options.games().iter().map(|game| game.name().to_owned());
    let header = Header {
        seed: Some(seed),
        shard: workers.shard,
        other_games: names.filter(|name| name != game.name).collect(),
        ..Header::new(Command::Verify)
    };
    let mut budget = options.budget.given().unwrap_or(Budget::by_default(DEFAULT_TIME, None));
    budget.time = budget.time.map(|time| time / options.games().len() as u32);
    let mix = if options.uniform { Mix::Uniform } else { Mix::AnySize };
    let mut plan = Plan::drawing(game, header, mix, budget);
    plan.saved = FindingStore::new(out).load(game)?;
    if !options.uniform {
        plan.screen(Mix::Bulk);
        let by_time = budget.time.map(|time| (time.as_secs_f64() * TEXTS_PER_SECOND) as u64);
        plan.parser_texts =
            budget.cases.map(|cases| cases.div_ceil(CASES_PER_TEXT)).or(by_time).unwrap_or(0);
    }
    Ok(plan)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::games::ten_twenty_thirty::{Case, Naive, Outcome};
    use crate::generate::enumerate::SmallDecks;
    use crate::model::{Engine, PlainEngine, Shard};

    /// The binary holds no faulty engine, so one is added to what the options set up.
    #[test]
    fn a_fault_on_one_deck_in_all_is_saved_and_gives_exit_1() {
        let out = tempfile::tempdir().unwrap();
        let words = ["twindeck", "verify", "--out", out.path().to_str().unwrap()];
        let crate::cli::Command::Verify(options) = Parser::parse_from(words) else {
            unreachable!()
        };
        let game = GameName::TenTwentyThirty.game();
        let mut harness = options.engines.harness(GameName::TenTwentyThirty.built_in());
        harness.rerun = Rerun::Nowhere;
        let faulty = |case: &Case| {
            if case.cards() == [7, 3, 9, 9] { Outcome::Win(0) } else { Naive.play(case) }
        };
        harness.engines.checked.push(PlainEngine::new(faulty));
        let decks = SmallDecks::Sequences { values: 10, cards: 4 };
        let blocks = Box::new(move |nth| decks.block(game, &[1], Shard::WHOLE, nth));
        let report = play(
            harness,
            Plan::new(game, Header::new(Command::Verify), Budget::UNLIMITED, blocks),
            &|_| {},
        );

        let file = report.findings()[0].file.clone().unwrap();
        assert!(
            report
                .to_string()
                .ends_with(&format!("{file} --side-by-side\nreplay:   twindeck replay {file}\n"))
        );
        assert!(std::fs::read_to_string(file).unwrap().contains("case: piles=1 cards=7 3 9 9"));
        assert_eq!(options.engines.views.show([Ok(report)]), Status::Found);
    }

    #[test]
    fn a_timed_run_screens_unless_it_is_of_shuffles_alone() {
        for (flag, screens) in
            [("--seed=1", true), ("--time=1s", true), ("--cases=600", false), ("--uniform", false)]
        {
            let words = ["twindeck", "verify", flag];
            let crate::cli::Command::Verify(options) = Parser::parse_from(words) else {
                unreachable!()
            };
            let plan = plan(GameName::TenTwentyThirty.game(), &options, 1).unwrap();
            assert_eq!(plan.screening.is_some(), screens, "{flag}");
        }
    }
}
