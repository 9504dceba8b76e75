//! One thread of a campaign: it takes blocks and checks their cases.

use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::campaign::{Campaign, Phase, Shared};
use super::{Clock, Screen, Screening, Statistics};
use crate::diff::isolate::{Watch, lock};
use crate::diff::{Expected, Failure, StateCount};
use crate::generate::company::Company;
use crate::model::{Block, Case, Game, Measures, Rules, Source};
use crate::report::Coverage;

/// Block `n` is played as two batches, cut at `n` times this. It shares no factor with the usual
/// numbers of places to cut, so the engines get batches of every size.
const CUT_STRIDE: usize = 37;

/// Lanes stand idle at the end of a batch, so screening gives them this many blocks at once.
const BLOCKS_IN_LANES: u64 = 8;
/// Watching each game of a saved batch plays the batch once for each, so it is for small ones.
const MAX_LANES_WATCHED: usize = 100;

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
                if !self.screen(screening) {
                    break;
                }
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

    pub fn campaign(&self) -> &Campaign<G> {
        &self.shared.campaign
    }

    /// False if there was nothing left to screen.
    fn screen(&self, screening: &Screening<G>) -> bool {
        let blocks = if screening.screen == Screen::AgainstScout { 1 } else { BLOCKS_IN_LANES };
        let first = self.shared.next_screened.fetch_add(blocks, SeqCst);
        let blocks_drawn = (first..first + blocks).filter_map(&screening.blocks);
        let cases: Vec<_> = blocks_drawn.flat_map(|block| block.cases).collect();
        match screening.screen {
            Screen::AgainstScout => self.screen_against_scout(&cases, Source::Uniform),
            Screen::LanesAgainstOneGame => self.screen_lanes(&cases, first / blocks),
        }
        !cases.is_empty()
    }

    pub fn may_start(&self, source: Source) -> bool {
        !self.shared.is_stopped() && self.clock.allows(source)
    }

    /// Each case in lockstep under each rule, then those that passed as two batches.
    pub fn check_block(&self, block: &Block<G>, number: u64) {
        let Campaign { engines, rules, .. } = &self.shared.campaign;
        let rules = if block.source == Source::Saved { Rules::AsGiven } else { *rules };
        let mut states = Vec::new();
        let mut passed = Vec::new();
        let mut outcomes = Vec::new();
        // Unoptimized, as a user's tests may be, the oracle can need minutes for the suite.
        let screening = self.shared.plan.screening.as_ref();
        let screens_overtime = screening.is_some_and(|s| s.screen == Screen::AgainstScout);
        for (index, &given) in block.cases.iter().enumerate() {
            if !self.may_start(block.source) {
                break;
            } else if screens_overtime && self.clock.is_overtime() {
                self.screen_against_scout(&block.cases[index..], block.source);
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
        if block.source == Source::Saved && !self.passes_in_lanes(block, &passed) {
            return;
        }
        let cut = (number as usize).wrapping_mul(CUT_STRIDE) % (passed.len() + 1);
        for part in [0..cut, cut..passed.len()] {
            let (cases, outcomes) = (&passed[part.clone()], &outcomes[part]);
            if let Err(failure) = engines.check_batch(cases, outcomes) {
                self.record(*failure, cases);
            }
        }
    }

    /// A saved case may be wrong only in a lane, and only for a few moves.
    fn passes_in_lanes(&self, block: &Block<G>, passed: &[Case<G>]) -> bool {
        let engines = &self.campaign().engines;
        for (at, case) in passed.iter().enumerate() {
            let (batch, at) = if block.needs_company {
                let company = Company::of(case, |other| engines.all_play(other));
                (company.cases, company.at)
            } else if (2..=MAX_LANES_WATCHED).contains(&passed.len()) {
                (passed.to_vec(), at)
            } else {
                break;
            };
            if let Err(failure) = engines.check_lane_of(&batch, at) {
                self.record(*failure, &batch);
                return false;
            }
        }
        true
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
            // Measuring a game costs as much as checking it, and lanes hand back thousands.
            _ if matches!(source, Source::Saved | Source::FellBack) => {}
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
}
