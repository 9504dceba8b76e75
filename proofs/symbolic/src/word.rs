//! An unsigned number that may be unknown. Its arithmetic wraps.

use std::array;
use std::ops::{Add, BitAnd, Not, Shl, Shr, Sub};

use crate::Bit;

/// Lowest bit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word<const N: usize>(pub [Bit; N]);

pub type Byte = Word<8>;

impl Bit {
    /// `if self { yes } else { no }`
    pub fn pick<const N: usize>(self, yes: impl Into<Word<N>>, no: impl Into<Word<N>>) -> Word<N> {
        yes.into().bitwise(no.into(), |yes, no| self.choose(yes, no))
    }
}

impl<const N: usize> Word<N> {
    pub fn unknown() -> Self {
        Self(array::from_fn(|_| Bit::unknown()))
    }

    /// The number, if it was worked out from known numbers alone.
    pub fn known(self) -> Option<usize> {
        let digit = |bit: &Bit| [Bit::FALSE, Bit::TRUE].iter().position(|known| known == bit);
        self.0.iter().rev().try_fold(0, |number, bit| Some(2 * number + digit(bit)?))
    }

    pub fn resize<const M: usize>(self) -> Word<M> {
        Word(array::from_fn(|at| self.0.get(at).copied().unwrap_or(Bit::FALSE)))
    }

    pub fn is(self, other: impl Into<Self>) -> Bit {
        Bit::all(self.bitwise(other.into(), Bit::equals).0)
    }

    /// The highest bit that differs decides.
    pub fn is_below(self, other: impl Into<Self>) -> Bit {
        let pairs = self.0.into_iter().zip(other.into().0);
        pairs.fold(Bit::FALSE, |so_far, (own, other)| own.equals(other).choose(so_far, other))
    }

    pub fn is_at_most(self, other: impl Into<Self>) -> Bit {
        !other.into().is_below(self)
    }

    pub fn is_odd(self) -> Bit {
        self.0[0]
    }

    pub fn times(self, factor: usize) -> Self {
        (0..N).filter(|at| factor >> at & 1 == 1).fold(0.into(), |sum, at| sum + (self << at))
    }

    /// `values[self]`, or `beyond` past their end.
    pub fn look_up(self, values: impl IntoIterator<Item = Byte>, beyond: Byte) -> Byte {
        let numbered = values.into_iter().enumerate();
        numbered.fold(beyond, |otherwise, (index, value)| self.is(index).pick(value, otherwise))
    }

    pub(crate) fn bitwise(self, other: Self, gate: impl Fn(Bit, Bit) -> Bit) -> Self {
        Self(array::from_fn(|at| gate(self.0[at], other.0[at])))
    }

    fn add_with_carry(self, other: Self, mut carry: Bit) -> Self {
        Self(array::from_fn(|at| {
            let differ = self.0[at] ^ other.0[at];
            let sum = differ ^ carry;
            carry = differ.choose(carry, self.0[at]);
            sum
        }))
    }
}

impl<const N: usize> From<usize> for Word<N> {
    fn from(known: usize) -> Self {
        assert!(known >> N == 0, "{known} does not fit {N} bits");
        Self(array::from_fn(|at| Bit::from(known >> at & 1 == 1)))
    }
}

impl<const N: usize> Not for Word<N> {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(Bit::not))
    }
}

impl<const N: usize, R: Into<Self>> Add<R> for Word<N> {
    type Output = Self;
    fn add(self, other: R) -> Self {
        self.add_with_carry(other.into(), Bit::FALSE)
    }
}

impl<const N: usize, R: Into<Self>> Sub<R> for Word<N> {
    type Output = Self;
    fn sub(self, other: R) -> Self {
        self.add_with_carry(!other.into(), Bit::TRUE)
    }
}

impl<const N: usize, R: Into<Self>> BitAnd<R> for Word<N> {
    type Output = Self;
    fn bitand(self, other: R) -> Self {
        self.bitwise(other.into(), BitAnd::bitand)
    }
}

impl<const N: usize> Shl<usize> for Word<N> {
    type Output = Self;
    fn shl(self, by: usize) -> Self {
        Self(array::from_fn(|at| at.checked_sub(by).map_or(Bit::FALSE, |from| self.0[from])))
    }
}

impl<const N: usize> Shr<usize> for Word<N> {
    type Output = Self;
    fn shr(self, by: usize) -> Self {
        Self(array::from_fn(|at| self.0.iter().skip(by).nth(at).copied().unwrap_or(Bit::FALSE)))
    }
}
