//! Text for snapshot tests, which shows a change that comparing two engines cannot: one that was
//! made to both.
//!
//! Every engine that plays rightly gives the same text, whichever of its states it shows.
//!
//! ```no_run
//! use twindeck::games::{TenTwentyThirty, ten_twenty_thirty::Fast};
//!
//! let cases = twindeck::hard_suite::<TenTwentyThirty>();
//! insta::assert_snapshot!(twindeck::snapshot::games(&Fast::default(), &cases));
//! insta::assert_snapshot!(twindeck::snapshot::moves(&Fast::default(), &cases[0]));
//! ```
//!
//! Both functions install the [panic hook](crate::Check#handlers), and put a panic in the text.

use rustc_hash::FxHashMap;

use crate::diff::isolate::{NoOutcome, Role, install_panic_hook, protect, record};
use crate::diff::matched;
use crate::generate::suite;
use crate::model::{Case, Engine, Game, Rules, State};
use crate::text::{Digest, counted, within_width};

/// Two of 2,000 decks share a key of this many hex digits once in 2,000 suites.
const KEY_LENGTH: usize = 8;
/// A line of moves fits a diff on one screen.
const LINE_WIDTH: usize = 100;

/// A line for each case: its key, why the hard suite holds it, its answer under each rule, and the
/// length and a digest of its play. The key is the start of the SHA-1 of the case's text, and the
/// lines are sorted by it, so other cases only add and remove lines.
///
/// ```text
/// 00b2c6a1 | draw: 756 deals in the cycle | Draw: 901 | 901 moves 5c1f09e3
/// ```
///
/// The play is the oracle's, with the engine's own states in place wherever it shows one. The cases
/// are also played as a batch, and an answer that differs there is given too.
pub fn games<G: Game>(engine: &impl Engine<G>, cases: &[Case<G>]) -> String {
    install_panic_hook();
    let labels: FxHashMap<_, _> =
        suite::embedded::<G>().into_iter().map(|entry| (entry.case, entry.label)).collect();
    let in_batch = batch_answers(engine, cases);
    let mut lines = Vec::new();
    for case in cases {
        let mut answers = Vec::new();
        let mut digest = Digest::new();
        let mut length = None;
        for variant in Rules::All.apply(*case) {
            let mut play = Play::of(engine, &variant);
            length.get_or_insert(play.expected.len());
            play.add_to(&mut digest);
            if let Some(other) = in_batch.get(&variant).filter(|&other| *other != play.answer) {
                play.answer += &format!(" (in a batch: {other})");
            }
            answers.push(play.answer);
        }
        // Most often the rules agree, and one answer stands for all.
        if answers.iter().all(|answer| *answer == answers[0]) {
            answers.truncate(1);
        }
        lines.push(format!(
            "{} | {} | {} | {} {digest}\n",
            &sha1_smol::Sha1::from(case.to_string()).digest().to_string()[..KEY_LENGTH],
            labels.get(case).map_or("-", String::as_str),
            answers.join(" / "),
            counted(length.unwrap_or(0) as u64, "move")
        ));
    }
    lines.sort();
    lines.concat()
}

/// One game as lines of at most 100 characters that say what happened, and then its answer. The
/// first line that differs from the oracle's is the engine's first wrong move.
pub fn moves<G: Game>(engine: &impl Engine<G>, case: &Case<G>) -> String {
    install_panic_hook();
    let Play { expected, shown, answer } = Play::of(engine, case);
    let mut lines_by_move = G::describe_moves(case, &expected);
    if let Some((at, _)) = matched(&expected, &shown).find(|&(at, own)| expected[at] != *own) {
        // From here on the engine plays a game of its own.
        let own = shown.iter().filter(|state| state.moment() >= expected[at].moment());
        let states: Vec<_> = expected[..at].iter().chain(own).cloned().collect();
        let right_move = lines_by_move.swap_remove(at);
        lines_by_move = G::describe_moves(case, &states);
        if lines_by_move[at] == right_move {
            lines_by_move[at].push(wrong_row(&expected[at], &states[at]));
        }
    }
    let lines = lines_by_move.into_iter().flatten().chain([answer]);
    lines.map(|line| within_width(line, LINE_WIDTH) + "\n").collect()
}

/// One case, as the oracle and an engine play it. Both lists of states are by moment.
struct Play<G: Game> {
    expected: Vec<G::State>,
    shown: Vec<G::State>,
    answer: String,
}

impl<G: Game> Play<G> {
    fn of(engine: &impl Engine<G>, case: &Case<G>) -> Self {
        let mut play = Self { expected: Vec::new(), shown: Vec::new(), answer: "declined".into() };
        // If the oracle fails, the states that it got to will do.
        let _ = record(Role::Baseline, &G::oracle(), case, &mut play.expected);
        if engine.plays(case) {
            let watched = describe(record(Role::Helper, engine, case, &mut play.shown));
            play.answer = watched.clone();
            // An engine that never ends could not be stopped unwatched.
            if watched != ENDLESS {
                play.answer = describe(protect(Role::Helper, &[*case], || engine.play(case)));
            }
            if play.answer != watched {
                play.answer += &format!(" (watched: {watched})");
            }
        }
        play.expected.sort_by_key(State::moment);
        play.shown.sort_by_key(State::moment);
        play
    }

    fn add_to(&self, digest: &mut Digest) {
        let mut states: Vec<_> = self.expected.iter().collect();
        for (at, own) in matched(&self.expected, &self.shown) {
            states[at] = own;
        }
        let mut bytes = Vec::new();
        for state in states {
            bytes.clear();
            state.serialize(&mut bytes);
            digest.add(&bytes);
        }
    }
}

const ENDLESS: &str = "does not end";

/// A panic's place is left out, since any edit would move it.
fn describe(outcome: Result<impl ToString, NoOutcome>) -> String {
    match outcome {
        Ok(outcome) => outcome.to_string(),
        Err(NoOutcome::Panic { message, .. }) => format!("panics: {message}"),
        Err(NoOutcome::TooLong) => ENDLESS.to_owned(),
    }
}

fn batch_answers<G: Game>(
    engine: &impl Engine<G>,
    cases: &[Case<G>],
) -> FxHashMap<Case<G>, String> {
    let mut batch: Vec<_> = cases.iter().flat_map(|&case| Rules::All.apply(case)).collect();
    batch.retain(|case| engine.plays(case));
    let outcomes = protect(Role::Helper, &batch, || engine.play_batch(&batch));
    let answer = |index: usize| match &outcomes {
        Ok(outcomes) => outcomes.get(index).map_or("no answer".to_owned(), ToString::to_string),
        Err(cause) => describe(Err::<G::Outcome, _>(cause.clone())),
    };
    batch.iter().enumerate().map(|(index, &case)| (case, answer(index))).collect()
}

/// For a state that is wrong in a way that its move's lines do not tell.
fn wrong_row<S: State>(expected: &S, shown: &S) -> String {
    let right = expected.rows();
    let (label, cards) =
        shown.rows().into_iter().find(|row| !right.contains(row)).unwrap_or_default();
    format!("{}: {label} is wrongly {cards}", shown.title())
}
