//! A bit for each lane. We follow one lane, whose number is unknown, and know nothing of the others.
//! So what is proved of our lane holds for each of the 32, whatever the other 31 do.

use std::array;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use crate::across_lanes::{COMPARISON, ask, is_asserted};
use crate::theorem::our_lane;
use crate::{Bit, Word};

/// What `to_bitmask` gives, and what the kernels get when they ask for a `u32`.
#[derive(Clone, Copy)]
pub struct Bitmask(pub Word<32>);

impl Bitmask {
    pub const MAX: Self = Self(Word([Bit::TRUE; 32]));

    /// Any mask that has this bit for our lane.
    pub fn with_ours(bit: Bit) -> Self {
        Self(Word(array::from_fn(|lane| our_lane().is(lane).choose(bit, Bit::unknown()))))
    }

    /// The bit of our lane.
    pub fn ours(self) -> Bit {
        Bit::all((0..32).map(|lane| our_lane().is(lane).implies(self.0.0[lane])))
    }
}

impl<R: Into<Self> + Copy> PartialEq<R> for Bitmask {
    #[track_caller]
    fn eq(&self, other: &R) -> bool {
        let other: Self = (*other).into();
        is_asserted(COMPARISON, self.ours().equals(other.ours()))
            || ask(COMPARISON, Word([self.0.is(other.0); 8])) == 1
    }

    #[track_caller]
    #[allow(clippy::partialeq_ne_impl, reason = "the default would hide the caller's line")]
    fn ne(&self, other: &R) -> bool {
        !self.eq(other)
    }
}

impl From<u32> for Bitmask {
    fn from(known: u32) -> Self {
        Self((known as usize).into())
    }
}

macro_rules! bit_by_bit {
    ($($operator:ident $method:ident $assignment:ident $assign:ident),*) => {
        $(impl<R: Into<Self>> $operator<R> for Bitmask {
            type Output = Self;
            fn $method(self, other: R) -> Self {
                Self(self.0.bitwise(other.into().0, Bit::$method))
            }
        }

        impl<R: Into<Self>> $assignment<R> for Bitmask {
            fn $assign(&mut self, other: R) {
                *self = self.$method(other);
            }
        })*
    };
}
bit_by_bit!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);

impl Not for Bitmask {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Shl<usize> for Bitmask {
    type Output = Self;
    fn shl(self, by: usize) -> Self {
        Self(self.0 << by)
    }
}

impl Shr<usize> for Bitmask {
    type Output = Self;
    fn shr(self, by: usize) -> Self {
        Self(self.0 >> by)
    }
}
