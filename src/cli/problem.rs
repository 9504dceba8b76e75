//! Sets up the problem that `stress` or `compare` names, and has the program judged on it.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::input::Input;
use super::judging::{DEFAULT_TIME, Judging};
use super::options::ProblemName;
use super::output::ProgressLine;
use crate::diff::isolate::interrupt_on_signals;
use crate::generate::stream::Mix;
use crate::judge::BuiltIn;
use crate::model::{PlainGame, Rules, Verdict};
use crate::report::{Command, Header, Report};
use crate::run::Budget;
use crate::store::{CaseFile, FindingStore, files};
use crate::stress::{
    self, AnyProblem, AnySetUp, Call, CardProblem, Context, Conventions, GivenDecks, GivenTests,
    HelperRole, Helpers, Name, OldVersion, Problem, Subject,
};
use crate::text::shell_path;
use crate::timing::Benchmark;

/// One use of `stress`, or with an old version, of `compare`.
pub(super) struct Request<'a> {
    pub problem: ProblemName,
    pub options: &'a Judging,
    pub subject: Subject,
    pub old: Option<(Subject, Benchmark)>,
}

impl Request<'_> {
    pub fn run(&self) -> Result<Report> {
        let ProblemName::Game(game) = self.problem else { return self.run_any() };
        ensure!(
            !self.options.any.is_used(),
            "{} has a generator and a reference of its own; those options are for the game `any`",
            game.name()
        );
        run_game(game.built_in(), self)
    }

    fn header(&self, seed: Option<u64>) -> Header {
        let command = if self.old.is_some() { Command::Compare } else { Command::Stress };
        let (subject, shard) = (self.subject.words(), self.options.workers.shard);
        Header { subject, shard, seed, ..Header::new(command) }
    }

    fn store(&self) -> FindingStore {
        FindingStore::new(&self.options.out)
    }

    /// Call once the user's input is read, so that until then a signal ends the wait for it.
    fn prepare_to_run(&self) -> Result<Option<OldVersion<'_>>> {
        interrupt_on_signals()?;
        stress::prepare(self.options.judge().memory_mebibytes)?;
        let Some((subject, benchmark)) = &self.old else { return Ok(None) };
        let program = Arc::new(subject.build_as("old version")?);
        Ok(Some(OldVersion { subject, program, benchmark: *benchmark }))
    }

    fn run_any(&self) -> Result<Report> {
        let (options, any) = (self.options, &self.options.any);
        ensure!(
            !options.uniform && options.batch.is_none() && options.rule.give_up.is_none(),
            "--uniform, --batch and --give-up are for the card games"
        );
        let generates = any.generator.is_some() && options.input.is_none();
        ensure!(
            generates || any.tests.is_some() || options.input.is_some(),
            "`any` needs inputs: give a --generator, --tests or an --input"
        );
        ensure!(
            !generates || any.reference.is_some() || self.old.is_some(),
            "a --generator needs a --reference to answer its inputs"
        );
        let seed = if generates { Some(options.budget.seed(&options.workers)?) } else { None };
        let shard = options.workers.shard();
        let tests = GivenTests::read(options.input.as_deref(), any.tests.as_deref(), shard)?;

        let old = self.prepare_to_run()?;
        let mut helpers = self.build_helpers()?;
        let mut judging = options.judging_options(&self.subject, None);
        let old_as_reference = old.as_ref().filter(|_| any.reference.is_none());
        if let Some(OldVersion { subject, program, .. }) = old_as_reference {
            let title = format!("the old version {}", subject.words());
            helpers.add(HelperRole::Reference, title, program.clone(), options.judge());
            helpers.is_reference_the_old_version = true;
            if any.builds_helpers_like(subject) {
                judging.push(format!("--reference {}", subject.words()));
            }
        }
        let problem = AnyProblem::new(AnySetUp {
            header: self.header(seed),
            budget: options.budget.given().unwrap_or(Budget::of_time(DEFAULT_TIME)),
            helpers,
            generator_name: any.generator.as_ref().map(|name| name.display().to_string()),
            tests,
            store: self.store(),
        });
        let mut report = self.judge(&problem, &judging, old.as_ref())?;
        if let Some(old) = old_as_reference.filter(|_| generates)
            && report.findings().iter().any(|finding| finding.verdict <= Verdict::WA)
        {
            let name = old.subject.words();
            let doubt = "gave the answers, and may be the wrong one";
            report.notes.push(format!("with no --reference, {name} {doubt}"));
        }
        Ok(report)
    }

    /// All at once, since testlib takes long to compile.
    fn build_helpers(&self) -> Result<Helpers> {
        let any = &self.options.any;
        let subjects = any.helpers();
        let programs = subjects.par_iter().map(|(role, subject)| subject.build_as(&role.name()));
        let mut helpers = Helpers::new(any.conventions.unwrap_or_default(), any.tolerance);
        for ((role, subject), program) in subjects.iter().zip(programs.collect::<Vec<_>>()) {
            let title = format!("the {} {}", role.name(), subject.words());
            let mut program = program?;
            if *role == HelperRole::Checker && any.conventions == Some(Conventions::Kattis) {
                program.put_own_arguments_last();
            }
            helpers.add(*role, title, Arc::new(program), self.options.judge());
        }
        Ok(helpers)
    }

    /// `judging` holds the options that can change a verdict.
    fn judge(
        &self,
        problem: &impl Problem,
        judging: &[String],
        old: Option<&OldVersion>,
    ) -> Result<Report> {
        let options = self.options;
        let game = problem.open_report().game;
        let line = ProgressLine::new(&game, options.budget.share(&options.workers));
        let context = Context {
            jobs: options.workers.jobs(),
            store: self.store(),
            replay_command: &|input| self.replay_command(&game, judging, input),
            progress: &|progress| line.show(progress),
            notify: &|news| line.say(news),
        };
        let call = Call { judge: options.judge(), sanitize: options.sanitize, context };
        let mut report = call.run(problem, &self.subject, old)?;
        report.header.plan += &format!(" {}", judging.join(" "));
        Ok(report)
    }

    /// The command that runs the same program, in the same way, on another input.
    fn replay_command(&self, problem: &str, judging: &[String], input: &Path) -> String {
        let mut words = vec![format!("twindeck stress {problem} --input {}", shell_path(input))];
        words.extend_from_slice(judging);
        if self.options.out != Path::new(FindingStore::DEFAULT_FOLDER) {
            words.push(format!("--out {}", shell_path(&self.options.out)));
        }
        if let Name::Command(_) = self.subject.name {
            words.push("--".to_owned());
        }
        words.push(self.subject.words());
        words.join(" ")
    }
}

fn run_game(built_in: &'static BuiltIn, request: &Request) -> Result<Report> {
    let options = request.options;
    let rules = options.rule.asked();
    let max_batch = options.batch.map(|count| count as usize);
    let problem = if let Some(path) = &options.input {
        let header = request.header(options.budget.seed);
        CardProblem::given(built_in, header, read_decks(built_in.game, path)?, rules, max_batch)?
    } else {
        let header = request.header(Some(options.budget.seed(&options.workers)?));
        let mix = if options.uniform { Mix::Uniform } else { Mix::Quick };
        let budget = options.budget.given().unwrap_or(Budget::by_default(DEFAULT_TIME, None));
        let rules = rules.unwrap_or(Rules::Only(0));
        CardProblem::drawing(built_in, header, (mix, budget), rules, max_batch, &request.store())?
    };
    let old = request.prepare_to_run()?;
    let judging = options.judging_options(&request.subject, Some(problem.rules()));
    request.judge(&problem, &judging, old.as_ref())
}

fn read_decks<'a>(game: &'static PlainGame, path: &'a Path) -> Result<GivenDecks<'a>> {
    let bytes = files::read(path)?;
    let mut input =
        Input::new(game, path, CaseFile::read(game, path, Cursor::new(bytes.clone()))?)?;
    let cases = input.by_ref().collect::<Result<_, _>>()?;
    let judge_input = matches!(input, Input::Judge(_)).then_some(bytes);
    input.close(path);
    Ok(GivenDecks { path, cases, judge_input })
}
