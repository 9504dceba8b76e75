//! Plays engines against a baseline: state by state, by outcome, and in batches.

use rustc_hash::FxHashMap;

use super::side_by_side::{differs, rows_alone, rows_paired, table};
use crate::isolate::guard::{self, Mishap};
use crate::isolate::record::record;
use crate::model::{Case, Engine, Game, State};
use crate::report::{Step, Verdict};

/// How far past the baseline an engine may play to confirm a cycle: a factor, and a margin.
const OVERRUN: (usize, usize) = (16, 100_000);
const MAX_STEPS: usize = 1000;

/// The baseline, then the engines that are checked against it.
pub(crate) struct Engines<G>(pub Vec<Box<dyn Engine<G>>>);

/// One way in which an engine went wrong.
#[derive(Clone)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    /// Failures of one family are taken for one fault, and reported once.
    pub family: String,
    /// Narrows the family. Shrinking keeps both.
    pub kind: String,
    pub moment: u64,
    /// Index of the engine at fault.
    pub engine: usize,
    pub summary: String,
    pub detail: String,
}

impl Failure {
    pub fn new(verdict: Verdict, engine: usize, family: &str, summary: String) -> Self {
        let (family, kind, detail) = (family.to_owned(), String::new(), String::new());
        Self { verdict, family, kind, moment: 0, engine, summary, detail }
    }
}

impl<G: Game> Engines<G> {
    pub fn name(&self, index: usize) -> String {
        self.0.get(index).map_or("the search's engine".to_owned(), |engine| engine.name())
    }

    pub fn describe(&self) -> String {
        let checked: Vec<_> = self.0[1..].iter().map(|engine| engine.name()).collect();
        format!("{} against {}", checked.join(", "), self.name(0))
    }

    pub fn all_play(&self, case: &Case<G>) -> bool {
        self.0.iter().all(|engine| engine.plays(case))
    }

    /// The baseline's outcome, with its states left in `states`. `None` when the case cannot be
    /// compared: an engine declines it, or it is too long for the baseline.
    pub fn expect(
        &self,
        case: &Case<G>,
        states: &mut Vec<G::State>,
    ) -> Result<Option<G::Outcome>, Box<Failure>> {
        if !self.all_play(case) {
            return Ok(None);
        }
        let outcome = match record(0, &*self.0[0], case, states) {
            Ok(outcome) => outcome,
            Err(Mishap::TooLong) => return Ok(None),
            Err(mishap) => return Err(self.mishap(0, mishap)),
        };
        states.sort_by_key(State::moment);
        Ok(Some(outcome))
    }

    /// Checks each engine on one case, both showing its states and not.
    pub fn check(
        &self,
        case: &Case<G>,
        expected: &G::Outcome,
        states: &[G::State],
    ) -> Result<(), Box<Failure>> {
        for (index, engine) in self.0.iter().enumerate().skip(1) {
            self.lockstep(index, case, expected, states)?;
            let actual = guard::protect(index, &[*case], || engine.play(case));
            self.same_outcome(
                index,
                expected,
                &actual.map_err(|mishap| self.mishap(index, mishap))?,
            )?;
        }
        Ok(())
    }

    /// Checks each engine's outcome against one that is `likely` right. Only a difference goes to
    /// the baseline, which has the last word.
    pub fn screen(&self, case: &Case<G>, likely: &G::Outcome) -> Result<(), Box<Failure>> {
        for (index, engine) in self.0.iter().enumerate().skip(1) {
            let actual = guard::protect(index, &[*case], || engine.play(case));
            let mut states = Vec::new();
            if !actual.as_ref().is_ok_and(|actual| actual == likely)
                && let Some(expected) = self.expect(case, &mut states)?
            {
                self.check(case, &expected, &states)?;
                // An engine that is right the second time was still wrong the first.
                let actual = actual.map_err(|mishap| self.mishap(index, mishap))?;
                self.same_outcome(index, &expected, &actual)?;
            }
        }
        Ok(())
    }

    /// Checks the batch entry point on cases whose outcomes are known.
    pub fn check_batch(
        &self,
        cases: &[Case<G>],
        expected: &[G::Outcome],
    ) -> Result<(), Box<Failure>> {
        for (index, engine) in self.0.iter().enumerate().skip(1) {
            let actual = guard::protect(index, cases, || engine.play_batch(cases));
            let actual = actual.map_err(|mishap| self.mishap(index, mishap))?;
            let (name, size) = (engine.name(), cases.len());
            let summary = match expected.iter().zip(&actual).position(|(left, right)| left != right)
            {
                _ if actual.len() != size => {
                    format!("{name} gives {} outcomes for a batch of {size}", actual.len())
                }
                Some(at) => format!(
                    "{name} says \"{}\" for case {} in a batch of {size}, where {} says \"{}\"",
                    actual[at],
                    at + 1,
                    self.name(0),
                    expected[at]
                ),
                None => continue,
            };
            return Err(Failure::new(Verdict::WA, index, "batch", summary).into());
        }
        Ok(())
    }

    /// Checks each case alone, then all as a batch.
    pub fn check_all(&self, cases: &[Case<G>]) -> Result<(), Box<Failure>> {
        let (mut known, mut states) = (FxHashMap::default(), Vec::new());
        let (mut batch, mut expected) = (Vec::new(), Vec::new());
        for case in cases {
            if !known.contains_key(case) {
                let outcome = self.expect(case, &mut states)?;
                outcome.iter().try_for_each(|outcome| self.check(case, outcome, &states))?;
                known.insert(*case, outcome);
            }
            if let Some(outcome) = &known[case] {
                batch.push(*case);
                expected.push(outcome.clone());
            }
        }
        self.check_batch(&batch, &expected)
    }

    fn lockstep(
        &self,
        index: usize,
        case: &Case<G>,
        expected: &G::Outcome,
        states: &[G::State],
    ) -> Result<(), Box<Failure>> {
        let mut agreed = vec![false; states.len()];
        let mut earliest: Option<(usize, G::State)> = None;
        let (mut next, mut allowance) = (0, OVERRUN.0 * states.len() + OVERRUN.1);
        if states.is_empty() {
            allowance = usize::MAX;
        }
        let actual = guard::protect(index, &[*case], || {
            self.0[index].play_showing(case, &mut |state| {
                allowance = allowance.checked_sub(1).unwrap_or_else(|| guard::cut_short());
                let Some(at) = find(states, state.moment(), next) else { return };
                next = at + 1;
                if states[at] == *state {
                    agreed[at] = true;
                } else if earliest.as_ref().is_none_or(|(known, _)| at < *known) {
                    earliest = Some((at, state.clone()));
                }
            })
        });
        let last_agreed = |end: usize, player: Option<usize>| {
            let is_wanted = |&at: &usize| {
                agreed[at] && player.is_none_or(|player| states[at].player() == player)
            };
            (0..end).rfind(is_wanted).map_or(String::new(), |at| {
                format!(
                    "last agreed, after {}:\n{}",
                    states[at].title(),
                    table(&rows_alone(&states[at]))
                )
            })
        };
        let outcomes = actual.map_err(|mishap| self.mishap(index, mishap));
        let Some((at, shown)) = earliest else {
            return outcomes
                .and_then(|actual| self.same_outcome(index, expected, &actual))
                .map_err(|mut failure| {
                    failure.moment = states.last().map_or(0, State::moment);
                    failure.detail = last_agreed(states.len(), None);
                    failure
                });
        };

        let (baseline, name, title) = (self.name(0), self.name(index), shown.title());
        let mut rows = rows_paired(&states[at], &shown);
        let summary = format!("{name} first differs from {baseline} at {title}");
        let mut failure = Failure::new(Verdict::WA, index, "state", summary);
        failure.moment = shown.moment();
        failure.kind = rows
            .iter()
            .find(|row| differs(row))
            .map_or(String::new(), |row| row.0.replace(char::is_numeric, ""));
        let ending = match outcomes {
            Ok(actual) if actual == *expected => {
                format!("both end with \"{expected}\": the difference cancels out")
            }
            Ok(actual) => format!("{baseline} ends with \"{expected}\", {name} with \"{actual}\""),
            Err(later) => format!("{baseline} ends with \"{expected}\"; {}", later.summary),
        };
        rows.insert(0, (String::new(), vec![baseline, name]));
        failure.detail = format!(
            "{}after {title}:\n{}{ending}\n",
            last_agreed(at, Some(shown.player())),
            table(&rows)
        );
        Err(failure.into())
    }

    fn same_outcome(
        &self,
        index: usize,
        expected: &G::Outcome,
        actual: &G::Outcome,
    ) -> Result<(), Box<Failure>> {
        if actual == expected {
            return Ok(());
        }
        let summary = format!(
            "{} says \"{actual}\" where {} says \"{expected}\"",
            self.name(index),
            self.name(0)
        );
        let kind = format!("{} for {}", G::outcome_kind(actual), G::outcome_kind(expected));
        Err(Failure { kind, ..Failure::new(Verdict::WA, index, "outcome", summary) }.into())
    }

    fn mishap(&self, index: usize, mishap: Mishap) -> Box<Failure> {
        let name = self.name(index);
        Box::new(match mishap {
            Mishap::Panic { location, message } => Failure::new(
                Verdict::RE,
                index,
                &location,
                format!("{name} panics at {location}: {message}"),
            ),
            Mishap::TooLong => {
                Failure::new(Verdict::TLE, index, "endless", format!("{name} plays on without end"))
            }
        })
    }

    /// The game for a reader to step through, up to the failure.
    pub fn steps(&self, failure: &Failure, case: &Case<G>) -> Vec<Step> {
        let [expected, shown] = [0, failure.engine].map(|index| {
            let mut states = Vec::new();
            let _ = record(index, &*self.0[index], case, &mut states);
            states.sort_by_key(State::moment);
            states
        });
        let paired: Vec<_> = shown
            .iter()
            .filter_map(|state| Some((&expected[find(&expected, state.moment(), 0)?], state)))
            .collect();
        if paired.is_empty() {
            return steps_alone(&expected);
        }
        let end = paired
            .iter()
            .position(|(left, right)| left != right)
            .map_or(paired.len(), |at| paired.len().min(at + 10));
        let step = |(left, right): &(&G::State, &G::State)| Step {
            title: left.title(),
            rows: rows_paired(*left, right),
        };
        paired[end.saturating_sub(MAX_STEPS)..end].iter().map(step).collect()
    }
}

/// The end of one engine's game, for a reader to step through.
pub(crate) fn steps_alone(states: &[impl State]) -> Vec<Step> {
    let last = &states[states.len().saturating_sub(MAX_STEPS)..];
    last.iter().map(|state| Step { title: state.title(), rows: rows_alone(state) }).collect()
}

/// The index of the state at `moment`, which is most often `guess`.
fn find(states: &[impl State], moment: u64, guess: usize) -> Option<usize> {
    match states.get(guess) {
        Some(state) if state.moment() == moment => Some(guess),
        _ => states.binary_search_by_key(&moment, State::moment).ok(),
    }
}
