//! The cases that show a fault.

use super::{Case, Game};

#[derive(Clone)]
pub(crate) struct Finding<G> {
    /// The smallest failing case; or several, in order, if they fail only together.
    pub cases: Vec<Case<G>>,
    /// What failed before shrinking, if that differs.
    pub original: Vec<Case<G>>,
}

impl<G: Game> Finding<G> {
    /// Cases that have not been shrunk.
    pub fn of(cases: &[Case<G>]) -> Self {
        Self { cases: cases.to_vec(), original: Vec::new() }
    }
}
