//! Tells what is unusual about a failing game, which is often the cause.

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::diff::{Detail, Label};
use crate::generate::climb::Probe;
use crate::model::random::{rng_for, shuffled};
use crate::model::{Measures, PlainCase, PlainGame, Rules};
use crate::text::grouped;

const SHUFFLES: usize = 5000;
/// With a hundred measures, any game is one in a hundred by one of them.
const RARE_AMONG_SHUFFLES: usize = 2;
const MEASURES_NAMED: usize = 3;
/// The built-in games need a tenth of a second, but another game's scout may be its oracle.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// Ordinary games with their measures, to compare a failing one with.
pub(crate) struct Shuffles(pub Vec<(PlainCase, Measures)>);

/// A measure in which few of the shuffles reach the game.
struct Rarity {
    is_headline: bool,
    /// The game's value, over the shuffles' highest.
    excess: f64,
    text: String,
}

impl Shuffles {
    pub fn new(game: &'static PlainGame, rules: Rules) -> Self {
        let started = Instant::now();
        let mut rng = rng_for(0, 0);
        let mut probe = Probe::new(game);
        let mut games = Vec::new();
        for _ in (0..SHUFFLES).take_while(|_| started.elapsed() < TIME_LIMIT) {
            let case = rules.first(shuffled(game, &mut rng));
            if let Some(measures) = probe.measure(&case) {
                games.push((case, measures.clone()));
            }
        }
        Self(games)
    }

    /// A report's lines on the game's length, and on where it is furthest from the shuffles.
    pub fn describe(&self, game: &PlainGame, measures: &Measures) -> Detail {
        let mut detail = Detail::default();
        let Some(&(length, value)) = measures.values.first() else { return detail };
        let played = length.describe(value);
        let mut others_by_key: FxHashMap<_, _> =
            measures.values.iter().map(|&(key, _)| (key, Vec::new())).collect();
        for (key, value) in self.0.iter().flat_map(|(_, other)| &other.values) {
            if let Some(others) = others_by_key.get_mut(key) {
                others.push(*value);
            }
        }
        let mut rare = Vec::new();
        for &(key, value) in &measures.values {
            let others = &others_by_key[&key];
            let as_high = others.iter().filter(|&&other| other >= value).count();
            if as_high <= RARE_AMONG_SHUFFLES && value > 0 {
                let highest = others.iter().copied().max().unwrap_or(value).max(1);
                rare.push(Rarity {
                    is_headline: game.headline_measures.contains(&key.name),
                    excess: value as f64 / highest as f64,
                    text: format!("{} {key}", grouped(value)),
                });
            }
        }
        if rare.is_empty() {
            detail.field(Label::Game, format!("{played}; nothing about it is rare"));
            return detail;
        }
        rare.sort_by(|a, b| b.is_headline.cmp(&a.is_headline).then(b.excess.total_cmp(&a.excess)));
        let named: Vec<_> = rare.into_iter().take(MEASURES_NAMED).map(|rare| rare.text).collect();
        detail.field(Label::Game, played);
        detail.field(Label::Unusual, named.join("; "));
        detail
    }
}
