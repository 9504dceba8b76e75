//! The parser's classification of bytes, on every byte between every two others.

use fearless_simd::{prelude::*, u8x64};

use crate::{all_pairs, at_each_level};

#[path = "../../../src/judge/quick_path.rs"]
#[allow(dead_code, reason = "only the classification is small enough")]
mod plain;

fn code(before: u8, byte: u8, after: u8, allows_crlf: bool) -> u8 {
    let is_blank = byte == b' ' || (allows_crlf && byte == b'\r' && after == b'\n');
    match (before.is_ascii_digit(), byte.is_ascii_digit(), after.is_ascii_digit()) {
        (_, false, _) if is_blank => 0,
        (_, false, _) | (true, true, true) => plain::UNUSUAL,
        (false, true, _) if byte == b'0' => plain::UNUSUAL,
        (false, true, true) => 0,
        (false, true, false) => byte - b'0',
        (true, true, false) => 10 * (before - b'0') + (byte - b'0'),
    }
}

/// The parser gives each byte its [`code`], whichever two bytes it lies between.
pub fn every_byte_is_classified_rightly() {
    fn check<S: Simd>(simd: S) {
        for [before, after] in (0..=u16::MAX).map(u16::to_le_bytes) {
            let [befores, afters] = [before, after].map(|byte| u8x64::splat(simd, byte));
            for (allows_crlf, first) in all_pairs([false, true], [0, 64, 128, 192]) {
                let text = u8x64::from_fn(simd, |place| first + place as u8);
                let codes = plain::codes(befores, text, afters, allows_crlf).to_array();
                let expected = text.to_array().map(|byte| code(before, byte, after, allows_crlf));
                assert_eq!(codes, expected, "from {first}, between {before} and {after}");
            }
        }
    }
    at_each_level!(check);
}
