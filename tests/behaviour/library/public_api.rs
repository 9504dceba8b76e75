//! Uses every public item as an outside crate would, with its types spelled out. A release's lines
//! stay as they are: if one stops compiling, users' programs do too.

use std::collections::HashSet;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::time::Duration;

use arbitrary::Arbitrary;
use twindeck::fuzz::{self, AnyCase, Batch, Standard};
use twindeck::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::{
    Case, Check, CheckError, Engine, Game, IllegalCase, Measures, Report, Setting, Simd, State,
};

use crate::support::{Folder, decode};

/// The cards are added up, or under the other rule counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Total;

#[derive(Clone, PartialEq, Eq)]
struct Running {
    cards: u64,
    total: u64,
    is_marked: bool,
}

impl State for Running {
    fn moment(&self) -> u64 {
        self.cards
    }

    fn title(&self) -> String {
        format!("card {}", self.cards)
    }

    fn rows(&self) -> Vec<(String, String)> {
        vec![("total".to_owned(), self.total.to_string())]
    }

    fn player(&self) -> usize {
        0
    }
}

struct Adder;

impl Engine<Total> for Adder {
    fn play(&self, case: &Case<Total>) -> u64 {
        self.play_showing(case, &mut |_| {})
    }

    fn play_showing(&self, case: &Case<Total>, show: &mut dyn FnMut(&Running)) -> u64 {
        let mut state = Running { cards: 0, total: 0, is_marked: false };
        for &card in case.cards() {
            state.cards += 1;
            state.total += if case.settings()[1] == 0 { card.into() } else { 1 };
            show(&state);
        }
        state.total
    }

    fn play_batch(&self, cases: &[Case<Total>]) -> Vec<u64> {
        cases.iter().map(|case| self.play(case)).collect()
    }

    fn plays(&self, _: &Case<Total>) -> bool {
        true
    }

    fn name(&self) -> String {
        "adder".to_owned()
    }
}

impl Game for Total {
    const NAME: &'static str = "total";
    const SETTINGS: &'static [Setting] =
        &[Setting::size("ranks", 1..=4, 4..=4), Setting::rule("score", &["add", "count"])];
    const STANDARD_DECK: &'static [u8] = &[1, 2, 3, 4];
    const OUTCOME_KINDS: &'static [&'static str] = &["total"];
    const HARD_SUITE: &'static str = "highest | total: 4 cards | ranks=4 score=add cards=4 3 2 1\n";
    const HEADLINE_MEASURES: &'static [&'static str] = &["cards"];

    type Outcome = u64;
    type State = Running;

    fn oracle() -> impl Engine<Self> {
        Adder
    }

    fn outcome_kind(_: &u64) -> &'static str {
        "total"
    }

    fn highest_card(settings: &[u8]) -> u8 {
        settings[0]
    }

    fn measure(_: &Case<Self>, _: &u64, states: &[Running], measures: &mut Measures) {
        measures.put("cards", states.len() as u64);
        measures.put_nth("after card #", 1, states[0].total);
    }

    fn scout() -> impl Engine<Self> {
        Adder
    }

    fn promise(outcome: &u64) -> Option<u64> {
        Some(*outcome)
    }

    fn build_case(_seed: u64) -> Option<Case<Self>> {
        Case::new(&[4, 0], &[2, 1, 4, 3]).ok()
    }

    fn search(seed: u64, _games: usize) -> Option<Vec<Case<Self>>> {
        Some(Vec::from_iter(Self::build_case(seed)))
    }

    fn twins(_: &Case<Self>) -> Vec<Case<Self>> {
        Vec::new()
    }
}

fn is_plain_data<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
fn is_a_key<T: Copy + Debug + Eq + Hash>() {}
fn is_an_outcome<T: Copy + Debug + Display + Eq>() {}
fn is_an_error<T: Error + Send + Sync + 'static>() {}
fn is_an_engine<G: Game, T: Engine<G> + Copy + Debug + Default>() {}
fn is_an_input<T: for<'a> Arbitrary<'a> + AsRef<[Case<Total>]> + Clone + Debug>() {}
fn is_stored<T: Default + Display + serde::Serialize + serde::de::DeserializeOwned>() {}
fn is_sent<T: Send + Sync>() {}

const _: fn() = || {
    is_plain_data::<(Case<Total>, Setting, IllegalCase, Measures, Report, Simd)>();
    is_plain_data::<(hit_or_miss::State, hit_or_miss::GiveUp, ten_twenty_thirty::State)>();
    is_a_key::<(Case<Total>, hit_or_miss::HitOrMiss, ten_twenty_thirty::TenTwentyThirty)>();
    is_an_outcome::<hit_or_miss::Outcome>();
    is_an_outcome::<ten_twenty_thirty::Outcome>();
    is_an_outcome::<Simd>();
    is_an_error::<IllegalCase>();
    is_an_error::<CheckError>();
    is_an_engine::<HitOrMiss, hit_or_miss::Naive>();
    is_an_engine::<HitOrMiss, hit_or_miss::Fast>();
    is_an_engine::<TenTwentyThirty, ten_twenty_thirty::Naive>();
    is_an_engine::<TenTwentyThirty, ten_twenty_thirty::Fast>();
    is_an_input::<Standard<Total>>();
    is_an_input::<AnyCase<Total>>();
    is_an_input::<Batch<Total>>();
    is_stored::<Report>();
    is_sent::<Check<Total>>();
    let _: Option<&dyn Engine<Total>> = None;
    let _: fn(Adder) = twindeck::check::<Total>;
    let _: bool = Measures::default() == Measures::default();
};

#[test]
fn a_game_of_ones_own_is_checked_hunted_and_fuzzed() {
    let folder = Folder::new();
    let count = |case: &Case<Total>| case.cards().len() as u64;
    let check: Check<Total> = Check::new(count)
        .against(Adder)
        .seed(1_u64)
        .time(Duration::from_secs(1))
        .cases(10_u64)
        .uniform_only()
        .every_legal_case()
        .fail_fast()
        .hang_limit(Duration::from_secs(60))
        .findings(folder.path("found"));
    let report: Result<Report, CheckError> = check.run();
    let report = report.unwrap();
    let (passed, cases, failing): (bool, u64, Vec<Case<Total>>) =
        (report.passed(), report.cases(), report.failing_cases::<Total>());
    assert!(!passed && cases >= 1 && failing[0].cards() == [2], "{report}");
    let path: PathBuf = folder.path("found");
    let () = Check::new(Adder).replay(path).assert();

    let suite: String = twindeck::hunt::<Total>(1_u64, 1000_u64);
    assert!(suite.contains("total: 4 after card 1"), "{suite}");

    let mut seeds: Vec<Vec<u8>> = fuzz::seeds::<Total>();
    assert_eq!(seeds, [[4, 0, 4, 3, 2, 1]]);
    let size: usize = fuzz::mutate::<Total>(&mut seeds[0], 6_usize, 6_usize, 1_u32);
    let () = fuzz::check::<Total>(&decode::<Standard<Total>>(&seeds[0][..size]), Adder);
    let () = fuzz::compare::<Total>(&decode::<AnyCase<Total>>(&[4, 1, 2, 2]), Adder, count);
    let () = fuzz::check(&decode::<Batch<Total>>(&[1, 1, 4, 0, 3]), Adder);
}

#[test]
fn ten_twenty_thirty_keeps_its_types() {
    use ten_twenty_thirty::{Case, Fast, Naive, Outcome, State};
    let case: Result<Case, IllegalCase> = Case::new(&[1], &[2, 3, 5]);
    let case: twindeck::Case<TenTwentyThirty> = case.unwrap();
    let parts: (&[u8], &[u8], usize, bool) =
        (case.cards(), case.settings(), case.piles(), case.is_standard());
    assert_eq!(parts, (&[2, 3, 5][..], &[1][..], 1, false));
    assert_eq!(case.to_string().parse::<Case>(), Ok(case));
    assert_eq!(HashSet::from([case, case]).len(), 1);

    let fast: Option<Fast> = Fast::at(Simd::Portable);
    let outcome: Outcome = fast.unwrap().play(&case);
    let (Outcome::Win(deals) | Outcome::Loss(deals) | Outcome::Draw(deals)) = Naive.play(&case);
    assert_eq!((outcome, outcome.deals()), (Outcome::Win(3), deals));

    let state = State::new(1_u64, [3_u8, 5], [vec![2_u8]].iter(), 0_usize);
    let (deck, piles): (&[u8], Vec<&[u8]>) = (state.deck(), state.piles().collect());
    assert_eq!((deck, piles, state.piles().len()), (&[3, 5][..], vec![&[2][..]], 1));
    assert_eq!(crate::support::states(&Naive, &case)[0], state);
}

#[test]
fn hit_or_miss_keeps_its_types() {
    use hit_or_miss::{Case, Fast, GiveUp, Naive, Outcome, State};
    let case: Case = Case::new(&[1, 2, 0], &[1, 2]).unwrap().with_give_up(GiveUp::Stall);
    let parts: (usize, u8, GiveUp) = (case.players(), case.ranks(), case.give_up());
    let (GiveUp::Exact | GiveUp::Stall) = parts.2;
    assert_eq!(parts, (1, 2, GiveUp::Stall));

    let levels: Vec<Simd> = Simd::available();
    assert!(levels.iter().all(|level| matches!(level, Simd::Portable | Simd::Avx2 | Simd::Avx512)));
    let outcome: Outcome = Fast::at(levels[0]).unwrap().play(&case);
    let cards: Option<&[u8]> = outcome.last_cards();
    assert_eq!((outcome, cards), (Outcome::win(&[2]), Some(&[2][..])));
    assert_eq!(Outcome::UNWINNABLE.last_cards(), None);

    let state = State::new(1_u64, 0_usize, Some(1_u8), 2_u8, [2_u8]);
    let (hit, hand): (Option<u8>, &[u8]) = (state.hit(), state.hand());
    assert_eq!((hit, hand), (Some(1), &[2][..]));
    assert_eq!(crate::support::states(&Naive, &case)[0], state);
}

#[test]
fn a_test_of_ones_own_can_get_read_and_write_cases() {
    use twindeck::judge::{self, InputError, Judged};

    fn check<G: Judged>() {
        let shuffles: Vec<Case<G>> = twindeck::shuffles::<G>(7_u64).take(300).collect();
        let input: Result<String, IllegalCase> = judge::write_input(&shuffles);
        let input = input.unwrap();
        assert_eq!(
            input,
            crate::support::run(&format!("gen {} --cases 300 --seed 7", G::NAME)).out
        );
        let read: Result<Vec<Case<G>>, InputError> = judge::read_input(input.as_bytes());
        assert_eq!(read.unwrap(), shuffles);
        assert!(judge::read_input::<G>(&b"1 2 x"[..]).unwrap_err().to_string().contains("line 1"));

        let answers: String = judge::write_answers::<G>(&G::oracle().play_batch(&judge::sample()));
        assert_eq!(answers, crate::support::case_file(G::NAME, "sample.ans"));
        let suite: Vec<Case<G>> = twindeck::hard_suite::<G>();
        assert_eq!(suite.len(), G::HARD_SUITE.lines().count());
        assert!(judge::write_input(&[Case::<G>::new(suite[0].settings(), &[1]).unwrap()]).is_err());
    }
    check::<TenTwentyThirty>();
    check::<HitOrMiss>();
    is_an_error::<InputError>();
    let _: fn(Check<Total>) -> Check<Total> = |check| check.jobs(1_usize).without_handlers();
}

const _: fn() = || {
    let _: fn(&mut [u8], usize, usize, u32) -> usize = fuzz::mutate_any::<Total>;
    let _: Vec<u64> = Adder.play_batch_showing(&[], 0_usize, &mut |_: &Running| {});
    fn is_a_strategy(_: impl proptest::strategy::Strategy<Value = Case<Total>>) {}
    is_a_strategy(fuzz::strategies::standard::<Total>());
    is_a_strategy(fuzz::strategies::rare::<Total>());
    is_a_strategy(fuzz::strategies::any_case::<Total>());
};

#[test]
fn a_game_of_ones_own_has_snapshot_text() {
    let cases = twindeck::hard_suite::<Total>();
    let games: String = twindeck::snapshot::games::<Total>(&Adder, &cases);
    let moves: String = twindeck::snapshot::moves::<Total>(&Adder, &cases[0]);
    assert!(games.contains(" | total: 4 cards | 10 / 4 | 4 moves "), "{games}");
    assert!(moves.starts_with("card 1 | total: 4\n") && moves.ends_with("\n10\n"), "{moves}");
}

/// Shows a total of 3 wrongly: in its row, or in a field that no row shows.
struct Slip {
    hides_it: bool,
}

impl Engine<Total> for Slip {
    fn play(&self, case: &Case<Total>) -> u64 {
        Adder.play(case)
    }

    fn play_showing(&self, case: &Case<Total>, show: &mut dyn FnMut(&Running)) -> u64 {
        Adder.play_showing(case, &mut |state| {
            let is_wrong = state.total == 3;
            let total = state.total + u64::from(is_wrong && !self.hides_it);
            show(&Running { total, is_marked: is_wrong && self.hides_it, ..*state });
        })
    }
}

#[test]
fn a_game_of_ones_own_gets_its_deck_and_both_engines_moves() {
    let check = |hides_it| {
        Check::new(Slip { hides_it })
            .cases(50)
            .findings(Folder::new().path(""))
            .run()
            .unwrap()
            .to_string()
    };
    assert!(check(false).contains("trace:    TWINDECK_TRACE=1 TWINDECK_REPLAY="));
    assert!(
        check(true).contains("a field that `State::rows` leaves out")
            && !check(false).contains("leaves out")
    );

    let case: Case<Total> = "ranks=4 score=add cards=1 2 4".parse().unwrap();
    let text = twindeck::snapshot::games(&Slip { hides_it: false }, &[case]);
    assert!(
        text.contains(&format!("deck      | {case}\n")) && text.contains("side_by_side"),
        "{text}"
    );
    let both: String = twindeck::snapshot::side_by_side::<Total>(&Slip { hides_it: false }, &case);
    assert!(
        both.contains("after card 3") && both.contains("[3]") && both.contains("[4]"),
        "{both}"
    );
}
