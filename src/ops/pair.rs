//! The door: a typed pair turns into a plain one here, and this is all that a user's crate compiles.

use std::any::{self, TypeId};
use std::fmt::Debug;
use std::hash::BuildHasher;
use std::mem::discriminant;

use arbitrary::{Arbitrary, Unstructured};
use rustc_hash::FxBuildHasher;

/// An optimized data structure beside a plain one. Each run starts from the [`Default`].
pub trait Pair: Default + 'static {
    /// An enum with a variant for each kind of operation.
    type Op: for<'a> Arbitrary<'a> + Debug;

    /// Does the operation to both, and panics if their answers differ.
    ///
    /// An argument may be any value of its type, so take an index or a size modulo its limit.
    fn step(&mut self, op: &Self::Op);

    /// Panics if their contents differ. It may be slow, and is not called after every step.
    fn compare(&self);
}

/// Tells the variants of an enum apart, within one process.
pub(super) type KindId = u64;

/// What `Arbitrary` makes of some bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Reading {
    pub kind: KindId,
    pub bytes_read: usize,
}

/// The type of a [`Pair`] as data. Bytes that make no operation give `None`, and are passed over.
#[derive(Clone, Copy)]
pub(super) struct PlainPair {
    pub name: &'static str,
    pub type_id: TypeId,
    pub read: fn(&[u8]) -> Option<Reading>,
    pub debug_text: fn(&[u8]) -> Option<String>,
    pub default: fn() -> Box<dyn AnyPair>,
}

pub(super) trait AnyPair {
    fn step(&mut self, operation: &[u8]) -> Option<KindId>;
    fn compare(&self);
}

impl PlainPair {
    pub fn of<P: Pair>() -> Self {
        Self {
            name: any::type_name::<P>(),
            type_id: TypeId::of::<P>(),
            read: |bytes| Some(decode::<P>(bytes)?.1),
            debug_text: |bytes| Some(format!("{:?}", decode::<P>(bytes)?.0)),
            default: || Box::new(P::default()),
        }
    }
}

impl<P: Pair> AnyPair for P {
    fn step(&mut self, operation: &[u8]) -> Option<KindId> {
        let (op, reading) = decode::<P>(operation)?;
        Pair::step(self, &op);
        Some(reading.kind)
    }

    fn compare(&self) {
        Pair::compare(self);
    }
}

fn decode<P: Pair>(bytes: &[u8]) -> Option<(P::Op, Reading)> {
    let mut unread = Unstructured::new(bytes);
    let op = P::Op::arbitrary(&mut unread).ok()?;
    let kind = FxBuildHasher.hash_one(discriminant(&op));
    Some((op, Reading { kind, bytes_read: bytes.len() - unread.len() }))
}
