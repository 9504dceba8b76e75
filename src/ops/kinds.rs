//! Learns a pair's kinds of operation, and where their arguments are, by decoding samples. All that
//! it looks at is the variant that some bytes give, and how many of them are read.

use fastrand::Rng;

use super::pair::{KindId, PlainPair, Reading};
use crate::model::Operation;

/// An enum of 200 variants is unlikely to have one that none of these gives.
const SAMPLES: usize = 4096;
/// A sample is random for this long, and then has zeros, which end every list and string.
const RANDOM_BYTES: usize = 64;
const SAMPLE_BYTES: usize = 512;
/// Enough to show the combinations of a few nested enums.
const FORMS_OF_A_KIND: usize = 32;
const MAX_ITEM_BYTES: usize = 24;
/// These flip a flag, and move a nested enum's tag to each quarter of its range.
const FLIPS: [u8; 4] = [0x01, 0x40, 0x80, 0xc0];
/// In a `Vec`, an odd byte comes before each item, and an even one ends the list.
pub(super) const ANOTHER_ITEM: u8 = 1;
/// It ends a list, and no string can hold it.
const STOP: u8 = 0xfe;

pub(super) struct Kind {
    pub id: KindId,
    pub name: String,
    /// The first bytes, which choose the variant.
    pub tag: Vec<u8>,
    /// The ways in which the bytes may go on. There are several if a field varies in size.
    pub forms: Vec<Vec<Part>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    /// A byte that decides how much more is read, such as an `Option`'s.
    Fixed(u8),
    /// So many bytes that may hold anything.
    Numbers(usize),
    /// A place at which a `String` may go.
    Text,
    /// A place at which a `Vec` may have more items of this many bytes.
    Items(usize),
}

pub(super) struct Kinds {
    pub pair: PlainPair,
    pub all: Vec<Kind>,
    /// Whether some samples gave no operation. They may have been of a kind that is not in `all`.
    pub has_refusals: bool,
}

impl Kinds {
    pub fn of(pair: PlainPair) -> Self {
        let (mut rng, mut all) = (Rng::with_seed(0), Vec::<Kind>::new());
        let mut has_refusals = false;
        for _ in 0..SAMPLES {
            let mut bytes = vec![0; SAMPLE_BYTES];
            rng.fill(&mut bytes[..RANDOM_BYTES]);
            let Some(reading) = (pair.read)(&bytes) else {
                has_refusals = true;
                continue;
            };
            let sample = Sample { pair, bytes, reading };
            if let Some(kind) = all.iter_mut().find(|kind| kind.id == reading.kind) {
                let has_one_size = matches!(kind.forms[0][..], [] | [Part::Numbers(_)]);
                if !has_one_size && kind.forms.len() < FORMS_OF_A_KIND {
                    kind.forms.push(sample.form(kind.tag.len()));
                }
            } else {
                let (name, tag) = (sample.name(), sample.tag());
                all.push(Kind { id: reading.kind, name, forms: vec![sample.form(tag.len())], tag });
            }
        }
        Self { pair, all, has_refusals }
    }

    pub fn find(&self, operation: &[u8]) -> Option<&Kind> {
        let id = (self.pair.read)(operation)?.kind;
        self.all.iter().find(|kind| kind.id == id)
    }
}

impl Kind {
    /// An operation of this kind, with the arguments of one of any kind.
    pub fn with_arguments_of(&self, operation: &[u8]) -> Operation {
        [&self.tag, operation.get(self.tag.len()..).unwrap_or_default()].concat().into()
    }
}

/// `Arbitrary` takes each string's length from the end of the bytes, so those go there, with the
/// first string's last. Each string is given by its start and its length.
pub(super) fn add_lengths(bytes: &mut Vec<u8>, strings: &[(usize, usize)]) {
    for &(start, length) in strings.iter().rev() {
        let needs_two_bytes = bytes.len() - start > usize::from(u8::MAX);
        bytes.extend(&(length as u16).to_be_bytes()[usize::from(!needs_two_bytes)..]);
    }
}

struct Sample {
    pair: PlainPair,
    bytes: Vec<u8>,
    reading: Reading,
}

impl Sample {
    /// It is only for the report.
    fn name(&self) -> String {
        let text = (self.pair.debug_text)(&self.bytes).unwrap_or_default();
        text.split(['(', '{']).next().unwrap_or_default().trim().to_owned()
    }

    fn random_bytes_read(&self) -> usize {
        self.reading.bytes_read.min(RANDOM_BYTES)
    }

    fn tag(&self) -> Vec<u8> {
        let decides = |&at: &usize| self.flipped(at).any(|other| other.kind != self.reading.kind);
        let last = (0..self.random_bytes_read()).rfind(decides);
        self.bytes[..last.map_or(0, |at| at + 1)].to_vec()
    }

    fn form(&self, start: usize) -> Vec<Part> {
        let (mut parts, mut strings) = (Vec::new(), Vec::new());
        for at in start..self.reading.bytes_read {
            let is_random = at < RANDOM_BYTES;
            while is_random && strings.len() < RANDOM_BYTES && self.takes_text(at, &strings) {
                parts.push(Part::Text);
                strings.push((at, 0));
            }
            if is_random && self.flipped(at).any(|other| other != self.reading) {
                parts.extend(
                    (0..=MAX_ITEM_BYTES).find(|&size| self.takes_item(at, size)).map(Part::Items),
                );
                parts.push(Part::Fixed(self.bytes[at]));
            } else if let Some(Part::Numbers(size)) = parts.last_mut() {
                *size += 1;
            } else {
                parts.push(Part::Numbers(1));
            }
        }
        parts
    }

    fn flipped(&self, at: usize) -> impl Iterator<Item = Reading> {
        FLIPS.into_iter().filter_map(move |flip| {
            let mut bytes = self.bytes.clone();
            bytes[at] ^= flip;
            (self.pair.read)(&bytes)
        })
    }

    fn takes_text(&self, at: usize, earlier: &[(usize, usize)]) -> bool {
        let text = "🂡".as_bytes();
        self.takes(at, text, &[earlier, &[(at, text.len())]].concat())
    }

    fn takes_item(&self, at: usize, size: usize) -> bool {
        self.takes(at, &[vec![ANOTHER_ITEM], vec![STOP; size]].concat(), &[])
    }

    /// Whether just that much more is read with `extra` put in. Any bytes might do that by pushing
    /// others along, so as many that mean "stop" must not.
    fn takes(&self, at: usize, extra: &[u8], strings: &[(usize, usize)]) -> bool {
        let is_read = |extra: &[u8]| {
            let mut bytes = [&self.bytes[..at], extra, &self.bytes[at..]].concat();
            add_lengths(&mut bytes, strings);
            let bytes_read = self.reading.bytes_read + extra.len();
            (self.pair.read)(&bytes) == Some(Reading { bytes_read, ..self.reading })
        };
        is_read(extra) && !is_read(&vec![STOP; extra.len()])
    }
}
