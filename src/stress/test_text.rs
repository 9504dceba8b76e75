//! The form in which a test's text goes to a program, however its file was saved.

use std::io::{self, Read};

use bstr::ByteSlice;

use crate::text::decoded;

/// With no byte-order mark, and a line feed after every line.
pub(super) fn as_a_judge_stores(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decoded(text).read_to_end(&mut bytes)?;
    let mut text = bytes.replace("\r\n", "\n").replace("\r", "\n");
    if text.last().is_some_and(|&last| last != b'\n') {
        text.push(b'\n');
    }
    Ok(text)
}
