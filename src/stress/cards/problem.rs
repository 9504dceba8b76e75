//! Which decks a program gets, and what a report says of them.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::Result;

use super::batch::Batch;
use super::given::{self, GivenDecks};
use super::supply::Supply;
use super::{explain, long_run};
use crate::generate::climb::Probe;
use crate::generate::stream::Mix;
use crate::judge::{self, Judged};
use crate::model::random::shuffles;
use crate::model::{Case, Finding, Rules, Shard, Source, Verdict};
use crate::report::{Coverage, FindingReport, Header, ProgramRuns, Report, Shuffles};
use crate::run::{Budget, Clock, Plan};
use crate::store::{FindingFiles, FindingStore};
use crate::stress::problem::Problem;
use crate::stress::runner::{Purpose, Runner, Trial};
use crate::stress::shrinker::Shrinker;
use crate::timing::{Benchmark, DeckWorkloads, Input, Inputs, Version, Versions, Workload};

/// The most decks in a drawn batch, but for the long run.
const DEFAULT_BATCH: usize = 10_000;
/// Measuring a game costs about as much as a quick program takes to play it, so only one fresh or
/// given deck in this many is measured, and any that looks rarer than those before it.
const MEASURED_ONE_IN: usize = 32;
/// The worst case of a given input is looked for among this many of its decks.
const MAX_SUSPECTED: usize = 10_000;

pub(crate) struct CardProblem<G: Judged> {
    /// Its blocks are the drawn decks.
    plan: Plan<G>,
    /// `None` if the user's input is all that is run.
    mix: Option<Mix>,
    given: Vec<Batch<G>>,
    /// A program follows one rule.
    rules: Rules,
    /// The user's limit on the decks in a run.
    max_batch: Option<usize>,
    /// The cases of the user's input that the judge's format cannot carry.
    skipped: u64,
    /// Made when the first finding needs them.
    shuffles: OnceLock<Shuffles<G>>,
}

impl<G: Judged> CardProblem<G> {
    /// The sample, the findings in the `store`, and then drawn decks.
    pub fn drawing(
        header: Header,
        (mix, mut budget): (Mix, Budget),
        rules: Rules,
        max_batch: Option<usize>,
        store: &FindingStore,
    ) -> Result<Self> {
        // The sample counts towards a number of cases.
        let sample = given::sample(budget.cases.map_or(usize::MAX, |count| count as usize), rules);
        budget.cases = budget.cases.map(|count| count - sample.decks.len() as u64);
        let mut given = Vec::new();
        if header.shard.is_none_or(|shard| shard.index == 1) {
            given.push(sample);
        }
        given.extend(given::saved(store, rules)?);
        let given = given.into_iter().flat_map(|it| given::cut_up(it, Shard::WHOLE, max_batch));
        let plan = Plan::drawing(header, mix, budget);
        Ok(Self { mix: Some(mix), ..Self::new(plan, given.collect(), rules, max_batch) })
    }

    /// Those decks alone.
    pub fn given(
        header: Header,
        decks: GivenDecks<G>,
        rules: Option<Rules>,
        max_batch: Option<usize>,
    ) -> Result<Self> {
        let read = decks.cases.len();
        let (whole, rules) = decks.into_batch(rules)?;
        let skipped = (read - whole.decks.len()) as u64;
        let plan = format!("input {}", sha1_smol::Sha1::from(&whole.files.input).digest());
        let given = given::cut_up(whole, header.shard.unwrap_or(Shard::WHOLE), max_batch);
        let plan = Plan::replaying(Header { plan, ..header }, Vec::new());
        Ok(Self { skipped, ..Self::new(plan, given, rules, max_batch) })
    }

    fn new(mut plan: Plan<G>, given: Vec<Batch<G>>, rules: Rules, max: Option<usize>) -> Self {
        plan.header.rules = rules.describe::<G>();
        let shuffles = OnceLock::new();
        Self { plan, mix: None, given, rules, max_batch: max, skipped: 0, shuffles }
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    fn shuffles(&self) -> &Shuffles<G> {
        self.shuffles.get_or_init(|| Shuffles::new(self.rules))
    }

    /// Other shuffles than the plan's, and than another shard's.
    fn other_seed(&self) -> u64 {
        let Header { seed, shard, .. } = self.plan.header;
        !seed.unwrap_or(0) ^ shard.map_or(0, |shard| shard.index << 32)
    }

    /// The plain build gets it once, after the hard suite, if it is quick enough. A count of cases
    /// bounds it too.
    fn long_run(
        &self,
        runner: &Runner,
        supply: &Supply<G>,
        clock: Clock,
    ) -> Result<Option<Trial<Batch<G>>>> {
        let cases = self.plan.budget.cases.map_or(usize::MAX, |count| count as usize);
        let is_due = self.max_batch.is_none()
            && cases > DEFAULT_BATCH
            && runner.purpose == Purpose::Plain
            && runner.sizer().default_size() >= long_run::MIN_DEFAULT_BATCH
            && supply.is_past_the_suite.load(SeqCst)
            && !clock.is_spent();
        if !is_due || supply.has_begun_the_long_run.swap(true, SeqCst) {
            return Ok(None);
        }
        let max_decks = long_run::MAX_DECKS.min(cases);
        let work = long_run::MAX_WORK.min(clock.time_left() / 2);
        let trial = long_run::run(runner, self.other_seed(), self.rules, max_decks, work)?;
        if trial.attempt.verdict <= Verdict::PE {
            supply.long_run.store(trial.test.decks.len() as u64, SeqCst);
        }
        Ok(Some(trial))
    }
}

impl<G: Judged> Problem for CardProblem<G> {
    type Test = Batch<G>;
    type Supply = Supply<G>;

    fn open_report(&self) -> Report {
        self.plan.open_report()
    }

    fn budget(&self) -> Budget {
        self.plan.budget
    }

    fn given_tests(&self) -> Result<Vec<Batch<G>>> {
        Ok(self.given.clone())
    }

    fn trial(&self, runner: &Runner, batch: Batch<G>) -> Result<Trial<Batch<G>>> {
        batch.settle(runner)
    }

    fn next_trial(
        &self,
        runner: &Runner,
        supply: &Supply<G>,
        clock: Clock,
    ) -> Result<Option<Trial<Batch<G>>>> {
        if let Some(trial) = self.long_run(runner, supply, clock)? {
            return Ok(Some(trial));
        }
        let max_size = self.max_batch.unwrap_or(DEFAULT_BATCH);
        let mut batch =
            supply.next_batch((&self.plan, self.rules), runner.sizer(), max_size, clock);
        if batch.is_none() && self.mix.is_some() && runner.purpose == Purpose::Plain {
            batch = supply.next_long_game();
        }
        batch.map(|batch| batch.settle(runner)).transpose()
    }

    fn tally(
        &self,
        Trial { test: batch, attempt }: &Trial<Batch<G>>,
        supply: &Supply<G>,
    ) -> Report {
        let mut coverage = Coverage::default();
        let (mut probe, mut best_promise) = (Probe::new(), None);
        for (index, (deck, outcome)) in batch.decks.iter().zip(&batch.outcomes).enumerate() {
            let Some(source) = deck.source else { continue };
            coverage.count::<G>(source, outcome);
            let is_one_of_few =
                matches!(source, Source::Saved | Source::Sample | Source::HardSuite);
            if is_one_of_few || index % MEASURED_ONE_IN == 0 || G::promise(outcome) > best_promise {
                best_promise = best_promise.max(G::promise(outcome));
                if let Some(measures) = probe.measure(&deck.case) {
                    coverage.add_measures(measures);
                    supply.keep_if_long(measures.length(), deck.case);
                }
            }
        }
        let mut report = self.open_report();
        coverage.add_to::<G>(&mut report);
        let run = &attempt.run;
        let alone = if let [deck] = &batch.decks[..] { Some(deck.case.to_string()) } else { None };
        report.program = ProgramRuns::one(batch.decks.len(), run.cpu, run.peak_bytes, alone);
        if attempt.verdict == Verdict::AC && !run.stdout.ends_with(b"\n") {
            report.notes.push("the output lacks its last newline, which UVa rejects".to_owned());
        }
        report
    }

    fn close_report(&self, supply: &Supply<G>, report: &mut Report) -> Result<()> {
        report.program.long_run = supply.long_run.load(SeqCst);
        self.plan.close_report(report);
        report.counts.skipped += self.skipped;
        Ok(())
    }

    fn save(&self, trial: &Trial<Batch<G>>, store: &FindingStore) -> FindingFiles {
        let finding = Finding::of(&trial.test.cases());
        store.save_with_test(&finding, &explain::summary(trial), &trial.test.files)
    }

    fn shrink(&self, shrinker: &mut Shrinker<Batch<G>>) -> Result<()> {
        shrinker.shrink(self.shuffles());
        Ok(())
    }

    fn explain(&self, shrunk: &Shrinker<Batch<G>>, files: &FindingFiles) -> Result<FindingReport> {
        explain::explain(shrunk, self.shuffles(), files)
    }

    fn time(
        &self,
        benchmark: Benchmark,
        versions: &impl Versions<Test = Batch<G>, Error = anyhow::Error>,
        given: Vec<Batch<G>>,
        report: &mut Report,
    ) -> Result<()> {
        let mut decks = DeckWorkloads {
            versions,
            adapt: &|case| Some(self.rules.first(case)),
            make_test: &Batch::of_cases,
            max_cases: self.max_batch.unwrap_or(long_run::MAX_DECKS),
            start_up: None,
        };
        let Some(mix) = self.mix else {
            let cases = given.iter().flat_map(Batch::cases).take(MAX_SUSPECTED).collect();
            let suspects = decks.suspects(Source::Input, cases);
            let inputs = given.into_iter().map(|test| Input {
                name: decks.name(Source::Input, &test.cases()),
                cases: test.decks.len(),
                test,
            });
            let workload = Workload::new(Source::Input, Inputs::Given(inputs.collect()));
            return benchmark.run(versions, vec![workload], &suspects, report);
        };
        // The first pair also reads the programs from disk.
        let one_deck = decks.input(Source::Sample, &[self.rules.first(judge::sample()[0])]);
        versions.pair(&one_deck, Version::Old)?;
        decks.start_up = versions.pair(&one_deck, Version::Old)?;

        let seed = self.other_seed();
        let mut workloads = Vec::from_iter(decks.uniform(seed)?);
        let suspects = if mix == Mix::Uniform {
            let cases = shuffles(seed).map(|case: Case<G>| self.rules.first(case));
            decks.suspects(Source::Uniform, cases.take(MAX_SUSPECTED).collect())
        } else {
            workloads.extend(decks.hard_suite()?);
            decks.suspects(Source::HardSuite, decks.suite())
        };
        benchmark.run(versions, workloads, &suspects, report)
    }
}
