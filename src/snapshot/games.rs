//! A line for each of many games, and a mark for each engine that disagrees with the oracle.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::agreement::disagreement;
use super::lines::{DeckLine, Mark, Played, Remark, key_of};
use super::moves::{DECLINED, Play, first_differing_lines, move_lines, watched};
use crate::diff::isolate::Role;
use crate::diff::{Batching, Engines, Expected, Failure, Listener, Lockstep, Place, StateCount};
use crate::generate::suite;
use crate::model::{Case, Engine, Game, Moves, PlainCase, PlainEngine, PlainGame, Rules, to_plain};
use crate::report::trace_of_deck;
use crate::text::{Digest, printable};

/// The first differing move is given for this many of an engine's shortest wrong games.
const GAMES_EXPLAINED: usize = 3;

/// A line for each case: its key, why the hard suite holds it, the oracle's answer under each rule,
/// and the length and a digest of the oracle's play. The key is the start of the SHA-1 of the case's
/// text, and the lines are sorted by it, so other cases only add and remove lines.
///
/// ```text
/// 00b2c6a1 | draw: 756 deals in the cycle | Draw: 901 | 901 moves 5c1f09e3
/// 00b2c6a1 ! engine | Draw: 902 | 901 moves 5c1f09e3
/// ```
///
/// The engine plays each case alone and in batches. Where it gives another answer or shows another
/// state, it adds lines with a `!`, which [`assert_agreed`](super::assert_agreed) refuses. A few
/// lines on those go to standard error, so that a failing test opens with them.
///
/// # Panics
/// If no case could be compared, since such a text would pass whatever the engine does.
pub fn games<G: Game>(engine: &impl Engine<G>, cases: &[Case<G>]) -> String {
    games_of_each(std::slice::from_ref(engine), cases)
}

/// The same for several engines, such as one at each SIMD level. The oracle plays only once.
pub fn games_of_each<G: Game>(engines: &[impl Engine<G>], cases: &[Case<G>]) -> String {
    let engines = engines.iter().map(|engine| PlainEngine::borrowed(engine)).collect();
    text_of(PlainGame::of::<G>(), engines, &to_plain(cases))
}

fn text_of(game: &'static PlainGame, engines: Vec<PlainEngine>, decks: &[PlainCase]) -> String {
    assert!(
        !engines.is_empty() && !decks.is_empty(),
        "a snapshot of no engine or no case would check nothing"
    );
    let text = watched(&Engines::new(game, engines), &|engines| {
        let cases = Vec::from_iter(decks.iter().flat_map(|&deck| Rules::All.apply(deck)));
        let mut sheet = Sheet::new(engines, &cases, decks.len());
        engines.check(&cases, Batching::Varied(0), &mut sheet);
        sheet.into_text()
    });
    if let Some(words) = disagreement(&text) {
        eprintln!("{}: {words}", game.name);
    }
    text
}

/// One deck's plays under each rule, as a line tells of them.
#[derive(Clone, Default)]
struct Summary {
    answers: Vec<String>,
    moves: Option<usize>,
    digest: Digest,
}

impl Summary {
    fn add(&mut self, answer: String, moves: &Moves) {
        self.answers.push(answer);
        self.moves.get_or_insert(moves.len());
        self.digest.add(&moves.serialize());
    }

    fn into_played(mut self) -> Played {
        // Most often the rules agree, and one answer stands for all.
        if self.answers.iter().all(|answer| *answer == self.answers[0]) {
            self.answers.truncate(1);
        }
        Played {
            answer: self.answers.join(" / "),
            moves: self.moves.unwrap_or(0) as u64,
            digest: self.digest.to_string(),
        }
    }
}

/// Hears the check of every deck under each rule.
struct Sheet<'a> {
    engines: &'a Engines<'a>,
    cases: &'a [PlainCase],
    /// The number of cases in a row that are one deck.
    variants: usize,
    decks: Vec<Summary>,
    states: StateCount,
    /// For each engine, whether it has been compared on any case.
    has_played: Vec<bool>,
    /// For each engine, the first failure on each wrong case.
    failures: Vec<FxHashMap<PlainCase, Failure>>,
}

impl Listener for Sheet<'_> {
    fn compared(
        &mut self,
        index: usize,
        Expected { case, answer, moves }: &Expected,
        states: StateCount,
    ) {
        self.states += states;
        for (engine, has_played) in self.engines.checked.iter().zip(&mut self.has_played) {
            *has_played |= engine.plays(case);
        }
        let answer = if self.engines.checked[0].plays(case) {
            answer.to_string()
        } else {
            DECLINED.to_owned()
        };
        self.decks[index / self.variants].add(answer, moves);
    }

    /// Where the oracle has no answer, or none was asked for, the line has the first engine's.
    fn skipped(&mut self, index: usize) {
        let case = self.cases[index];
        let moves = self.engines.moves_shown(Role::Baseline, &[case], Place::Alone);
        self.decks[index / self.variants]
            .add(Play::of(self.engines, Role::Checked(0), &case).answer, &moves);
    }

    fn caught(&mut self, failures: Vec<Failure>) {
        for failure in failures {
            let case = failure.in_play.cases()[failure.place.lane().unwrap_or(0)];
            let Role::Checked(engine) = failure.engine else {
                panic!("{}, on {case}", failure.summary)
            };
            self.failures[engine].entry(case).or_insert(failure);
        }
    }
}

impl<'a> Sheet<'a> {
    fn new(engines: &'a Engines<'a>, cases: &'a [PlainCase], decks: usize) -> Self {
        let count = engines.checked.len();
        Self {
            engines,
            cases,
            variants: cases.len() / decks,
            decks: vec![Summary::default(); decks],
            states: StateCount::default(),
            has_played: vec![false; count],
            failures: vec![FxHashMap::default(); count],
        }
    }

    fn into_text(self) -> String {
        for (engine, has_played) in self.engines.checked.iter().zip(&self.has_played) {
            let cause = "it declines every case, or the oracle cannot finish them";
            assert!(has_played, "{} was compared on no case: {cause}", engine.name());
        }
        let marks = self.marks();
        assert!(
            !marks.is_empty() || !self.states.is_all_unmatched(),
            "{}",
            StateCount::NONE_MATCHED
        );
        let suite = suite::embedded(self.engines.game);
        let labels = FxHashMap::from_iter(suite.into_iter().map(|entry| (entry.case, entry.label)));
        let mut lines = Vec::new();
        for (deck, summary) in self.cases.iter().step_by(self.variants).zip(self.decks) {
            let label = labels.get(deck).cloned().unwrap_or("-".to_owned());
            lines.push(
                DeckLine { key: key_of(deck), label, played: summary.into_played() }.to_string(),
            );
        }
        lines.sort();
        lines.extend(marks.iter().map(Mark::to_string));
        lines.sort_by(|one, other| one.split(' ').next().cmp(&other.split(' ').next()));
        lines.into_iter().map(|line| line + "\n").collect()
    }

    /// Engines that go wrong in just the same way share their lines.
    fn marks(&self) -> Vec<Mark> {
        let mut groups: Vec<(String, Vec<(String, Remark)>)> = Vec::new();
        for (role, failures) in self.engines.checked_roles().zip(&self.failures) {
            let name = printable(self.engines.get(role).name().as_bytes()).replace('|', "/");
            let remarks = self.remarks(role, failures);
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

    /// What to say under the key of each deck that one engine plays wrongly.
    fn remarks(
        &self,
        role: Role,
        failures: &FxHashMap<PlainCase, Failure>,
    ) -> Vec<(String, Remark)> {
        let mut by_length = BTreeMap::new();
        for variants in self.cases.chunks(self.variants) {
            if let Some(case) = variants.iter().find(|case| failures.contains_key(case)) {
                let played = self.own_play(role, variants, failures);
                by_length.insert((played.moves, key_of(&variants[0])), (played, case));
            }
        }
        let is_right_by_default = failures.keys().all(|case| !case.other_rules().is_empty());
        let mut remarks = Vec::new();
        for (nth, ((_, key), (played, case))) in by_length.into_iter().enumerate() {
            let mut own = vec![Remark::Played(played)];
            if nth < GAMES_EXPLAINED {
                own.extend(self.first_wrong_move(case, &failures[case]));
                if let (true, [(name, variant), ..]) =
                    (is_right_by_default, &case.other_rules()[..])
                {
                    own.push(Remark::Rule(format!(
                        "only the {variant} rule differs; an engine that is not meant for {name}={variant} declines it in `Engine::plays`"
                    )));
                }
                own.extend(trace_of_deck(case).map_or_else(
                    || {
                        let call = "twindeck::snapshot::side_by_side(&ENGINE, &DECK.parse()?)";
                        vec![Remark::Deck(case.to_string()), Remark::Trace(call.to_owned())]
                    },
                    |command| vec![Remark::Trace(command)],
                ));
            }
            remarks.extend(own.into_iter().map(|remark| (key.clone(), remark)));
        }
        remarks
    }

    /// The digest is of the oracle's states, with the engine's in place wherever it shows one.
    fn own_play(
        &self,
        role: Role,
        variants: &[PlainCase],
        failures: &FxHashMap<PlainCase, Failure>,
    ) -> Played {
        let mut summary = Summary::default();
        for case in variants {
            let oracle = self.engines.moves_shown(Role::Baseline, &[*case], Place::Alone);
            let Play { moves, mut answer } = Play::of(self.engines, role, case);
            if let Some(failure) =
                failures.get(case).filter(|failure| failure.place != Place::Alone)
            {
                answer +=
                    &format!(" (in a batch: {})", failure.answer.as_deref().unwrap_or("no answer"));
            }
            let mut picks = Vec::from_iter((0..oracle.len()).map(|at| (&oracle, at)));
            Lockstep::new(&oracle, &moves)
                .pairs
                .into_iter()
                .for_each(|(at, own)| picks[at] = (&moves, own));
            summary.add(answer, &Moves::gather(picks));
        }
        summary.into_played()
    }

    fn first_wrong_move(&self, case: &PlainCase, failure: &Failure) -> Vec<Remark> {
        let oracle = self.engines.moves_shown(Role::Baseline, &[*case], Place::Alone);
        let own = self.engines.moves_shown(failure.engine, failure.in_play.cases(), failure.place);
        let [right, wrong] = [&oracle, &own].map(|moves| move_lines(case, &oracle, moves));
        let cause = match first_differing_lines(&right, &wrong) {
            Some([right, wrong]) => {
                return vec![Remark::OraclesMove(right), Remark::OwnMove(wrong)];
            }
            None if failure.answer.is_none() => &failure.summary,
            None if own.len() == 0 => "none is shown, so only the answer can be compared",
            None => "every move that is shown agrees, and only the answer differs",
        };
        vec![Remark::NoMove(printable(cause.as_bytes()))]
    }
}
