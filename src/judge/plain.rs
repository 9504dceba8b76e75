//! The quick path for the commonest input: whole lines of small numbers and spaces.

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
    for start in (0..line.len()).step_by(LANES) {
        let window = &padded[start..start + LANES + 3];
        for (lane, slot) in codes[start..start + LANES].iter_mut().enumerate() {
            *slot = code([window[lane], window[lane + 1], window[lane + 2], window[lane + 3]]);
        }
    }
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

/// The number that ends at the third of four bytes, or 0 if none does.
#[inline(always)]
fn code(bytes: [u8; 4]) -> u8 {
    let [hundreds, tens, units, next] = bytes.map(|byte| byte.wrapping_sub(b'0'));
    let two_digits = tens < 10;
    let value = units.wrapping_add(if two_digits { tens.wrapping_mul(10) } else { 0 });
    let unusual = (units >= 10) | (value == 0) | (two_digits & ((hundreds < 10) | (tens == 0)));
    let nothing = (bytes[2] == b' ') | ((units < 10) & (next < 10));
    let code = if unusual { UNUSUAL } else { value };
    if nothing { 0 } else { code }
}
