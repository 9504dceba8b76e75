//! Learns a pair's kinds of operation, and where their arguments are, by decoding samples. It goes
//! by the variant that some bytes give, and by how many of them are read.

use fastrand::Rng;

use super::listing::sorted;
use super::pair::{KindId, PlainPair, Reading};
use super::play::outside_a_run;
use crate::diff::isolate::Watch;
use crate::model::{Call, Operation};

/// An enum of 200 variants is unlikely to have one that none of these gives.
const SAMPLES: usize = 4096;
/// A sample is random for this long, and then has zeros, which end every list and string.
const RANDOM_BYTES: usize = 64;
const SAMPLE_BYTES: usize = 8192;
/// Strings and lists are looked for this far into an operation, since each place costs some decodings.
const PROBED_BYTES: usize = 256;
const MAX_ITEM_BYTES: usize = 64;
/// Enough to show the combinations of a few nested enums. As many more may have sizes of their own.
const FORMS_OF_A_KIND: usize = 32;
/// These flip a flag, and move a nested enum's tag to each quarter of its range.
const FLIPS: [u8; 4] = [0x01, 0x40, 0x80, 0xc0];
/// In a `Vec`, an odd byte comes before each item, and an even one ends the list.
pub(super) const ANOTHER_ITEM: u8 = 1;
/// It ends a list, and no string can hold it.
const STOP: u8 = 0xfe;

pub(super) struct Kind {
    pub id: KindId,
    pub name: String,
    /// The first bytes, which choose the variant and nothing else.
    pub tag: Vec<u8>,
    /// The ways in which the bytes may go on. There are several if a field varies in size.
    pub forms: Vec<Vec<Part>>,
    /// How many bytes were read of each form's sample.
    sizes: Vec<usize>,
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
            // The watchdog's limit is for one sample.
            Watch::of_this_thread().inspect(|watch| watch.go_on_to(Call::Default));
            let mut bytes = vec![0; SAMPLE_BYTES];
            rng.fill(&mut bytes[..RANDOM_BYTES]);
            let Some(reading) = (pair.read)(&bytes) else {
                has_refusals = true;
                continue;
            };
            let sample = Sample { pair, bytes, reading };
            match all.iter_mut().find(|kind| kind.id == reading.kind) {
                Some(kind) if kind.wants(reading.bytes_read) => kind.learn(&sample),
                Some(_) => {}
                None => all.push(Kind::of(&sample)),
            }
        }
        Self { pair, all, has_refusals }
    }

    pub fn find(&self, operation: &[u8]) -> Option<&Kind> {
        let id = outside_a_run(|| (self.pair.read)(operation)).ok()??.kind;
        self.all.iter().find(|kind| kind.id == id)
    }
}

impl Kind {
    fn of(sample: &Sample) -> Self {
        let text = sample.text();
        let name = text.split(['(', '{']).next().unwrap_or_default().trim().to_owned();
        let (forms, sizes) = Default::default();
        let mut kind = Self { id: sample.reading.kind, name, tag: sample.tag(), forms, sizes };
        kind.learn(sample);
        kind
    }

    /// Whether a sample of this size may show another form. One that reads on to the end of its zeros
    /// is of a recursive type, and huge.
    fn wants(&self, size: usize) -> bool {
        let is_plain =
            matches!(self.forms[..], [ref only] if matches!(only[..], [] | [Part::Numbers(_)]));
        if size >= SAMPLE_BYTES {
            false
        } else if self.sizes.contains(&size) {
            !is_plain && self.forms.len() < FORMS_OF_A_KIND
        } else {
            self.forms.len() < 2 * FORMS_OF_A_KIND
        }
    }

    fn learn(&mut self, sample: &Sample) {
        self.forms.push(sample.form(self.tag.len()));
        self.sizes.push(sample.reading.bytes_read);
    }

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
    fn text(&self) -> String {
        (self.pair.debug_text)(&self.bytes).unwrap_or_default()
    }

    /// A handwritten `Arbitrary` may read an argument before the variant, or from the same byte.
    fn tag(&self) -> Vec<u8> {
        let decides = |&at: &usize| self.flipped(at).any(|other| other.kind != self.reading.kind);
        let last = (0..self.reading.bytes_read.min(RANDOM_BYTES)).rfind(decides);
        let length =
            (0..last.map_or(0, |at| at + 1)).take_while(|&at| !self.is_an_argument(at)).count();
        self.bytes[..length].to_vec()
    }

    /// Whether another value of this byte gives another operation of the same kind. The characters
    /// are taken in any order, as a `HashSet` prints them.
    fn is_an_argument(&self, at: usize) -> bool {
        let (mut bytes, own) = (self.bytes.clone(), sorted(&self.text()));
        (0..=u8::MAX).any(|value| {
            bytes[at] = value;
            (self.pair.read)(&bytes).is_some_and(|other| other.kind == self.reading.kind)
                && (self.pair.debug_text)(&bytes).is_some_and(|text| sorted(&text) != own)
        })
    }

    fn form(&self, start: usize) -> Vec<Part> {
        let (mut parts, mut strings) = (Vec::new(), Vec::new());
        for at in start..self.reading.bytes_read {
            let is_probed = at < PROBED_BYTES;
            while is_probed && strings.len() < PROBED_BYTES && self.takes_text(at, &strings) {
                parts.push(Part::Text);
                strings.push((at, 0));
            }
            if is_probed && self.flipped(at).any(|other| other != self.reading) {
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
