use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use crate::generate::stream::Mix;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Rules, Verdict};
use crate::report::{Command, FindingReport, Header, Report};
use crate::run::Budget;
use crate::store::FindingStore;
use crate::stress::call::Sanitizing;
use crate::stress::exec::{Ending, Executor, Job, Run};
use crate::stress::{Call, CardProblem, Context, GivenDecks, Judge, Problem, Sanitize};

pub const JUDGE: Judge =
    Judge { timeout: Duration::from_secs(3), memory_mebibytes: 1024, byte_for_byte: false };
pub const FOREVER: f64 = 1e9;

/// One run of a made-up program. It starts as that of a right and quick one.
pub struct Play<G> {
    pub input: String,
    /// It prints the right answers to these, whatever they are changed to.
    pub cases: Vec<Case<G>>,
    pub seconds: f64,
    pub sleep_seconds: f64,
    pub mebibytes: f64,
    pub status: i32,
    pub stderr: &'static str,
}

type Behaviour<G> = dyn Fn(&mut Play<G>) + Send + Sync;

struct Fake<G>(Box<Behaviour<G>>);

pub fn program<G: Judged>(
    play: impl Fn(&mut Play<G>) + Send + Sync + 'static,
) -> Arc<dyn Executor> {
    Arc::new(Fake(Box::new(play)))
}

impl<G: Judged> Executor for Fake<G> {
    fn run(&self, job: &Job) -> Result<Run> {
        let cases = judge::read_input::<G>(job.input)?;
        let mut play = Play {
            input: String::from_utf8(job.input.to_vec())?,
            seconds: 1e-3 + 1e-6 * cases.len() as f64,
            cases,
            sleep_seconds: 0.0,
            mebibytes: 1.0,
            status: 0,
            stderr: "",
        };
        (self.0)(&mut play);
        let mut run = Run {
            ending: Ending::Exited(ExitStatus::from_raw(play.status << 8)),
            stdout: judge::typed_answers::<G>(1, &G::scout().play_batch(&play.cases)),
            stderr: play.stderr.into(),
            cpu: Duration::from_secs_f64(play.seconds),
            asleep: Duration::from_secs_f64(play.sleep_seconds),
            peak_bytes: (play.mebibytes * f64::from(1 << 20)) as u64,
            ..Run::default()
        };
        if run.judged_time() > job.limits.time {
            run = Run { ending: Ending::OutOfTime, cpu: job.limits.time, ..Run::default() };
        } else if run.peak_bytes >= job.limits.memory_mebibytes << 20 {
            run = Run { ending: Ending::OutOfMemory, stdout: Vec::new(), ..run };
        }
        Ok(run)
    }
}

/// A folder for findings.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn store(&self) -> FindingStore {
        FindingStore::new(self.0.path())
    }

    pub fn drawing<G: Judged>(&self, mix: Mix, cases: u64, seed: u64) -> CardProblem {
        self.within::<G>(mix, Budget::of_cases(cases), seed)
    }

    pub fn within<G: Judged>(&self, mix: Mix, budget: Budget, seed: u64) -> CardProblem {
        let header = Header { seed: Some(seed), ..Header::new(Command::Stress) };
        CardProblem::drawing(
            G::built_in(),
            header,
            (mix, budget),
            Rules::Only(0),
            None,
            &self.store(),
        )
        .unwrap()
    }

    pub fn context(&self) -> Context<'static> {
        Context {
            jobs: 1,
            store: self.store(),
            replay_command: &|_| String::new(),
            progress: &|_| {},
            notify: &|_| {},
        }
    }

    pub fn test(
        &self,
        problem: &impl Problem,
        plain: Arc<dyn Executor>,
        sanitized: Option<Arc<dyn Executor>>,
    ) -> Report {
        let call = Call { judge: JUDGE, sanitize: Sanitize::Auto, context: self.context() };
        let sanitizing = sanitized.map(|built| move |_: &AtomicBool| Ok(built.clone()));
        let sanitizing = sanitizing.as_ref().map(|build| build as Sanitizing);
        call.test(problem, &problem.given_tests().unwrap(), plain, sanitizing)
    }
}

pub fn given<G: Judged>(file: &[u8]) -> CardProblem {
    let cases = judge::read_plainly(G::built_in().game, file).unwrap();
    let decks = GivenDecks { path: Path::new("a.in"), cases, judge_input: Some(file.to_vec()) };
    CardProblem::given(G::built_in(), Header::new(Command::Stress), decks, None, None).unwrap()
}

/// The sample and then shuffles, so many cases in all.
pub fn stress<G: Judged>(
    cases: u64,
    play: impl Fn(&mut Play<G>) + Send + Sync + 'static,
) -> Report {
    let desk = Desk::new();
    desk.test(&desk.drawing::<G>(Mix::Uniform, cases, 1), program(play), None)
}

#[track_caller]
pub fn finding(report: &Report, verdict: Verdict, cases: usize) -> &FindingReport {
    let finding = report.findings().first().unwrap_or_else(|| panic!("{report}"));
    assert_eq!((finding.verdict, finding.cases.len()), (verdict, cases), "{report}");
    assert!(!finding.flaky && report.gaps().is_empty(), "{report}");
    finding
}
