//! The games under snapshot. The naive engine writes each text, and every other engine must give
//! the same. One that does not adds lines with a `!`, and those fail the test even once accepted.

mod support;

use std::collections::HashSet;
use std::fs;

use twindeck::games::hit_or_miss::{self, GiveUp};
use twindeck::games::{HitOrMiss, TenTwentyThirty, ten_twenty_thirty};
use twindeck::judge::{self, Judged};
use twindeck::snapshot::{games, moves};
use twindeck::{Case, Engine, Game, Simd};

use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::faults::{self, Planted, Solution};
use crate::support::*;

/// The first differing move is worked out for this many of an engine's shortest wrong games.
const MOVES_SHOWN: usize = 3;
/// Enough games for either engine to use its lanes.
const BATCH: usize = 16;

/// What the tests need to know about a game.
trait Subject: Judged {
    fn fast_engines() -> Vec<impl Engine<Self>>;

    fn under(case: Case<Self>, _rule: &str) -> Case<Self> {
        case
    }
}

impl Subject for TenTwentyThirty {
    fn fast_engines() -> Vec<impl Engine<Self>> {
        Simd::available().into_iter().filter_map(ten_twenty_thirty::Fast::at).collect()
    }
}

impl Subject for HitOrMiss {
    fn fast_engines() -> Vec<impl Engine<Self>> {
        Simd::available().into_iter().filter_map(hit_or_miss::Fast::at).collect()
    }

    fn under(case: Case<Self>, rule: &str) -> Case<Self> {
        case.with_give_up(if rule == "stall" { GiveUp::Stall } else { GiveUp::Exact })
    }
}

fn references<G: Game>() -> impl Iterator<Item = Reference> {
    REFERENCES.into_iter().filter(|reference| reference.game == G::NAME)
}

fn key<G: Game>(case: &Case<G>) -> String {
    sha1_smol::Sha1::from(case.to_string()).digest().to_string()[..8].to_owned()
}

/// An engine's lanes, playing a game among copies of itself.
struct InLanes<E>(E);

impl<G: Game, E: Engine<G>> Engine<G> for InLanes<E> {
    fn play(&self, case: &Case<G>) -> G::Outcome {
        self.0.play_batch(&[*case; BATCH]).swap_remove(0)
    }

    fn play_showing(&self, case: &Case<G>, show: &mut dyn FnMut(&G::State)) -> G::Outcome {
        self.0.play_batch_showing(&[*case; BATCH], 0, show).swap_remove(0)
    }
}

/// The first line in which two texts differ, from each.
fn first_difference(right: &str, wrong: &str) -> Option<[String; 2]> {
    let mut pairs = right.lines().chain(["(nothing)"]).zip(wrong.lines().chain(["(nothing)"]));
    pairs
        .find(|(right, wrong)| right != wrong)
        .map(|(right, wrong)| [right, wrong].map(str::to_owned))
}

/// The `!` lines for an engine whose text for the suite is not the naive one's.
fn disagreements<G: Subject>(engine: impl Engine<G>, naive_text: &str) -> Vec<String> {
    let suite = twindeck::hard_suite::<G>();
    let (name, text) = (engine.name(), games(&engine, &suite));
    let pairs = text.lines().zip(naive_text.lines()).filter(|(own, naive)| own != naive);
    let mut wrong: Vec<Vec<&str>> = pairs.map(|(own, _)| own.split(" | ").collect()).collect();
    let length =
        |fields: &Vec<&str>| fields[3].replace(',', "").split(' ').next()?.parse::<u32>().ok();
    wrong.sort_by_key(length);
    let mut lines: Vec<_> = wrong
        .iter()
        .map(|fields| format!("{} ! {name} | {} | {}", fields[0], fields[2], fields[3]))
        .collect();

    let lanes = InLanes(engine);
    for fields in wrong.iter().take(MOVES_SHOWN) {
        let case = *suite.iter().find(|case| key(case) == fields[0]).unwrap();
        let differing = references::<G>().find_map(|reference| {
            let case = G::under(case, reference.rule);
            let right = moves(&G::oracle(), &case);
            first_difference(&right, &moves(&lanes.0, &case))
                .or_else(|| first_difference(&right, &moves(&lanes, &case)))
        });
        if let Some([right, wrong]) = differing {
            lines.push(format!("{} ! {name} | naive has | {right}", fields[0]));
            lines.push(format!("{} ! {name} | this has  | {wrong}", fields[0]));
        }
    }
    lines
}

/// Each C++ reference's answers for the cases, beside the naive engine's, where they differ.
fn reference_disagreements<G: Subject>(reference: &Reference, cases: &[Case<G>]) -> Vec<String> {
    if !has("c++") {
        return Vec::new();
    }
    let printed = answers_of(&reference.built(), &judge::write_input(cases).unwrap());
    let outcomes = cases.iter().map(|&case| G::oracle().play(&G::under(case, reference.rule)));
    let expected = judge::write_answers::<G>(&outcomes.collect::<Vec<_>>());
    let mut printed = printed.lines();
    let mut lines = Vec::new();
    for (case, expected) in cases.iter().zip(expected.lines()) {
        let line = printed.next().unwrap_or("(nothing)");
        if line != expected {
            let answer = line.strip_prefix("Case ").and_then(|rest| rest.split_once(": "));
            let answer = answer.map_or(line, |(_, answer)| answer);
            lines.push(format!("{} ! reference/{}.cpp | {answer}", key(case), reference.name));
        }
    }
    lines
}

/// Puts each `!` line under its deck's.
fn with_disagreements(naive_text: &str, disagreements: &[String]) -> String {
    let mut lines: Vec<_> =
        naive_text.lines().chain(disagreements.iter().map(String::as_str)).collect();
    lines.sort_by_key(|line| &line[..8]);
    lines.join("\n")
}

/// Compares all the snapshots, and then fails if any holds a disagreement.
fn hold(texts: Vec<(String, String)>) {
    let marked =
        texts.iter().flat_map(|(_, text)| text.lines()).filter(|line| line.contains(" ! "));
    let marked: Vec<_> = marked.map(str::to_owned).collect();
    texts.iter().for_each(|(name, text)| snapshot!(name, text));
    assert!(
        marked.is_empty(),
        "engines disagree on {} lines, such as:\n{}",
        marked.len(),
        marked[0]
    );
}

fn rare_games<G: Subject>() {
    let suite = twindeck::hard_suite::<G>();
    assert_eq!(suite.iter().map(key).collect::<HashSet<_>>().len(), suite.len());
    let naive_text = games(&G::oracle(), &suite);
    let mut marked = Vec::new();
    for engine in G::fast_engines() {
        marked.extend(disagreements(engine, &naive_text));
    }
    for reference in references::<G>() {
        marked.extend(reference_disagreements(&reference, &suite));
    }
    hold(vec![(format!("hard-suite/{}", G::NAME), with_disagreements(&naive_text, &marked))]);
}

#[test]
fn the_rare_games_of_ten_twenty_thirty() {
    rare_games::<TenTwentyThirty>();
}

#[test]
fn the_rare_games_of_hit_or_miss() {
    rare_games::<HitOrMiss>();
}

/// The judge's output for each file under each rule, byte for byte while all engines agree.
fn answers<G: Subject>() -> Vec<(String, String)> {
    let mut texts = Vec::new();
    for reference in references::<G>() {
        for file in ["sample", "known-faults"] {
            let given = cases::<G>(&format!("{file}.in"));
            let cases: Vec<_> = given.iter().map(|&case| G::under(case, reference.rule)).collect();
            let expected = G::oracle().play_batch(&cases);
            let mut text = judge::write_answers::<G>(&expected);
            for engine in G::fast_engines() {
                let (name, lanes) = (engine.name(), InLanes(engine));
                for (index, case) in cases.iter().enumerate() {
                    let answer = |moves: String| moves.lines().last().unwrap().to_owned();
                    for (path, own) in
                        [("alone", moves(&lanes.0, case)), ("in a batch", moves(&lanes, case))]
                    {
                        if answer(own.clone()) != expected[index].to_string() {
                            text +=
                                &format!("case {} ! {name} | {path}: {}\n", index + 1, answer(own));
                        }
                    }
                }
            }
            text.extend(
                reference_disagreements(&reference, &given).into_iter().map(|line| line + "\n"),
            );
            texts.push((format!("samples/answers-{}-{file}-{}", G::NAME, reference.rule), text));
        }
    }
    texts
}

#[test]
fn the_answers_to_the_samples_and_the_known_faults() {
    hold([answers::<TenTwentyThirty>(), answers::<HitOrMiss>()].concat());
}

fn sample_moves<G: Subject>() -> Vec<(String, String)> {
    let mut texts = Vec::new();
    for (case, number) in judge::sample::<G>().iter().zip(1..) {
        let right = moves(&G::oracle(), case);
        assert!(right.lines().all(|line| line.len() <= 100));
        let mut text = right.clone();
        for engine in G::fast_engines() {
            let (name, lanes) = (engine.name(), InLanes(engine));
            for (path, own) in
                [("alone", moves(&lanes.0, case)), ("in a batch", moves(&lanes, case))]
            {
                if let Some([right, wrong]) = first_difference(&right, &own) {
                    text += &format!("moves ! {name} | {path}: \"{wrong}\" for \"{right}\"\n");
                }
            }
        }
        texts.push((format!("samples/moves-{}-sample-{number}", G::NAME), text));
    }
    texts
}

#[test]
fn the_samples_move_by_move() {
    hold([sample_moves::<TenTwentyThirty>(), sample_moves::<HitOrMiss>()].concat());
}

/// Whether the committed snapshot has this engine's line for the case.
fn is_under_snapshot<G: Game>(engine: &impl Engine<G>, case: &Case<G>) -> bool {
    let committed =
        fs::read_to_string(in_repo(&format!("snapshots/hard-suite/{}.snap", G::NAME))).unwrap();
    committed.contains(games(engine, &[*case]).trim_end())
}

/// The gallery knows only the exact rule, and the other is played rightly.
fn changes_a_line<G: Subject>(fault: Solution<G>) -> bool {
    let engine = move |case: &Case<G>| {
        if G::under(*case, "exact") == *case { fault(case) } else { G::scout().play(case) }
    };
    let is_right = |case: &Case<G>| {
        let played = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| fault(case)));
        played.is_ok_and(|outcome| outcome == G::scout().play(case))
    };
    let wrong = twindeck::hard_suite().into_iter().find(|case| !is_right(case));
    wrong.is_some_and(|case| {
        is_under_snapshot(&G::oracle(), &case) && !is_under_snapshot(&engine, &case)
    })
}

/// Made in both engines, a fault would be in the naive engine's own text.
#[test]
fn each_engine_fault_of_the_gallery_would_change_one() {
    let mut unseen = faults::all();
    unseen.retain(|fault| match fault.planted {
        Planted::TenTwentyThirty(engine) => !changes_a_line::<TenTwentyThirty>(engine),
        Planted::HitOrMiss(engine) => !changes_a_line::<HitOrMiss>(engine),
        Planted::Program => false,
    });
    assert_eq!(Vec::from_iter(unseen.iter().map(|fault| fault.story)), [""; 0]);
}

#[test]
fn other_play_with_the_same_answer_would_change_one() {
    let case = twindeck::hard_suite::<HitOrMiss>()[3];
    let [right, other] = [games(&hit_or_miss::Naive, &[case]), games(&CancelsOut, &[case])];
    assert_eq!(right.rsplit_once(' ').unwrap().0, other.rsplit_once(' ').unwrap().0);
    assert!(
        is_under_snapshot(&hit_or_miss::Naive, &case) && !is_under_snapshot(&CancelsOut, &case)
    );
    let [_, wrong] =
        first_difference(&moves(&hit_or_miss::Naive, &case), &moves(&CancelsOut, &case)).unwrap();
    assert!(wrong.contains("next count is wrongly"), "{wrong}");
}

/// Both rules take a 6, an 8 and a 6 here, and leave the other two cards in different orders.
#[test]
fn the_first_changed_line_is_the_first_wrong_move() {
    let case: ten_twenty_thirty::Case = "piles=1 cards=6 8 1 8 6".parse().unwrap();
    let [right, wrong] =
        [Fault::None, Fault::RulesSwapped].map(|fault| moves(&Showing(fault), &case));
    assert_eq!(right, moves(&Fault::None, &case));
    assert_eq!(
        first_difference(&right, &wrong).unwrap(),
        ["deal 5: pile 1 gives up 6 8 6 by rule 1", "deal 5: pile 1 gives up 6 8 6 by rule 2"]
    );
}

#[test]
fn a_disagreement_names_the_engine_and_the_deck_and_cannot_be_accepted() {
    let suite = twindeck::hard_suite::<TenTwentyThirty>();
    let naive_text = games(&ten_twenty_thirty::Fast::default(), &suite);
    let marked = disagreements(Showing(Fault::CascadeOf10), &naive_text);
    let deck = suite.iter().find(|case| marked[0].starts_with(&key(case))).unwrap();
    assert!(marked[0].contains(" ! engine | "), "{marked:#?}");
    assert_ne!(moves(&Showing(Fault::CascadeOf10), deck), moves(&Fault::None, deck));
    assert!(marked.iter().any(|line| line.contains("naive has | deal")), "{marked:#?}");

    // As if it had been accepted: the text matches its snapshot, and has a `!` line.
    let accepted = fs::read_to_string(in_repo("snapshots/cli/accepted-disagreement.snap")).unwrap();
    let text = accepted.rsplit("---\n").next().unwrap().to_owned();
    let failure =
        std::panic::catch_unwind(|| hold(vec![("cli/accepted-disagreement".to_owned(), text)]));
    assert!(failure.unwrap_err().downcast_ref::<String>().unwrap().starts_with("engines disagree"));
}
