//! im-rc 15.0.0, fixed in 15.1.0: `remove` panics in a deep tree.
//!
//! Source: <https://github.com/bodil/im-rs/issues/124>.

use im_rc::OrdMap;

use super::Ranges;

const CHECK_NEIGHBOURS: bool = false;
const RANGES: Ranges = Ranges::Unchecked;

#[path = "ord_map.rs"]
mod pair;
pub use pair::Maps;
