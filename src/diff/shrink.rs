//! Makes what fails smaller while it keeps failing in the same way. Of a batch it finds the wrong
//! game, drops or simplifies the others, and then shrinks each game that is left.

use std::sync::Mutex;

use super::isolate::lock;
use super::shrink_game::shrink_game;
use super::{Engines, Failure, Place, Tries, delta_debug};
use crate::model::PlainCase;

/// A try counts for the cards and the moves of its game, so this is some 3,000 tries of a shuffle.
const TRIES: u64 = 300_000;
/// A usual game has a few moves for each card, and so about doubles what its cards count for.
const MOVES_PER_TRY: usize = 4;
/// The baseline plays only the wrong game of a batch, and this many others cost what one card does.
const NEIGHBOURS_PER_TRY: usize = 4;

#[derive(Clone)]
pub(crate) struct Shrunk {
    /// The smallest failure so far.
    pub failure: Failure,
    /// The failure on unchanged games: the wrong one alone, or with the others that it needs.
    pub original: Failure,
}

pub(crate) struct Shrinking<'a> {
    pub engines: &'a Engines<'a>,
    /// Another thread can take this if the engine hangs or crashes on a smaller case.
    pub best: &'a Mutex<Shrunk>,
    /// For an engine that small games hang. Above 1, the settings stay standard too.
    pub min_cards: usize,
}

/// One place in a batch. All but the last kind follow the wrong game as it shrinks.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Wrong,
    /// The smallest game there is.
    Smallest,
    /// The plainest game of the wrong one's size, since lanes may need games of one size.
    Blank,
    Copy,
    /// Another game, cut to the wrong one's size.
    Fitted(PlainCase),
    Other(PlainCase),
}

impl Slot {
    fn case(self, wrong: &PlainCase) -> PlainCase {
        let (game, size) = (wrong.game, wrong.cards().len());
        let lowest = || Vec::from_iter(game.settings.iter().map(|setting| *setting.legal.start()));
        let like_the_wrong_game = |settings: &[u8], cards: &[u8]| {
            let case = game.wrapping(wrong.settings(), cards);
            let settings = settings.iter().enumerate();
            settings
                .fold(case, |case, (index, &value)| case.with_setting_if_same_cards(index, value))
        };
        match self {
            Self::Wrong | Self::Copy => *wrong,
            Self::Smallest => game.trusted(&lowest(), &[1]),
            Self::Blank => like_the_wrong_game(&lowest(), &vec![1; size]),
            Self::Fitted(case) => {
                like_the_wrong_game(case.settings(), &case.cards()[..size.min(case.cards().len())])
            }
            Self::Other(case) => case,
        }
    }
}

impl Shrinking<'_> {
    pub fn run(&self) {
        let mut failure = lock(self.best).original.clone();
        let tries = &Tries::new(TRIES);
        if failure.place == Place::Batch {
            failure = self.engines.pinpoint(self.with_fewer_games(failure, tries));
            self.start_from(&failure);
        }
        if let Place::Lane(at) = failure.place {
            // A batch may be needed only to bring the game along.
            let case = failure.in_play.cases()[at];
            match self.engines.check_again(failure.engine, &[case], Place::Alone) {
                (Some(alone), _) => failure = alone,
                (None, _) => return self.shrink_batch(failure, at),
            }
            self.start_from(&failure);
        }
        let cases = failure.in_play.cases();
        if cases.iter().all(|case| *case == cases[0]) {
            let fails = |case: &PlainCase| {
                self.fails(&failure, &vec![*case; cases.len()], failure.place, tries)
            };
            shrink_game(cases[0], &failure, tries, &fails, &mut |better| self.keep(better));
        }
    }

    fn start_from(&self, failure: &Failure) {
        *lock(self.best) = Shrunk { failure: failure.clone(), original: failure.clone() };
    }

    fn keep(&self, failure: Failure) {
        lock(self.best).failure = failure;
    }

    /// The failure of these games, if it is of the same kind as the `model`.
    fn fails(
        &self,
        model: &Failure,
        cases: &[PlainCase],
        place: Place,
        tries: &Tries,
    ) -> Option<Failure> {
        let is_large =
            |case: &PlainCase| case.cards().len() >= self.min_cards && case.has_standard_sizes();
        if self.min_cards > 1 && !cases.iter().all(is_large) {
            return None;
        }
        let (failure, moves) = self.engines.check_again(model.engine, cases, place);
        let cards = cases[place.lane().unwrap_or(0)].cards().len();
        tries.spend((cards + moves / MOVES_PER_TRY + cases.len() / NEIGHBOURS_PER_TRY) as u64);
        failure.filter(|failure| failure.symptom == model.symptom)
    }

    /// For a failure that points at no one game.
    fn with_fewer_games(&self, failure: Failure, tries: &Tries) -> Failure {
        let mut fewest = failure.clone();
        delta_debug(failure.in_play.cases().to_vec(), tries, |cases| {
            self.fails(&failure, cases, Place::Batch, tries).map(|same| fewest = same).is_some()
        });
        fewest
    }

    /// The others, the wrong game and then each other game that is left all get a single game's tries.
    fn shrink_batch(&self, model: Failure, at: usize) {
        let fails = |slots: &[Slot], wrong: &PlainCase, tries: &Tries| {
            let at = slots.iter().position(|&slot| slot == Slot::Wrong)?;
            let cases = Vec::from_iter(slots.iter().map(|slot| slot.case(wrong)));
            self.fails(&model, &cases, Place::Lane(at), tries)
        };
        let mut wrong = model.in_play.cases()[at];
        let mut slots = Vec::from_iter(model.in_play.cases().iter().map(|&case| Slot::Other(case)));
        slots[at] = Slot::Wrong;
        let [for_slots, for_the_game, for_others] = &[TRIES; 3].map(Tries::new);
        slots = delta_debug(slots, for_slots, |slots| {
            fails(slots, &wrong, for_slots).inspect(|fewer| self.start_from(fewer)).is_some()
        });
        loop {
            let before = (slots.clone(), wrong);
            let mut still_fails = |slots: &[Slot]| {
                fails(slots, &wrong, for_slots).map(|better| self.keep(better)).is_some()
            };
            simplify(&mut slots, for_slots, &mut still_fails);
            slots = delta_debug(slots, for_slots, still_fails);

            let best = lock(self.best).failure.clone();
            let fails_here = |wrong: &PlainCase| fails(&slots, wrong, for_the_game);
            wrong = shrink_game(wrong, &best, for_the_game, &fails_here, &mut |it| self.keep(it));
            if (&slots, wrong) == (&before.0, before.1) {
                break;
            }
        }
        for index in 0..slots.len() {
            let slot @ (Slot::Fitted(_) | Slot::Other(_)) = slots[index] else { continue };
            if slots[..index].contains(&slot) {
                continue;
            }
            // Copies of one neighbour shrink together.
            let with = |other: &PlainCase| {
                Vec::from_iter(
                    slots.iter().map(|&it| if it == slot { Slot::Other(*other) } else { it }),
                )
            };
            let best = lock(self.best).failure.clone();
            let fails_here = |other: &PlainCase| fails(&with(other), &wrong, for_others);
            let keep = &mut |better| self.keep(better);
            slots = with(&shrink_game(slot.case(&wrong), &best, for_others, &fails_here, keep));
        }
    }
}

/// Puts the simplest kind of game in each other slot, as far as the batch still `fails`.
fn simplify(slots: &mut [Slot], tries: &Tries, fails: &mut dyn FnMut(&[Slot]) -> bool) {
    let kinds: [fn(PlainCase) -> Slot; 4] =
        [|_| Slot::Smallest, |_| Slot::Blank, |_| Slot::Copy, Slot::Fitted];
    for simpler in kinds {
        let replace = |&slot| match slot {
            Slot::Fitted(case) | Slot::Other(case) => simpler(case),
            _ => slot,
        };
        // Games that must be of one size can only change together.
        let all = Vec::from_iter(slots.iter().map(replace));
        if all == slots || fails(&all) {
            return slots.copy_from_slice(&all);
        }
        for index in 0..slots.len() {
            let before = std::mem::replace(&mut slots[index], all[index]);
            if before != all[index] && (tries.are_spent() || !fails(slots)) {
                slots[index] = before;
            }
        }
    }
}
