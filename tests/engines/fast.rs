//! Each fast engine, at every SIMD level that this CPU has, against the naive one.

use std::collections::BTreeMap;
use std::iter::repeat_with;

use fastrand::Rng;
use twindeck::{Case, Engine, Game, Simd, State};

/// The games that either engine plays at once.
const LANES: usize = 32;

/// What the tests need to know about a game.
trait Subject: Game {
    /// Games that take the rare paths.
    const RARE: &[&str];

    fn fast(level: Simd) -> impl Engine<Self>;

    /// Random settings, of a full-size game or of any.
    fn settings(rng: &mut Rng, full_size: bool) -> Vec<u8>;

    /// Checks that the right states were shown, and that they are right.
    fn check_states(case: &Case<Self>, naive: &Shown<Self>, fast: &Shown<Self>);

    /// How many states a lane must show of a full-size game that shows `alone` by itself.
    fn fewest_in_a_lane(naive: &Shown<Self>, alone: usize) -> usize;
}

struct Shown<G: Game> {
    outcome: G::Outcome,
    states: Vec<G::State>,
}

fn watch<G: Game>(engine: &impl Engine<G>, case: &Case<G>) -> Shown<G> {
    let mut states = Vec::new();
    let outcome = engine.play_showing(case, &mut |state| states.push(state.clone()));
    Shown { outcome, states }
}

fn engines<G: Subject>() -> impl Iterator<Item = impl Engine<G>> {
    Simd::available().into_iter().map(G::fast)
}

fn shuffled<G: Subject>(rng: &mut Rng) -> Case<G> {
    let mut cards = G::STANDARD_DECK.to_vec();
    rng.shuffle(&mut cards);
    Case::new(&G::settings(rng, true), &cards).unwrap()
}

/// A deck of up to `variety` different values.
fn odd<G: Game>(rng: &mut Rng, settings: &[u8], len: usize, variety: usize) -> Case<G> {
    let values: Vec<_> = (0..variety).map(|_| rng.u8(1..=G::highest_card(settings))).collect();
    let cards: Vec<_> = (0..len).map(|_| values[rng.usize(..variety)]).collect();
    Case::new(settings, &cards).unwrap()
}

fn rare<G: Subject>() -> Vec<Case<G>> {
    G::RARE.iter().map(|case| case.parse().unwrap()).collect()
}

/// Shuffled, odd, small and rare games, in no order.
fn mixed<G: Subject>(seed: u64) -> Vec<Case<G>> {
    let rng = &mut Rng::with_seed(seed);
    let mut cases = rare();
    cases.extend(repeat_with(|| shuffled(rng)).take(60));
    for len in [1, 2, 3, 4, 5, 7, 9, 12, 15, 16, 17, 18, 26, 52] {
        // Enough games of each size to get lanes, with those settings varied that may share them.
        let size = G::settings(rng, false);
        for _ in 0..20 {
            let mut settings = G::settings(rng, false);
            settings.iter_mut().zip(&size).skip(1).take(1).for_each(|(own, &all)| *own = all);
            let variety = rng.usize(1..30);
            cases.push(odd(rng, &settings, len, variety));
        }
    }
    rng.shuffle(&mut cases);
    cases
}

fn check_batch<G: Subject>(cases: &[Case<G>], expected: &[G::Outcome]) {
    for engine in engines::<G>() {
        let outcomes = engine.play_batch(cases);
        assert_eq!(outcomes.len(), cases.len());
        for (index, case) in cases.iter().enumerate() {
            assert_eq!(outcomes[index], expected[index], "{} at {index}: {case}", engine.name());
        }
    }
}

fn naive_outcomes<G: Game>(cases: &[Case<G>]) -> Vec<G::Outcome> {
    G::oracle().play_batch(cases)
}

fn single_games_agree<G: Subject>() {
    for case in mixed::<G>(1) {
        let naive = watch(&G::oracle(), &case);
        for engine in engines::<G>() {
            let fast = watch(&engine, &case);
            assert_eq!(engine.play(&case), naive.outcome, "{}: {case}", engine.name());
            assert_eq!(fast.outcome, naive.outcome, "{}, watched: {case}", engine.name());
            G::check_states(&case, &naive, &fast);
        }
    }
}

fn batches_of_uneven_sizes_agree<G: Subject>() {
    let cases = mixed::<G>(2);
    check_batch(&cases, &naive_outcomes(&cases));

    // No two games of the same size.
    let rng = &mut Rng::with_seed(3);
    let settings = G::settings(rng, true);
    let cases: Vec<Case<G>> = (1..=52).map(|len| odd(rng, &settings, len, 30)).collect();
    check_batch(&cases, &naive_outcomes(&cases));

    // Either side of the smallest batch that gets lanes, in each game, and of full vectors.
    let cases: Vec<Case<G>> = repeat_with(|| shuffled(rng)).take(150).collect();
    let expected = naive_outcomes(&cases);
    for size in [0, 1, 11, 12, 15, 16, 31, 32, 33, 63, 64, 65, 150] {
        check_batch(&cases[..size], &expected[..size]);
    }
}

fn a_rare_game_agrees_in_each_lane<G: Subject>(is_filler: impl Fn(&Case<G>, &G::Outcome) -> bool) {
    let rng = &mut Rng::with_seed(4);
    let played = |case| (case, G::oracle().play(&case));
    let shuffles = repeat_with(|| shuffled::<G>(rng)).map(played);
    let fillers = shuffles.filter(|(case, outcome)| is_filler(case, outcome));
    // The rare games stay in a row, so that going round takes each through every lane.
    let mut games: Vec<_> = rare().into_iter().map(played).chain(fillers).take(LANES).collect();
    for _ in 0..LANES {
        games.rotate_right(1);
        let (cases, expected): (Vec<_>, Vec<_>) = games.iter().cloned().unzip();
        check_batch(&cases, &expected);
    }
}

/// A lane shows what the game shows by itself, for as long as it keeps the game.
fn a_watched_lane_shows_the_states_of_its_game<G: Subject>() {
    let rng = &mut Rng::with_seed(6);
    let cases: Vec<Case<G>> =
        rare().into_iter().chain(repeat_with(|| shuffled(rng))).take(LANES + 8).collect();
    for (at, case) in cases.iter().enumerate() {
        let naive = watch(&G::oracle(), case);
        let by_moment: BTreeMap<_, _> =
            naive.states.iter().map(|state| (state.moment(), state)).collect();
        for engine in engines::<G>() {
            let mut compared = 0;
            let outcomes = engine.play_batch_showing(&cases, at, &mut |state| {
                if let Some(&expected) = by_moment.get(&state.moment()) {
                    assert!(state == expected, "{}, {}: {case}", engine.name(), state.title());
                    compared += 1;
                }
            });
            assert_eq!(outcomes[at], naive.outcome, "{}: {case}", engine.name());
            let alone = watch(&engine, case).states;
            let is_known = |state: &&G::State| by_moment.contains_key(&state.moment());
            assert!(compared >= G::fewest_in_a_lane(&naive, alone.iter().filter(is_known).count()));
        }
    }
}

fn names_give_the_level<G: Subject>(default: impl Engine<G>, exists: impl Fn(Simd) -> bool) {
    let levels = [(Simd::Portable, "portable"), (Simd::Avx2, "avx2"), (Simd::Avx512, "avx512")];
    let available = Simd::available();
    assert_eq!(available[0], Simd::Portable);
    for (index, (level, name)) in levels.into_iter().enumerate() {
        assert_eq!(level.to_string(), name);
        assert_eq!(exists(level), available.get(index) == Some(&level));
    }
    let names: Vec<_> = engines::<G>().map(|engine| engine.name()).collect();
    assert_eq!(names[0], "fast (portable)");
    assert_eq!(names.last(), Some(&default.name()));
}

macro_rules! shared_tests {
    ($game:ty) => {
        #[test]
        fn single_games_agree() {
            super::single_games_agree::<$game>();
        }

        #[test]
        fn batches_of_uneven_sizes_agree() {
            super::batches_of_uneven_sizes_agree::<$game>();
        }

        #[test]
        fn a_watched_lane_shows_the_states_of_its_game() {
            super::a_watched_lane_shows_the_states_of_its_game::<$game>();
        }

        #[test]
        fn names_give_the_level() {
            super::names_give_the_level(Fast::default(), |level| Fast::at(level).is_some());
        }
    };
}

mod ten_twenty_thirty {
    use twindeck::games::ten_twenty_thirty::{Fast, TenTwentyThirty};

    use super::*;

    impl Subject for TenTwentyThirty {
        const RARE: &[&str] = &[
            // Draws: one that starts on the deal that empties a pile, and one with a long cycle.
            "piles=7 cards=9 10 6 6 9 6 3 10 10 7 1 7 7 5 10 5 8 10 7 1 9 10 8 2 4 5 8 10 3 10 1 4 10 4 3 9 10 6 1 10 3 10 2 10 2 10 2 8 4 5 10 10",
            "piles=7 cards=10 6 10 5 8 1 10 1 9 10 10 9 10 10 7 2 10 2 4 3 5 10 3 10 9 3 8 4 1 9 1 10 6 7 10 10 6 10 4 8 10 10 7 6 2 5 5 8 3 4 2 7",
            // A win.
            "piles=7 cards=10 7 6 5 10 2 10 9 10 10 6 6 9 10 10 3 2 8 5 10 10 8 4 1 4 9 7 5 10 4 10 9 3 10 1 10 8 4 6 1 10 2 3 7 3 2 8 7 1 5 10 10",
            // Losses either side of the deal at which the lanes drop a game: 832 and 835.
            "piles=7 cards=10 7 10 9 10 5 10 7 2 9 6 3 2 10 3 10 1 10 8 1 6 10 7 10 2 10 3 2 5 10 10 8 1 9 6 5 7 10 9 4 8 6 10 4 10 4 5 10 3 4 8 1",
            "piles=7 cards=1 5 10 10 4 10 7 9 9 10 9 10 10 6 10 6 4 10 8 10 2 10 4 10 10 10 8 1 3 5 4 7 2 7 3 2 8 6 1 5 5 10 1 7 6 2 10 10 3 8 9 3",
            // A pile of all 52 cards.
            "piles=1 cards=1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1",
            // A win whose pile runs off its shelf first.
            "piles=1 cards=6 9 10 9 5 4 8 4 6 9 4 6 5 10 10 6 6 5 6 6 7 6 4 7 8 6 8 5 8 4 4 8 7 5 7 6 4 7 10 9 8 7 6 5 9 9 9 10 4 4 4 8",
        ];

        fn fast(level: Simd) -> impl Engine<Self> {
            Fast::at(level).unwrap()
        }

        fn settings(rng: &mut Rng, full_size: bool) -> Vec<u8> {
            vec![if full_size { 7 } else { rng.u8(1..=7) }]
        }

        /// Every deal in order, and only a draw plays on.
        fn check_states(case: &Case<Self>, naive: &Shown<Self>, fast: &Shown<Self>) {
            let deals = naive.outcome.deals() as usize;
            assert!(fast.states[..deals] == naive.states[..deals], "{case}");
            assert!(fast.states.iter().map(State::moment).eq(1..=fast.states.len() as u64));
            assert!(fast.states.len() == deals || Self::outcome_kind(&naive.outcome) == "draw");
        }

        /// No pile can run off its shelf in fewer deals than this.
        fn fewest_in_a_lane(_: &Shown<Self>, alone: usize) -> usize {
            alone.min(250)
        }
    }

    shared_tests!(TenTwentyThirty);

    #[test]
    fn a_rare_game_agrees_in_each_lane() {
        super::a_rare_game_agrees_in_each_lane::<TenTwentyThirty>(|_, _| true);
    }
}

mod hit_or_miss {
    use twindeck::games::hit_or_miss::{self as game, Fast, GiveUp, HitOrMiss};

    use super::*;

    impl Subject for HitOrMiss {
        const RARE: &[&str] = &[
            // A stuck hand of 13 that is freed late, which the stall rule gives up on.
            "players=10 ranks=13 give-up=exact cards=5 9 4 12 9 4 2 7 13 10 1 12 3 12 4 11 10 6 1 5 10 5 3 5 13 6 2 6 7 4 8 13 8 1 10 9 8 2 8 3 1 11 2 11 6 3 9 7 13 7 12 11",
            "players=10 ranks=13 give-up=stall cards=5 9 4 12 9 4 2 7 13 10 1 12 3 12 4 11 10 6 1 5 10 5 3 5 13 6 2 6 7 4 8 13 8 1 10 9 8 2 8 3 1 11 2 11 6 3 9 7 13 7 12 11",
            // 611 rounds with no hit.
            "players=10 ranks=13 give-up=exact cards=1 3 4 5 6 7 8 9 10 11 12 13 1 2 3 4 5 6 7 8 9 10 11 12 13 1 2 3 4 5 6 7 8 9 10 11 12 13 1 2 3 4 5 6 7 8 9 10 11 12 13 2",
            // Over 1,500 rounds.
            "players=10 ranks=13 give-up=exact cards=3 10 4 12 7 8 1 12 6 3 2 2 6 11 11 4 10 6 13 9 2 4 9 12 6 7 13 1 1 8 3 3 5 7 5 13 12 9 10 4 5 9 2 11 11 7 5 13 8 8 1 10",
            // The first player hits in every round, and so does everyone else.
            "players=10 ranks=13 give-up=stall cards=1 2 3 4 5 6 7 8 9 10 11 12 13 1 2 3 4 5 6 7 8 9 10 11 12 13 1 2 3 4 5 6 7 8 9 10 11 12 13 1 2 3 4 5 6 7 8 9 10 11 12 13",
        ];

        fn fast(level: Simd) -> impl Engine<Self> {
            Fast::at(level).unwrap()
        }

        fn settings(rng: &mut Rng, full_size: bool) -> Vec<u8> {
            vec![rng.u8(1..=10), if full_size { 13 } else { rng.u8(1..=13) }, rng.u8(0..=1)]
        }

        /// Every hit that the game has under the exact rule, each player's in order.
        fn check_states(case: &Case<Self>, naive: &Shown<Self>, fast: &Shown<Self>) {
            let by_player = |states: &[game::State]| {
                let mut hits = BTreeMap::<_, Vec<_>>::new();
                for state in states.iter().filter(|state| state.hit().is_some()) {
                    hits.entry(state.player()).or_default().push(state.clone());
                }
                hits
            };
            let (naive_hits, hits) = (by_player(&naive.states), by_player(&fast.states));
            assert!(fast.states.iter().all(|state| state.hit().is_some()), "{case}");
            if case.give_up() == GiveUp::Exact || naive.outcome.last_cards().is_some() {
                assert!(hits == naive_hits, "{case}");
            } else {
                let begins_alike = |(player, naive): (_, &Vec<_>)| hits[player].starts_with(naive);
                assert!(naive_hits.iter().all(begins_alike), "{case}");
            }
        }

        /// The later players of a lost game may go unplayed.
        fn fewest_in_a_lane(naive: &Shown<Self>, alone: usize) -> usize {
            if naive.outcome.last_cards().is_some() { alone } else { 0 }
        }
    }

    shared_tests!(HitOrMiss);

    /// Lanes go by players and then by place in the batch, and later players get only won games.
    #[test]
    fn a_rare_game_agrees_in_each_lane() {
        super::a_rare_game_agrees_in_each_lane::<HitOrMiss>(|case, outcome| {
            case.players() == 10 && outcome.last_cards().is_some()
        });
    }

    /// Few ranks and cards put many games within one step of the stall rule's limit.
    #[test]
    fn the_stall_rule_agrees_at_its_limit() {
        let rng = &mut Rng::with_seed(5);
        let mut cases = Vec::<Case<HitOrMiss>>::new();
        for (ranks, len) in [(2, 5), (2, 9), (3, 5), (3, 8), (4, 7), (5, 9), (6, 8)] {
            for _ in 0..400 {
                let settings = [rng.u8(2..=4), ranks, GiveUp::Stall as u8];
                cases.push(odd(rng, &settings, len, 20));
            }
        }
        let expected = naive_outcomes(&cases);
        check_batch(&cases, &expected);
        for (case, expected) in cases.iter().zip(expected) {
            assert_eq!(Fast::default().play(case), expected, "{case}");
        }
    }
}
