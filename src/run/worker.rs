//! One thread's work: it checks blocks, and screens between them for its share of the time.

use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use super::blocks::BlockCheck;
use super::ledger::Ledger;
use super::session::Phase;
use super::{Screen, Screening, screen_by_scout, screen_lanes};
use crate::diff::isolate::lock;
use crate::model::{Game, Source};

/// Lanes stand idle at the end of a batch, so screening gives them this many blocks at once.
const BLOCKS_IN_LANES: u64 = 8;

pub(super) fn work<G: Game>(ledger: &Ledger<G>, phase: Phase) {
    let session = &ledger.session;
    let screening = session.plan.screening.as_ref().filter(|_| phase == Phase::Main);
    let started = Instant::now();
    let mut time_screening = Duration::ZERO;
    while !session.is_stopped()
        && let Some((blocks, number)) = session.take_blocks(phase)
        && ledger.clock.allows(blocks[0].source)
    {
        for block in &blocks {
            lock(&ledger.replaying).clone_from(&block.file);
            BlockCheck::run(ledger, block, number);
        }
        while let Some(screening) = screening
            && time_screening < started.elapsed().mul_f64(screening.share)
            && ledger.may_start(Source::Uniform)
        {
            let began = Instant::now();
            if !screen_one_round(ledger, screening) {
                break;
            }
            time_screening += began.elapsed();
        }
    }
}

/// False if there was nothing left to screen.
fn screen_one_round<G: Game>(ledger: &Ledger<G>, screening: &Screening<G>) -> bool {
    let round = ledger.session.next_screened.fetch_add(1, SeqCst);
    let size = if screening.screen == Screen::AgainstScout { 1 } else { BLOCKS_IN_LANES };
    let blocks = (round * size..(round + 1) * size).filter_map(&screening.blocks);
    let cases: Vec<_> = blocks.flat_map(|block| block.cases).collect();
    match screening.screen {
        Screen::AgainstScout => screen_by_scout::screen(ledger, &cases, Source::Uniform),
        Screen::LanesAgainstOneGame => {
            screen_lanes::screen(ledger, &cases, &screening.suite, round)
        }
    }
    !cases.is_empty()
}
