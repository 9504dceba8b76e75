//! Checks the fast Hit or Miss engine, and times it against the last commit's.

fn main() {
    twindeck::bench(twindeck::games::hit_or_miss::Fast::default());
}
