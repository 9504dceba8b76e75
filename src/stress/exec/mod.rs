//! Builds a program, and runs it within limits.

mod build;
mod compiler;
mod executor;
mod java;
mod name;
mod process;
mod process_tree;
mod program;
mod revision;
mod sanitizer;

pub(crate) use build::{Built, Unsanitized};
pub(crate) use compiler::BuildError;
pub(crate) use executor::{Ending, Executor, Job, Limits, Run};
pub(crate) use java::{environment as java_environment, is_echo_of_options};
pub(crate) use name::{Name, Subject};
pub(crate) use process_tree::prepare;
pub(crate) use program::Program;
pub(crate) use sanitizer::{Diagnosis, OPTIONS as SANITIZER_OPTIONS, diagnose};
