//! A truth value that may be unknown.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::circuit::{self, CIRCUIT, Wire};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bit(pub(crate) Wire);

impl Bit {
    pub const TRUE: Self = Self(circuit::TRUE);
    pub const FALSE: Self = Self(-circuit::TRUE);

    pub fn unknown() -> Self {
        Self(CIRCUIT.with_borrow_mut(|circuit| circuit.new_wire()))
    }

    /// `if self { yes } else { no }`. Known values need no gate, so they give known results.
    pub fn choose(self, yes: Self, no: Self) -> Self {
        match (self, yes, no) {
            (Self::TRUE, ..) => yes,
            (Self::FALSE, ..) => no,
            (_, Self::TRUE, Self::FALSE) => self,
            (_, Self::FALSE, Self::TRUE) => !self,
            _ if yes == no => yes,
            _ => Self(CIRCUIT.with_borrow_mut(|circuit| circuit.choice(self.0, yes.0, no.0))),
        }
    }

    pub fn implies(self, other: Self) -> Self {
        self.choose(other, Self::TRUE)
    }

    pub fn equals(self, other: Self) -> Self {
        self.choose(other, !other)
    }

    pub fn all(bits: impl IntoIterator<Item = Self>) -> Self {
        bits.into_iter().fold(Self::TRUE, BitAnd::bitand)
    }
}

impl From<bool> for Bit {
    fn from(known: bool) -> Self {
        if known { Self::TRUE } else { Self::FALSE }
    }
}

impl Not for Bit {
    type Output = Self;
    fn not(self) -> Self {
        Self(-self.0)
    }
}

impl BitAnd for Bit {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.choose(other, Self::FALSE)
    }
}

impl BitOr for Bit {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.choose(Self::TRUE, other)
    }
}

impl BitXor for Bit {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        !self.equals(other)
    }
}
