//! What a run will play, whether on engines or on a program, and how much of that it did.

use super::Budget;
use crate::diff::isolate::interrupted;
use crate::generate::stream::{Mix, Stream};
use crate::generate::suite::hard_suite;
use crate::model::{Block, Case, Game, Shard};
use crate::report::{Header, Report, SuiteCount};
use crate::text::counted;

/// Gives blocks 0, 1, 2 and so on, to any thread, until there are no more.
pub(crate) type Blocks<G> = Box<dyn Fn(u64) -> Option<Block<G>> + Send + Sync>;

pub(crate) struct Plan<G> {
    pub header: Header,
    /// Played before the budget starts: saved findings, and the judge's sample.
    pub first: Vec<Block<G>>,
    pub blocks: Blocks<G>,
    pub budget: Budget,
    /// Further cases, on which only outcomes are compared.
    pub screening: Option<Screening<G>>,
    /// Whether it is no fault of the call's if there is no block at all.
    pub may_be_idle: bool,
    suite_size: Option<u64>,
}

pub(crate) struct Screening<G> {
    pub blocks: Blocks<G>,
    /// The fraction of each thread's time that it gets.
    pub share: f64,
    pub screen: Screen,
    /// The rare games that lanes are given among neighbours of every shape.
    pub suite: Vec<Case<G>>,
}

/// What outcomes are compared with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Screen {
    /// Those of the game's scout, for somebody else's engine.
    AgainstScout,
    /// The engines' lanes against their one-game path, for the scout's own kind.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `verify` checks the scout"))]
    LanesAgainstOneGame,
}

/// How far a run has come.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only commands show progress"))]
pub(crate) struct Progress {
    pub cases: u64,
    pub suite: Option<SuiteCount>,
    /// Whether the time is up, and only the hard suite keeps the run going.
    pub is_overtime: bool,
}

impl<G: Game> Plan<G> {
    pub fn new(header: Header, budget: Budget, blocks: Blocks<G>) -> Self {
        let may_be_idle = header.shard.is_some_and(|shard| shard.count > 1);
        let first = Vec::new();
        Self { header, first, blocks, budget, screening: None, may_be_idle, suite_size: None }
    }

    /// Just these blocks, however long they take.
    pub fn replaying(header: Header, saved: Vec<Block<G>>) -> Self {
        Self { first: saved, ..Self::new(header, Budget::UNLIMITED, Box::new(|_| None)) }
    }

    /// The header's shard of the cases that its seed gives.
    pub fn drawing(mut header: Header, mix: Mix, budget: Budget) -> Self {
        let shard = header.shard.unwrap_or(Shard::WHOLE);
        let stream = Stream::new(header.seed.unwrap_or_default(), mix, budget.cases, shard);
        header.plan = format!("{}, {}", budget.describe(), stream.describe());
        let suite_size = stream.suite_size();
        Self { suite_size, ..Self::new(header, budget, Box::new(move |nth| stream.block(nth))) }
    }

    /// A report of nothing played yet.
    pub fn open_report(&self) -> Report {
        let mut report = Report::new::<G>(self.header.clone());
        report.counts.suite = self.suite_count(0);
        report
    }

    pub fn suite_count(&self, played: u64) -> Option<SuiteCount> {
        self.suite_size.map(|size| SuiteCount { played, size })
    }

    /// Keeps a run that checked nothing from passing, and says why it did not.
    pub fn close_report(&self, report: &mut Report) {
        if report.has_checked() || !report.findings().is_empty() || !report.gaps().is_empty() {
            return;
        }
        let cause = if interrupted() {
            "the run was interrupted before its first case".to_owned()
        } else if report.counts.skipped > 0 {
            let cases = counted(report.counts.skipped, "case");
            format!(
                "the run had only {cases} that an engine declines or that the oracle cannot finish"
            )
        } else if (self.blocks)(0).is_some() {
            "the time ran out before the first case".to_owned()
        } else if self.may_be_idle {
            report.idle = true;
            return;
        } else {
            format!("the run was given no case of {}", G::NAME)
        };
        report.add_gap(format!("no case was compared: {cause}"));
    }
}

impl<G: Game> Screening<G> {
    /// The cases of another seed, after the hard suite, which the run plays anyway.
    pub fn drawing(seed: u64, mix: Mix, shard: Shard, share: f64, screen: Screen) -> Self {
        let stream = Stream::new(!seed, mix, None, shard);
        let blocks = Box::new(move |nth| stream.block(nth + stream.suite_blocks()));
        let suite = if screen == Screen::AgainstScout { Vec::new() } else { hard_suite() };
        Self { blocks, share, screen, suite }
    }
}
