//! One thread of a campaign: it takes blocks and checks their cases.

use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::campaign::{Campaign, Phase, Shared};
use super::{Clock, Statistics};
use crate::compare::{Expected, Failure, StateCount};
use crate::isolate::{Role, Watch, lock, protect};
use crate::model::{Block, Case, Engine, Game, Measures, Rules, Source};
use crate::report::Coverage;

/// Block `n` is played as two batches, cut at `n` times this. It shares no factor with the usual
/// numbers of places to cut, so the engines get batches of every size.
const CUT_STRIDE: usize = 37;

pub(super) struct Worker<G: Game> {
    shared: Arc<Shared<G>>,
    phase: Phase,
    clock: Clock,
    pub watch: &'static Watch,
    pub coverage: Mutex<Coverage>,
    /// The file that the block in play came from.
    replaying: Mutex<Option<PathBuf>>,
}

impl<G: Game> Worker<G> {
    pub fn new(shared: Arc<Shared<G>>, phase: Phase, clock: Clock) -> Self {
        let watch = Watch::new(shared.campaign.installs_handlers);
        let mut coverage = Coverage::default();
        coverage.states = Some(StateCount::default());
        let coverage = Mutex::new(coverage);
        Self { shared, phase, clock, watch, coverage, replaying: Mutex::default() }
    }

    pub fn run(&self) {
        self.watch.follow_this_thread();
        let started = Instant::now();
        let mut time_screening = Duration::ZERO;
        while !self.shared.is_stopped() {
            let Some((block, number)) = self.shared.take_block(self.phase) else { return };
            if !self.clock.allows(block.source) {
                return;
            }
            lock(&self.replaying).clone_from(&block.file);
            self.check_block(&block, number);

            let Some(screening) = &self.shared.plan.screening else { continue };
            while self.phase == Phase::Main
                && time_screening < started.elapsed().mul_f64(screening.share)
                && !self.clock.is_spent()
                && !self.shared.is_stopped()
            {
                let began = Instant::now();
                let number = self.shared.next_screened.fetch_add(1, SeqCst);
                let Some(block) = (screening.blocks)(number) else { break };
                self.screen(&block.cases, block.source);
                time_screening += began.elapsed();
            }
        }
    }

    pub fn record(&self, failure: Failure, cases: &[Case<G>]) {
        let Shared { campaign, findings, .. } = &*self.shared;
        if campaign.fail_fast {
            self.shared.stop();
        }
        let file = lock(&self.replaying).clone();
        findings.record(campaign, failure, cases, file.as_deref());
    }

    fn may_start(&self, source: Source) -> bool {
        !self.shared.is_stopped() && self.clock.allows(source)
    }

    /// Each case in lockstep under each rule, then those that passed as two batches.
    fn check_block(&self, block: &Block<G>, number: u64) {
        let Campaign { engines, rules, .. } = &self.shared.campaign;
        let rules = if block.source == Source::Saved { Rules::AsGiven } else { *rules };
        let mut states = Vec::new();
        let mut passed = Vec::new();
        let mut outcomes = Vec::new();
        let screens_overtime =
            self.shared.plan.screening.as_ref().is_some_and(|s| s.finishes_suite);
        for (index, &given) in block.cases.iter().enumerate() {
            if !self.may_start(block.source) {
                break;
            } else if screens_overtime && self.clock.is_overtime() {
                self.screen(&block.cases[index..], block.source);
                break;
            }
            for case in rules.apply(given) {
                let counted_as = (case == rules.first(given)).then_some(block.source);
                match self.check_case(&case, counted_as, &mut states) {
                    Ok(Some(outcome)) => {
                        passed.push(case);
                        outcomes.push(outcome);
                    }
                    Ok(None) => {}
                    Err(failure) => self.record(*failure, &[case]),
                }
            }
            self.shared.cases_played.fetch_add(1, SeqCst);
            if block.source == Source::HardSuite {
                self.shared.suite_played.fetch_add(1, SeqCst);
            }
        }
        let cut = (number as usize).wrapping_mul(CUT_STRIDE) % (passed.len() + 1);
        for part in [0..cut, cut..passed.len()] {
            let (cases, outcomes) = (&passed[part.clone()], &outcomes[part]);
            if let Err(failure) = engines.check_batch(cases, outcomes) {
                self.record(*failure, cases);
            }
        }
    }

    /// The right outcome, unless the case cannot be compared.
    fn check_case(
        &self,
        case: &Case<G>,
        counted_as: Option<Source>,
        states: &mut Vec<G::State>,
    ) -> Result<Option<G::Outcome>, Box<Failure>> {
        let engines = &self.shared.campaign.engines;
        let Some(expected) = engines.expect(case, states)? else {
            lock(&self.coverage).skipped += u64::from(counted_as.is_some());
            return Ok(None);
        };
        if let Some(source) = counted_as {
            self.count(source, &expected);
        }
        let mut count = StateCount::default();
        let checked = engines.check(&expected, &mut count);
        *lock(&self.coverage).states.get_or_insert_default() += count;
        checked.map(|()| Some(expected.outcome))
    }

    fn count(&self, source: Source, Expected { case, outcome, states }: &Expected<G>) {
        let mut coverage = lock(&self.coverage);
        coverage.count::<G>(source, outcome);
        match self.shared.campaign.statistics {
            _ if source == Source::Saved => {}
            Statistics::Measures => {
                let mut measures = Measures::default();
                measures.take(case, outcome, states);
                coverage.add_measures(&measures);
            }
            Statistics::Events(event_in) => {
                if let Some(event) = event_in(states) {
                    coverage.count_event(event);
                }
            }
        }
    }

    /// Compares outcomes with the scout's, which is many times quicker than the oracle.
    fn screen(&self, given: &[Case<G>], source: Source) {
        let Campaign { engines, rules, .. } = &self.shared.campaign;
        let scout = G::scout();
        let mut cases = Vec::new();
        // A deck is counted once, under however many rules it is played.
        let mut is_counted = Vec::new();
        for &given in given {
            for case in rules.apply(given) {
                if engines.all_play(&case) && scout.plays(&case) {
                    cases.push(case);
                    is_counted.push(case == rules.first(given));
                }
            }
        }
        let likely = match protect(Role::Helper, &cases, || scout.play_batch(&cases)) {
            Ok(likely) => likely,
            Err(cause) => {
                let failure = Failure::no_outcome(Role::Helper, &engines.name(Role::Helper), cause);
                return self.record(failure, &cases);
            }
        };
        for (index, (case, likely)) in cases.iter().zip(&likely).enumerate() {
            if !self.may_start(source) {
                return;
            }
            if is_counted[index] {
                lock(&self.coverage).count_screened(source);
            }
            if let Err(failure) = engines.screen(case, likely) {
                self.record(*failure, &[*case]);
            }
        }
    }
}
