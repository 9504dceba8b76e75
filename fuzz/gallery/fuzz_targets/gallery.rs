//! For the scoreboard: all that a `*_standard` target does, and the planted fault too.
#![no_main]

mod planted;

use planted::{Named, PLANTED, Planted, decode};
use twindeck::fuzz::{Seeded, check_fast_engines, mutate_with_seed};
use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::judge::Judged;
use twindeck::{Case, Engine, Game};
use twindeck_fuzz::Reference;

/// Plays every input's own game. It also plays the C++ where a real target would, for the cost.
struct WithReference<G: Game> {
    fault: Named<G>,
    is_reference_chosen: bool,
}

impl<G: Game> Engine<G> for WithReference<G>
where
    Reference: Engine<G>,
{
    fn play(&self, case: &Case<G>) -> G::Outcome {
        if self.is_reference_chosen {
            Reference.play(case);
        }
        self.fault.play(case)
    }

    /// The gallery knows only the exact rule, and Hit or Miss's third setting is the rule.
    fn plays(&self, case: &Case<G>) -> bool {
        Reference.plays(case) && case.settings().get(2).is_none_or(|&rule| rule == 0)
    }

    fn name(&self) -> String {
        self.fault.name()
    }
}

fn check<G: Judged>(bytes: &[u8], fault: fn(&Case<G>) -> G::Outcome)
where
    Reference: Engine<G>,
{
    let Seeded::<G> { case, seed } = decode(bytes);
    check_fast_engines(&[case], seed, |is_reference_chosen| {
        Some(Box::new(WithReference { fault: Named(fault), is_reference_chosen }) as _)
    });
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match *PLANTED {
    Planted::TenTwentyThirty(fault) => check::<TenTwentyThirty>(bytes, fault),
    Planted::HitOrMiss(fault) => check::<HitOrMiss>(bytes, fault),
    Planted::Program => panic!("a program cannot be fuzzed"),
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match *PLANTED {
        Planted::HitOrMiss(_) => mutate_with_seed::<HitOrMiss>(data, size, max_size, seed),
        _ => mutate_with_seed::<TenTwentyThirty>(data, size, max_size, seed),
    }
});
