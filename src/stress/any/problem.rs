//! Which inputs a program gets, how its output is judged, and what a report says of them.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

use anyhow::{Result, anyhow};

use super::explain::explain;
use super::helpers::{HelperRole, Helpers, Test, on_input};
use super::saved::Place;
use super::seeds::Seeds;
use super::shrink::Editor;
use super::tests_folder::{GivenTests, TestFile};
use crate::diff::isolate::{interrupted, lock};
use crate::judge::TestFiles;
use crate::model::random::rng_for;
use crate::model::{Shard, Source, Verdict};
use crate::report::{ANY, FindingReport, Header, ProgramRuns, Report};
use crate::run::{Budget, Clock};
use crate::store::{FindingFiles, FindingStore};
use crate::stress::problem::Problem;
use crate::stress::runner::{Runner, Trial};
use crate::stress::shrinker::Shrinker;
use crate::text::{counted, grouped};
use crate::timing::{Benchmark, Input, Inputs, Versions, Workload};

/// A search's seeds start below this. Shrinking takes those this far on, which still fit an `int`.
const FIRST_SEEDS: u64 = 1_000_000_000;
/// A reference that prints nothing for this many seeds is taken to be broken.
const MAX_SILENT_SEEDS: u64 = 100;

/// What the user gave.
pub(crate) struct AnySetUp {
    pub header: Header,
    pub budget: Budget,
    pub helpers: Helpers,
    /// As it was typed.
    pub generator_name: Option<String>,
    pub tests: GivenTests,
    pub store: FindingStore,
}

pub(crate) struct AnyProblem {
    set_up: AnySetUp,
    place: Place,
    has_seen_an_answer: AtomicBool,
    has_checker_refused: AtomicBool,
    /// A gate times them all.
    seeds_tested: AtomicU64,
}

impl AnyProblem {
    /// Inputs are generated only if the header has a seed.
    pub fn new(mut set_up: AnySetUp) -> Self {
        let AnySetUp { helpers, generator_name, budget, tests, .. } = &set_up;
        let place = Place::of(helpers, generator_name.as_deref().unwrap_or_default());
        set_up.header.plan =
            format!("{}, problem {}, tests {}", budget.describe(), place.key, tests.digest);
        let [has_seen_an_answer, has_checker_refused] = [false; 2].map(AtomicBool::new);
        Self { set_up, place, has_seen_an_answer, has_checker_refused, seeds_tested: 0.into() }
    }

    fn helpers(&self) -> &Helpers {
        &self.set_up.helpers
    }

    fn generates(&self) -> bool {
        self.set_up.header.seed.is_some()
    }

    /// The number, in the whole run, of this shard's `nth` input.
    fn number(&self, nth: u64) -> u64 {
        self.set_up.header.shard.unwrap_or(Shard::WHOLE).pick(nth)
    }

    fn seed(&self, number: u64) -> u64 {
        1 + rng_for(self.set_up.header.seed.unwrap_or(0), 0).u64(..FIRST_SEEDS) + number
    }

    fn generated_test(&self, seed: u64) -> Result<Test> {
        self.helpers().test_of_generated(self.helpers().generate(seed)?, seed)
    }

    fn read(&self, test: Test) -> Result<Test> {
        let Some(path) = test.unread else { return Ok(test) };
        self.helpers().test_of_file(TestFile::read(path)?, test.source)
    }

    /// Nothing may be the right answer to some inputs, but not to all.
    fn ensure_the_reference_answers(&self, test: &Test) -> Result<()> {
        let seeds = (0..MAX_SILENT_SEEDS).filter(|_| self.generates());
        for number in seeds.take_while(|_| !self.has_seen_an_answer.load(SeqCst)) {
            let answer = self.generated_test(self.seed(number))?.files.answer;
            self.has_seen_an_answer.fetch_or(!answer.trim_ascii().is_empty(), SeqCst);
        }
        if self.has_seen_an_answer.load(SeqCst) {
            return Ok(());
        }
        let reference = &self.helpers().get(HelperRole::Reference)?.title;
        let error = anyhow!("{reference} prints nothing: does it write to a file?");
        Err(on_input(error, &test.files.input))
    }
}

impl Problem for AnyProblem {
    type Test = Test;
    type Supply = Seeds;

    fn open_report(&self) -> Report {
        Report::titled(ANY, self.set_up.header.clone())
    }

    fn budget(&self) -> Budget {
        self.set_up.budget
    }

    fn given_tests(&self) -> Result<Vec<Test>> {
        let GivenTests { input, in_the_folder, .. } = &self.set_up.tests;
        let mut tests = Vec::from_iter(in_the_folder.iter().map(|path| Test {
            files: TestFiles { input: Vec::new(), answer: Vec::new() },
            source: Source::Tests,
            origin: path.display().to_string(),
            has_judges_answer: false,
            unread: Some(path.clone()),
        }));
        if let Some(file) = input {
            tests.push(self.helpers().test_of_file(file.clone(), Source::Input)?);
        }
        if self.generates() {
            tests.extend(self.place.load(self.helpers(), &self.set_up.store)?);
        }
        let has_answer = |test: &Test| !test.files.answer.trim_ascii().is_empty();
        self.has_seen_an_answer.fetch_or(tests.iter().any(has_answer), SeqCst);
        Ok(tests)
    }

    /// A checker is given rubbish too, until it has once refused that.
    fn trial(&self, runner: &Runner, test: Test) -> Result<Trial<Test>> {
        let trial = self.helpers().trial(runner, self.read(test)?)?;
        let (test, verdict) = (&trial.test, trial.attempt.verdict);
        if test.has_judges_answer && test.source != Source::Saved && verdict <= Verdict::WA {
            self.helpers().ensure_the_reference_agrees(&trial)?;
        }
        if self.helpers().has(HelperRole::Checker) {
            let is_in_doubt = verdict == Verdict::AC && !self.has_checker_refused.load(SeqCst);
            if is_in_doubt && self.helpers().refuses_rubbish(test)? {
                self.has_checker_refused.store(true, SeqCst);
            }
        } else if !test.files.answer.trim_ascii().is_empty() {
            self.has_seen_an_answer.store(true, SeqCst);
        } else if verdict == Verdict::WA && !test.has_judges_answer {
            self.ensure_the_reference_answers(test)?;
        }
        Ok(trial)
    }

    fn next_trial(
        &self,
        runner: &Runner,
        seeds: &Seeds,
        clock: Clock,
    ) -> Result<Option<Trial<Test>>> {
        let is_cancelled = || runner.cancelled.load(SeqCst) || interrupted();
        while self.generates() && !clock.is_spent() && !is_cancelled() {
            let nth = seeds.take_number();
            let number = self.number(nth);
            if self.budget().cases.is_some_and(|count| number >= count) {
                break;
            }
            self.seeds_tested.fetch_max(nth + 1, SeqCst);
            let seed = self.seed(number);
            let input = self.helpers().generate(seed)?;
            if seeds.is_new(seed, &input) {
                return self
                    .trial(runner, self.helpers().test_of_generated(input, seed)?)
                    .map(Some);
            }
        }
        Ok(None)
    }

    fn tally(&self, Trial { test, attempt }: &Trial<Test>, _: &Seeds) -> Report {
        let mut report = self.open_report();
        report.count_input(test.source);
        report.program =
            ProgramRuns::one(1, attempt.run.cpu, attempt.run.peak_bytes, Some(test.origin.clone()));
        report
    }

    fn close_report(&self, seeds: &Seeds, report: &mut Report) -> Result<()> {
        if let left_out @ [first, ..] = &self.set_up.tests.left_out[..] {
            let (inputs, first) = (counted(left_out.len() as u64, "input"), first.display());
            report
                .notes
                .push(format!("left out as Kattis's invalid files: {inputs}, such as {first}"));
        }
        if let Some(size) = self.helpers().size_beyond_the_reference() {
            let size = grouped(size as u64);
            report.notes.push(format!("the reference runs into a limit on a test of {size} bytes, so from that size on the stored answers stand alone"));
        }
        let crashes = lock(&self.helpers().crash_the_reference);
        if let Some(first) = crashes.first() {
            let tests = counted(crashes.len() as u64, "test");
            report.notes.push(format!(
                "the reference fails on {tests}, such as {first}, whose stored answers stand alone"
            ));
        }
        if !report.findings().is_empty() || !report.gaps().is_empty() {
            return Ok(());
        } else if !report.has_checked() {
            let is_shard = self.set_up.header.shard.is_some_and(|shard| shard.count > 1);
            let had_no_input = !self.generates() || self.budget().time.is_none();
            report.idle = is_shard && report.complete && had_no_input;
            if !report.idle {
                report.add_gap("no case was compared: the run ended before its first input");
            }
        } else if let Ok(checker) = self.helpers().get(HelperRole::Checker) {
            if !self.has_checker_refused.load(SeqCst) {
                let cause = "accepts rubbish, or crashes on it, for every input: does its exit status give its verdict?";
                report.add_gap(format!("{} {cause}", checker.title));
            }
        } else if !self.has_seen_an_answer.load(SeqCst) {
            report.add_gap("every right answer was empty: does the reference write to a file?");
        }
        seeds.doubt_the_generator(self.helpers(), report)
    }

    fn save(&self, trial: &Trial<Test>, store: &FindingStore) -> FindingFiles {
        self.place.save(&trial.test, store)
    }

    fn shrink(&self, shrinker: &mut Shrinker<Test>) -> Result<()> {
        let spare_seeds = (FIRST_SEEDS..).map_while(|at| self.generates().then(|| self.seed(at)));
        Editor::new(self.helpers(), shrinker).shrink(spare_seeds)
    }

    fn explain(&self, shrunk: &Shrinker<Test>, _: &FindingFiles) -> Result<FindingReport> {
        Ok(explain(shrunk, self.helpers(), self.generates()))
    }

    fn time(
        &self,
        benchmark: Benchmark,
        versions: &impl Versions<Test = Test, Error = anyhow::Error>,
        mut given: Vec<Test>,
        report: &mut Report,
    ) -> Result<()> {
        let input = |test: Test| Input { name: test.origin.clone(), cases: 1, test };
        let mut workloads = Vec::new();
        given.retain(|test| test.source != Source::Saved);
        if !given.is_empty() {
            let given = given.into_iter().map(|test| self.read(test).map(input));
            let inputs = Inputs::Given(given.collect::<Result<_>>()?);
            workloads.push(Workload::new(Source::Input, inputs));
        }
        if self.generates() {
            let draw = Box::new(|nth| self.generated_test(self.seed(self.number(nth))).map(input));
            let inputs =
                Inputs::Drawn { draw, pairs_to_see_all: self.seeds_tested.load(SeqCst) as usize };
            workloads.push(Workload::new(Source::Generated, inputs));
        }
        benchmark.run(versions, workloads, &[], report)
    }
}
