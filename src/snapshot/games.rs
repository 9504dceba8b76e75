//! A line for each of many games, and a mark for each engine that disagrees with the oracle.

use rustc_hash::FxHashMap;

use super::agreement::disagreement;
use super::lines::{DeckLine, Mark, Played, Remark, key_of};
use super::moves::{first_differing_lines, move_lines};
use super::play::{DECLINED, Play, describe};
use crate::diff::isolate::{Role, install_panic_hook, protect, record_with};
use crate::diff::matched;
use crate::generate::suite;
use crate::model::{Case, Engine, Game, Rules, State};
use crate::report::trace_of_deck;
use crate::text::{Digest, printable};

/// The first differing move is given for this many of an engine's shortest wrong games.
const GAMES_EXPLAINED: usize = 3;
/// A few cases are repeated up to this many, so that an engine uses its lanes.
const MIN_BATCH: usize = 32;

/// A line for each case: its key, why the hard suite holds it, the oracle's answer under each rule,
/// and the length and a digest of the oracle's play. The key is the start of the SHA-1 of the case's
/// text, and the lines are sorted by it, so other cases only add and remove lines.
///
/// ```text
/// 00b2c6a1 | draw: 756 deals in the cycle | Draw: 901 | 901 moves 5c1f09e3
/// 00b2c6a1 ! engine | Draw: 902 | 901 moves 5c1f09e3
/// ```
///
/// The engine plays each case alone and in a batch. Where it gives another answer or shows another
/// state, it adds lines with a `!`, which [`assert_agreed`](super::assert_agreed) refuses. A few
/// lines on those go to standard error, so that a failing test opens with them.
pub fn games<G: Game>(engine: &impl Engine<G>, cases: &[Case<G>]) -> String {
    text_of(&[engine], cases)
}

/// The same for several engines, such as one at each SIMD level. The oracle plays only once.
pub fn games_of_each<G: Game>(engines: &[impl Engine<G>], cases: &[Case<G>]) -> String {
    text_of(&Vec::from_iter(engines.iter().map(|engine| engine as &dyn Engine<G>)), cases)
}

fn text_of<G: Game>(engines: &[&dyn Engine<G>], cases: &[Case<G>]) -> String {
    assert!(!engines.is_empty(), "a snapshot of no engine would check nothing");
    install_panic_hook();
    let labels: FxHashMap<_, _> =
        suite::embedded::<G>().into_iter().map(|entry| (entry.case, entry.label)).collect();
    let mut entrants: Vec<_> = engines.iter().map(|&engine| Entrant::new(engine, cases)).collect();
    let mut lines = Vec::new();
    for case in cases {
        let variants = Rules::All.apply(*case);
        let oracle: Vec<_> = variants.iter().map(Play::of_oracle).collect();
        // Where the oracle has no answer, or none was asked for, the line has the first engine's.
        let answers =
            entrants.iter_mut().map(|entrant| entrant.play(&variants, &oracle)).collect::<Vec<_>>();
        let played = summarize(&answers[0], &oracle, &oracle);
        let label = labels.get(case).cloned().unwrap_or("-".to_owned());
        lines.push(DeckLine { key: key_of(case), label, played }.to_string());
    }
    lines.sort();
    lines.extend(marks(entrants).iter().map(Mark::to_string));
    lines.sort_by(|one, other| one.split(' ').next().cmp(&other.split(' ').next()));
    let text = String::from_iter(lines.into_iter().map(|line| line + "\n"));
    if let Some(words) = disagreement(&text) {
        eprintln!("{}: {words}", G::NAME);
    }
    text
}

/// The plays of one deck under each rule. The digest is of the oracle's states, with those of the
/// `own` plays in place wherever they show one.
fn summarize<G: Game>(answers: &[String], oracle: &[Play<G>], own: &[Play<G>]) -> Played {
    let (mut digest, mut bytes) = (Digest::new(), Vec::new());
    for (oracle, own) in oracle.iter().zip(own) {
        let mut states: Vec<_> = oracle.states.iter().collect();
        for (at, state) in matched(&oracle.states, &own.states) {
            states[at] = state;
        }
        for state in states {
            bytes.clear();
            state.serialize(&mut bytes);
            digest.add(&bytes);
        }
    }
    // Most often the rules agree, and one answer stands for all.
    let is_one = answers.iter().all(|answer| *answer == answers[0]);
    let answer = if is_one { answers[0].clone() } else { answers.join(" / ") };
    Played { answer, moves: oracle[0].states.len() as u64, digest: digest.to_string() }
}

/// Engines that go wrong in just the same way share their lines.
fn marks<G: Game>(entrants: Vec<Entrant<G>>) -> Vec<Mark> {
    let mut groups: Vec<(String, Vec<(String, Remark)>)> = Vec::new();
    for entrant in entrants {
        let name = printable(entrant.engine.name().as_bytes()).replace('|', "/");
        let remarks = entrant.remarks();
        match groups.iter_mut().find(|(_, known)| *known == remarks) {
            Some((names, _)) => *names += &format!(", {name}"),
            None => groups.push((name, remarks)),
        }
    }
    let mut marks = Vec::new();
    for (engine, remarks) in groups {
        marks.extend(remarks.into_iter().map(|(key, remark)| Mark {
            key,
            engine: engine.clone(),
            remark,
        }));
    }
    marks
}

/// One engine, and the decks that it has played wrongly so far.
struct Entrant<'a, G> {
    engine: &'a dyn Engine<G>,
    batch: Vec<Case<G>>,
    /// For each case, the index in the batch and the answer of each of its copies.
    in_batch: FxHashMap<Case<G>, Vec<(usize, String)>>,
    wrong: Vec<WrongDeck<G>>,
}

struct WrongDeck<G> {
    key: String,
    played: Played,
    /// The deck under the first rule that it is played wrongly under.
    case: Case<G>,
    /// Its index in the batch, if it is right alone.
    lane: Option<usize>,
}

impl<'a, G: Game> Entrant<'a, G> {
    fn new(engine: &'a dyn Engine<G>, cases: &[Case<G>]) -> Self {
        let mut batch: Vec<_> = cases.iter().flat_map(|&case| Rules::All.apply(case)).collect();
        batch.retain(|case| engine.plays(case));
        batch = batch.repeat(MIN_BATCH.div_ceil(batch.len().max(1)));
        let outcomes = protect(Role::Helper, &batch, || engine.play_batch(&batch));
        let mut in_batch = FxHashMap::<_, Vec<_>>::default();
        for (at, &case) in batch.iter().enumerate() {
            let answer = match &outcomes {
                Ok(outcomes) => {
                    outcomes.get(at).map_or("no answer".to_owned(), ToString::to_string)
                }
                Err(cause) => describe(Err::<G::Outcome, _>(cause.clone())),
            };
            in_batch.entry(case).or_default().push((at, answer));
        }
        Self { engine, batch, in_batch, wrong: Vec::new() }
    }

    /// Plays one deck under each rule, and gives the answers that it should have given.
    fn play(&mut self, variants: &[Case<G>], oracle: &[Play<G>]) -> Vec<String> {
        let mut plays: Vec<_> = variants.iter().map(|case| Play::of(self.engine, case)).collect();
        let (mut right_answers, mut first_wrong) = (Vec::new(), None);
        for ((case, oracle), own) in variants.iter().zip(oracle).zip(&mut plays) {
            let is_judged = oracle.has_outcome && own.answer != DECLINED;
            let right = if is_judged { oracle.answer.clone() } else { own.answer.clone() };
            if own.answer != right || own.first_difference(oracle).is_some() {
                first_wrong.get_or_insert((*case, None));
            }
            let mut copies = self.in_batch.get(case).into_iter().flatten();
            if let Some((at, other)) = copies.find(|(_, other)| is_judged && *other != own.answer) {
                own.answer += &format!(" (in a batch: {other})");
                first_wrong.get_or_insert((*case, Some(*at)));
            }
            right_answers.push(right);
        }
        if let Some((case, lane)) = first_wrong {
            let answers: Vec<_> = plays.iter().map(|play| play.answer.clone()).collect();
            let played = summarize(&answers, oracle, &plays);
            self.wrong.push(WrongDeck { key: key_of(&variants[0]), played, case, lane });
        }
        right_answers
    }

    /// What to say under each wrong deck's key.
    fn remarks(mut self) -> Vec<(String, Remark)> {
        self.wrong.sort_by_key(|deck| deck.played.moves);
        let mut remarks = Vec::new();
        for (nth, deck) in self.wrong.iter().enumerate() {
            let mut own = vec![Remark::Played(deck.played.clone())];
            if nth < GAMES_EXPLAINED {
                own.extend(self.first_wrong_move(deck));
                own.extend(trace_of_deck(&deck.case).map(Remark::Trace));
            }
            remarks.extend(own.into_iter().map(|remark| (deck.key.clone(), remark)));
        }
        remarks
    }

    fn first_wrong_move(&self, WrongDeck { case, lane, .. }: &WrongDeck<G>) -> Vec<Remark> {
        let (oracle, mut own) = (Play::of_oracle(case), Play::of(self.engine, case));
        if let Some(at) = *lane {
            let _ = record_with(Role::Helper, &self.batch, &mut own.states, |show| {
                self.engine.play_batch_showing(&self.batch, at, show).swap_remove(at)
            });
            own.states.sort_by_key(State::moment);
        }
        let right = move_lines(case, &oracle, &oracle);
        let cause = match first_differing_lines(&right, &move_lines(case, &oracle, &own)) {
            Some([right, wrong]) => {
                return vec![Remark::OraclesMove(right), Remark::OwnMove(wrong)];
            }
            None if own.states.is_empty() => "none is shown, so only the answer can be compared",
            None => "every move that is shown agrees, and only the answer differs",
        };
        vec![Remark::NoMove(cause.to_owned())]
    }
}
