//! Faults written without sight of the hard suite or the measures, each with a deck that shows it.

pub mod hit_or_miss;
pub mod programs;
pub mod ten_twenty_thirty;

/// A name, a story, the faulty engine, and a standard case on which it goes wrong.
pub type Row<G> = (&'static str, &'static str, super::Solution<G>, &'static str);

/// Declares a game's `Fault` and its list `FAULTS`.
macro_rules! faults {
    ($game:ty: $($name:ident $story:literal $witness:literal,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Fault { None, $($name),* }
        pub const FAULTS: &[super::Row<$game>] =
            &[$((stringify!($name), $story, |case| play(Fault::$name, case), $witness)),*];
    };
}
use faults;
