//! The budget of a shrinker, and the delta debugging that all shrinkers share.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::isolate::interrupted;

/// Only something very slow comes near this, so a busy machine does not change what is found.
const BACKSTOP: Duration = Duration::from_secs(30);

/// How many more smaller cases may be tried. Ctrl-C spends them all.
pub(crate) struct Tries {
    left: Cell<u64>,
    deadline: Instant,
}

impl Tries {
    pub fn new(count: u64) -> Self {
        Self { left: Cell::new(count), deadline: Instant::now() + BACKSTOP }
    }

    pub fn are_spent(&self) -> bool {
        self.left.get() == 0 || Instant::now() >= self.deadline || interrupted()
    }

    /// A costly try counts as several.
    pub fn spend(&self, count: u64) {
        self.left.set(self.left.get().saturating_sub(count));
    }
}

/// Drops ever smaller stretches of `items` for as long as the rest still `fails`, which is what
/// spends the tries.
pub(crate) fn delta_debug<T: Clone>(
    mut items: Vec<T>,
    tries: &Tries,
    mut fails: impl FnMut(&[T]) -> bool,
) -> Vec<T> {
    let mut stretch = items.len();
    while stretch > 1 {
        stretch = stretch.div_ceil(2);
        let mut start = 0;
        while start < items.len() && !tries.are_spent() {
            let rest = [&items[..start], &items[items.len().min(start + stretch)..]].concat();
            if !rest.is_empty() && fails(&rest) {
                items = rest;
            } else {
                start += stretch;
            }
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_ends_with_the_items_that_matter_or_with_the_last_try() {
        let shrunk = |count| {
            let tries = Tries::new(count);
            delta_debug(Vec::from_iter(0..64), &tries, |items| {
                tries.spend(1);
                items.contains(&40) && items.contains(&50)
            })
        };
        assert_eq!(shrunk(100), [40, 50]);
        assert_eq!(shrunk(1), Vec::from_iter(32..64));
    }
}
