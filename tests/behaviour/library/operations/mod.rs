//! Sequences of operations: the pairs and helpers that its tests share.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{panic, thread};

use arbitrary::{Arbitrary, Unstructured};
use twindeck::Report;
use twindeck::ops::{self, Pair, Search};

use crate::support::*;

#[derive(Debug, Arbitrary)]
enum Op {
    Insert(u16),
    Remove(u16),
    Contains(u16),
    Clear,
}

/// A sorted `Vec` beside a set. `FAULT` is one of the constants below.
#[derive(Default)]
struct Sets<const FAULT: u8> {
    mine: Vec<u16>,
    plain: BTreeSet<u16>,
}

const RIGHT: u8 = 0;
const MISSES_KEYS_WHEN_LARGE: u8 = 1;
const LOSES_THE_40TH: u8 = 2;
const HANGS_AT_10: u8 = 3;
const ABORTS_AT_10: u8 = 4;
const PANICS_IN_DROP_AT_10: u8 = 5;
const SOMETIMES_PANICS_AT_10: u8 = 6;
const LOSES_THE_40TH_AND_THEN_ABORTS: u8 = 7;

impl<const FAULT: u8> Pair for Sets<FAULT> {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { mine, plain } = self;
        match *op {
            Op::Insert(key) => {
                if let Err(at) = mine.binary_search(&key)
                    && !matches!(
                        (FAULT, mine.len()),
                        (LOSES_THE_40TH | LOSES_THE_40TH_AND_THEN_ABORTS, 39)
                    )
                {
                    mine.insert(at, key);
                }
                plain.insert(key);
            }
            Op::Remove(key) => {
                _ = mine.binary_search(&key).map(|at| mine.remove(at));
                plain.remove(&key);
            }
            Op::Contains(key) => {
                let misses = FAULT == MISSES_KEYS_WHEN_LARGE && mine.len() > 200;
                assert_eq!(
                    mine.binary_search(&key).is_ok() && !misses,
                    plain.contains(&key),
                    "contains"
                );
            }
            Op::Clear => (*mine, *plain) = Default::default(),
        }
        match (FAULT, mine.len()) {
            (HANGS_AT_10, 10) => thread::sleep(Duration::MAX),
            (ABORTS_AT_10, 10) => std::process::abort(),
            (LOSES_THE_40TH_AND_THEN_ABORTS, _) if plain.len() > 40 => std::process::abort(),
            (SOMETIMES_PANICS_AT_10, 10) => {
                assert!(RandomState::new().hash_one(0).is_multiple_of(2))
            }
            _ => {}
        }
    }

    fn compare(&self) {
        assert!(self.mine.iter().eq(&self.plain), "contents");
    }
}

impl<const FAULT: u8> Drop for Sets<FAULT> {
    fn drop(&mut self) {
        assert!(FAULT != PANICS_IN_DROP_AT_10 || self.mine.len() < 10);
    }
}

/// A pair with no state, whose `step` is the closure.
macro_rules! pair {
    ($name:ident, |$op:ident: $type:ty| $step:expr) => {
        #[derive(Default)]
        struct $name;

        impl Pair for $name {
            type Op = $type;

            fn step(&mut self, $op: &$type) {
                $step
            }

            fn compare(&self) {}
        }
    };
}

// These come after the macro, which they use.
mod findings;
mod reach;

fn search<P: Pair>(folder: &Folder) -> Search<P> {
    Search::new().runs(10_000).jobs(1).findings(folder.path(""))
}

fn found<P: Pair>() -> Report {
    let report = search::<P>(&Folder::new()).run().unwrap();
    assert!(has_finding(&report), "{report}");
    report
}

fn the_finding(folder: &Folder) -> String {
    let [name] = &folder.list("ops")[..] else { panic!("{:?}", folder.list("ops")) };
    format!("ops/{name}")
}

#[track_caller]
fn says(report: &Report, text: &str) {
    assert!(report.to_string().contains(text), "no {text:?} in:\n{report}");
}
