//! The planted faults. Engine faults are switches in one ordinary solution for each game, and
//! program faults are macros in `programs/`.

#[path = "held_out/mod.rs"]
pub mod held_out;
#[path = "hit_or_miss.rs"]
pub mod hit_or_miss;
#[path = "ten_twenty_thirty.rs"]
pub mod ten_twenty_thirty;

use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Case, Engine, Game};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A kind of fault seen in public solutions.
    Public,
    /// Any other that was known when the hard suite was made.
    Known,
    /// Written without sight of the suite or the measures, and first run after they were frozen.
    HeldOut,
}

/// An engine that gives only outcomes.
pub type Solution<G> = fn(&Case<G>) -> <G as Game>::Outcome;

/// A solution under a name that tells its failures from any other engine's.
pub struct Named<G: Game>(pub Solution<G>);

pub const PLANTED_NAME: &str = "the planted fault";

impl<G: Game> Engine<G> for Named<G> {
    fn play(&self, case: &Case<G>) -> G::Outcome {
        self.0(case)
    }

    fn name(&self) -> String {
        PLANTED_NAME.to_owned()
    }
}

#[derive(Clone, Copy)]
pub enum Planted {
    TenTwentyThirty(Solution<TenTwentyThirty>),
    HitOrMiss(Solution<HitOrMiss>),
    /// `GAME.cpp` in `programs/` or `held_out/`, built with the fault's name defined as a macro.
    Program,
}

pub struct Entry {
    pub name: &'static str,
    pub game: &'static str,
    pub story: &'static str,
    pub origin: Origin,
    pub planted: Planted,
    /// A standard case that shows the fault, found without twindeck.
    pub witness: Option<&'static str>,
}

/// Declares a game's `Fault` and its list `FAULTS`.
macro_rules! faults {
    ($game:ty: $($origin:ident $name:ident $story:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Fault { None, $($name),* }
        pub const FAULTS: &[(&str, &str, super::Solution<$game>, super::Origin)] = &[$(
            (stringify!($name), $story, |case| play(Fault::$name, case, None), super::Origin::$origin)
        ),*];
    };
}
use faults;

const PROGRAMS: &[(&str, &str, Origin, &str)] = &[
    ("10-20-30", "SEEN_NOT_CLEARED", Origin::Public, "seen-set not cleared between games"),
    ("10-20-30", "NO_SPACE", Origin::Public, "space missing before the colon"),
    ("10-20-30", "LEAKS", Origin::Public, "leaks memory on each case"),
    ("10-20-30", "SHORT_HISTORY", Origin::Known, "looks back 600 deals for a repeat, else hangs"),
    ("10-20-30", "KEY_OF_PILE_ENDS", Origin::Known, "state key keeps a pile's size and end cards"),
    ("hit-or-miss", "STALL_RULE", Origin::Public, "the stall rule"),
    ("hit-or-miss", "TEN_HANDS", Origin::Public, "writes one past a ten-element array"),
    ("hit-or-miss", "ROUND_LOG", Origin::Known, "a per-round array of 2,000"),
    ("hit-or-miss", "NO_DISCARD_400", Origin::Known, "gives up after 400 rounds with no discard"),
];

pub fn all() -> Vec<Entry> {
    let mut all = Vec::new();
    let mut add = |game, name, story, origin, planted, witness| {
        all.push(Entry { name, game, story, origin, planted, witness });
    };
    let [first, second] = [TenTwentyThirty::NAME, HitOrMiss::NAME];
    for &(name, story, engine, origin) in ten_twenty_thirty::FAULTS {
        add(first, name, story, origin, Planted::TenTwentyThirty(engine), None);
    }
    for &(name, story, engine, origin) in hit_or_miss::FAULTS {
        add(second, name, story, origin, Planted::HitOrMiss(engine), None);
    }
    for &(game, name, origin, story) in PROGRAMS {
        add(game, name, story, origin, Planted::Program, None);
    }
    for &(name, story, engine, witness) in held_out::ten_twenty_thirty::FAULTS {
        add(first, name, story, Origin::HeldOut, Planted::TenTwentyThirty(engine), Some(witness));
    }
    for &(name, story, engine, witness) in held_out::hit_or_miss::FAULTS {
        add(second, name, story, Origin::HeldOut, Planted::HitOrMiss(engine), Some(witness));
    }
    for &(game, name, story, witness) in held_out::programs::PROGRAMS {
        add(game, name, story, Origin::HeldOut, Planted::Program, Some(witness));
    }
    all
}
