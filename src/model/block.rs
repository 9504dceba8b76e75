//! A run's unit of work, and the list of places that cases come from.

use super::PlainCase;

/// Where cases come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "some sources are commands' own"))]
pub(crate) enum Source {
    /// A file that is being replayed.
    Saved,
    /// The judge's sample.
    Sample,
    /// A file that the user gave in place of generated cases.
    Input,
    /// A folder of another problem's tests, and what its generator writes.
    Tests,
    Generated,
    HardSuite,
    Uniform,
    Rare,
    /// Decks that between them reach every small position.
    Endgame,
    OddOrSmall,
    /// Screened games that the lanes could not finish.
    FellBack,
    /// The enumeration of a small game.
    EveryDeck,
    /// What a hunt found.
    Records,
}

impl Source {
    /// The name in reports. JSON has these as keys, so they do not change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Saved => "saved",
            Self::Sample => "sample",
            Self::Input => "input",
            Self::Tests => "tests",
            Self::Generated => "generated",
            Self::HardSuite => "hard suite",
            Self::Uniform => "uniform",
            Self::Rare => "rare",
            Self::Endgame => "endgame",
            Self::OddOrSmall => "odd or small",
            Self::FellBack => "handed back",
            Self::EveryDeck => "every deck",
            Self::Records => "records",
        }
    }
}

/// Cases that are played one by one, and then together.
#[derive(Clone)]
pub(crate) struct Block {
    pub source: Source,
    pub cases: Vec<PlainCase>,
}

impl Block {
    /// Enough to fill an engine's lanes, and few enough to share out evenly between threads.
    pub const SIZE: usize = 256;

    pub fn new(source: Source, cases: Vec<PlainCase>) -> Self {
        Self { source, cases }
    }
}
