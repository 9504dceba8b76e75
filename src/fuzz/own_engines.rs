//! The check behind this repository's `*_standard`, `*_any` and `*_batch` targets.

use super::choices::Choices;
use super::tally;
use super::target::{Checked, Neighbours, Target};
use crate::diff::isolate::Role;
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Rules};
use crate::report::Owner;
use crate::simd::Simd;

/// Checks a built-in game's fast engine against the naive one, at a level and under a rule that
/// the input chooses. A single case is played among neighbours too, whose outcomes in the lanes are
/// held to the one-game path's. `reference` is told whether the input chooses the C++, and gives an
/// engine to hold to the naive one's outcome.
#[doc(hidden)]
pub fn check_fast_engines<G: Judged>(
    cases: &[Case<G>],
    seed: u64,
    reference: impl Fn(bool) -> Option<Box<dyn Engine<G>>>,
) {
    let levels = Simd::available();
    let choices = Choices::of(&cases[cases.len() / 2], seed, levels.len());
    let mut engines = judge::engines(&levels[choices.level..=choices.level]);
    engines.reference = reference(choices.asks_the_reference);
    let target = Target::new(engines, Owner::Twindeck);
    tally::open::<G>(|| subject(&levels, reference(true).as_deref()));
    let [case] = cases else { return target.check_together(cases) };

    // A deck of the hard suite may be the only one to show a fault, and under one rule alone.
    let variants = match case.is_standard() {
        true if tally::is_in_the_suite(case) => Rules::All.apply(*case),
        true => vec![choices.case],
        false => vec![*case],
    };
    let mut checked = Checked::default();
    for variant in variants {
        let neighbours = Neighbours {
            seed,
            watches_its_lane: choices.watches_its_lane,
            second_opinion: (Role::Checked(0), &*target.engines.checked[0]),
        };
        let earlier_neighbours = checked.neighbours;
        checked = target.check(&variant, Some(neighbours));
        checked.neighbours += earlier_neighbours;
    }
    target.count(case, checked);
}

/// Such as `fast (portable, avx2) and the C++ reference against naive, under both give-up rules`.
fn subject<G: Judged>(levels: &[Simd], reference: Option<&dyn Engine<G>>) -> String {
    let mut subject =
        format!("fast ({})", Vec::from_iter(levels.iter().map(Simd::to_string)).join(", "));
    subject.extend(reference.map(|reference| format!(" and {}", reference.name())));
    subject += " against naive";
    let rules = G::SETTINGS.iter().filter(|setting| setting.is_rule());
    subject.extend(rules.map(|rule| format!(", under both {} rules", rule.name)));
    subject
}
