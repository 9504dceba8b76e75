//! Which decks a program gets, and what a report says of them.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::answers::Answers;
use super::batch::Batch;
use super::given::{self, GivenDecks};
use super::supply::{Drawing, Supply};
use super::{explain, long_run};
use crate::generate::climb::Probe;
use crate::generate::stream::Mix;
use crate::judge::BuiltIn;
use crate::model::random::shuffles_of;
use crate::model::{Finding, Rules, Shard, Source, Verdict};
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
/// A finding may hold 250,000 decks, so the naive engine answers only this many of its last.
const SAVED_WITH_NAIVE_ANSWERS: usize = 100;
/// The worst case of a given input is looked for among this many of its decks.
const MAX_SUSPECTED: usize = 10_000;

pub(crate) struct CardProblem {
    built_in: &'static BuiltIn,
    answers: Arc<Answers>,
    /// Its blocks are the drawn decks.
    plan: Plan,
    /// `None` if the user's input is all that is run.
    mix: Option<Mix>,
    given: Vec<Batch>,
    /// A program follows one rule.
    rules: Rules,
    /// The user's limit on the decks in a run.
    max_batch: Option<usize>,
    /// The cases of the user's input that the judge's format cannot carry.
    skipped: u64,
    /// Made when the first finding needs them.
    shuffles: OnceLock<Shuffles>,
}

impl CardProblem {
    /// The sample, the findings in the `store`, and then drawn decks.
    pub fn drawing(
        built_in: &'static BuiltIn,
        header: Header,
        (mix, mut budget): (Mix, Budget),
        rules: Rules,
        max_batch: Option<usize>,
        store: &FindingStore,
    ) -> Result<Self> {
        let answers = Arc::new(Answers::new(built_in.game));
        // The sample counts towards a number of cases.
        let sample = given::sample(
            built_in,
            &answers,
            budget.cases.map_or(usize::MAX, |count| count as usize),
            rules,
        );
        budget.cases = budget.cases.map(|count| count - sample.decks.len() as u64);
        let mut given = Vec::new();
        if header.shard.is_none_or(|shard| shard.index == 1) {
            given.push(sample);
        }
        given.extend(given::saved(&answers, store, rules)?);
        let given = given.into_iter().flat_map(|it| given::cut_up(it, Shard::WHOLE, max_batch));
        let plan = Plan::drawing(built_in.game, header, mix, budget);
        Ok(Self {
            mix: Some(mix),
            ..Self::new((built_in, answers), plan, given.collect(), rules, max_batch)
        })
    }

    /// Those decks alone.
    pub fn given(
        built_in: &'static BuiltIn,
        header: Header,
        decks: GivenDecks,
        rules: Option<Rules>,
        max_batch: Option<usize>,
    ) -> Result<Self> {
        let (read, answers) = (decks.cases.len(), Arc::new(Answers::new(built_in.game)));
        let (whole, rules) = decks.into_batch(&answers, rules)?;
        let skipped = (read - whole.decks.len()) as u64;
        let plan = format!("input {}", sha1_smol::Sha1::from(&whole.files.input).digest());
        let given = given::cut_up(whole, header.shard.unwrap_or(Shard::WHOLE), max_batch);
        let plan = Plan::replaying(built_in.game, Header { plan, ..header }, Vec::new());
        Ok(Self { skipped, ..Self::new((built_in, answers), plan, given, rules, max_batch) })
    }

    fn new(
        (built_in, answers): (&'static BuiltIn, Arc<Answers>),
        mut plan: Plan,
        given: Vec<Batch>,
        rules: Rules,
        max: Option<usize>,
    ) -> Self {
        plan.header.rules = rules.describe(plan.game);
        let shuffles = OnceLock::new();
        Self {
            built_in,
            answers,
            plan,
            mix: None,
            given,
            rules,
            max_batch: max,
            skipped: 0,
            shuffles,
        }
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    fn shuffles(&self) -> &Shuffles {
        self.shuffles.get_or_init(|| Shuffles::new(self.plan.game, self.rules))
    }

    fn note_a_wrong_fast_engine(&self, report: &mut Report) {
        let words = "twindeck's own fast engine is wrong, and the naive engine's answer was used";
        let note = self.answers.fast_engines_fault.get().map(|case| format!("{words}: {case}"));
        report.notes.extend(note.filter(|note| !report.notes.contains(note)));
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
        supply: &Supply,
        clock: Clock,
    ) -> Result<Option<Trial<Batch>>> {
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
        let trial =
            long_run::run(&self.answers, runner, self.other_seed(), self.rules, max_decks, work)?;
        if trial.attempt.verdict <= Verdict::PE {
            supply.long_run.store(trial.test.decks.len() as u64, SeqCst);
        }
        Ok(Some(trial))
    }
}

impl Problem for CardProblem {
    type Test = Batch;
    type Supply = Supply;

    fn open_report(&self) -> Report {
        self.plan.open_report()
    }

    fn budget(&self) -> Budget {
        self.plan.budget
    }

    fn given_tests(&self) -> Result<Vec<Batch>> {
        Ok(self.given.clone())
    }

    fn trial(&self, runner: &Runner, batch: Batch) -> Result<Trial<Batch>> {
        batch.settle(runner)
    }

    fn next_trial(
        &self,
        runner: &Runner,
        supply: &Supply,
        clock: Clock,
    ) -> Result<Option<Trial<Batch>>> {
        if let Some(trial) = self.long_run(runner, supply, clock)? {
            return Ok(Some(trial));
        }
        let max_size = self.max_batch.unwrap_or(DEFAULT_BATCH);
        let Self { plan, rules, answers, built_in, .. } = self;
        let drawing =
            Drawing { plan, rules: *rules, answers, cases_may_wrap: built_in.cases_may_wrap };
        let mut batch = supply.next_batch(drawing, runner.sizer(), max_size, clock);
        if batch.is_none() && self.mix.is_some() && runner.purpose == Purpose::Plain {
            batch = supply.next_long_game(answers);
        }
        batch.map(|batch| batch.settle(runner)).transpose()
    }

    fn tally(&self, Trial { test: batch, attempt }: &Trial<Batch>, supply: &Supply) -> Report {
        let mut coverage = Coverage::default();
        let (mut probe, mut best_promise) = (Probe::new(self.plan.game), None);
        let mut answers = BTreeMap::new();
        for (index, (deck, right)) in batch.decks.iter().zip(&batch.rights).enumerate() {
            let Some(source) = deck.source else { continue };
            coverage.count(source, right.kind);
            *answers
                .entry(if right.is_naives { "naive" } else { "fast" }.to_owned())
                .or_default() += 1;
            let is_one_of_few =
                matches!(source, Source::Saved | Source::Sample | Source::HardSuite);
            if is_one_of_few || index % MEASURED_ONE_IN == 0 || right.promise > best_promise {
                best_promise = best_promise.max(right.promise);
                if let Some(measures) = probe.measure(&deck.case) {
                    coverage.add_measures(measures);
                    supply.keep_if_long(measures.length(), deck.case);
                }
            }
        }
        let mut report = self.open_report();
        coverage.add_to(self.plan.game, &mut report);
        let run = &attempt.run;
        let alone = if let [deck] = &batch.decks[..] { Some(deck.case.to_string()) } else { None };
        report.program = ProgramRuns::one(batch.decks.len(), run.cpu, run.peak_bytes, alone);
        report.program.answers = answers;
        if attempt.verdict == Verdict::AC && !run.stdout.ends_with(b"\n") {
            report.notes.push("the output lacks its last newline, which UVa rejects".to_owned());
        }
        report
    }

    fn close_report(&self, supply: &Supply, report: &mut Report) -> Result<()> {
        report.program.long_run = supply.long_run.load(SeqCst);
        self.plan.close_report(report);
        report.counts.skipped += self.skipped;
        self.note_a_wrong_fast_engine(report);
        Ok(())
    }

    fn save(&self, trial: &Trial<Batch>, store: &FindingStore) -> FindingFiles {
        let finding = Finding::of(&trial.test.cases());
        let by_naive = finding.cases.iter().rev().take(SAVED_WITH_NAIVE_ANSWERS).copied().collect();
        store.save_with_test(
            &finding,
            &explain::summary(trial),
            &trial.test.clone().answered_by_naive(by_naive).files,
        )
    }

    fn shrink(&self, shrinker: &mut Shrinker<Batch>) -> Result<()> {
        shrinker.shrink(self.shuffles());
        Ok(())
    }

    fn explain(&self, shrunk: &Shrinker<Batch>, files: &FindingFiles) -> Result<FindingReport> {
        Ok(explain::explain(self.built_in, shrunk, self.shuffles(), files))
    }

    fn time(
        &self,
        benchmark: Benchmark,
        versions: &impl Versions<Test = Batch, Error = anyhow::Error>,
        given: Vec<Batch>,
        report: &mut Report,
    ) -> Result<()> {
        let mut decks = DeckWorkloads {
            game: self.plan.game,
            versions,
            adapt: &|case| Some(self.rules.first(case)),
            make_test: &|cases| Batch::of_cases(&self.answers, cases),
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
        let one_deck =
            decks.input(Source::Sample, &[self.rules.first(self.built_in.sample_cases()[0])]);
        decks.start_up = versions.pair(&one_deck, Version::Old, None)?;

        let seed = self.other_seed();
        let mut workloads = Vec::from_iter(decks.uniform(seed)?);
        let suspects = if mix == Mix::Uniform {
            let cases = shuffles_of(self.plan.game, seed).map(|case| self.rules.first(case));
            decks.suspects(Source::Uniform, cases.take(MAX_SUSPECTED).collect())
        } else {
            workloads.extend(decks.hard_suite()?);
            decks.suspects(Source::HardSuite, decks.suite())
        };
        let timed = benchmark.run(versions, workloads, &suspects, report);
        self.note_a_wrong_fast_engine(report);
        timed
    }
}
