//! Files of cases: findings, judge inputs, a fuzzer's inputs and hunts' archives.

#[cfg(feature = "cli")]
mod archive_file;
mod case_file;
pub(crate) mod files;
pub(crate) mod finding_file;
mod findings;
mod fuzzer_file;
pub(crate) mod replay;

#[cfg(feature = "cli")]
pub(crate) use archive_file::ArchiveFile;
#[cfg(feature = "cli")]
pub(crate) use case_file::JudgeInput;
pub(crate) use case_file::{CaseFile, is_finding};
pub(crate) use files::FileError;
pub(crate) use findings::{FindingFiles, FindingStore};
#[cfg(feature = "cli")]
pub(crate) use fuzzer_file::FuzzerFile;
pub(crate) use fuzzer_file::{FuzzTarget, Part};
pub(crate) use replay::Saved;
