//! Screening, on an engine with made-up lanes.

use super::plan::Screening;
use super::{Budget, Harness, Plan, Rerun, play};
use crate::diff::Engines;
use crate::games::TenTwentyThirty;
use crate::games::ten_twenty_thirty::{Case, Fast, Naive, Outcome, State};
use crate::model::random::{shuffles, shuffles_of};
use crate::model::{Block, Engine, PlainEngine, PlainGame, Source, WatchedLane};
use crate::report::{Header, Report};

/// Lanes that finish only wins, and get the one that takes `wrong` deals wrong.
struct Lanes {
    wrong: u64,
}

impl Engine<TenTwentyThirty> for Lanes {
    fn play(&self, case: &Case) -> Outcome {
        Fast::default().play(case)
    }

    fn play_in_lanes(&self, cases: &[Case], _: Option<WatchedLane<State>>) -> Vec<Option<Outcome>> {
        let in_lane = |case| match self.play(case) {
            Outcome::Win(deals) if deals == self.wrong && cases.len() > 1 => Some(Outcome::Win(0)),
            Outcome::Win(deals) => Some(Outcome::Win(deals)),
            _ => None,
        };
        cases.iter().map(in_lane).collect()
    }

    fn play_batch(&self, cases: &[Case]) -> Vec<Outcome> {
        let outcomes = self.play_in_lanes(cases, None).into_iter().zip(cases);
        outcomes.map(|(outcome, case)| outcome.unwrap_or_else(|| self.play(case))).collect()
    }
}

/// One empty block for lockstep, and then one round of screening on 600 shuffles.
fn screen(engine: Lanes) -> Report {
    let game = PlainGame::of::<TenTwentyThirty>();
    let mut harness =
        Harness::new(Engines::new(game, vec![PlainEngine::new(engine)]), Rerun::Nowhere);
    harness.jobs = 1;
    let only = |cases: usize| {
        let block = Block::new(Source::Uniform, shuffles_of(game, 1).take(cases).collect());
        Box::new(move |nth| (nth == 0).then(|| block.clone()))
    };
    let mut plan = Plan::new(game, Header::default(), Budget::UNLIMITED, only(0));
    plan.screening =
        Some(Screening { blocks: only(600), blocks_in_a_batch: 1, share: 0.01, suite: Vec::new() });
    play(harness, plan, &|_| {})
}

#[test]
fn screening_counts_only_what_the_lanes_finish_and_finds_their_faults() {
    let outcomes = shuffles(1).take(600).map(|case| Naive.play(&case));
    let wins: Vec<_> = outcomes.filter(|outcome| matches!(outcome, Outcome::Win(_))).collect();
    // The oracle gets every game that was handed back.
    let report = screen(Lanes { wrong: 0 });
    assert!(report.passed());
    assert_eq!(
        (report.counts.screened, report.cases()),
        (wins.len() as u64, 600 - wins.len() as u64)
    );

    let report = screen(Lanes { wrong: wins[3].deals() });
    let summary = &report.findings()[0].summary;
    assert!(summary.contains("\"Win : 0\"") && summary.contains("in a batch of 2"), "{summary}");
}
