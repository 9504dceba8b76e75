//! Faults written without sight of the hard suite or the measures, each with a deck that shows it.

pub mod hit_or_miss;
pub mod programs;
pub mod ten_twenty_thirty;
