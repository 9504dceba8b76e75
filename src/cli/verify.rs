//! `verify`: the fast engines against the naive ones.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::Status;
use super::options::{BudgetOptions, GameName, RuleOption, SimdOption, Workers};
use super::output::ProgressLine;
use super::views::Views;
use crate::diff::isolate::interrupt_on_signals;
use crate::generate::stream::Mix;
use crate::judge::{self, Judged};
use crate::model::Rules;
use crate::report::{Command, Header, Owner, Report};
use crate::run::{Budget, Campaign, Plan, Screen, Screening, check_parser, play};
use crate::store::FindingStore;
use crate::text::shell_path;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Screening plays some forty times as many games, and lockstep looks at each far more closely.
const SCREENING_SHARE: f64 = 0.62;
/// The parser gets inputs by the run's time or by its cases, so few that they add a few hundredths to it.
const LAYOUTS_PER_SECOND: f64 = 1000.0;
const CASES_PER_LAYOUT: u64 = 8;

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
    pub fn campaign<G: Judged>(&self) -> Campaign<G> {
        Campaign {
            rules: self.rule.or(Rules::All),
            jobs: self.workers.jobs(),
            store: Some(FindingStore::new(&self.out)),
            ..engine_campaign(&self.simd)
        }
    }
}

pub(super) fn engine_campaign<G: Judged>(simd: &SimdOption) -> Campaign<G> {
    Campaign {
        owner: Owner::Twindeck,
        ..Campaign::new(judge::engines(&simd.levels()), replay_command)
    }
}

pub(super) fn replay_command(path: &Path) -> String {
    format!("twindeck replay {}", shell_path(path))
}

impl Verify {
    pub fn run(self) -> Result<Status> {
        let seed = self.budget.seed(&self.engines.workers)?;
        interrupt_on_signals()?;
        let reports = self.games().iter().map(|&game| for_game!(game, verify(&self, seed)));
        Ok(self.engines.views.show(reports))
    }

    fn games(&self) -> &[GameName] {
        self.game.as_ref().map_or(GameName::value_variants(), std::slice::from_ref)
    }
}

fn verify<G: Judged>(options: &Verify, seed: u64) -> Result<Report> {
    let plan = plan::<G>(options, seed)?;
    let line = ProgressLine::new(G::NAME, options.budget.share(&options.engines.workers));
    let Budget { cases, time, .. } = plan.budget;
    let mut report = play(options.engines.campaign(), plan, &|progress| line.show(progress));
    if report.passed() && !report.idle && !options.uniform {
        let by_time = time.map(|time| (time.as_secs_f64() * LAYOUTS_PER_SECOND) as u64);
        let inputs = cases.map(|cases| cases.div_ceil(CASES_PER_LAYOUT)).or(by_time).unwrap_or(0);
        let EngineRun { simd, out, .. } = &options.engines;
        check_parser::<G>(inputs, &simd.levels(), &FindingStore::new(out), &mut report);
    }
    Ok(report)
}

fn plan<G: Judged>(options: &Verify, seed: u64) -> Result<Plan<G>> {
    let EngineRun { workers, out, .. } = &options.engines;
    let names = options.games().iter().map(|game| game.name().to_owned());
    let header = Header {
        seed: Some(seed),
        shard: workers.shard,
        other_games: names.filter(|name| name != G::NAME).collect(),
        ..Header::new(Command::Verify)
    };
    let mut budget = options.budget.given().unwrap_or(Budget::by_default(DEFAULT_TIME, None));
    budget.time = budget.time.map(|time| time / options.games().len() as u32);
    let mix = if options.uniform { Mix::Uniform } else { Mix::AnySize };
    let mut plan = Plan::<G>::drawing(header, mix, budget);
    plan.first = FindingStore::new(out).load()?;
    // A count of cases, or `--uniform`, promises just which cases are played.
    if budget.time.is_some() && !options.uniform {
        let screen = Screen::LanesAgainstOneGame;
        plan.screening =
            Some(Screening::drawing(seed, Mix::Bulk, workers.shard(), SCREENING_SHARE, screen));
    }
    Ok(plan)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::diff::Engines;
    use crate::games::TenTwentyThirty;
    use crate::games::ten_twenty_thirty::{Case, Fast, Naive, Outcome, State};
    use crate::generate::enumerate::SmallDecks;
    use crate::model::Engine;
    use crate::model::random::shuffles;
    use crate::model::{Block, Shard, Source, WatchedLane};

    /// The binary holds no faulty engine, so one is added to what the options set up.
    #[test]
    fn a_fault_on_one_deck_in_all_is_saved_and_gives_exit_1() {
        let out = tempfile::tempdir().unwrap();
        let words = ["twindeck", "verify", "--out", out.path().to_str().unwrap()];
        let crate::cli::Command::Verify(options) = Parser::parse_from(words) else {
            unreachable!()
        };
        let mut campaign = options.engines.campaign::<TenTwentyThirty>();
        let faulty = |case: &Case| {
            if case.cards() == [7, 3, 9, 9] { Outcome::Win(0) } else { Naive.play(case) }
        };
        campaign.engines.checked.push(Box::new(faulty));
        let decks = SmallDecks::Sequences { values: 10, cards: 4 };
        let blocks = Box::new(move |nth| decks.block(&[1], Shard::WHOLE, nth));
        let report = play(
            campaign,
            Plan::new(Header::new(Command::Verify), Budget::UNLIMITED, blocks),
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
            let plan = plan::<TenTwentyThirty>(&options, 1).unwrap();
            assert_eq!(plan.screening.is_some(), screens, "{flag}");
        }
    }

    /// Lanes that finish only wins, and get the one that takes `wrong` deals wrong.
    struct Lanes {
        wrong: u64,
    }

    impl Engine<TenTwentyThirty> for Lanes {
        fn play(&self, case: &Case) -> Outcome {
            Fast::default().play(case)
        }

        fn play_in_lanes(
            &self,
            cases: &[Case],
            _: Option<WatchedLane<State>>,
        ) -> Vec<Option<Outcome>> {
            let in_lane = |case| match self.play(case) {
                Outcome::Win(deals) if deals == self.wrong && cases.len() > 1 => {
                    Some(Outcome::Win(0))
                }
                Outcome::Win(deals) => Some(Outcome::Win(deals)),
                _ => None,
            };
            cases.iter().map(in_lane).collect()
        }

        fn play_batch(&self, cases: &[Case]) -> Vec<Outcome> {
            let outcomes = self.play_in_lanes(cases, None).into_iter().zip(cases);
            outcomes.map(|(outcome, case)| outcome.unwrap_or_else(|| self.play(case))).collect()
        }
    }

    /// One empty block for lockstep, and then one round of screening on 600 shuffles.
    fn screen(engine: Lanes) -> serde_json::Value {
        let campaign =
            Campaign { jobs: 1, ..Campaign::new(Engines::pair(Naive, engine), replay_command) };
        let only =
            |cases: usize| -> Box<dyn Fn(u64) -> Option<Block<TenTwentyThirty>> + Send + Sync> {
                let block = Block::new(Source::Uniform, shuffles(1).take(cases).collect());
                Box::new(move |nth| (nth == 0).then(|| block.clone()))
            };
        let mut plan = Plan::new(Header::new(Command::Verify), Budget::UNLIMITED, only(0));
        plan.screening = Some(Screening {
            blocks: only(600),
            share: 0.01,
            screen: Screen::LanesAgainstOneGame,
            suite: Vec::new(),
        });
        serde_json::to_value(play(campaign, plan, &|_| {})).unwrap()
    }

    #[test]
    fn screening_counts_only_what_the_lanes_finish_and_finds_their_faults() {
        let outcomes = shuffles(1).take(600).map(|case| Naive.play(&case));
        let wins: Vec<_> = outcomes.filter(|outcome| matches!(outcome, Outcome::Win(_))).collect();
        // The oracle gets every game that was handed back, and the longest win.
        let report = screen(Lanes { wrong: 0 });
        assert_eq!(
            (&report["screened"], &report["verdict"]),
            (&(wins.len() - 1).into(), &"AC".into())
        );
        assert_eq!(report["cases"], 600 - wins.len() + 1);

        let report = screen(Lanes { wrong: wins[3].deals() });
        let summary = report["findings"][0]["summary"].as_str().unwrap();
        assert!(
            summary.contains("\"Win : 0\"") && summary.contains("in a batch of 2"),
            "{summary}"
        );
    }
}
