//! The arguments of one run's operations. Most are small, at a boundary or the same as an earlier
//! one, since uniform ones would hardly ever meet.

use fastrand::Rng;

use super::kinds::{ANOTHER_ITEM, Part};

pub(super) const WIDTHS: [usize; 4] = [1, 2, 4, 8];
/// A run has up to 65,536 small numbers, which is more than its operations.
const MAX_SMALL_BITS: u32 = 16;
/// The characters at which code for text most often goes wrong, and some ordinary ones.
const ALPHABET: [&str; 12] = ["a", "b", "c", "0", " ", "\n", "\r", "\r\n", "\0", "é", "€", "🂡"];

/// How one field of one kind of operation is filled, during one phase.
#[derive(Clone, Copy)]
pub(super) struct Field {
    width: usize,
    style: Style,
}

#[derive(Clone, Copy)]
enum Style {
    Small,
    Boundary,
    Earlier,
    Uniform,
    /// Any of those, chosen anew each time.
    Mixed,
    /// A step of 0 keeps the value.
    Stepping {
        next: u64,
        step: i64,
    },
}

const PLAIN_STYLES: [Style; 4] = [Style::Small, Style::Boundary, Style::Earlier, Style::Uniform];
const STEPS: [i64; 8] = [0, 0, 1, 1, 1, -1, 2, -2];

pub(super) struct Arguments {
    pub rng: Rng,
    /// Bytes do not show where one number ends, so each run guesses that most are this wide.
    usual_width: usize,
    small_bits: u32,
    alphabet: Vec<&'static str>,
    /// By their place in [`WIDTHS`].
    earlier_numbers: [Vec<u64>; WIDTHS.len()],
    earlier_contents: Vec<(Part, Vec<u8>)>,
}

/// A number from 1 to `max`, which is as likely to be in one doubling as in another.
pub(super) fn log_uniform(rng: &mut Rng, max: usize) -> usize {
    let bits = rng.u32(..=max.ilog2());
    rng.usize(1 << bits..=max.min((2 << bits) - 1))
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Arguments {
    pub fn new(mut rng: Rng) -> Self {
        let letters = log_uniform(&mut rng, 2 * ALPHABET.len());
        Self {
            usual_width: pick(&mut rng, &WIDTHS),
            small_bits: rng.u32(1..=MAX_SMALL_BITS),
            alphabet: (0..letters).map(|_| pick(&mut rng, &ALPHABET)).collect(),
            earlier_numbers: Default::default(),
            earlier_contents: Vec::new(),
            rng,
        }
    }

    /// Cuts so many bytes into fields, and gives each a style.
    pub fn fields(&mut self, mut bytes: usize) -> Vec<Field> {
        const OTHER_WIDTH_ONE_IN: u8 = 8;
        let mut fields = Vec::new();
        while bytes > 0 {
            let is_usual = self.rng.u8(..OTHER_WIDTH_ONE_IN) > 0;
            let wanted = if is_usual { self.usual_width } else { pick(&mut self.rng, &WIDTHS) };
            let width = wanted.min(1 << bytes.ilog2());
            let next = self.number(&mut Field { width, style: Style::Mixed });
            let stepping = Style::Stepping { next, step: pick(&mut self.rng, &STEPS) };
            let plain = pick(&mut self.rng, &PLAIN_STYLES);
            fields.push(Field {
                width,
                style: pick(&mut self.rng, &[plain, Style::Mixed, stepping]),
            });
            bytes -= width;
        }
        fields
    }

    pub fn write_numbers(&mut self, fields: &mut [Field], bytes: &mut Vec<u8>) {
        for field in fields {
            let number = self.number(field);
            self.earlier_numbers[field.width.ilog2() as usize].push(number);
            bytes.extend(&number.to_le_bytes()[..field.width]);
        }
    }

    fn number(&mut self, field: &mut Field) -> u64 {
        let (rng, earlier) = (&mut self.rng, &self.earlier_numbers[field.width.ilog2() as usize]);
        match &mut field.style {
            Style::Small => rng.u64(..1 << self.small_bits),
            Style::Boundary => {
                // Those of the type come up as often as all other powers of two together.
                let bits = 8 * field.width as u32;
                let power = 1 << rng.u32(..bits);
                let boundary: u64 = pick(rng, &[0, 0, 1 << (bits - 1), power, power, power]);
                boundary.wrapping_add_signed(rng.i64(-2..=1))
            }
            Style::Earlier if !earlier.is_empty() => {
                let recent = earlier[earlier.len() - log_uniform(rng, earlier.len())];
                let any = pick(rng, earlier);
                pick(rng, &[recent, any]).wrapping_add_signed(pick(rng, &[0, 0, 0, 0, 1, -1]))
            }
            Style::Earlier | Style::Uniform => rng.u64(..),
            Style::Mixed => {
                let style = pick(rng, &PLAIN_STYLES);
                self.number(&mut Field { style, ..*field })
            }
            Style::Stepping { next, step } => {
                std::mem::replace(next, next.wrapping_add_signed(*step))
            }
        }
    }

    /// The bytes of a string, or of a list whose items have these fields. Half of them repeat an
    /// earlier one, or go on from it.
    pub fn contents(&mut self, part: Part, item: &mut [Field], max_length: usize) -> Vec<u8> {
        const MAX_BYTES_TO_GO_ON_FROM: usize = 256;
        const ANY_CHARACTER_ONE_IN: u8 = 64;
        let mut bytes = Vec::new();
        if self.rng.bool()
            && let Some((other, earlier)) = self.rng.choice(&self.earlier_contents)
            && *other == part
        {
            bytes.clone_from(earlier);
            if self.rng.bool() || bytes.len() > MAX_BYTES_TO_GO_ON_FROM {
                return bytes;
            }
        }
        for _ in 0..self.rng.usize(..=max_length) {
            if part != Part::Text {
                bytes.push(ANOTHER_ITEM);
                self.write_numbers(item, &mut bytes);
            } else if self.alphabet.len() > ALPHABET.len()
                && self.rng.u8(..ANY_CHARACTER_ONE_IN) == 0
            {
                bytes.extend(self.rng.char(..).to_string().bytes());
            } else {
                bytes.extend(pick(&mut self.rng, &self.alphabet).bytes());
            }
        }
        self.earlier_contents.push((part, bytes.clone()));
        bytes
    }
}
