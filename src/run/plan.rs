//! What a run will play, whether on engines or on a program, and how much of that it did.

use super::Budget;
use crate::diff::isolate::interrupted;
use crate::generate::stream::{Mix, Stream};
use crate::generate::suite;
use crate::model::random::shuffles_of;
use crate::model::{Block, PlainCase, PlainGame, Shard};
use crate::report::{Header, Report, SuiteCount};
use crate::store::Saved;
use crate::text::counted;

/// Gives blocks 0, 1, 2 and so on, to any thread, until there are no more.
pub(crate) type Blocks = Box<dyn Fn(u64) -> Option<Block> + Send + Sync>;

pub(crate) struct Plan {
    pub game: &'static PlainGame,
    pub header: Header,
    /// Played first, and outside the budget.
    pub saved: Vec<Saved>,
    pub blocks: Blocks,
    pub budget: Budget,
    pub screening: Option<Screening>,
    /// The number of texts that a built-in game's parser gets at the end, over all shards.
    pub parser_texts: u64,
    /// Whether it is no fault of the call's if there is no block at all.
    pub may_be_idle: bool,
    suite_size: Option<u64>,
}

/// Further games, in batches whose outcomes are held to a second opinion and not to the oracle's.
pub(crate) struct Screening {
    pub blocks: Blocks,
    /// How many of those make one batch. Lanes stand idle at the end of one.
    pub blocks_in_a_batch: u64,
    /// The fraction of each thread's time that it gets.
    pub share: f64,
    /// The rare games that an engine's batch code is given among neighbours of every shape. For a
    /// game with no hard suite they are shuffles.
    pub suite: Vec<PlainCase>,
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

impl Plan {
    pub fn new(game: &'static PlainGame, header: Header, budget: Budget, blocks: Blocks) -> Self {
        let may_be_idle = header.shard.is_some_and(|shard| shard.count > 1);
        let (saved, screening, parser_texts, suite_size) = Default::default();
        Self {
            game,
            header,
            saved,
            blocks,
            budget,
            screening,
            parser_texts,
            may_be_idle,
            suite_size,
        }
    }

    /// Just these, however long they take.
    pub fn replaying(game: &'static PlainGame, header: Header, saved: Vec<Saved>) -> Self {
        Self { saved, ..Self::new(game, header, Budget::UNLIMITED, Box::new(|_| None)) }
    }

    /// The header's shard of the cases that its seed gives.
    pub fn drawing(game: &'static PlainGame, mut header: Header, mix: Mix, budget: Budget) -> Self {
        let shard = header.shard.unwrap_or(Shard::WHOLE);
        let stream = Stream::new(game, header.seed.unwrap_or_default(), mix, budget.cases, shard);
        header.plan = format!("{}, {}", budget.describe(), stream.describe());
        let suite_size = stream.suite_size();
        Self {
            suite_size,
            ..Self::new(game, header, budget, Box::new(move |nth| stream.block(nth)))
        }
    }

    /// Has a timed run screen the cases of another seed, after the hard suite. A count of cases
    /// promises just which are played, so that run does not.
    pub fn screen(&mut self, mix: Mix) {
        /// Screening plays many times as many games, and lockstep looks at each far more closely.
        const SHARE: f64 = 0.62;
        if self.budget.time.is_none() {
            return;
        }
        let Header { seed, shard, .. } = self.header;
        let stream =
            Stream::new(self.game, !seed.unwrap_or(0), mix, None, shard.unwrap_or(Shard::WHOLE));
        self.screening = Some(Screening {
            blocks: Box::new(move |nth| stream.block(nth + stream.suite_blocks())),
            blocks_in_a_batch: if mix == Mix::Bulk { 8 } else { 1 },
            share: SHARE,
            suite: Some(suite::cases(self.game))
                .filter(|suite| !suite.is_empty())
                .unwrap_or_else(|| shuffles_of(self.game, 0).take(Block::SIZE).collect()),
        });
    }

    /// A report of nothing played yet.
    pub fn open_report(&self) -> Report {
        let mut report = Report::new(self.game, self.header.clone());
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
        } else if !self.saved.is_empty() {
            "a position or a parser's input is only for twindeck's own code".to_owned()
        } else if self.may_be_idle {
            report.idle = true;
            return;
        } else {
            format!("the run was given no case of {}", self.game.name)
        };
        report.add_gap(format!("no case was compared: {cause}"));
    }
}
