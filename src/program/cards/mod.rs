//! A card game as a [`Problem`]. One input holds many decks, so they are run in batches.

mod explain;
mod layout;
pub(crate) mod long_run;
mod moves;
mod queue;
mod reduce;
mod slowest;
mod stress;
mod trial;
mod workloads;

use anyhow::Result;

use self::stress::StressRun;
use super::problem::{Problem, Setting, Test, Turn, Versions, Workload};
use super::runner::Runner;
use crate::judge::{self, Judged};
use crate::model::{Block, Case, Rules, Source};
use crate::report::{Report, WorstCase};
use crate::run::Plan;

pub(crate) struct CardProblem<'a, G> {
    pub setting: Setting<'a>,
    pub decks: Decks<G>,
}

/// What a run gives the program.
pub(crate) struct Decks<G> {
    pub plan: Plan<G>,
    pub batches: Batches,
    /// All of the user's own cases, if the plan is of those.
    pub input: Option<Vec<Case<G>>>,
    /// How many more of them the judge's format cannot carry.
    pub skipped: u64,
    pub is_uniform_only: bool,
}

/// How a plan's cases go to the program.
#[derive(Clone, Copy)]
pub(crate) struct Batches {
    pub rules: Rules,
    pub most_cases: usize,
    /// The most decks for the one run that may be longer than a batch.
    pub most_in_the_long_run: usize,
    /// The number of the user's own cases that the plan has. All are meant to run, and none is
    /// repeated to show leaked state.
    pub given: Option<u64>,
}

impl<G: Judged> Problem for CardProblem<'_, G> {
    fn open_report(&self) -> Report {
        self.decks.plan.open_report()
    }

    fn search(&mut self, turn: Turn) -> Report {
        let budget = self.decks.plan.budget;
        let mut batches = self.decks.batches;
        if turn.plain.is_some() {
            batches.most_in_the_long_run = 0;
            if let Some(cases) = budget.cases.filter(|_| batches.given.is_none()) {
                self.decks.plan.keep_share_past_the_suite(cases, turn.share);
            }
        }
        let mut report = StressRun { turn, setting: &self.setting, batches }.run(&self.decks.plan);
        report.skipped += self.decks.skipped;
        report
    }

    fn workloads(&self, versions: Versions) -> Result<Vec<Workload>> {
        workloads::of(&self.decks, versions)
    }

    fn search_one(&self, runner: &Runner, test: &Test) -> Result<Report> {
        let cases = judge::read_input::<G>(&test.input[..])?;
        let batches = Batches { given: Some(cases.len() as u64), ..self.decks.batches };
        let plan =
            Plan::replaying(self.decks.plan.header.clone(), vec![Block::new(Source::Input, cases)]);
        Ok(StressRun { turn: Turn::whole(runner), setting: &self.setting, batches }.run(&plan))
    }

    fn worst_case(&self, versions: Versions, test: &Test) -> Result<Option<WorstCase>> {
        let cases = judge::read_input::<G>(&test.input[..])?;
        let cases = cases.into_iter().map(|case| self.decks.batches.rules.first(case)).collect();
        workloads::worst_deck(cases, versions, self.decks.batches.most_cases)
    }
}
