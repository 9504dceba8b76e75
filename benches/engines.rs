//! Engine-only time per uniform deck. Run it with `cargo bench --bench engines`.

use std::hint::black_box;

use divan::Bencher;
use twindeck::{Case, Engine, Game, Simd};

/// Too many for the branch predictor to learn.
const DECKS: usize = 8192;

fn main() {
    divan::main();
}

fn shuffles<G: Game>() -> Vec<Case<G>> {
    twindeck::shuffles(1).take(DECKS).collect()
}

/// Each iteration takes the next deck, so that the times shown are per deck.
fn one_by_one<G: Game>(bencher: Bencher, cases: &[Case<G>], play: impl Fn(&Case<G>) -> G::Outcome) {
    let mut cases = cases.iter().cycle();
    bencher.bench_local(|| cases.next().map(&play));
}

/// The same, with a batch played whenever the outcomes of the last one are used up.
fn in_batches<G: Game>(bencher: Bencher, cases: &[Case<G>], size: usize, engine: impl Engine<G>) {
    let mut outcomes = cases.chunks(size).cycle().flat_map(|batch| engine.play_batch(batch));
    bencher.bench_local(|| outcomes.next());
}

macro_rules! bench_game {
    ($game:ident) => {
        #[divan::bench_group(sample_size = DECKS as u32, sample_count = 20)]
        mod $game {
            use twindeck::games::$game::{Fast, Naive};

            use super::*;

            fn fast(level: Simd) -> Fast {
                Fast::at(level).expect("the level is available")
            }

            #[divan::bench(sample_count = 3)]
            fn naive(bencher: Bencher) {
                one_by_one(bencher, &shuffles(), |case| Naive.play(case));
            }

            #[divan::bench(args = Simd::available())]
            fn play(bencher: Bencher, level: Simd) {
                let engine = fast(level);
                one_by_one(bencher, &shuffles(), |case| engine.play(case));
            }

            #[divan::bench(args = Simd::available())]
            fn play_showing(bencher: Bencher, level: Simd) {
                let engine = fast(level);
                one_by_one(bencher, &shuffles(), |case| {
                    engine.play_showing(case, black_box(&mut |_| {}))
                });
            }

            #[divan::bench(args = Simd::available(), consts = [64, DECKS])]
            fn play_batch<const SIZE: usize>(bencher: Bencher, level: Simd) {
                in_batches(bencher, &shuffles(), SIZE, fast(level));
            }
        }
    };
}

bench_game!(ten_twenty_thirty);
bench_game!(hit_or_miss);
