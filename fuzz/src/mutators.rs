//! Mutators for the targets whose input is not just one case. They need no corpus to start from.

use libfuzzer_sys::fuzzer_mutate;
use twindeck::fuzz::{mutate_any, valid_input};
use twindeck::judge::Judged;

/// One input in this many is made afresh, or has its header changed.
const FRESH_ONE_IN: u32 = 8;
/// The bytes before a batch's case.
const BATCH_HEADER: usize = 2;
/// A position uses no more bytes than this.
const POSITION_BYTES: usize = 110;

/// Changes the case, or now and then its place and the size of its batch.
pub fn batch<G: Judged>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    if max_size <= BATCH_HEADER {
        return fuzzer_mutate(data, size, max_size);
    }
    let (header, case) = data.split_at_mut(BATCH_HEADER);
    if seed.is_multiple_of(FRESH_ONE_IN) {
        // Small batches are quicker, so each halving of the size is as likely as the others.
        let mut rng = fastrand::Rng::with_seed(seed.into());
        header.fill_with(|| rng.u8(..) >> rng.u8(..6));
    }
    let case_size = size.saturating_sub(BATCH_HEADER);
    BATCH_HEADER + mutate_any::<G>(case, case_size, max_size - BATCH_HEADER, seed)
}

/// libFuzzer's own changes, starting now and then from a valid input, which they would not find.
pub fn parser<G: Judged>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    if !seed.is_multiple_of(FRESH_ONE_IN) {
        return fuzzer_mutate(data, size, max_size);
    }
    let input = valid_input::<G>(seed);
    let size = input.len().min(max_size);
    data[..size].copy_from_slice(&input[..size]);
    size
}

/// libFuzzer's own changes, starting now and then from random bytes.
pub fn position(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let max_size = max_size.min(POSITION_BYTES);
    if !seed.is_multiple_of(FRESH_ONE_IN) {
        return fuzzer_mutate(data, size.min(max_size), max_size);
    }
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let size = rng.usize(..=max_size);
    rng.fill(&mut data[..size]);
    size
}
