//! im-rc 15.0.0, fixed in 15.1.0: `range` is wrong on a map of more than one node.
//!
//! Source: <https://github.com/bodil/im-rs/issues/152>.

use im_rc::OrdMap;

use super::Ranges;

const CHECK_NEIGHBOURS: bool = false;
const RANGES: Ranges = Ranges::From;

#[path = "ord_map.rs"]
mod pair;
pub use pair::Maps;
