//! An optimized engine for 10-20-30. It allocates nothing, and finds a draw without a set of states.

/// A pile can grow to all 52 cards, though few shuffles take one past 32.
const PILE_SLOTS: usize = 64;
const DECK_SLOTS: usize = 64;
const MAX_PILES: usize = 7;

/// How a game ends, and after how many deals.
pub enum End {
    Win(u64),
    Loss(u64),
    Draw(u64),
}

/// Plays a game, and calls `watch` after each deal. It is generic over that, so the code which is
/// checked is the code which runs, and an empty `watch` costs nothing.
pub fn play(cards: &[u8], piles: usize, mut watch: impl FnMut(&Table)) -> End {
    let start = Table::new(cards, piles);
    let (mut table, mut mark) = (start, start);
    loop {
        table.deal();
        watch(&table);
        if table.piles().is_empty() {
            return End::Win(table.deals);
        } else if table.deck.len == 0 {
            return End::Loss(table.deals);
        } else if table.is_like(&mark) {
            return End::Draw(first_repeat(start, table.deals - mark.deals));
        } else if table.deals.is_power_of_two() {
            // This is Brent's search: the mark stays for ever longer, until a cycle comes round to it.
            mark = table;
        }
    }
}

/// Two tables that are one cycle apart meet when the later one first repeats.
fn first_repeat(start: Table, cycle: u64) -> u64 {
    let (mut earlier, mut later) = (start, start);
    (0..cycle).for_each(|_| later.deal());
    while !later.is_like(&earlier) {
        earlier.deal();
        later.deal();
    }
    later.deals
}

#[derive(Clone, Copy)]
pub struct Table {
    pub deals: u64,
    pub deck: Ring<DECK_SLOTS>,
    pub next_pile: usize,
    piles: [Ring<PILE_SLOTS>; MAX_PILES],
    pile_count: usize,
}

impl Table {
    fn new(cards: &[u8], pile_count: usize) -> Self {
        let mut deck = Ring::EMPTY;
        cards.iter().for_each(|&card| deck.push_back(card));
        Self { deals: 0, deck, next_pile: 0, piles: [Ring::EMPTY; MAX_PILES], pile_count }
    }

    /// Those that are still in the game.
    pub fn piles(&self) -> &[Ring<PILE_SLOTS>] {
        &self.piles[..self.pile_count]
    }

    fn is_like(&self, other: &Self) -> bool {
        self.next_pile == other.next_pile
            && self.deck == other.deck
            && self.piles() == other.piles()
    }

    fn deal(&mut self) {
        let pile = &mut self.piles[self.next_pile];
        pile.push_back(self.deck.card(0));
        self.deck.trim(1, 0);
        self.deals += 1;
        while let Some(triple) = pick_up(pile) {
            triple.into_iter().for_each(|card| self.deck.push_back(card));
        }
        if pile.len == 0 {
            self.piles[self.next_pile..].rotate_left(1);
            self.pile_count -= 1;
        } else {
            self.next_pile += 1;
        }
        if self.next_pile == self.pile_count {
            self.next_pile = 0;
        }
    }
}

fn pick_up(pile: &mut Ring<PILE_SLOTS>) -> Option<[u8; 3]> {
    let third_last = pile.len.checked_sub(3)?;
    for from_front in [2, 1, 0] {
        let place = |nth: usize| if nth < from_front { nth } else { third_last + nth };
        let triple = [0, 1, 2].map(|nth| pile.card(place(nth)));
        if triple.iter().sum::<u8>() % 10 == 0 {
            pile.trim(from_front, 3 - from_front);
            return Some(triple);
        }
    }
    None
}

/// Cards in a ring buffer, so that taking from the front moves none.
#[derive(Clone, Copy)]
pub struct Ring<const SLOTS: usize> {
    slots: [u8; SLOTS],
    start: usize,
    len: usize,
}

impl<const SLOTS: usize> Ring<SLOTS> {
    const EMPTY: Self = Self { slots: [0; SLOTS], start: 0, len: 0 };

    pub fn cards(&self) -> impl Iterator<Item = u8> {
        (0..self.len).map(|index| self.card(index))
    }

    fn card(&self, index: usize) -> u8 {
        self.slots[(self.start + index) % SLOTS]
    }

    fn push_back(&mut self, card: u8) {
        self.slots[(self.start + self.len) % SLOTS] = card;
        self.len += 1;
    }

    fn trim(&mut self, from_front: usize, from_back: usize) {
        self.start += from_front;
        self.len -= from_front + from_back;
    }
}

impl<const SLOTS: usize> PartialEq for Ring<SLOTS> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.cards().eq(other.cards())
    }
}
