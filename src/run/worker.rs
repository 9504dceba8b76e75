//! One thread's share of a run. It chooses what the check is given, and counts what came of it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::plan::Screening;
use super::{Clock, Harness, Plan, Rerun, Statistics};
use crate::diff::isolate::{Role, Watch, interrupted, is_dying, lock};
use crate::diff::{
    Among, AnswerKey, Batching, Expected, Failure, Listener, Neighbourhood, StateCount,
};
use crate::model::random::{mutated, rng_for};
use crate::model::{Block, InPlay, Measures, PlainCase, Shard, Source};
use crate::report::{Coverage, FindingReport};
use crate::store::Part;

/// For each screened block, so many rare games get neighbours. They take about a third of the time.
const NEIGHBOURHOODS_PER_BLOCK: u64 = 5;
/// One round of screening in this many also repeats its games, until a 16-bit count of games or
/// steps would overflow. The first comes early, for short runs.
const HUGE_ONE_IN: u64 = 53;
const FIRST_HUGE_ROUND: u64 = 8;
const HUGE_BATCH: usize = 70_000;

/// What the threads of a run share.
pub(super) struct Run {
    pub harness: Arc<Harness>,
    pub plan: Plan,
    pub faults: Mutex<Vec<Fault>>,
    /// Those of the threads that are playing.
    pub watches: Mutex<Vec<Arc<Watch>>>,
    /// The numbers of the phase's next piece of work, and of the next round of screening.
    pub next_piece: AtomicU64,
    pub next_round: AtomicU64,
    pub cases_played: AtomicU64,
    pub suite_played: AtomicU64,
    pub has_stopped: AtomicBool,
}

/// The first failure of its kind, and how often the run has met the like.
pub(super) struct Fault {
    failure: Failure,
    /// The file that was being replayed.
    file: Option<PathBuf>,
    pub count: u64,
    pub report: FindingReport,
}

/// Saved findings go first and alone, so that a fault which they show is not saved again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Saved,
    Blocks,
    Parser,
}

/// It outlives a thread whose engine hangs.
pub(super) struct Worker {
    pub run: Arc<Run>,
    pub clock: Clock,
    pub watch: Arc<Watch>,
    pub coverage: Mutex<Coverage>,
    /// The index of the plan's saved file that is in play.
    pub replaying: Mutex<Option<usize>>,
}

impl Run {
    /// An engine that kills the process stops every run in it, and not only its own.
    pub fn is_stopped(&self) -> bool {
        self.has_stopped.load(SeqCst) || interrupted() || is_dying()
    }
}

impl Worker {
    pub fn work(&self, phase: Phase) {
        let (run, started) = (&self.run, Instant::now());
        let mut time_screening = Duration::ZERO;
        while !run.is_stopped() && self.do_piece(phase, run.next_piece.fetch_add(1, SeqCst)) {
            while let (Some(screening), Phase::Blocks) = (&run.plan.screening, phase)
                && time_screening < started.elapsed().mul_f64(screening.share)
                && self.may_start(Source::Uniform)
            {
                let began = Instant::now();
                self.screen(screening, run.next_round.fetch_add(1, SeqCst));
                time_screening += began.elapsed();
            }
        }
    }

    /// Counts a failure; if it is the first of its kind, settles it. Each file is a fault of its own.
    pub fn record(&self, failure: Failure) {
        Rerun::answer(failure.verdict());
        let Run { harness, plan, faults, .. } = &*self.run;
        if harness.fail_fast || failure.is_fatal() {
            self.run.has_stopped.store(true, SeqCst);
        }
        let saved = lock(&self.replaying).map(|index| &plan.saved[index]);
        let file = saved.map(|saved| saved.file.clone());
        let mut known = lock(faults);
        let is_same = |fault: &&mut Fault| match &file {
            Some(_) if !failure.is_fatal() => fault.file == file,
            _ => fault.failure.is_like(&failure),
        };
        if let Some(fault) = known.iter_mut().find(is_same) {
            fault.count += 1;
            return;
        }
        let index = known.len();
        known.push(Fault {
            failure: failure.clone(),
            file,
            count: 1,
            report: FindingReport::default(),
        });
        drop(known);
        let report = match saved {
            Some(saved) => harness.settle_saved(failure, saved),
            None => harness.settle(failure, self.history()),
        };
        lock(faults)[index].report = report;
    }

    /// The threads may share what an engine keeps, so the others' games come before this one's.
    fn history(&self) -> Vec<Vec<PlainCase>> {
        let watches = lock(&self.run.watches).clone();
        let others = watches.iter().filter(|watch| !Arc::ptr_eq(watch, &self.watch));
        others.chain([&self.watch]).map(|watch| watch.history()).collect()
    }

    fn may_start(&self, source: Source) -> bool {
        !self.run.is_stopped() && self.clock.allows(source)
    }

    /// False if the phase has no more.
    fn do_piece(&self, phase: Phase, nth: u64) -> bool {
        let Run { harness, plan, .. } = &*self.run;
        let number = plan.header.shard.unwrap_or(Shard::WHOLE).pick(nth);
        match phase {
            Phase::Saved => {
                let Some(saved) = plan.saved.get(nth as usize) else { return false };
                *lock(&self.replaying) = Some(nth as usize);
                harness.engines.warm_up(&saved.earlier);
                for part in &saved.parts {
                    self.replay(part).unwrap_or_else(|failure| self.record(*failure));
                }
            }
            Phase::Blocks => match (plan.blocks)(nth) {
                Some(block) if self.clock.allows(block.source) => {
                    self.check(&block, Batching::Varied(number))
                }
                _ => return false,
            },
            Phase::Parser => {
                let Some(own) = harness.own_code.as_ref().filter(|_| number < plan.parser_texts)
                else {
                    return false;
                };
                let text = rng_for(plan.header.seed.unwrap_or(0), number).u64(..).to_le_bytes();
                match own.at_level(number as usize).check_parser(&text) {
                    Ok(cases) => lock(&self.coverage).parsed += cases,
                    Err(failure) => self.record(*failure),
                }
            }
        }
        true
    }

    /// A deck is counted once, under however many rules it is played.
    fn check(&self, block: &Block, batching: Batching) {
        let harness = &self.run.harness;
        let cases = Vec::from_iter(block.cases.iter().flat_map(|&case| harness.rules.apply(case)));
        let variants = cases.len() / block.cases.len().max(1);
        let counter =
            &mut Counter { worker: self, source: block.source, variants, has_failed: false };
        harness.engines.check(&cases, batching, counter);
    }

    fn replay(&self, Part { in_play, neighbour_seeds }: &Part) -> Result<(), Box<Failure>> {
        let Harness { engines, own_code, .. } = &*self.run.harness;
        let counter =
            &mut Counter { worker: self, source: Source::Saved, variants: 1, has_failed: false };
        let checked = match (in_play, own_code) {
            (InPlay::Games(cases), _) => {
                engines.check(cases, Batching::EveryLane, counter);
                for case in cases.iter().filter(|_| !counter.has_failed) {
                    for &seed in neighbour_seeds {
                        let among = Among::all_watched(seed);
                        engines.check_among_neighbours(case, among)?;
                        engines
                            .check_among_neighbours(case, Among { is_watched: false, ..among })?;
                    }
                }
                return Ok(());
            }
            (InPlay::Position(bytes), Some(own)) => own.check_position(bytes),
            (InPlay::Text(text), Some(own)) => own.check_parser(text).map(|cases| {
                lock(&self.coverage).parsed += cases;
                Some(StateCount::default())
            }),
            _ => return Ok(()),
        };
        let coverage = &mut *lock(&self.coverage);
        let is_skipped = matches!(checked, Ok(None));
        *if is_skipped { &mut coverage.skipped } else { &mut coverage.replayed } += 1;
        *coverage.states.get_or_insert_default() += checked?.unwrap_or_default();
        Ok(())
    }

    /// One batch of unrelated games, and then rare games in batches of every other shape.
    fn screen(&self, screening: &Screening, round: u64) {
        let Harness { engines, rules, guards, .. } = &*self.run.harness;
        let numbers = |count: u64| round * count..(round + 1) * count;
        // The engines take turns of two rounds. Each deck gets one rule, and the second round mixes
        // the rules, which is a path of its own.
        let role = Role::Checked(round as usize / 2 % engines.checked.len());
        let mut cases = Vec::new();
        for block in numbers(screening.blocks_in_a_batch).filter_map(&screening.blocks) {
            for (index, &case) in block.cases.iter().enumerate() {
                let variants = rules.apply(case);
                cases.push(
                    variants[if round.is_multiple_of(2) { 0 } else { index % variants.len() }],
                );
            }
        }
        cases.retain(|case| engines.can_compare(role, case));
        if cases.is_empty() {
            return;
        }
        let started = Instant::now();
        let (screened, fell_back) = self.screen_batch(role, &cases);
        let time_for_a_huge_batch = started.elapsed() * (HUGE_BATCH / cases.len()) as u32;
        lock(&self.coverage).screened += screened;
        // A game that the lanes left to the one-game path would be compared with itself.
        self.check(&Block::new(Source::FellBack, fell_back), Batching::Whole);
        if !engines.has_batch_code(role) {
            return;
        }
        if round % HUGE_ONE_IN == FIRST_HUGE_ROUND
            && time_for_a_huge_batch < self.clock.time_left().min(guards.hang_limit)
        {
            self.screen_batch(
                role,
                &Vec::from_iter(cases.iter().copied().cycle().take(HUGE_BATCH)),
            );
        }
        let header = &self.run.plan.header;
        let shard = header.shard.map_or(0, |shard| shard.index);
        let rng = &mut rng_for(header.seed.unwrap_or(0) ^ shard << 32, round);
        let suite = &screening.suite;
        for nth in numbers(NEIGHBOURHOODS_PER_BLOCK * screening.blocks_in_a_batch) {
            // The decks take turns, as they are on one lap and with a change on the next.
            let Some(lap) = (nth as usize).checked_div(suite.len()) else { return };
            let case = suite[nth as usize % suite.len()];
            let variants = rules.apply(if lap % 2 == 0 { case } else { mutated(rng, case) });
            let case = variants[rng.usize(..variants.len())];
            let is_wanted = |other: &PlainCase| {
                rules.first(*other) == *other && engines.can_compare(role, other)
            };
            if is_wanted(&case) && self.may_start(Source::Rare) {
                let (screened, _) = self
                    .screen_batch(role, &Neighbourhood::of(&case, rng.u64(..), &is_wanted).cases);
                lock(&self.coverage).screened += screened;
            }
        }
    }

    /// The number of games screened, and those that fell back.
    fn screen_batch(&self, role: Role, cases: &[PlainCase]) -> (u64, Vec<PlainCase>) {
        let checked =
            self.run.harness.engines.check_batch(role, cases, AnswerKey::SecondOpinion, None);
        let count = checked
            .map_err(|mut failures| self.record(failures.swap_remove(0)))
            .unwrap_or_default();
        (count.screened, count.fell_back)
    }
}

/// Hears the check of one block.
struct Counter<'a> {
    worker: &'a Worker,
    source: Source,
    /// The number of cases in a row that are one deck.
    variants: usize,
    has_failed: bool,
}

impl Counter<'_> {
    /// Whether the case at this index stands for its deck, which then counts towards the progress.
    fn counts(&self, index: usize) -> bool {
        let (run, is_first) = (&self.worker.run, index.is_multiple_of(self.variants));
        run.cases_played.fetch_add(is_first.into(), SeqCst);
        run.suite_played.fetch_add((is_first && self.source == Source::HardSuite).into(), SeqCst);
        is_first
    }
}

impl Listener for Counter<'_> {
    fn may_go_on(&mut self) -> bool {
        self.worker.may_start(self.source)
    }

    fn compared(
        &mut self,
        index: usize,
        Expected { case, answer, moves }: &Expected,
        states: StateCount,
    ) {
        self.compared_in_a_lane(states);
        if !self.counts(index) {
            return;
        }
        let mut coverage = lock(&self.worker.coverage);
        coverage.count(self.source, answer.kind());
        match self.worker.run.harness.statistics {
            // Measuring a game costs as much as checking it, and thousands fall back from the lanes.
            _ if matches!(self.source, Source::Saved | Source::FellBack) => {}
            Statistics::Measures => {
                let mut measures = Measures::default();
                (case.game.measure)(case, answer, moves, &mut measures);
                coverage.add_measures(&measures);
            }
            Statistics::Events(event_in) => {
                event_in(moves).into_iter().for_each(|event| coverage.count_event(event))
            }
        }
    }

    fn skipped(&mut self, index: usize) {
        lock(&self.worker.coverage).skipped += u64::from(self.counts(index));
    }

    fn compared_in_a_lane(&mut self, states: StateCount) {
        *lock(&self.worker.coverage).states.get_or_insert_default() += states;
    }

    fn caught(&mut self, mut failures: Vec<Failure>) {
        self.has_failed = true;
        self.worker.record(failures.swap_remove(0));
    }
}
