//! The decks on which two versions are timed: fresh shuffles, and the hard suite. No run holds a
//! deck twice, since a version that remembers its answers would look quicker than it is.

use std::cmp::Reverse;

use super::benchmark::{Inputs, Workload};
use super::versions::{Input, Pair, Version, Versions};
use crate::generate::climb::Probe;
use crate::generate::suite;
use crate::model::random::shuffles_of;
use crate::model::{PlainCase, PlainGame, Source};

/// The slower version's run lasts this long. A load on the machine seldom changes within two such.
const RUN_SECONDS: f64 = 0.003;
/// The quicker version's lasts at least this long, so that its lanes and caches fill.
const MIN_RUN_SECONDS: f64 = 0.001;
/// Each run lasts this many times its start-up.
const RUN_PER_START_UP: f64 = 20.0;
/// Longer runs would leave too few pairs, so this comes before the three above.
const MAX_RUN_SECONDS: f64 = 1.0;
/// A short run is weak evidence of a long one's time, and the last small step is not worth a pair.
const MAX_GROWTH: f64 = 16.0;
const MIN_GROWTH: f64 = 1.2;
/// This many of the longest games are timed alone, as candidates for the worst case.
const SUSPECTS: usize = 5;

pub(crate) struct DeckWorkloads<'a, V: Versions> {
    pub game: &'static PlainGame,
    pub versions: &'a V,
    /// Gives a drawn deck as it is to be played, or `None` to leave it out.
    pub adapt: &'a dyn Fn(PlainCase) -> Option<PlainCase>,
    pub make_test: &'a dyn Fn(&[PlainCase]) -> V::Test,
    pub max_cases: usize,
    pub start_up: Option<Pair>,
}

impl<'a, V: Versions> DeckWorkloads<'a, V> {
    pub fn name(&self, source: Source, cases: &[PlainCase]) -> String {
        match cases {
            [case] => case.to_string(),
            _ => format!("some decks ({})", source.name()),
        }
    }

    pub fn input(&self, source: Source, cases: &[PlainCase]) -> Input<V::Test> {
        Input { name: self.name(source, cases), cases: cases.len(), test: (self.make_test)(cases) }
    }

    /// `None` if no shuffle is played.
    pub fn uniform(&'a self, seed: u64) -> Result<Option<Workload<'a, V>>, V::Error> {
        let mut fresh = shuffles_of(self.game, seed);
        let mut take = move |count| {
            // A version may decline most shuffles, or all of them.
            let candidates = fresh.by_ref().take(self.max_cases);
            Vec::from_iter(candidates.filter_map(self.adapt).take(count))
        };
        if take(1).is_empty() {
            return Ok(None);
        }
        let size = self.run_size(Source::Uniform, self.max_cases, &mut take)?;
        let draw = Box::new(move |_| Ok(self.input(Source::Uniform, &take(size))));
        Ok(Some(self.workload(Source::Uniform, Inputs::Drawn { draw, pairs_to_see_all: 0 })))
    }

    pub fn suite(&self) -> Vec<PlainCase> {
        suite::cases(self.game).into_iter().filter_map(self.adapt).collect()
    }

    /// The suite is dealt out like cards, so that each run is a fair sample of it.
    pub fn hard_suite(&'a self) -> Result<Option<Workload<'a, V>>, V::Error> {
        let suite = self.suite();
        if suite.is_empty() {
            return Ok(None);
        }
        let count = suite.len();
        let hand = move |nth: usize, hands: usize| -> Vec<PlainCase> {
            suite[nth % hands..].iter().step_by(hands).copied().collect()
        };
        let mut take = |size| hand(0, count.div_ceil(size));
        let size = self.run_size(Source::HardSuite, self.max_cases.min(count), &mut take)?;
        let hands = count.div_ceil(size);
        let draw =
            Box::new(move |nth| Ok(self.input(Source::HardSuite, &hand(nth as usize, hands))));
        Ok(Some(self.workload(Source::HardSuite, Inputs::Drawn { draw, pairs_to_see_all: hands })))
    }

    /// The longest few of these games, each as an input of its own.
    pub fn suspects(&self, source: Source, mut cases: Vec<PlainCase>) -> Vec<Input<V::Test>> {
        let mut probe = Probe::new(self.game);
        cases.sort_by_cached_key(|case| Reverse(probe.measure(case).map(|game| game.length())));
        cases.iter().take(SUSPECTS).map(|&case| self.input(source, &[case])).collect()
    }

    fn workload(&self, source: Source, inputs: Inputs<'a, V>) -> Workload<'a, V> {
        let mut workload = Workload::new(source, inputs);
        workload.start_up = self.start_up;
        workload
    }

    /// Grows a run until it is long enough, or the old version fails on it.
    fn run_size(
        &self,
        source: Source,
        max_size: usize,
        take: &mut dyn FnMut(usize) -> Vec<PlainCase>,
    ) -> Result<usize, V::Error> {
        let start_up = self.start_up.unwrap_or_default();
        let (mut finished, mut size) = (1, 1);
        while let Some(pair) =
            self.versions.pair(&self.input(source, &take(size)), Version::Old, None)?
        {
            let (old, new) = (pair.old.seconds, pair.new.seconds);
            let wanted = (RUN_SECONDS / old.max(new))
                .max(MIN_RUN_SECONDS / old.min(new))
                .max(RUN_PER_START_UP * start_up.old.seconds / old)
                .max(RUN_PER_START_UP * start_up.new.seconds / new);
            let growth = wanted.min(MAX_RUN_SECONDS / old.max(new)).min(MAX_GROWTH);
            finished = size;
            if growth < MIN_GROWTH || size == max_size {
                break;
            }
            size = max_size.min((size as f64 * growth).ceil() as usize);
        }
        Ok(finished)
    }
}
