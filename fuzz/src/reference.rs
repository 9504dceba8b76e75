//! The C++ references as engines.

use std::ffi::{CStr, c_char, c_int};

use twindeck::Engine;
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};

/// Twice the longest answer, which is that of ten players.
const ANSWER_BYTES: usize = 64;

unsafe extern "C" {
    fn twindeck_ten_twenty_thirty(cards: *const u8, count: usize, answer: *mut c_char, room: usize);
    fn twindeck_hit_or_miss(
        cards: *const u8,
        count: usize,
        players: c_int,
        stalls: bool,
        answer: *mut c_char,
        room: usize,
    );
}

pub struct Reference;

impl Engine<TenTwentyThirty> for Reference {
    fn play(&self, case: &ten_twenty_thirty::Case) -> ten_twenty_thirty::Outcome {
        use ten_twenty_thirty::Outcome;
        let cards = case.cards();
        // SAFETY: each pointer comes with the length of its buffer, and the function keeps neither.
        let answer = answer_from(|answer, room| unsafe {
            twindeck_ten_twenty_thirty(cards.as_ptr(), cards.len(), answer, room)
        });
        match answer.split_once(": ").map(|(word, deals)| (word, deals.parse())) {
            Some(("Win ", Ok(deals))) => Outcome::Win(deals),
            Some(("Loss", Ok(deals))) => Outcome::Loss(deals),
            Some(("Draw", Ok(deals))) => Outcome::Draw(deals),
            _ => panic!("the C++ reference prints {answer:?}"),
        }
    }

    fn plays(&self, case: &ten_twenty_thirty::Case) -> bool {
        case.piles() == 7
    }

    fn name(&self) -> String {
        "the C++ reference".to_owned()
    }
}

impl Engine<HitOrMiss> for Reference {
    fn play(&self, case: &hit_or_miss::Case) -> hit_or_miss::Outcome {
        use hit_or_miss::{GiveUp, Outcome};
        let (cards, players) = (case.cards(), case.players() as c_int);
        let stalls = case.give_up() == GiveUp::Stall;
        // SAFETY: each pointer comes with the length of its buffer, and the function keeps neither.
        let answer = answer_from(|answer, room| unsafe {
            twindeck_hit_or_miss(cards.as_ptr(), cards.len(), players, stalls, answer, room)
        });
        if answer == " unwinnable" {
            return Outcome::UNWINNABLE;
        }
        match answer.split_whitespace().map(str::parse).collect::<Result<Vec<u8>, _>>() {
            Ok(last_cards) => Outcome::win(&last_cards),
            Err(_) => panic!("the C++ reference prints {answer:?}"),
        }
    }

    fn plays(&self, case: &hit_or_miss::Case) -> bool {
        case.ranks() == 13
    }

    fn name(&self) -> String {
        "the C++ reference".to_owned()
    }
}

/// The text that `write` puts in a buffer, given its start and size.
fn answer_from(write: impl FnOnce(*mut c_char, usize)) -> String {
    let mut buffer = [0u8; ANSWER_BYTES];
    write(buffer.as_mut_ptr().cast(), buffer.len());
    CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_string_lossy().into_owned()
}
