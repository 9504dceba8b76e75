//! Checks the fast 10-20-30 engine, and times it against the last commit's.

fn main() {
    twindeck::bench(twindeck::games::ten_twenty_thirty::Fast::default());
}
