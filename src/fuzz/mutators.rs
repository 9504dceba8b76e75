//! Bodies for `fuzz_mutator!`.

use std::any::{Any, TypeId};
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::diff::isolate::install_panic_hook;
use crate::generate::bytes;
use crate::generate::mutate::Mutator;
use crate::generate::suite::hard_suite;
use crate::model::random::rng_for;
use crate::model::{Case, Game};

/// A body for `fuzz_mutator!` in a [`Standard`](super::Standard) target. It moves cards, not bits,
/// and it brings rare games that no corpus need hold: the whole hard suite, its twins and
/// neighbours, and decks that the game builds. Bytes after the case are left as they are.
pub fn mutate<G: Game>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let current = bytes::standard::<G>(&data[..size]);
    let case = with_mutator(|mutator| mutator.standard(&mut rng_for(seed.into(), 0), current));
    write(&bytes::encode(&case), data, max_size).max(size.min(max_size))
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
    let rng = &mut rng_for(seed.into(), 0);
    let current = bytes::standard::<G>(&data[..size]);
    let case = with_mutator(|mutator| mutator.standard_or_again(rng, current));
    write(&[bytes::encode(&case), rng.u64(..).to_le_bytes().into()].concat(), data, max_size)
}

/// The same for an [`AnyCase`](super::AnyCase) target: it also adds, drops and changes cards and
/// settings. The case becomes the whole input.
pub fn mutate_any<G: Game>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    // The scout is asked about each case, and its panic is for the target to report.
    install_panic_hook();
    let current = bytes::any::<G>(&data[..size]);
    let case = with_mutator(|mutator| mutator.any(&mut rng_for(seed.into(), 0), current));
    write(&bytes::encode(&case), data, max_size)
}

/// The game's hard suite as inputs for a corpus, for a target that has no mutator of ours.
pub fn seeds<G: Game>() -> Vec<Vec<u8>> {
    hard_suite::<G>().iter().map(bytes::encode).collect()
}

fn write(bytes: &[u8], data: &mut [u8], max_size: usize) -> usize {
    let size = bytes.len().min(max_size).min(data.len());
    data[..size].copy_from_slice(&bytes[..size]);
    size
}

/// libFuzzer gives a mutator nowhere to keep its place in the suite, so each thread keeps one for
/// each game.
fn with_mutator<G: Game>(next: impl FnOnce(&mut Mutator<G>) -> Case<G>) -> Case<G> {
    thread_local! {
        static BY_GAME: RefCell<FxHashMap<TypeId, Box<dyn Any>>> = RefCell::default();
    }
    BY_GAME.with_borrow_mut(|by_game| {
        let mutator =
            by_game.entry(TypeId::of::<G>()).or_insert_with(|| Box::new(Mutator::<G>::new()));
        next(mutator.downcast_mut().expect("the key is the game's type"))
    })
}
