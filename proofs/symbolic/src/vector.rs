//! The stand-in for `fearless_simd`. A vector is one lane, which stands for any of the 32.
#![allow(non_camel_case_types, reason = "the names are the real crate's")]

use std::marker::PhantomData;
use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Index, Neg, Not, Shl, Shr, Sub, SubAssign};

use crate::across_lanes::{REDUCE_MAX, ask, is_asserted, unsupported};
use crate::memory::{Row, lane_of, row_of};
use crate::theorem::oblige;
use crate::{Bit, Bitmask, Byte, Word};

pub trait Simd: Copy {}

/// The only level.
#[derive(Clone, Copy)]
pub struct Unknown;

impl Simd for Unknown {}

#[derive(Clone, Copy)]
pub struct Vector<S, T> {
    pub simd: S,
    pub lane: Byte,
    element: PhantomData<T>,
}

pub type u8x32<S> = Vector<S, u8>;
pub type i8x32<S> = Vector<S, i8>;
pub type u16x16<S> = Vector<S, u16>;

#[derive(Clone, Copy)]
pub struct mask8x32<S> {
    pub simd: S,
    pub lane: Bit,
}

/// A table for a byte shuffle.
pub struct u8x16<S>(S, [u8; 16]);

/// A kind of byte. Adding `SIGN` turns its order into that of unsigned bytes.
pub trait Element: Copy + Operand<Self> {
    const SIGN: usize;
}

impl Element for u8 {
    const SIGN: usize = 0;
}

impl Element for i8 {
    const SIGN: usize = 128;
}

/// A vector, or a number that stands for itself in every lane.
pub trait Operand<T>: Copy {
    fn lane(self) -> Byte;
}

impl Operand<u8> for u8 {
    fn lane(self) -> Byte {
        usize::from(self).into()
    }
}

impl Operand<i8> for i8 {
    fn lane(self) -> Byte {
        self.cast_unsigned().lane()
    }
}

impl<S: Simd, T: Copy> Operand<T> for Vector<S, T> {
    fn lane(self) -> Byte {
        self.lane
    }
}

impl<S, T> From<(S, Byte)> for Vector<S, T> {
    fn from((simd, lane): (S, Byte)) -> Self {
        Self { simd, lane, element: PhantomData }
    }
}

impl<S: Simd, T> Vector<S, T> {
    pub fn new(simd: S, lane: Byte) -> Self {
        (simd, lane).into()
    }

    pub fn bitcast<V: From<(S, Byte)>>(self) -> V {
        (self.simd, self.lane).into()
    }
}

impl<S: Simd, T: Element> Vector<S, T> {
    pub fn splat(simd: S, value: T) -> Self {
        Self::new(simd, value.lane())
    }

    pub fn simd_eq(self, other: impl Operand<T>) -> mask8x32<S> {
        mask8x32 { simd: self.simd, lane: self.lane.is(other.lane()) }
    }

    pub fn simd_lt(self, other: impl Operand<T>) -> mask8x32<S> {
        mask8x32 { simd: self.simd, lane: (self.lane + T::SIGN).is_below(other.lane() + T::SIGN) }
    }

    pub fn simd_gt(self, other: impl Operand<T>) -> mask8x32<S> {
        Self::new(self.simd, other.lane()).simd_lt(self)
    }

    pub fn simd_ne(self, other: impl Operand<T>) -> mask8x32<S> {
        !self.simd_eq(other)
    }

    pub fn simd_le(self, other: impl Operand<T>) -> mask8x32<S> {
        !self.simd_gt(other)
    }

    pub fn simd_ge(self, other: impl Operand<T>) -> mask8x32<S> {
        !self.simd_lt(other)
    }

    pub fn min(self, other: impl Operand<T>) -> Self {
        self.simd_lt(other).select(self, Self::new(self.simd, other.lane()))
    }

    pub fn cast_signed(self) -> i8x32<S> {
        self.bitcast()
    }

    pub fn cast_unsigned(self) -> u8x32<S> {
        self.bitcast()
    }
}

impl<S: Simd> u8x32<S> {
    pub fn load_array_ref(simd: S, row: &Row) -> Self {
        Self::new(simd, lane_of(row))
    }

    pub fn to_array(self) -> Row {
        row_of(self.lane)
    }

    pub fn store_array(self, row: &mut Row) {
        *row = self.to_array();
    }

    #[track_caller]
    pub fn reduce_max(self) -> u8 {
        ask(REDUCE_MAX, self.lane) as u8
    }

    pub fn block_splat(table: u8x16<S>) -> u8x16<S> {
        table
    }
}

impl<S: Simd> u8x16<S> {
    pub fn load_array_ref(simd: S, table: &[u8; 16]) -> Self {
        Self(simd, *table)
    }

    /// The levels differ on an index past the table, so that may give anything.
    pub fn swizzle_dyn_within_blocks(&self, index: u8x32<S>) -> u8x32<S> {
        u8x32::new(self.0, index.lane.look_up(self.1.map(Operand::lane), Byte::unknown()))
    }
}

impl<S: Simd> mask8x32<S> {
    pub fn splat(simd: S, value: bool) -> Self {
        Self { simd, lane: value.into() }
    }

    pub fn select<T>(self, yes: Vector<S, T>, no: Vector<S, T>) -> Vector<S, T> {
        Vector::new(self.simd, self.lane.pick(yes.lane, no.lane))
    }

    pub fn to_vector(self) -> i8x32<S> {
        Vector::new(self.simd, Word([self.lane; 8]))
    }

    pub fn to_bitmask(self) -> Bitmask {
        Bitmask::with_ours(self.lane)
    }

    #[track_caller]
    pub fn all_true(self) -> bool {
        is_asserted("`all_true`", self.lane) || unsupported("`all_true`")
    }

    #[track_caller]
    pub fn any_true(self) -> bool {
        !(is_asserted("`any_true`", !self.lane) || unsupported("`any_true`"))
    }
}

macro_rules! lane_by_lane {
    (vectors: $($operator:ident $method:ident),*; masks: $($logic:ident $gate:ident),*) => {
        $(impl<S: Simd, T: Element, R: Operand<T>> $operator<R> for Vector<S, T> {
            type Output = Self;
            fn $method(self, other: R) -> Self {
                Self::new(self.simd, self.lane.$method(other.lane()))
            }
        })*
        $(impl<S> $logic for mask8x32<S> {
            type Output = Self;
            fn $gate(self, other: Self) -> Self {
                Self { lane: self.lane.$gate(other.lane), ..self }
            }
        })*
    };
}
lane_by_lane!(vectors: Add add, Sub sub, BitAnd bitand; masks: BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd, T: Element, R: Operand<T>> AddAssign<R> for Vector<S, T> {
    fn add_assign(&mut self, other: R) {
        *self = *self + other;
    }
}

impl<S: Simd, T: Element, R: Operand<T>> SubAssign<R> for Vector<S, T> {
    fn sub_assign(&mut self, other: R) {
        *self = *self - other;
    }
}

impl<S> Not for mask8x32<S> {
    type Output = Self;
    fn not(self) -> Self {
        Self { lane: !self.lane, ..self }
    }
}

impl<S> Not for u8x32<S> {
    type Output = Self;
    fn not(self) -> Self {
        Self { lane: !self.lane, ..self }
    }
}

impl<S> Neg for i8x32<S> {
    type Output = Self;
    fn neg(self) -> Self {
        Self { lane: Byte::from(0) - self.lane, ..self }
    }
}

impl<S> Shl<usize> for u8x32<S> {
    type Output = Self;
    fn shl(self, by: usize) -> Self {
        Self { lane: self.lane << by, ..self }
    }
}

impl<S> Shr<usize> for u8x32<S> {
    type Output = Self;
    fn shr(self, by: usize) -> Self {
        Self { lane: self.lane >> by, ..self }
    }
}

impl<S> Shl<usize> for u16x16<S> {
    type Output = Self;
    fn shl(self, by: usize) -> Self {
        oblige("a wide shift carries nothing into the next lane", (self.lane >> (8 - by)).is(0));
        Self { lane: self.lane << by, ..self }
    }
}

/// Only code that shows a state reads one lane, and no theorem runs that.
impl<S> Index<usize> for u8x32<S> {
    type Output = u8;
    #[track_caller]
    fn index(&self, _: usize) -> &u8 {
        unsupported("`index`, which reads one lane")
    }
}
