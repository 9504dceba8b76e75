//! im 15.1.0, fixed in its fork imbl by 1.0.1: `get_prev` and `get_next` are wrong on a map of more
//! than one node.
//!
//! Sources: <https://github.com/bodil/im-rs/issues/205> and
//! <https://github.com/bodil/im-rs/issues/215>.

use im::OrdMap;

use super::Ranges;

const CHECK_NEIGHBOURS: bool = true;
const RANGES: Ranges = Ranges::Closed;

#[path = "ord_map.rs"]
mod pair;
pub use pair::Maps;
