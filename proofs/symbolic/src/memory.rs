//! An unknown lane in ordinary memory is a row of bytes that names it. So code that moves whole rows
//! runs as it is, and code that writes part of one is caught.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::BuildHasher;

use crate::Byte;
use crate::across_lanes::unsupported;

pub type Row = [u8; 32];

thread_local!(static LANES_BY_NAME: RefCell<HashMap<Row, Byte>> = RefCell::default());

pub fn row_of(lane: Byte) -> Row {
    LANES_BY_NAME.with_borrow_mut(|lanes| {
        let name = std::array::from_fn(|at| lanes.hasher().hash_one((lane, at)) as u8);
        lanes.insert(name, lane);
        name
    })
}

/// A row of equal bytes stands for that number.
pub fn lane_of(row: &Row) -> Byte {
    if *row == [row[0]; 32] {
        return usize::from(row[0]).into();
    }
    let lane = LANES_BY_NAME.with_borrow(|lanes| lanes.get(row).copied());
    lane.unwrap_or_else(|| unsupported("`load_array_ref` of a row that scalar code has written"))
}
