//! For the scoreboard: all that a `*_standard` target does, and the planted fault too.
#![no_main]

mod planted;

use planted::{Named, PLANTED, Planted, mutate, standard};
use twindeck::fuzz::check_fast_engines_and;
use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::{Case, Engine, Game};
use twindeck_fuzz::Reference;

/// Takes the C++ reference's place, and still plays it, so that the cost is a real target's.
struct AfterReference<G: Game>(Named<G>);

impl<G: Game> Engine<G> for AfterReference<G>
where
    Reference: Engine<G>,
{
    fn play(&self, case: &Case<G>) -> G::Outcome {
        let right = Reference.play(case);
        // The gallery knows only the exact rule, and Hit or Miss's third setting is the rule.
        if case.settings().get(2).is_some_and(|&rule| rule != 0) {
            right
        } else {
            self.0.play(case)
        }
    }

    fn plays(&self, case: &Case<G>) -> bool {
        Reference.plays(case)
    }

    fn name(&self) -> String {
        self.0.name()
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match *PLANTED {
    Planted::TenTwentyThirty(fault) => {
        check_fast_engines_and(&standard(bytes), AfterReference(Named::<TenTwentyThirty>(fault)));
    }
    Planted::HitOrMiss(fault) => {
        check_fast_engines_and(&standard(bytes), AfterReference(Named::<HitOrMiss>(fault)));
    }
    Planted::Program => panic!("a program cannot be fuzzed"),
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
