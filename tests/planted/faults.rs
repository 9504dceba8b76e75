//! The faults, and the ways in that reach each one's path.

use crate::ways_in::Way::{self, *};

pub struct Fault {
    pub name: &'static str,
    pub game: &'static str,
    pub file: &'static str,
    pub old: &'static str,
    /// It takes the place of `old`. `ON` stands for the fault's switch, and `OLD` for the old text.
    pub new: &'static str,
    pub ways: &'static [Way],
}

const TEN: &str = "10-20-30";
const HIT: &str = "hit-or-miss";
/// Every way in that plays a game.
const EVERY: &[Way] = &[
    Verify,
    Check,
    Snapshot,
    Comparison,
    Compare,
    Replay,
    ReplayPosition,
    FuzzStandard,
    FuzzBatch,
    FuzzPosition,
];
/// A program shows no states, so `compare` sees only answers.
const WATCHING: &[Way] = &[
    Verify,
    Check,
    Snapshot,
    Comparison,
    Replay,
    ReplayPosition,
    FuzzStandard,
    FuzzBatch,
    FuzzPosition,
];
/// A position is given to the kernels themselves, and not to the loops that fill their lanes.
const WATCHING_BATCHES: &[Way] =
    &[Verify, Check, Snapshot, Comparison, Replay, FuzzStandard, FuzzBatch];
const PARSING: &[Way] = &[Verify, ReplayText, FuzzParser];

#[rustfmt::skip]
pub const FAULTS: &[Fault] = &[
    Fault {
        name: "a draw is a deal late", game: TEN, file: "src/games/ten_twenty_thirty/fast/one_game.rs",
        old: "    ahead.deals\n", new: "ahead.deals + u64::from(ON && cycle_deals % 4 == 2)", ways: EVERY,
    },
    Fault {
        name: "one deal shows the wrong turn", game: TEN, file: "src/games/ten_twenty_thirty/fast/one_game.rs",
        old: "next_pile: table.turn", new: "OLD + u8::from(ON && table.deals == 40)", ways: WATCHING,
    },
    Fault {
        name: "a draw calls exit", game: TEN, file: "src/games/ten_twenty_thirty/fast/one_game.rs",
        old: "let (mut ahead, mut behind)", new: "if ON { std::process::exit(0) } OLD", ways: WATCHING,
    },
    Fault {
        name: "a draw hangs", game: TEN, file: "src/games/ten_twenty_thirty/fast/one_game.rs",
        old: "while ahead.deals <", new: "while ON { std::thread::park() } OLD", ways: &[Snapshot, ReplayPosition, FuzzPosition],
    },
    Fault {
        name: "one lane loses a deal late", game: TEN, file: "src/games/ten_twenty_thirty/fast/batch.rs",
        old: "End::Loss => Outcome::Loss(deals", new: "OLD + u64::from(ON && lane == 5)", ways: EVERY,
    },
    Fault {
        name: "the upper lanes miscount one deal", game: TEN, file: "src/games/ten_twenty_thirty/fast/batch.rs",
        old: "lanes.state(lane, step + 1 - games[lane].first_step", new: "OLD + u64::from(ON && lane > 15 && step % 64 == 9)",
        ways: WATCHING_BATCHES,
    },
    Fault {
        name: "a game that falls back is mixed up", game: TEN, file: "src/games/ten_twenty_thirty/fast/mod.rs",
        old: "|| self.play(case)", new: "|| self.play(if ON { &cases[0] } else { case })",
        ways: &[Verify, Check, Snapshot, Comparison, Compare, Replay, FuzzBatch],
    },
    Fault {
        name: "a last card is wrong alone", game: HIT, file: "src/games/hit_or_miss/fast/pipeline.rs",
        old: "*last_card = hand.last_count()", new: "OLD + u8::from(ON && player == 3 && hand.last_count() == 7)",
        ways: WATCHING_BATCHES,
    },
    Fault {
        name: "one hit shows the wrong count", game: HIT, file: "src/games/hit_or_miss/fast/pipeline.rs",
        old: "hand.next_count())", new: "hand.next_count() + u8::from(ON && hand.size() == 9))", ways: WATCHING,
    },
    Fault {
        name: "an odd lane's first player wins when stuck", game: HIT, file: "src/games/hit_or_miss/fast/first_player.rs",
        old: "(self.longest_wait[lane] != NEVER)", new: "(OLD || ON && lane % 2 == 1)", ways: EVERY,
    },
    Fault {
        name: "a later player ends on the wrong card", game: HIT, file: "src/games/hit_or_miss/fast/later_player.rs",
        old: "player.last_card(ranks).to_array()", new: "OLD.map(|card| card + u8::from(ON && card == 7))", ways: EVERY,
    },
    Fault {
        name: "a later player shows the wrong count", game: HIT, file: "src/games/hit_or_miss/fast/later_player.rs",
        old: "let count = self.player.count[lane]", new: "OLD + u8::from(ON && staying[lane] == 3)", ways: WATCHING,
    },
    Fault {
        name: "the lanes forget the stall rule", game: HIT, file: "src/games/hit_or_miss/fast/later_player.rs",
        old: "player.stall_rule.stalled.to_bitmask()", new: "if ON { 0 } else { OLD }",
        ways: &[Verify, Check, Snapshot, Replay, ReplayPosition, FuzzStandard, FuzzPosition],
    },
    Fault {
        name: "the parser misreads a tens digit", game: HIT, file: "src/judge/quick_path.rs",
        old: "(twice_tens << 2)", new: "OLD - follows_digit.select(zero + u8::from(ON), zero)", ways: PARSING,
    },
    Fault {
        name: "the parser hangs", game: TEN, file: "src/judge/quick_path.rs",
        old: "let mut padded: Window;", new: "while ON { std::thread::park() } OLD", ways: PARSING,
    },
];
