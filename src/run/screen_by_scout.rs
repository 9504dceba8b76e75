//! Screens somebody's engine: holds its outcomes to the scout's, many times as fast as the oracle
//! plays.

use super::Campaign;
use super::ledger::Ledger;
use crate::diff::isolate::{Role, lock, protect};
use crate::diff::{Failure, one_game};
use crate::model::{Case, Engine, Game, Source};

pub(super) fn screen<G: Game>(ledger: &Ledger<G>, given: &[Case<G>], source: Source) {
    let Campaign { engines, rules, .. } = &ledger.session.campaign;
    let scout = G::scout();
    let mut cases = Vec::new();
    // A deck is counted once, under however many rules it is played.
    let mut is_counted = Vec::new();
    for &given in given {
        for case in rules.apply(given) {
            if engines.all_play(&case) && scout.plays(&case) {
                cases.push(case);
                is_counted.push(case == rules.first(given));
            }
        }
    }
    let likely = match protect(Role::Helper, &cases, || scout.play_batch(&cases)) {
        Ok(likely) => likely,
        Err(cause) => {
            let failure = Failure::no_outcome(Role::Helper, &engines.name(Role::Helper), cause);
            return ledger.record(failure, &cases);
        }
    };
    for (index, (case, likely)) in cases.iter().zip(&likely).enumerate() {
        if !ledger.may_start(source) {
            return;
        }
        lock(&ledger.coverage).count_screened(source, is_counted[index].into());
        if let Err(failure) = one_game::screen(engines, case, likely) {
            ledger.record(*failure, &[*case]);
        }
    }
}
