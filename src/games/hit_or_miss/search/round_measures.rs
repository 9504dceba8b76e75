//! The measures that take all the players of a round together.

use crate::model::Measures;

/// What all the players did in one round.
#[derive(Clone, Copy, Default)]
pub(super) struct Round {
    pub hits: u8,
    pub change_in_holders: i8,
    pub change_in_stuck: i8,
}

pub(super) fn measure_rounds(rounds: &[Round], measures: &mut Measures) {
    let [mut quiet, mut busy, mut holders] = [0i64; 3];
    let [mut most_quiet, mut most_busy, mut most_holders, mut most_hits, mut hits] = [0i64; 5];
    let mut quiet_by_holders = [0; 3];
    let (mut stuck, mut most_stuck) = (0, 0);
    for round in rounds {
        holders += i64::from(round.change_in_holders);
        (quiet, busy) = if round.hits == 0 { (quiet + 1, 0) } else { (0, busy + 1) };
        (most_quiet, most_busy) = (most_quiet.max(quiet), most_busy.max(busy));
        most_holders = most_holders.max(holders);
        stuck += round.change_in_stuck;
        most_stuck = most_stuck.max(stuck);
        most_hits = most_hits.max(round.hits.into());
        hits += i64::from(round.hits);
        let crowd = &mut quiet_by_holders[holders.clamp(1, 3) as usize - 1];
        *crowd = quiet.max(*crowd);
    }
    measures.put("rounds in a row with no hit", most_quiet as u64);
    measures.put("rounds in a row with no hit in two hands", quiet_by_holders[1] as u64);
    measures.put("rounds in a row with no hit in three hands or more", quiet_by_holders[2] as u64);
    measures.put("rounds in a row with a hit", most_busy as u64);
    measures.put("players holding cards at once", most_holders as u64);
    measures.put("hands at once that are stuck and later freed", most_stuck as u64);
    measures.put("hits in one round", most_hits as u64);
    measures.put("hits", hits as u64);
}
