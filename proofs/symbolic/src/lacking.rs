//! Operations of the real crate that the stand-in lacks. They are declared so that an edit which uses
//! one compiles, and is called unsupported by name.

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
