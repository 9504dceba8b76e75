//! The planted faults. Engine faults are switches in one ordinary solution for each game, and
//! program faults are macros in `programs/`.

#[path = "hit_or_miss.rs"]
pub mod hit_or_miss;
#[path = "ten_twenty_thirty.rs"]
pub mod ten_twenty_thirty;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// A kind of fault seen in public solutions.
    Public,
    /// Written before the hard suite was made.
    Early,
    /// Written after the suite was frozen, without sight of it or of the measures.
    Late,
}

#[derive(Clone, Copy)]
pub enum Planted {
    TenTwentyThirty(ten_twenty_thirty::Fault),
    HitOrMiss(hit_or_miss::Fault),
    /// `programs/GAME.cpp`, built with the fault's name defined as a macro.
    Program,
}

pub struct Entry {
    pub name: String,
    pub game: &'static str,
    pub story: &'static str,
    pub origin: Origin,
    pub planted: Planted,
}

/// Declares a game's `Fault` and its list `FAULTS`.
macro_rules! faults {
    ($($origin:ident $name:ident $story:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Fault { None, $($name),* }
        pub const FAULTS: &[(Fault, super::Origin, &str)] = &[$((Fault::$name, super::Origin::$origin, $story)),*];
    };
}
use faults;

const PROGRAMS: &[(&str, &str, Origin, &str)] = &[
    ("10-20-30", "SEEN_NOT_CLEARED", Origin::Public, "seen-set not cleared between games"),
    ("10-20-30", "NO_SPACE", Origin::Public, "space missing before the colon"),
    ("10-20-30", "LEAKS", Origin::Public, "leaks memory on each case"),
    ("10-20-30", "SHORT_HISTORY", Origin::Early, "looks back 600 deals for a repeat, else hangs"),
    ("10-20-30", "KEY_OF_PILE_ENDS", Origin::Late, "state key keeps a pile's size and end cards"),
    ("hit-or-miss", "STALL_RULE", Origin::Public, "the stall rule"),
    ("hit-or-miss", "TEN_HANDS", Origin::Public, "writes one past a ten-element array"),
    ("hit-or-miss", "ROUND_LOG", Origin::Early, "a per-round array of 2,000"),
    ("hit-or-miss", "NO_DISCARD_400", Origin::Late, "gives up after 400 rounds with no discard"),
];

pub fn all() -> Vec<Entry> {
    let mut all = Vec::new();
    for &(fault, origin, story) in ten_twenty_thirty::FAULTS {
        all.push(Entry {
            name: format!("{fault:?}"),
            game: "10-20-30",
            story,
            origin,
            planted: Planted::TenTwentyThirty(fault),
        });
    }
    for &(fault, origin, story) in hit_or_miss::FAULTS {
        all.push(Entry {
            name: format!("{fault:?}"),
            game: "hit-or-miss",
            story,
            origin,
            planted: Planted::HitOrMiss(fault),
        });
    }
    for &(game, name, origin, story) in PROGRAMS {
        all.push(Entry { name: name.to_owned(), game, story, origin, planted: Planted::Program });
    }
    all
}
