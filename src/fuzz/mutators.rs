//! Bodies for `fuzz_mutator!`.

use std::cell::RefCell;

use super::ledger;
use crate::diff::isolate::install_panic_hook;
use crate::generate::mutate::Mutator;
use crate::generate::{bytes, suite};
use crate::model::random::rng_for;
use crate::model::{Game, PlainGame};

/// A body for `fuzz_mutator!` in a [`Standard`](super::Standard) target. It moves cards, not bits,
/// and it brings rare games that no corpus need hold: the whole hard suite, its twins and
/// neighbours, and decks that the game builds. Bytes after the case are left as they are.
pub fn mutate<G: Game>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    next_input(PlainGame::of::<G>(), Kind::Standard, (data, size, max_size), seed)
        .max(size.min(max_size))
}

/// The same for this repository's targets, whose input has a seed after the case. That chooses the
/// case's neighbours and its path, so a deck of the hard suite is worth giving again.
#[doc(hidden)]
pub fn mutate_with_seed<G: Game>(
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
) -> usize {
    next_input(PlainGame::of::<G>(), Kind::Seeded, (data, size, max_size), seed)
}

/// The same for an [`AnyCase`](super::AnyCase) target: it also adds, drops and changes cards and
/// settings. The case becomes the whole input.
pub fn mutate_any<G: Game>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    next_input(PlainGame::of::<G>(), Kind::Any, (data, size, max_size), seed)
}

/// The game's hard suite as inputs for a corpus, for a target that has no mutator of ours.
pub fn seeds<G: Game>() -> Vec<Vec<u8>> {
    suite::cases(PlainGame::of::<G>()).iter().map(bytes::encode).collect()
}

/// The type of a target's input.
enum Kind {
    Standard,
    Seeded,
    Any,
}

/// Replaces the start of the `data`, and gives the new input's size.
fn next_input(
    game: &'static PlainGame,
    kind: Kind,
    (data, size, max_size): (&mut [u8], usize, usize),
    seed: u32,
) -> usize {
    thread_local! {
        /// libFuzzer gives a mutator nowhere to keep its place in the suite, so each thread keeps one
        /// for each game.
        static MUTATORS: RefCell<Vec<Mutator>> = RefCell::default();
    }
    // The scout is asked about some cases, and its panic is for the target to report.
    install_panic_hook();
    let (rng, input) = (&mut rng_for(seed.into(), ledger::stream_of_this_process()), &data[..size]);
    let bytes = MUTATORS.with_borrow_mut(|mutators| {
        let index = mutators
            .iter()
            .position(|mutator| mutator.game.name == game.name)
            .unwrap_or_else(|| {
                mutators.push(Mutator::new(game, ledger::take_a_turn));
                mutators.len() - 1
            });
        let mutator = &mut mutators[index];
        match kind {
            Kind::Standard => bytes::encode(&mutator.standard(rng, bytes::standard(game, input))),
            Kind::Any => bytes::encode(&mutator.any(rng, bytes::any(game, input))),
            Kind::Seeded => {
                let case = mutator.standard_or_again(rng, bytes::standard(game, input));
                [bytes::encode(&case), rng.u64(..).to_le_bytes().into()].concat()
            }
        }
    });
    let size = bytes.len().min(max_size).min(data.len());
    data[..size].copy_from_slice(&bytes[..size]);
    size
}
