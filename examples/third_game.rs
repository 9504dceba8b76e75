//! Adds a game from outside the crate: beggar-my-neighbour.
//!
//! Two players split the deck and lay cards in turn. A court card obliges the other player to pay
//! 1 to 4 cards, and if none of those is a court card, the whole heap goes under the hand of
//! whoever laid it. A player who must lay a card and has none loses. A few games never end.
//!
//! `cargo run --release --example third_game`

use std::collections::{HashSet, VecDeque};

use twindeck::{Case, Check, Engine, Game, Measures, Setting, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Beggar;

/// A card of value 1 is plain; 2 to 5 ask for a payment of 1 to 4.
const DECK: [u8; 52] = {
    let (mut deck, mut index) = ([1; 52], 0);
    while index < 16 {
        deck[index] = 2 + index as u8 / 4;
        index += 1;
    }
    deck
};

impl Game for Beggar {
    const NAME: &'static str = "beggar-my-neighbour";
    const SETTINGS: &'static [Setting] = &[];
    const STANDARD_DECK: &'static [u8] = &DECK;
    const OUTCOME_KINDS: &'static [&'static str] = &["finished", "endless"];

    type Outcome = &'static str;
    type State = Trick;

    fn oracle() -> impl Engine<Self> {
        Table { most_tricks: None }
    }

    fn outcome_kind(outcome: &&'static str) -> &'static str {
        if *outcome == "endless" { "endless" } else { "finished" }
    }

    // Optional: searches push these to their extremes.
    fn measure(_: &Case<Self>, _: &&'static str, tricks: &[Trick], measures: &mut Measures) {
        measures.put("tricks", tricks.len() as u64);
    }
}

/// The hands after a heap has been taken.
#[derive(Clone, PartialEq, Eq)]
struct Trick {
    number: u64,
    hands: [VecDeque<u8>; 2],
}

impl State for Trick {
    fn moment(&self) -> u64 {
        self.number
    }

    fn title(&self) -> String {
        format!("trick {}", self.number)
    }

    fn rows(&self) -> Vec<(String, String)> {
        let spell =
            |hand: &VecDeque<u8>| hand.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        self.hands
            .iter()
            .zip(1..)
            .map(|(hand, player)| (format!("player {player}"), spell(hand)))
            .collect()
    }
}

/// Finds endless games with a set of states; or, to save the memory, by a limit on tricks.
struct Table {
    most_tricks: Option<u64>,
}

impl Engine<Beggar> for Table {
    fn play(&self, case: &Case<Beggar>) -> &'static str {
        self.play_showing(case, &mut |_| {})
    }

    fn play_showing(&self, case: &Case<Beggar>, show: &mut dyn FnMut(&Trick)) -> &'static str {
        let (first, second) = case.cards().split_at(case.cards().len() / 2);
        let mut trick =
            Trick { number: 0, hands: [first, second].map(|hand| hand.iter().copied().collect()) };
        let (mut turn, mut owed, mut heap, mut seen) = (0, 0, Vec::new(), HashSet::new());
        while let Some(card) = trick.hands[turn].pop_front() {
            heap.push(card);
            if card > 1 || owed == 0 {
                (turn, owed) = (1 - turn, card - 1);
                continue;
            }
            owed -= 1;
            if owed == 0 {
                turn = 1 - turn;
                trick.hands[turn].extend(heap.drain(..));
                trick.number += 1;
                show(&trick);
                let is_endless = match self.most_tricks {
                    Some(most) => trick.number > most,
                    None => !seen.insert((turn, trick.hands.clone())),
                };
                if is_endless {
                    return "endless";
                }
            }
        }
        ["player 2 wins", "player 1 wins"][turn]
    }

    fn name(&self) -> String {
        self.most_tricks.map_or("oracle".to_owned(), |most| format!("limit of {most}"))
    }
}

fn main() -> Result<(), twindeck::CheckError> {
    let suite = twindeck::hunt::<Beggar>(1, 20_000);
    println!("A hunt keeps {} decks for a hard suite. The first:", suite.lines().count());
    println!("{}\n", suite.lines().next().unwrap_or_default());

    let report = Check::new(Table { most_tricks: Some(200) })
        .fail_fast()
        .findings("target/findings")
        .run()?;
    print!("{report}");
    assert!(!report.passed(), "some games outlast 200 tricks");
    Ok(())
}
