//! The quick path for the commonest input: whole lines of small numbers and spaces.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

/// Stands for anything that the general lexer must look at. It is in no game's range.
const UNUSUAL: u8 = u8::MAX;
const LANES: usize = 32;
const MAX_LINE_BYTES: usize = 7 * LANES;

/// Appends the numbers on the first line of `bytes` to `values[..*count]`, and gives the line's
/// length with its line feed. A number that is not 1 to 99, or any other character, comes out
/// as 255. `None` if the line is long or is not all there. `*count` must be below 256.
pub(super) fn read_line(
    bytes: &[u8],
    allow_crlf: bool,
    values: &mut [u8; 512],
    count: &mut usize,
) -> Option<usize> {
    let feed = memchr::memchr(b'\n', &bytes[..bytes.len().min(MAX_LINE_BYTES)])?;
    let line = &bytes[..feed];
    let line = line.strip_suffix(b"\r").filter(|_| allow_crlf).unwrap_or(line);
    let mut padded = [b' '; MAX_LINE_BYTES + 3];
    padded[2..][..line.len()].copy_from_slice(line);

    // Both loops are free of branches, since the lengths of the numbers cannot be predicted.
    let mut codes = [0; MAX_LINE_BYTES];
    dispatch!(Level::baseline(), simd => {
        for start in (0..line.len()).step_by(LANES) {
            let window = &padded[start..start + LANES + 3];
            code(simd, window).store_slice(&mut codes[start..start + LANES]);
        }
    });
    // Two numbers never end side by side, and 255 swallows its neighbour, so pairs can be merged.
    let mut merged = [0; MAX_LINE_BYTES / 2];
    for (slot, &pair) in merged.iter_mut().zip(codes.as_chunks::<2>().0) {
        let pair = u16::from_le_bytes(pair);
        *slot = (pair | pair >> 8) as u8;
    }
    let mut end = *count;
    for eight in merged.as_chunks::<8>().0.iter().take(line.len().div_ceil(16)) {
        for &code in eight {
            values[end % 512] = code;
            end += usize::from(code != 0);
        }
    }
    *count = end;
    Some(feed + 1)
}

/// For each four bytes in a row: the number that ends at the third, or 0 if none does.
#[inline(always)]
fn code<S: Simd>(simd: S, window: &[u8]) -> u8x32<S> {
    let zero = u8x32::splat(simd, 0);
    let hundreds = u8x32::from_slice(simd, &window[..LANES]) - b'0';
    let tens = u8x32::from_slice(simd, &window[1..][..LANES]) - b'0';
    let units = u8x32::from_slice(simd, &window[2..][..LANES]) - b'0';
    let next = u8x32::from_slice(simd, &window[3..][..LANES]) - b'0';
    let (is_digit, two_digits) = (units.simd_le(9), tens.simd_le(9));
    let twice_tens = two_digits.select(tens + tens, zero);
    let value = units + twice_tens + (twice_tens << 2);
    let is_badly_led = two_digits & (hundreds.simd_le(9) | tens.simd_eq(0));
    let unusual = !is_digit | value.simd_eq(0) | is_badly_led;
    let nothing = (units + b'0').simd_eq(b' ') | (is_digit & next.simd_le(9));
    nothing.select(zero, unusual.select(zero + UNUSUAL, value))
}
