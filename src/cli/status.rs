//! Exit statuses.

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Clean = 0,
    Found = 1,
    Error = 2,
    Interrupted = 130,
}
