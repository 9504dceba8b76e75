//! Asks git about the user's repository.

use std::path::Path;
use std::process::Command;

use crate::text::printable_lines;

/// Git's complaint, or why it could not be run.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct GitError(String);

pub(crate) fn git_in(folder: impl AsRef<Path>) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder);
    git
}

/// What the command prints, without its last line feed.
pub(crate) fn output_of(git: &mut Command) -> Result<Vec<u8>, GitError> {
    let mut output = git.output().map_err(|cause| GitError(format!("cannot run git: {cause}")))?;
    if !output.status.success() {
        return Err(GitError(printable_lines(&output.stderr)));
    }
    output.stdout.pop_if(|last| *last == b'\n');
    Ok(output.stdout)
}

pub(crate) fn text_of(git: &mut Command) -> Result<String, GitError> {
    Ok(String::from_utf8_lossy(&output_of(git)?).into_owned())
}

/// The commit at which the checked-out branch left `revision`, since a branch does not answer for
/// what its base has gained since. A shallow clone cannot tell, and gets the revision's own commit.
pub(crate) fn base_commit(folder: &Path, revision: &str) -> Result<String, GitError> {
    let commit = format!("{revision}^{{commit}}");
    let commit =
        text_of(git_in(folder).args(["rev-parse", "--verify", "--end-of-options", &commit]))?;
    Ok(text_of(git_in(folder).args(["merge-base", "HEAD", &commit])).unwrap_or(commit))
}
