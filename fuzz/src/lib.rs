//! Shows libFuzzer the game's measures. Only the scoreboard's target does this, to weigh it: at the
//! budget measured there it adds nothing to the mutator.

use std::sync::atomic::{AtomicU8, Ordering};

use twindeck::{Case, Game};

const COUNTERS: usize = 1 << 16;

/// libFuzzer scans the section a word at a time.
#[repr(align(64))]
struct Counters([AtomicU8; COUNTERS]);

// libFuzzer reads this section on Linux only; elsewhere the counts go unseen.
#[cfg_attr(target_os = "linux", unsafe(link_section = "__libfuzzer_extra_counters"))]
#[used]
static EXTRA: Counters = Counters([const { AtomicU8::new(0) }; COUNTERS]);

/// Marks a counter for each cell of the measures that this input reaches.
pub fn count_features<G: Game>(input: &impl AsRef<[Case<G>]>) {
    twindeck::fuzz::features(input, |feature| {
        EXTRA.0[feature % COUNTERS].store(1, Ordering::Relaxed)
    });
}
