//! The rule of 10-20-30 that is more than a move of one card. It is `naive::pick_up`, with each `if`
//! turned into a choice between values. It is trusted, and enumerated against the naive engine.

use symbolic::{Bit, Byte, List};

/// Moves the first triple that sums to 10, 20 or 30 under the deck, and tells whether there was one.
pub fn pick_up(pile: &mut List, deck: &mut List) -> Bit {
    let mut is_found = Bit::FALSE;
    let mut from_front = Byte::from(0);
    for rule in [2, 1, 0] {
        let [first, second, third] = triple(pile, rule.into());
        let sum = first + second + third;
        let fits = !pile.len.is_below(3) & (sum.is(10) | sum.is(20) | sum.is(30));
        from_front = (fits & !is_found).pick(rule, from_front);
        is_found = is_found | fits;
    }
    for card in triple(pile, from_front) {
        deck.push_if(is_found, card);
    }
    *pile = pile.slice(from_front, pile.len - is_found.pick(3, 0));
    is_found
}

/// So many cards from the front of the pile, and the rest of three from its back.
fn triple(pile: &List, from_front: Byte) -> [Byte; 3] {
    [0, 1, 2].map(|nth| {
        let is_from_front = Byte::from(nth).is_below(from_front);
        is_from_front.pick(pile.at(nth), pile.at(pile.len - (3 - nth)))
    })
}
