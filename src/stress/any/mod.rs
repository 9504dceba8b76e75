//! Any judge problem: the user's own programs make its inputs and answers.

mod checker;
mod cuts;
mod explain;
mod helpers;
mod problem;
mod saved;
mod seeds;
mod shrink;
mod tests_folder;
mod tokens;
mod verdict;
mod words;

pub(crate) use helpers::{Conventions, HelperRole, Helpers};
pub(crate) use problem::{AnyProblem, AnySetUp};
pub(crate) use tests_folder::GivenTests;
