//! The parser's classification of bytes, on every byte between every two others.

use fearless_simd::{prelude::*, u8x64};

use crate::at_each_level;

#[path = "../../../src/judge/plain.rs"]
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

pub fn every_byte_is_classified_rightly() {
    fn check<S: Simd>(simd: S) {
        for [before, after] in (0..=u16::MAX).map(u16::to_le_bytes) {
            for (allows_crlf, first) in
                [false, true].into_iter().flat_map(|it| [0, 64, 128, 192].map(|first| (it, first)))
            {
                let text = u8x64::from_fn(simd, |place| first + place as u8);
                let codes = plain::codes(
                    u8x64::splat(simd, before),
                    text,
                    u8x64::splat(simd, after),
                    allows_crlf,
                );
                let expected = text.to_array().map(|byte| code(before, byte, after, allows_crlf));
                assert_eq!(
                    codes.to_array(),
                    expected,
                    "from {first}, between {before} and {after}"
                );
            }
        }
    }
    at_each_level!(check);
}
