//! What the targets share.

pub mod mutators;
mod reference;

pub use reference::Reference;
use twindeck::{Engine, Game};

/// The C++ reference, for an input that chooses it.
pub fn reference<G: Game>(is_chosen: bool) -> Option<Box<dyn Engine<G>>>
where
    Reference: Engine<G>,
{
    is_chosen.then(|| Box::new(Reference) as _)
}
