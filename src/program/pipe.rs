//! Collects what a program writes, without ever waiting for it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

/// All that a pipe can hold.
const CAPACITY: usize = 1 << 20;

pub(super) struct Pipe {
    /// Until the program closes its end.
    file: Option<File>,
    bytes: Vec<u8>,
    /// Of the bytes read, kept or not.
    pub total: usize,
}

impl Pipe {
    pub fn new(end: Option<impl Into<OwnedFd>>) -> io::Result<Self> {
        let file = end.map(|end| File::from(end.into()));
        file.iter().try_for_each(|file| rustix::io::ioctl_fionbio(file, true))?;
        Ok(Self { file, bytes: Vec::new(), total: 0 })
    }

    pub fn open_end(&self) -> Option<BorrowedFd<'_>> {
        self.file.as_ref().map(AsFd::as_fd)
    }

    /// Reads what is there now, and keeps at least the last `kept` bytes.
    pub fn drain(&mut self, kept: usize) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let before = self.bytes.len();
        match file.take(CAPACITY as u64).read_to_end(&mut self.bytes) {
            Ok(count) if count < CAPACITY => self.file = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        self.total += self.bytes.len() - before;
        // Not each time, which would move the whole buffer for every read.
        if self.bytes.len() / 2 > kept {
            self.bytes.drain(..self.bytes.len() - kept);
        }
        Ok(())
    }

    /// The next run then starts from nothing.
    pub fn take(&mut self) -> Vec<u8> {
        self.total = 0;
        std::mem::take(&mut self.bytes)
    }
}
