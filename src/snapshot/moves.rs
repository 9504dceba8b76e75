//! One game as an engine plays it, whatever goes wrong, and as lines that say what happened.

use crate::diff::isolate::{NoOutcome, Role, on_a_borrowing_thread};
use crate::diff::{Engines, Lockstep, Place, Stepper};
use crate::model::{Answer, Case, Engine, Finding, Game, Moves, PlainCase, PlainEngine};
use crate::report::{Command, FindingReport, Header, Report, trace_of_deck};
use crate::run::end_the_process;
use crate::text::{printable, within_width};

/// A line of moves fits a diff on one screen.
const LINE_WIDTH: usize = 100;
pub(super) const DECLINED: &str = "declined";

/// One game as lines of at most 100 characters that say what happened, and then its answer. The
/// first line that differs from the oracle's is the engine's first wrong move.
pub fn moves<G: Game>(engine: &impl Engine<G>, case: &Case<G>) -> String {
    moves_of(PlainEngine::borrowed(engine), &case.plain())
}

pub(crate) fn moves_of(engine: PlainEngine, case: &PlainCase) -> String {
    watched(&Engines::new(case.game, vec![engine]), &|engines| {
        let own = Play::of(engines, Role::Checked(0), case);
        let mut lines = move_lines(
            case,
            &engines.moves_shown(Role::Baseline, &[*case], Place::Alone),
            &own.moves,
        );
        lines.push(own.answer);
        lines.into_iter().map(|line| within_width(line, LINE_WIDTH) + "\n").collect()
    })
}

/// The oracle's states beside the engine's, whole and with the differences marked, up to a few moves
/// past the first one. It is for a person who is looking for a fault, and its layout may change.
///
/// ```
/// use twindeck::games::ten_twenty_thirty::{Case, Fast};
///
/// let case: Case = "piles=1 cards=6 8 1 8 6".parse()?;
/// print!("{}", twindeck::snapshot::side_by_side(&Fast::default(), &case));
/// # Ok::<(), twindeck::IllegalCase>(())
/// ```
pub fn side_by_side<G: Game>(engine: &impl Engine<G>, case: &Case<G>) -> String {
    beside_the_oracle(PlainEngine::borrowed(engine), &case.plain())
}

fn beside_the_oracle(engine: PlainEngine, case: &PlainCase) -> String {
    watched(&Engines::new(case.game, vec![engine]), &|engines| {
        Stepper::beside(engines, Role::Checked(0), &[*case], Place::Alone).to_detail().to_string()
    })
}

/// Writes a text under the watchdog. An engine that hangs or crashes ends the process with a report.
pub(super) fn watched(engines: &Engines, write: &(dyn Fn(&Engines) -> String + Sync)) -> String {
    on_a_borrowing_thread(|| write(engines), &|loss| {
        let failure = engines.lost(loss);
        let cases = failure.in_play.cases();
        let trace = cases.first().and_then(trace_of_deck);
        let mut report = Report::new(engines.game, Header::new(Command::Check));
        report.add_finding(FindingReport {
            trace,
            ..FindingReport::of_failure(&failure, &Finding::of(cases))
        });
        end_the_process(&report)
    })
}

pub(super) struct Play {
    /// In the order of their moments.
    pub moves: Moves,
    pub answer: String,
}

impl Play {
    /// The engine plays both watched and not, and an answer that differs is given too.
    pub fn of(engines: &Engines, role: Role, case: &PlainCase) -> Self {
        let mut moves = Moves::default();
        if !engines.get(role).plays(case) {
            return Self { moves, answer: DECLINED.to_owned() };
        }
        let played = engines.play_showing(role, case, &mut moves);
        moves.sort();
        // An engine that never ends could not be stopped unwatched.
        let unwatched = (!moves.is_cut_short()).then(|| describe(engines.play(role, case)));
        let answer = match (describe(played), unwatched) {
            (watched, Some(unwatched)) if unwatched != watched => {
                format!("{unwatched} (watched: {watched})")
            }
            (watched, _) => watched,
        };
        Self { moves, answer }
    }
}

/// A panic's place is left out, since any edit would move it.
fn describe(played: Result<Answer, NoOutcome>) -> String {
    match played {
        Ok(answer) => answer.to_string(),
        Err(NoOutcome::Panic(panic)) => format!("panics: {}", printable(panic.message.as_bytes())),
        Err(_) => "does not end".to_owned(),
    }
}

/// The oracle's moves, up to the first that the engine shows otherwise, and then the engine's.
pub(super) fn move_lines(case: &PlainCase, oracle: &Moves, own: &Moves) -> Vec<String> {
    let mut by_move = (case.game.describe_moves)(case, oracle);
    if let Some((at, wrong)) = Lockstep::new(oracle, own).difference() {
        let moves = Moves::gather(
            (0..at).map(|it| (oracle, it)).chain((wrong..own.len()).map(|it| (own, it))),
        );
        let right_move = by_move.swap_remove(at);
        by_move = (case.game.describe_moves)(case, &moves);
        if by_move[at] == right_move {
            // The state is wrong in a way that its move's lines do not tell.
            let right_rows = oracle.rows(at, oracle, 0);
            let row = own.rows(wrong, oracle, 0).into_iter().find(|row| !right_rows.contains(row));
            let words = row.map(|(label, cards)| format!("{label} is wrongly {cards}"));
            let words =
                words.unwrap_or("a field that `State::rows` leaves out is wrong".to_owned());
            by_move[at].push(format!("{}: {words}", own.title(wrong)));
        }
    }
    if Lockstep::new(oracle, own).is_misnumbered() {
        by_move.push(vec![
            "the engine numbers its moves differently, so they were not compared".to_owned(),
        ]);
    }
    by_move.concat()
}

/// The first line in which two lists differ, from each.
pub(super) fn first_differing_lines(one: &[String], other: &[String]) -> Option<[String; 2]> {
    let line =
        |lines: &[String], at: usize| lines.get(at).cloned().unwrap_or("(nothing more)".to_owned());
    let at = (0..one.len().max(other.len())).find(|&at| one.get(at) != other.get(at))?;
    Some([line(one, at), line(other, at)])
}
