//! The check behind the `*_parser` targets.

use std::io::{self, Read};

use crate::judge::{self, Judged, Reader};
use crate::model::Case;
use crate::text::decoded;

/// Gives one byte at a time.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let one = buffer.len().min(1);
        self.0.read(&mut buffer[..one])
    }
}

/// Checks that a built-in game's parser does not panic, and that what it accepts reads back the
/// same: written out again, trickled in a byte at a time, or without `--strict`.
#[doc(hidden)]
pub fn check_parser<G: Judged>(bytes: &[u8]) {
    let shown = bytes.escape_ascii();
    let [lenient, strict] = [false, true].map(|strict| {
        let whole = parse::<G>(bytes, strict);
        // No whole line is ever ready, so this never takes the quick path.
        let trickled = parse(Trickle(bytes), strict);
        assert_eq!(whole, trickled, "the quick and general paths differ on \"{shown}\"");
        whole
    });
    assert!(strict.is_none() || strict == lenient, "--strict reads \"{shown}\" differently");
    if let Some(cases) = lenient {
        let again = parse(&judge::input(&cases)[..], cases.iter().all(Case::is_standard));
        assert_eq!(again, Some(cases), "\"{shown}\" does not survive a round trip");
    }
}

fn parse<G: Judged>(bytes: impl Read, strict: bool) -> Option<Vec<Case<G>>> {
    let reader = if strict { Reader::new(bytes, true) } else { Reader::new(decoded(bytes), false) };
    reader.and_then(Iterator::collect).ok()
}
