//! The quick path for the commonest input: whole lines of small numbers and spaces.
//!
//! It reports no errors. Anything unusual becomes a number that no game accepts, so nothing is
//! consumed, and the general lexer reads the same lines.

use fearless_simd::{mask8x64, prelude::*, u8x32, u8x64, u16x32};

use crate::simd::{Cpu, dispatch};

/// Stands for anything that the general lexer must look at. It is in no game's range.
pub(super) const UNUSUAL: u8 = u8::MAX;
/// The bytes of text that one step reads.
const CHUNK: usize = 64;
/// A deck on one line takes about half of this.
const MAX_LINE_BYTES: usize = 4 * CHUNK;

/// A longest line, and the byte after it.
type Window = [u8; MAX_LINE_BYTES + 1];

/// The numbers of some lines. One that is not 1 to 99, or any other character, comes out as 255.
pub(super) struct Numbers {
    cpu: Cpu,
    allows_crlf: bool,
    /// Room for a deck, and then for all the numbers of one more line.
    values: [u8; MAX_LINE_BYTES],
    count: usize,
}

impl Numbers {
    pub fn new(cpu: Cpu, allows_crlf: bool) -> Self {
        Self { cpu, allows_crlf, values: [0; _], count: 0 }
    }

    #[inline]
    pub fn values(&self) -> &[u8] {
        &self.values[..self.count]
    }

    #[inline]
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Appends the numbers on the first line of `bytes`, and gives its length with its line feed.
    /// `None` if the line is long or is not all there. At most 128 numbers may be held already.
    #[inline]
    pub fn read_line(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut padded: Window;
        let window = match bytes.first_chunk() {
            Some(window) => window,
            None => {
                padded = [b' '; _];
                padded[..bytes.len()].copy_from_slice(bytes);
                &padded
            }
        };
        dispatch!(self.cpu, simd => self.read_chunks(simd, window))
    }

    /// Only the end of the line is a branch, since the lengths of numbers cannot be predicted.
    /// Byte by byte, it is:
    ///
    /// ```text
    /// for byte in line { if code(byte) != 0 { values.push(code(byte)) } }
    /// ```
    #[inline(always)]
    fn read_chunks<S: Simd>(&mut self, simd: S, window: &Window) -> Option<usize> {
        let mut previous = u8x64::splat(simd, b' ');
        for start in (0..MAX_LINE_BYTES).step_by(CHUNK) {
            let text = u8x64::from_slice(simd, &window[start..][..CHUNK]);
            let after = u8x64::from_slice(simd, &window[start + 1..][..CHUNK]);
            let before = previous.slide::<{ CHUNK - 1 }>(text);
            previous = text;

            let feed = text.simd_eq(b'\n').to_bitmask().trailing_zeros() as usize;
            let codes = codes(before, text, after, self.allows_crlf);
            let codes = merge_pairs(first(simd, feed).select(codes, u8x64::splat(simd, 0)));
            let is_value = codes.simd_ne(0);
            codes.compress(is_value).store_slice(&mut self.values[self.count..][..CHUNK / 2]);
            self.count += is_value.to_bitmask().count_ones() as usize;
            if feed < CHUNK {
                return Some(start + feed + 1);
            }
        }
        None
    }
}

/// A number ends at a digit with none after it, and has three digits or more just when some digit
/// lies between two others. So for each byte of `text`, between those `before` and `after` it:
///
/// ```text
/// if it is neither a digit nor blank, or is a leading 0, or lies between digits { UNUSUAL }
/// else if it ends a number { the number } else { 0 }
/// ```
#[inline(always)]
pub(super) fn codes<S: Simd>(
    before: u8x64<S>,
    text: u8x64<S>,
    after: u8x64<S>,
    allows_crlf: bool,
) -> u8x64<S> {
    let zero = u8x64::splat(text.simd, 0);
    let (tens, units) = (before - b'0', text - b'0');
    let (is_digit, follows_digit) = (units.simd_le(9), tens.simd_le(9));
    let digit_follows = (after - b'0').simd_le(9);

    let twice_tens = follows_digit.select(tens + tens, zero);
    let number = units + twice_tens + (twice_tens << 2);
    let number = (is_digit & !digit_follows).select(number, zero);

    let may_end_line = if allows_crlf { b'\r' } else { b' ' };
    let is_blank = text.simd_eq(b' ') | (text.simd_eq(may_end_line) & after.simd_eq(b'\n'));
    let is_leading_zero = units.simd_eq(0) & !follows_digit;
    let is_too_long = follows_digit & digit_follows & is_digit;
    (!(is_digit | is_blank) | is_leading_zero | is_too_long).select(zero + UNUSUAL, number)
}

/// Halves the codes to compress. Two numbers never end side by side, and 255 swallows its neighbour.
#[inline(always)]
fn merge_pairs<S: Simd>(codes: u8x64<S>) -> u8x32<S> {
    let pairs: u16x32<S> = codes.bitcast();
    let (low, high) = (pairs | pairs >> 8).split();
    low.narrow(high)
}

/// The first `count` bytes of a chunk. Loading a mask is quicker than spreading and comparing.
#[inline(always)]
fn first<S: Simd>(simd: S, count: usize) -> mask8x64<S> {
    static STEP: [[i8; CHUNK]; 2] = [[-1; CHUNK], [0; CHUNK]];
    mask8x64::from_slice(simd, &STEP.as_flattened()[CHUNK - count..][..CHUNK])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers of a line, if it has nothing but plain ones.
    fn plain_numbers(line: &str, allows_crlf: bool) -> Option<Vec<u8>> {
        let line = line.strip_suffix('\r').filter(|_| allows_crlf).unwrap_or(line);
        let read = |word: &str| (1..=99).find(|number: &u8| number.to_string() == word);
        line.split(' ').filter(|word| !word.is_empty()).map(read).collect()
    }

    /// The line's length, and its numbers unless one is unusual.
    fn read(cpu: Cpu, text: &str, allows_crlf: bool) -> Option<(usize, Option<Vec<u8>>)> {
        let mut numbers = Numbers::new(cpu, allows_crlf);
        let length = numbers.read_line(text.as_bytes())?;
        Some((length, Some(numbers.values().to_vec()).filter(|values| !values.contains(&UNUSUAL))))
    }

    #[test]
    fn any_four_characters_are_read_alike_at_every_level_and_across_every_seam() {
        // The digits' neighbours in ASCII are among them.
        const CHARACTERS: [char; 7] = [' ', '\r', '0', '1', '9', '/', ':'];
        for number in 0..7_usize.pow(4) {
            let end = String::from_iter([1, 7, 49, 343].map(|unit| CHARACTERS[number / unit % 7]));
            for indent in [0, 13, 14, 15, 29, 30, 31, 59, 60, 61, 62, 63, 126] {
                let line = " ".repeat(indent) + &end;
                for (cpu, crlf) in Cpu::all().flat_map(|cpu| [(cpu, false), (cpu, true)]) {
                    let expected = Some((line.len() + 1, plain_numbers(&line, crlf)));
                    assert_eq!(read(cpu, &format!("{line}\n5 x\n"), crlf), expected, "{line:?}");
                }
            }
        }
    }

    #[test]
    fn a_line_is_read_if_it_is_all_there_and_fits() {
        let numbers = "1 23 45 6 7 8 99 10 ".repeat(MAX_LINE_BYTES);
        for (cpu, length) in Cpu::all().flat_map(|cpu| (0..300).map(move |length| (cpu, length))) {
            let line = &numbers[..length];
            let expected =
                (length < MAX_LINE_BYTES).then(|| (length + 1, plain_numbers(line, true)));
            assert_eq!(read(cpu, line, true), None);
            assert_eq!(read(cpu, &format!("{line}\n"), true), expected);
            assert_eq!(read(cpu, &format!("{line}\n{numbers}"), true), expected);
        }
    }
}
