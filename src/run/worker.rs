//! One thread of a campaign: checks blocks, and turns failures into saved findings.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::campaign::Campaign;
use crate::compare::engines::Failure;
use crate::compare::shrink::shrink;
use crate::generate::stream::{Block, Rules, SCREENED};
use crate::isolate::guard::{self, HELPER, Slot, lock};
use crate::model::{Case, Engine, Game, Measures};
use crate::report::coverage::Coverage;
use crate::report::{Reported, Step};
use crate::store::finding::Finding;

/// What a campaign's threads have in common.
pub(super) struct Shared<G: Game> {
    pub campaign: Campaign<G>,
    pub next_block: AtomicU64,
    pub cases: AtomicU64,
    pub stop: AtomicBool,
    found: Mutex<Vec<Found<G>>>,
}

/// A fault, which is on record before it is shrunk in case shrinking meets a hang.
struct Found<G> {
    failure: Failure,
    finding: Finding<G>,
    saved_as: Option<PathBuf>,
    repeats: u64,
    reported: Option<Reported>,
}

impl<G: Game> Shared<G> {
    pub fn new(campaign: Campaign<G>) -> Self {
        let (next_block, cases, stop, found) = Default::default();
        Self { campaign, next_block, cases, stop, found }
    }

    pub fn take_findings(&self) -> Vec<Reported> {
        let finish = |found: &mut Found<G>| {
            let reported = found.reported.take().unwrap_or_else(|| self.save(found, Vec::new()));
            Reported { count: found.repeats, ..reported }
        };
        lock(&self.found).iter_mut().map(finish).collect()
    }

    fn save(
        &self,
        Found { failure, finding, saved_as, .. }: &Found<G>,
        steps: Vec<Step>,
    ) -> Reported {
        let mut reported = Reported { steps, ..failure.reported(finding) };
        reported.columns =
            [0, failure.engine].map(|index| self.campaign.engines.name(index)).into();
        match (saved_as, &self.campaign.out) {
            (Some(path), _) => reported.point_at(path),
            (None, Some(out)) => finding.save(out, failure.engine != 0, &mut reported),
            (None, None) => {}
        }
        reported.replay =
            reported.file.as_ref().map(|path| (self.campaign.replay_command)(path.as_ref()));
        reported
    }
}

impl Failure {
    pub(crate) fn reported<G: Game>(&self, finding: &Finding<G>) -> Reported {
        let mut reported = Reported::new(self.verdict, self.summary.clone(), self.detail.clone());
        finding.describe(&mut reported);
        reported
    }
}

pub(super) struct Worker<G: Game> {
    shared: Arc<Shared<G>>,
    deadline: Option<Instant>,
    pub slot: &'static Slot,
    pub coverage: Mutex<Coverage>,
    /// The file that the block in play came from.
    replaying: Mutex<Option<PathBuf>>,
}

impl<G: Game> Worker<G> {
    pub fn new(shared: Arc<Shared<G>>, deadline: Option<Instant>) -> Self {
        // Leaked, since a signal handler reads it and can hold no lock or count.
        Self {
            shared,
            deadline,
            slot: Box::leak(Box::default()),
            coverage: Mutex::default(),
            replaying: Mutex::default(),
        }
    }

    pub fn run(&self, blocks: &dyn Fn(u64) -> Option<Block<G>>) {
        guard::watch_this_thread(self.slot);
        while !self.should_stop() {
            let number = self.shared.next_block.fetch_add(1, SeqCst);
            let Some(block) = blocks(number) else { break };
            lock(&self.replaying).clone_from(&block.saved_as);
            if block.source == SCREENED {
                self.screen(&block.cases);
            } else {
                self.check(&block, number);
            }
            self.shared.cases.fetch_add(block.cases.len() as u64, SeqCst);
        }
    }

    fn should_stop(&self) -> bool {
        self.shared.stop.load(SeqCst)
            || guard::interrupted()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn screen(&self, given: &[Case<G>]) {
        let (Campaign { engines, rules, .. }, scout) = (&self.shared.campaign, G::scout());
        let cases = given.iter().flat_map(|&case| rules.apply(case));
        let cases: Vec<_> =
            cases.filter(|case| engines.all_play(case) && scout.plays(case)).collect();
        // The scout is not what is being checked, so its panic only costs the block.
        let likely =
            guard::protect(HELPER, &cases, || scout.play_batch(&cases)).unwrap_or_default();
        for (case, likely) in cases.iter().zip(&likely).take_while(|_| !self.should_stop()) {
            lock(&self.coverage).screened += 1;
            if let Err(failure) = engines.screen(case, likely) {
                self.report(*failure, &[*case], true);
            }
        }
    }

    fn check(&self, block: &Block<G>, number: u64) {
        let campaign = &self.shared.campaign;
        let is_saved = block.saved_as.is_some();
        let rules = if is_saved { Rules::AsGiven } else { campaign.rules };
        let (mut states, mut measures) = (Vec::new(), Measures::default());
        let (mut passed, mut outcomes) = (Vec::new(), Vec::new());
        for &given in block.cases.iter().take_while(|_| !self.should_stop()) {
            for (variant, case) in rules.apply(given).enumerate() {
                let outcome = match campaign.engines.expect(&case, &mut states) {
                    Ok(Some(outcome)) => outcome,
                    not_compared => {
                        lock(&self.coverage).skipped += u64::from(variant == 0);
                        not_compared
                            .err()
                            .into_iter()
                            .for_each(|failure| self.report(*failure, &[case], true));
                        continue;
                    }
                };
                if variant == 0 {
                    let mut coverage = lock(&self.coverage);
                    coverage.count::<G>(block.source, &outcome);
                    if let Some(census) = campaign.census {
                        census(&states)
                            .inspect(|event| *coverage.events.entry(event).or_default() += 1);
                    } else if campaign.measure && !is_saved {
                        measures.take(&case, &outcome, &states);
                        coverage.add_measures(&measures);
                    }
                }
                match campaign.engines.check(&case, &outcome, &states) {
                    Ok(()) => {
                        passed.push(case);
                        outcomes.push(outcome);
                    }
                    Err(failure) => self.report(*failure, &[case], true),
                }
            }
        }
        // A cut at a different place in each block gives the engines batches of every size.
        let cut =
            if is_saved { 0 } else { (number as usize).wrapping_mul(37) % (passed.len() + 1) };
        for part in [0..cut, cut..passed.len()] {
            if let Err(failure) =
                campaign.engines.check_batch(&passed[part.clone()], &outcomes[part.clone()])
            {
                self.report(*failure, &passed[part], true);
            }
        }
    }

    /// Counts a failure, and saves it if it is the first of its family. With `can_replay`, the
    /// engines may be run again to shrink it.
    pub fn report(&self, failure: Failure, cases: &[Case<G>], can_replay: bool) {
        let (campaign, saved_as) = (&self.shared.campaign, lock(&self.replaying).clone());
        let mut all = lock(&self.shared.found);
        let is_same = |found: &&mut Found<G>| match saved_as {
            Some(_) => found.saved_as == saved_as,
            None => found.failure.family == failure.family,
        };
        if let Some(found) = all.iter_mut().find(is_same) {
            found.repeats += 1;
            return;
        }
        let (index, is_fresh) = (all.len(), saved_as.is_none());
        let finding = Finding::of(cases);
        all.push(Found { failure: failure.clone(), finding, saved_as, repeats: 1, reported: None });
        drop(all);
        if campaign.fail_fast {
            self.shared.stop.store(true, SeqCst);
        }

        let shrunk = (can_replay && is_fresh).then(|| shrink(&campaign.engines, cases));
        let flaky = matches!(shrunk, Some(None));
        let (failure, finding) = shrunk.flatten().unwrap_or((failure, Finding::of(cases)));
        let steps = match finding.cases[..] {
            [case] if can_replay => campaign.engines.steps(&failure, &case),
            _ => Vec::new(),
        };
        let found = &mut lock(&self.shared.found)[index];
        (found.failure, found.finding) = (failure, finding);
        found.reported = Some(Reported { flaky, ..self.shared.save(found, steps) });
    }
}
