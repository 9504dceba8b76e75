//! Operations of the real crate that the stand-in lacks. They are declared so that an edit which uses
//! one compiles, and is called unsupported by name.
//!
//! | operation | where it is supported |
//! |---|---|
//! | `to_bitmask`, and the bit operations and shifts of its result | anywhere |
//! | comparing such masks | in the test of the pick-up loop, and in a `debug_assert` that they are equal |
//! | `all_true`, `any_true` | in a `debug_assert` about every lane |
//! | `reduce_max` | in `max_pairs` |
//! | indexing a vector, and those in this file, such as `max` and `from_bitmask` | nowhere |
//!
//! Any other operation that the stand-in lacks does not compile, and the compiler names it. The same goes for arithmetic on a `u32` in
//! the kernels, and for a cast between it and another type. To support an operation, add it to the stand-in and to its enumeration.

use std::ops::{BitOr, BitXor, Mul};

use crate::across_lanes::unsupported;
use crate::vector::{Element, Operand, Simd, Vector};
use crate::{Bitmask, mask8x32};

macro_rules! lacking {
    ($($visibility:vis fn $name:ident $parameters:tt -> $result:ty;)*) => {
        $(#[track_caller]
        $visibility fn $name $parameters -> $result {
            unsupported(concat!("`", stringify!($name), "`"))
        })*
    };
}

impl<S: Simd, T: Element> Vector<S, T> {
    lacking! {
        pub fn max(self, _: impl Operand<T>) -> Self;
        pub fn clamp(self, _: impl Operand<T>, _: impl Operand<T>) -> Self;
        pub fn saturating_add(self, _: impl Operand<T>) -> Self;
        pub fn saturating_sub(self, _: impl Operand<T>) -> Self;
        pub fn abs(self) -> Self;
        pub fn count_ones(self) -> Self;
        pub fn reverse(self) -> Self;
        pub fn reduce_min(self) -> T;
        pub fn reduce_sum(self) -> T;
        pub fn from_fn(_: S, _: impl FnMut(usize) -> T) -> Self;
        pub fn from_slice(_: S, _: &[T]) -> Self;
    }
}

impl<S: Simd> mask8x32<S> {
    lacking! {
        pub fn from_bitmask(_: S, _: impl Into<Bitmask>) -> Self;
        pub fn test(&self, _: usize) -> bool;
        pub fn any_false(self) -> bool;
        pub fn all_false(self) -> bool;
    }
}

impl Bitmask {
    lacking! {
        pub fn count_ones(self) -> u32;
        pub fn leading_zeros(self) -> u32;
        pub fn trailing_zeros(self) -> u32;
    }
}

macro_rules! lacking_operators {
    ($($operator:ident $method:ident),*) => {
        $(impl<S: Simd, T: Element, R: Operand<T>> $operator<R> for Vector<S, T> {
            type Output = Self;
            lacking! { fn $method(self, _: R) -> Self; }
        })*
    };
}
lacking_operators!(BitOr bitor, BitXor bitxor, Mul mul);
