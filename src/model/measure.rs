//! Named numbers that describe a play.

use std::fmt;

use crate::text::grouped;

const BUFFER_SIZES: [u64; 8] = [64, 100, 128, 256, 512, 1000, 1024, 2048];

/// What [`Game::measure`](crate::Game::measure) fills in. A name reads well after its value, such as
/// `"deals in the cycle"`. Each kind of outcome is searched and reported separately.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Measures {
    outcome: &'static str,
    pub(crate) values: Vec<(Key, u64)>,
}

impl Measures {
    /// Records a measure. One that does not apply to a play is left out.
    pub fn put(&mut self, name: &'static str, value: u64) {
        self.put_nth(name, 0, value);
    }

    /// Records a measure of one pile or player, whose number replaces the `#` in `name`.
    pub fn put_nth(&mut self, name: &'static str, nth: usize, value: u64) {
        self.values.push((Key { outcome: self.outcome, name, nth }, value));
    }

    /// Notes an event whose `count` is a size that buffers are often given, or is next to one: an
    /// index wraps there, or a table grows. Each such count is a measure of its own.
    pub(crate) fn put_if_at_a_boundary(&mut self, name: &'static str, count: u64) {
        let key = Key { outcome: self.outcome, name, nth: count as usize };
        if BUFFER_SIZES.iter().any(|size| size.abs_diff(count) <= 1) && self.get(key).is_none() {
            self.values.push((key, 1));
        }
    }

    /// Empties it for a play with this kind of outcome.
    pub(super) fn start(&mut self, outcome: &'static str) {
        self.outcome = outcome;
        self.values.clear();
    }

    pub(crate) fn length(&self) -> u64 {
        self.values.first().map_or(0, |&(_, value)| value)
    }

    pub(crate) fn get(&self, wanted: Key) -> Option<u64> {
        self.values.iter().find(|(key, _)| *key == wanted).map(|&(_, value)| value)
    }
}

/// One measure under one kind of outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key {
    pub outcome: &'static str,
    pub name: &'static str,
    pub nth: usize,
}

impl Key {
    /// Such as `draw: 756 deals in the cycle`.
    pub fn describe(self, value: u64) -> String {
        format!("{}: {} {self}", self.outcome, grouped(value))
    }

    /// A name with `#` stands for all its piles or players.
    pub fn is_named(self, name: &str) -> bool {
        name == self.name || name == self.to_string()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name.replace('#', &self.nth.to_string()))
    }
}

/// Keeps a value's top `bits` bits, so that small values stay exact and large ones share a bucket.
pub(crate) fn bucket(value: u64, bits: u32) -> u64 {
    let dropped = (u64::BITS - value.leading_zeros()).saturating_sub(bits);
    value >> dropped << dropped
}
