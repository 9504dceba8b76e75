//! Data structures with published bugs, each paired with a plain one, and three ways to search
//! them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use arbitrary::{Arbitrary, Unstructured};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
#[cfg(feature = "twindeck")]
pub use twindeck::ops::Pair;

pub mod cases;

/// How long one try searches.
pub const SEARCH_TIME: Duration = Duration::from_secs(3);
/// The exit code of a try that found a failure. It is the one that libFuzzer uses.
pub const FOUND: u8 = 77;
/// How many operations proptest puts in a sequence. This is its default for a `Vec`.
const PROPTEST_LENGTHS: std::ops::Range<usize> = 0..100;

/// The rows of the table.
pub const CASES: &[Case] = &[
    Case::new::<cases::heapless::Maps>("heapless"),
    Case::new::<cases::ord_prev::Maps>("ord_prev"),
    Case::new::<cases::ord_range::Maps>("ord_range"),
    Case::new::<cases::ord_remove::Maps>("ord_remove"),
    Case::new::<cases::rangemap::Maps>("rangemap"),
    Case::new::<cases::vector_append::Vectors>("vector_append"),
    Case::new::<cases::indexset::Sets>("indexset"),
    Case::new::<cases::intmap::Maps>("intmap"),
    Case::new::<cases::patricia_tree::Maps>("patricia_tree"),
    Case::new::<cases::priority_queue::Queues>("priority_queue"),
    Case::new::<cases::rb_tree::Maps>("rb_tree"),
];

/// A copy of twindeck's trait, for the fuzz target.
#[cfg(not(feature = "twindeck"))]
pub trait Pair: Default + 'static {
    type Op: std::fmt::Debug + for<'a> Arbitrary<'a>;
    fn step(&mut self, op: &Self::Op);
    fn compare(&self);
}

/// One pair, with each way to search it.
pub struct Case {
    pub name: &'static str,
    /// Searches from a seed, and returns the length of the shrunk failure if it finds one.
    #[cfg(feature = "twindeck")]
    pub twindeck: fn(u64) -> Option<usize>,
    /// Searches from a seed, and returns the length of the unshrunk failure if it finds one.
    pub proptest: fn(u64) -> Option<usize>,
    /// Runs one of libFuzzer's inputs.
    pub fuzz: fn(&[u8]),
}

impl Case {
    const fn new<P: Pair<Op: proptest::arbitrary::Arbitrary>>(name: &'static str) -> Self {
        Self {
            name,
            #[cfg(feature = "twindeck")]
            twindeck: search_with_twindeck::<P>,
            proptest: search_with_proptest::<P>,
            fuzz: fuzz::<P>,
        }
    }

    /// Looks a case up. It does without iterators so that the fuzz target can call it at build
    /// time.
    pub const fn named(name: &str) -> Option<&'static Self> {
        let mut rest = CASES;
        while let [case, others @ ..] = rest {
            if case.name.eq_ignore_ascii_case(name) {
                return Some(case);
            }
            rest = others;
        }
        None
    }
}

/// Applies the operations to a new pair, and compares after the last one.
fn run<P: Pair>(ops: &[P::Op]) {
    let mut pair = P::default();
    for op in ops {
        pair.step(op);
    }
    pair.compare();
}

/// Tells whether the operations make the pair panic.
pub fn fails<P: Pair>(ops: &[P::Op]) -> bool {
    catch_unwind(AssertUnwindSafe(|| run::<P>(ops))).is_err()
}

#[cfg(feature = "twindeck")]
fn search_with_twindeck<P: Pair>(seed: u64) -> Option<usize> {
    let report = twindeck::ops::Search::<P>::new()
        .seed(seed)
        .jobs(1)
        .time(SEARCH_TIME)
        .run()
        .expect("the search should run");
    (!report.passed()).then(|| report.failing_operations().len())
}

fn search_with_proptest<P: Pair<Op: proptest::arbitrary::Arbitrary>>(seed: u64) -> Option<usize> {
    let sequences =
        proptest::collection::vec(proptest::arbitrary::any::<P::Op>(), PROPTEST_LENGTHS);
    let mut runner =
        TestRunner::new(Config { rng_seed: RngSeed::Fixed(seed), ..Config::default() });
    let start = Instant::now();
    while start.elapsed() < SEARCH_TIME {
        let ops =
            sequences.new_tree(&mut runner).expect("the strategy should reject nothing").current();
        if fails::<P>(&ops) {
            return Some(ops.len());
        }
    }
    None
}

/// Decodes the bytes as `fuzz_target!(|ops: Vec<Op>| ...)` does, and runs them.
fn fuzz<P: Pair>(bytes: &[u8]) {
    if let Ok(ops) = Vec::arbitrary_take_rest(Unstructured::new(bytes)) {
        run::<P>(&ops);
    }
}
