use twindeck::games::{TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use twindeck::{Check, Engine, Game, Report, State};

use crate::support::faults::hit_or_miss::Fault as HitFault;
use crate::support::faults::ten_twenty_thirty::Fault;
use crate::support::*;

/// The report on one fault, without the parts that change from run to run.
fn finding<G: Game>(engine: impl Engine<G>) -> (Report, String) {
    let folder = Folder::new();
    let report = plain_check(engine, &folder.path("findings")).run().unwrap();
    let text = finding_text(&report, &folder);
    (report, text)
}

fn shrinks_to_a_dozen_cards<G: Game>(name: &str, engine: impl Engine<G>) {
    let (report, text) = finding(engine);
    let [case] = report.failing_cases::<G>()[..] else {
        panic!("one fault is one finding:\n{report}")
    };
    assert!(case.cards().len() <= 12, "{report}");
    snapshot!(format!("cli/report-{name}"), text);
}

#[test]
fn common_faults_shrink_and_show_the_first_wrong_move() {
    shrinks_to_a_dozen_cards("rule-order", Showing(Fault::RulesSwapped));
    shrinks_to_a_dozen_cards("rule-order-outcomes-only", Fault::RulesSwapped);
    shrinks_to_a_dozen_cards("draw-count", Showing(Fault::DrawOffByOne));
    shrinks_to_a_dozen_cards("count-runs-on", Showing(HitFault::CountRunsWhileEmpty));
    shrinks_to_a_dozen_cards("count-runs-on-outcomes-only", HitFault::CountRunsWhileEmpty);
}

#[test]
fn a_pile_has_the_same_number_in_moves_traces_and_reports() {
    struct WrongOnTwoPiles;
    impl Engine<TenTwentyThirty> for WrongOnTwoPiles {
        fn play(&self, case: &ten_twenty_thirty::Case) -> ten_twenty_thirty::Outcome {
            Fault::None.play(case)
        }

        fn play_showing(
            &self,
            case: &ten_twenty_thirty::Case,
            show: &mut dyn FnMut(&ten_twenty_thirty::State),
        ) -> ten_twenty_thirty::Outcome {
            ten_twenty_thirty::Naive.play_showing(case, &mut |state| {
                let wrong = ten_twenty_thirty::State::new(state.moment(), [1], state.piles(), 0);
                show(if state.piles().len() == 2 { &wrong } else { state });
            })
        }
    }
    let (folder, sample) = (Folder::new(), case_file("10-20-30", "sample.in"));
    folder.write("first.in", sample.lines().take(2).collect::<Vec<_>>().join("\n"));
    let gone = |options: &str| -> Vec<String> {
        let text = folder.run(&format!("trace 10-20-30 first.in {options}")).exits(0).out;
        text.lines()
            .filter_map(|line| Some(line.strip_suffix(" is gone")?.rsplit(' ').next()?.into()))
            .collect()
    };
    let in_order = gone("");
    assert!(in_order.len() == 7 && in_order == gone("--moves"));

    let report =
        Check::new(WrongOnTwoPiles).replay(folder.path("first.in")).run().unwrap().to_string();
    let (_, last_table) = report.rsplit_once("\nafter deal").unwrap();
    let piles =
        last_table.lines().filter_map(|line| line.trim().strip_prefix("pile ")?.split(' ').next());
    let mut last_two = in_order[5..].to_vec();
    last_two.sort();
    assert!(piles.eq(&last_two) && last_two != ["1", "2"], "{report}");
}

#[test]
fn right_engines_pass_on_every_legal_case() {
    let folder = Folder::new();
    Check::new(Showing(Fault::None)).cases(3000).findings(folder.path("")).assert();
    Check::new(Showing(HitFault::None)).cases(3000).findings(folder.path("")).assert();
    Check::new(hit_or_miss::Fast::default())
        .every_legal_case()
        .cases(3000)
        .findings(folder.path(""))
        .assert();
}

#[test]
fn a_fault_that_cancels_out_is_caught() {
    assert!(finding(CancelsOut).1.contains("the difference cancels out"));
}

/// Right alone, and wrong in a batch's fifth place.
struct WrongLane;

impl Engine<TenTwentyThirty> for WrongLane {
    fn play(&self, case: &ten_twenty_thirty::Case) -> ten_twenty_thirty::Outcome {
        Fault::None.play(case)
    }

    fn play_batch(&self, cases: &[ten_twenty_thirty::Case]) -> Vec<ten_twenty_thirty::Outcome> {
        cases
            .iter()
            .enumerate()
            .map(|(lane, case)| {
                if lane == 4 { Fault::RulesSwapped } else { Fault::None }.play(case)
            })
            .collect()
    }
}

#[test]
fn a_fault_in_one_lane_is_cut_to_the_shortest_batch() {
    let folder = Folder::new();
    let report = plain_check(WrongLane, &folder.path("")).cases(2048).run().unwrap();
    assert_eq!(report.failing_cases::<TenTwentyThirty>().len(), 5, "{report}");
    assert!(report.to_string().contains("for case 5 in a batch of 5"));
}

#[test]
fn any_two_engines_can_be_compared() {
    let folder = Folder::new();
    let compare = |old, new| {
        plain_check(Showing(new), &folder.path(&format!("{old:?}")))
            .against(Showing(old))
            .run()
            .unwrap()
    };
    assert!(compare(Fault::RulesSwapped, Fault::RulesSwapped).passed());
    assert!(compare(Fault::None, Fault::RulesSwapped).to_string().contains("first differs"));
    plain_check(Showing(HitFault::None), &folder.path(""))
        .against(hit_or_miss::Fast::default())
        .assert();
}

struct StandardOnly;

impl Engine<TenTwentyThirty> for StandardOnly {
    fn play(&self, case: &ten_twenty_thirty::Case) -> ten_twenty_thirty::Outcome {
        assert!(case.is_standard());
        Fault::RulesSwapped.play(case)
    }

    fn plays(&self, case: &ten_twenty_thirty::Case) -> bool {
        case.is_standard()
    }
}

#[test]
fn shrinking_keeps_to_the_cases_that_an_engine_plays() {
    let (report, text) = finding(StandardOnly);
    assert!(
        text.starts_with("WA")
            && report.failing_cases::<TenTwentyThirty>().iter().all(|case| case.is_standard())
    );
}

#[test]
#[should_panic(expected = "first differs from naive")]
fn assert_panics_with_the_report() {
    plain_check(Showing(Fault::RulesSwapped), &Folder::new().path("")).assert();
}
