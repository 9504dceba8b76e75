//! What becomes of a failure: it is saved, shrunk, played again from a clean start, and explained.

use std::env;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::{Harness, Statistics};
use crate::diff::isolate::{EngineThread, Loss, Role, is_dying, lock};
use crate::diff::{
    Detail, Failure, Label, Place, Shrinking, Shrunk, Stepper, Tries, delta_debug, play_out,
    shrink_position,
};
use crate::judge::TestFiles;
use crate::model::{Finding, InPlay, Measures, PlainCase, Rules, Verdict};
use crate::report::{FindingReport, Shuffles, trace_of_deck};
use crate::store::{FindingFiles, FuzzTarget, Saved, finding_file};
use crate::text::{counted, shell_path};

/// With this set, a report shows both engines' moves side by side.
const TRACE_VARIABLE: &str = "TWINDECK_TRACE";
/// An engine that tiny decks hang may still play decks of this many cards.
const MIN_CARDS_AFTER_A_HANG: usize = 16;
/// A fault most often needs only the latest games, so the history is tried in steps of this factor.
const HISTORY_STEP: usize = 16;
/// Each try plays the earlier games in a new process, or on a new thread.
const HISTORY_TRIES: u64 = 400;

/// A failure as it is reported.
struct Settled {
    failure: Failure,
    finding: Finding,
    is_flaky: bool,
    notes: Vec<String>,
}

impl Settled {
    fn as_it_is(failure: Failure) -> Self {
        Self {
            finding: Finding::of(failure.in_play.cases()),
            failure,
            is_flaky: false,
            notes: Vec::new(),
        }
    }
}

impl Harness {
    /// `history` holds the games that the engines were given on each thread, with the failure's own last.
    pub fn settle(
        self: &Arc<Self>,
        failure: Failure,
        history: Vec<Vec<PlainCase>>,
    ) -> FindingReport {
        // With no judge's test, since the oracle would have to play every game of a batch.
        let before = self.save(&Settled::as_it_is(failure.clone()), false);
        let mut notes = Vec::new();
        let shrunk = if failure.is_fatal() {
            Some(self.narrow(&failure))
        } else {
            self.shrink(&failure, &mut notes)
        };
        let mut settled = self.confirm(failure, shrunk, history);
        settled.notes.extend(notes);
        let files = self.save(&settled, true).in_place_of(before);
        let own_file = files.finding.clone();
        self.explain(settled, &files, own_file.as_deref())
    }

    /// The same for a failure of a stored file, which is reported as it is unless it has yet to be shrunk.
    pub(super) fn settle_saved(self: &Arc<Self>, failure: Failure, saved: &Saved) -> FindingReport {
        if saved.is_unshrunk && self.store.is_some() {
            return self.settle(failure, Vec::new());
        }
        let mut settled = Settled::as_it_is(failure);
        settled.finding.earlier.clone_from(&saved.earlier);
        // The file may hold other cases too.
        self.explain(settled, &FindingFiles::at(&saved.file), None)
    }

    fn on_a_fresh_thread<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T, Loss> {
        let harness = self.clone();
        EngineThread::new(self.guards).run(move || work(&harness))
    }

    /// `None` if it does not fail on a fresh thread.
    fn shrink(self: &Arc<Self>, failure: &Failure, notes: &mut Vec<String>) -> Option<Shrunk> {
        let first = failure.clone();
        let again = self.on_a_fresh_thread(move |harness| harness.check_again(&first)).ok()??;
        let best = Arc::new(Mutex::new(Shrunk { failure: again.clone(), original: again }));
        for min_cards in [1, MIN_CARDS_AFTER_A_HANG, self.engines.game.standard_deck.len()] {
            let shared = best.clone();
            let Err(loss) =
                self.on_a_fresh_thread(move |harness| harness.shrink_here(&shared, min_cards))
            else {
                break;
            };
            let lost = self.engines.lost(loss);
            let case =
                lost.in_play.cases().first().map(|case| format!(", on {case}")).unwrap_or_default();
            notes.push(format!("shrinking was cut short, since {}{case}", lost.summary));
            let Shrunk { failure, original } = &*lock(&best);
            if failure.in_play != original.in_play || case.is_empty() || is_dying() {
                break;
            }
        }
        if !notes.is_empty() && self.own_code.is_none() {
            notes.push(
                "if the engine is not meant for such a game, decline it in `Engine::plays`"
                    .to_owned(),
            );
        }
        Some(lock(&best).clone())
    }

    fn shrink_here(&self, best: &Mutex<Shrunk>, min_cards: usize) {
        let failure = lock(best).failure.clone();
        match (&failure.in_play, &self.own_code) {
            (InPlay::Games(_), _) => Shrinking { engines: &self.engines, best, min_cards }.run(),
            (InPlay::Position(bytes), Some(own)) => {
                let decode = |bytes: &[u8]| (own.built_in.position)(bytes, &own.levels);
                shrink_position(bytes.clone(), &failure, &decode, &mut |better| {
                    lock(best).failure = better
                });
            }
            _ => {}
        }
    }

    /// Each try of a hang or a crash loses a thread, so this only looks for one game of a batch that
    /// does it alone.
    pub fn narrow(self: &Arc<Self>, failure: &Failure) -> Shrunk {
        let (role, cases) = (failure.engine, failure.in_play.cases().to_vec());
        let mut narrowed = failure.clone();
        if cases.len() > 1
            && let Err(Loss { in_play, .. }) = self.on_a_fresh_thread(move |harness| {
                cases.iter().for_each(|case| _ = harness.engines.play(role, case));
            })
        {
            narrowed = Failure { in_play, place: Place::Alone, ..narrowed };
        }
        Shrunk { failure: narrowed.clone(), original: narrowed }
    }

    /// Chooses the smallest form that fails from a clean start. An engine may keep something from
    /// earlier games, and what it kept may also have misled the shrinking.
    fn confirm(
        self: &Arc<Self>,
        first: Failure,
        shrunk: Option<Shrunk>,
        history: Vec<Vec<PlainCase>>,
    ) -> Settled {
        let has_failed_again = shrunk.is_some();
        let Shrunk { mut failure, original } =
            shrunk.unwrap_or(Shrunk { failure: first.clone(), original: first.clone() });
        let mut smallest = Finding::of(failure.in_play.cases());
        if failure.in_play != original.in_play && !smallest.cases.is_empty() {
            failure.detail.text(format!("in the original, {}", original.summary));
            smallest.original = original.in_play.cases().to_vec();
        }
        let smallest = Settled {
            finding: smallest,
            is_flaky: !has_failed_again,
            ..Settled::as_it_is(failure)
        };
        if smallest.finding.cases.is_empty() || first.engine == Role::Scout {
            return smallest;
        } else if self.repeats(&smallest.failure, &[]) {
            let note = smallest.is_flaky.then(|| {
                "it fails only the first time, so the replay shows it in its new process".to_owned()
            });
            return Settled { notes: Vec::from_iter(note), ..smallest };
        } else if smallest.failure.in_play != first.in_play && self.repeats(&first, &[]) {
            let note = "it is not shrunk, since the engine keeps something from game to game";
            return Settled { notes: vec![note.to_owned()], ..Settled::as_it_is(first) };
        }
        // A hang on another thread blocks this one too, if the two share a lock.
        for case in history
            .iter()
            .rev()
            .skip(1)
            .filter_map(|games| games.last())
            .filter(|_| first.is_fatal())
        {
            let other =
                Failure { in_play: InPlay::games(&[*case]), place: Place::Alone, ..first.clone() };
            if self.repeats(&other, &[]) {
                return Settled::as_it_is(other);
            }
        }
        let history = Vec::from_iter(
            history.into_iter().flatten().filter(|case| !first.in_play.cases().contains(case)),
        );
        let Some(earlier) = self.earlier_games(&first, &history) else {
            let games = counted(history.len() as u64, "game");
            let note = format!(
                "the fault did not repeat from a clean start, alone or after the {games} before it"
            );
            return Settled { is_flaky: true, notes: vec![note], ..smallest };
        };
        let note = format!(
            "it fails only after {}, so the engine keeps something from game to game, such as a cache or a buffer",
            counted(earlier.len() as u64, "earlier game")
        );
        let finding = Finding { earlier, ..Finding::of(first.in_play.cases()) };
        Settled { finding, notes: vec![note], ..Settled::as_it_is(first) }
    }

    /// The fewest games of the history that the failure was seen to need.
    fn earlier_games(
        self: &Arc<Self>,
        failure: &Failure,
        history: &[PlainCase],
    ) -> Option<Vec<PlainCase>> {
        let mut latest = &history[history.len().checked_sub(1)?..];
        while !self.repeats(failure, latest) {
            if latest.len() == history.len() {
                return None;
            }
            latest = &history[history.len().saturating_sub(latest.len() * HISTORY_STEP)..];
        }
        let tries = Tries::new(HISTORY_TRIES);
        Some(delta_debug(latest.to_vec(), &tries, |earlier| {
            tries.spend(1);
            self.repeats(failure, earlier)
        }))
    }

    /// Only a new process resets a `static` and the engine itself. A fresh thread is the next best.
    fn repeats(self: &Arc<Self>, failure: &Failure, earlier: &[PlainCase]) -> bool {
        let finding = Finding { earlier: earlier.to_vec(), ..Finding::of(failure.in_play.cases()) };
        if let Some(verdict) = self.rerun.verdict_in_a_new_process(&finding_file::to_text(&finding))
        {
            return verdict != Verdict::AC;
        }
        let (failure, is_fatal) = (failure.clone(), failure.is_fatal());
        let played = self.on_a_fresh_thread(move |harness| {
            harness.engines.warm_up(&finding.earlier);
            harness.check_again(&failure).is_some()
        });
        played.unwrap_or(is_fatal)
    }

    fn save(&self, Settled { failure, finding, .. }: &Settled, with_a_test: bool) -> FindingFiles {
        let Some(store) = &self.store else { return FindingFiles::default() };
        let (target, bytes) = match &failure.in_play {
            InPlay::Games(cases) if cases.is_empty() => return FindingFiles::default(),
            InPlay::Games(_) => {
                // The baseline is most often the oracle, and would fail again.
                let has_a_test = with_a_test && failure.engine != Role::Baseline;
                return store.save(finding, &failure.summary, || {
                    has_a_test.then(|| TestFiles::for_finding(finding))?
                });
            }
            InPlay::Position(bytes) => (FuzzTarget::Position, bytes),
            InPlay::Text(bytes) => (FuzzTarget::Parser, bytes),
            InPlay::Operations(..) => unreachable!("an engine is given no operations"),
        };
        // The folder's name is what tells a replay that the bytes are not a deck.
        let name = target.name(self.engines.game);
        let folder = if store.folder.ends_with(&name) {
            store.folder.clone()
        } else {
            store.folder.join(name)
        };
        FindingFiles::save_artifact(&folder, bytes)
    }

    /// `own_file` holds just this finding.
    fn explain(
        self: &Arc<Self>,
        settled: Settled,
        files: &FindingFiles,
        own_file: Option<&Path>,
    ) -> FindingReport {
        let Settled { failure, finding, is_flaky, notes } = settled;
        let mut report =
            FindingReport { flaky: is_flaky, ..FindingReport::of_failure(&failure, &finding) };
        report.set_files(files);
        report.replay = files.finding.as_ref().map(|path| self.rerun.command(path));
        report.trace = self.trace_command(&failure, own_file, files.finding.as_deref());
        failure.backtrace.iter().for_each(|backtrace| report.add_backtrace(backtrace));
        if !failure.is_fatal() {
            let (stepper, unusual) = self
                .on_a_fresh_thread(move |harness| {
                    let Failure { engine, in_play, place, .. } = &failure;
                    harness.engines.warm_up(&finding.earlier);
                    let stepper =
                        Stepper::beside(&harness.engines, *engine, in_play.cases(), *place);
                    (stepper, harness.what_is_unusual(&failure, &finding))
                })
                .unwrap_or_default();
            report.detail.append(unusual.unwrap_or_default());
            if env::var_os(TRACE_VARIABLE).is_some() {
                report.detail.append(stepper.to_detail());
            }
            report.stepper = stepper;
        }
        notes.into_iter().for_each(|note| report.detail.field(Label::Note, note));
        report
    }

    /// Lines on the game that was first seen to fail, if it is one that a shuffle could give.
    fn what_is_unusual(&self, failure: &Failure, finding: &Finding) -> Option<Detail> {
        let cases = if finding.original.is_empty() { &finding.cases } else { &finding.original };
        let case = cases.get(failure.place.lane().or((cases.len() == 1).then_some(0))?)?;
        let has_measures = matches!(self.statistics, Statistics::Measures);
        if !has_measures || !case.is_standard() || failure.engine == Role::Baseline {
            return None;
        }
        let ((answer, moves), mut measures) = (play_out(case).ok()?, Measures::default());
        (case.game.measure)(case, &answer, &moves, &mut measures);
        let shuffles = self.shuffles.get_or_init(|| Shuffles::new(case.game, Rules::AsGiven));
        Some(shuffles.describe(case.game, &measures))
    }

    /// `twindeck trace` knows only the built-in games, and has only their engines in it.
    fn trace_command(
        &self,
        failure: &Failure,
        own_file: Option<&Path>,
        file: Option<&Path>,
    ) -> Option<String> {
        let game = self.engines.game;
        let of_file = |path| format!("twindeck trace {} {}", game.name, shell_path(path));
        if let InPlay::Position(_) = failure.in_play {
            return file.map(of_file);
        }
        let lane = failure.place.lane();
        let Some(mut command) = trace_of_deck(failure.in_play.cases().get(lane.unwrap_or(0))?)
        else {
            let replay = self.rerun.command(file.filter(|_| !failure.is_fatal())?);
            return Some(format!("{TRACE_VARIABLE}=1 {replay}"));
        };
        if let Some(path) = own_file {
            command = of_file(path);
            command.extend(lane.map(|at| format!(" --case {}", at + 1)));
        }
        // An engine that hangs or crashes would take the command with it.
        if self.own_code.is_some()
            && matches!(failure.engine, Role::Checked(_))
            && !failure.is_fatal()
        {
            command += " --side-by-side";
        }
        Some(command)
    }
}
