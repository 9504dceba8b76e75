//! What a target takes from libFuzzer.

use arbitrary::{Arbitrary, Unstructured};

use crate::generate::bytes;
use crate::model::{Case, Game, PlainGame, typed};

macro_rules! input {
    ($(#[$doc:meta])* $name:ident, $header:expr, $decode:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name<G: Game>(Vec<Case<G>>);

        impl<'a, G: Game> Arbitrary<'a> for $name<G> {
            /// Takes only the bytes that the case uses, so that more can follow it.
            fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
                let game = PlainGame::of::<G>();
                let used = input.len().min($header + bytes::max_size(game));
                Ok(Self(typed(&$decode(game, input.bytes(used)?))))
            }
        }

        impl<G: Game> AsRef<[Case<G>]> for $name<G> {
            fn as_ref(&self) -> &[Case<G>] {
                &self.0
            }
        }
    };
}

input!(
    /// A standard deck at standard sizes, under the standard rules.
    Standard, 0, |game, data| [bytes::standard(game, data)]
);
input!(
    /// Any legal case: odd decks, small games and every variant of the rules. Its deck ends with
    /// the input, so only the last of several can be short.
    AnyCase, 0, |game, data| [bytes::any(game, data)]
);
input!(
    /// A legal case at any place in a batch of up to 511, for [`Engine::play_batch`](crate::Engine).
    Batch, bytes::BATCH_HEADER, bytes::batch
);

/// A standard case, and then a number that chooses its neighbours and its path.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Seeded<G: Game> {
    pub case: Case<G>,
    pub seed: u64,
}

/// A tuple would have libFuzzer pass over every input that is shorter than the number.
impl<'a, G: Game> Arbitrary<'a> for Seeded<G> {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let (game, data) = (PlainGame::of::<G>(), input.bytes(input.len())?);
        Ok(Self { case: bytes::standard(game, data).typed(), seed: bytes::seed(game, data) })
    }
}
