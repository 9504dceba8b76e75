//! The machinery must be able to fail.

use symbolic::across_lanes::{COMPARISON, assertion, with_answers};
use symbolic::{Bit, Bitmask, Byte, Unknown, assume, explain_with, mask8x32, our_lane};
use symbolic::{prove, theorem, u8x32, witness};

#[test]
#[should_panic(expected = "false claim: adding one makes a byte larger\nthe byte is 255")]
fn a_claim_that_one_value_breaks_is_refuted_with_that_value() {
    theorem("bytes", || {
        let byte = Byte::unknown();
        explain_with(move || format!("the byte is {}", witness(byte)));
        prove("adding one makes a byte larger", byte.is_below(byte + 1));
    });
}

#[test]
#[should_panic(expected = "vacuous")]
fn assumptions_that_cannot_hold_prove_nothing() {
    theorem("bytes", || {
        let byte = Byte::unknown();
        assume(byte.is_below(3) & byte.is(7));
        prove("anything", byte.is(9));
    });
}

/// The operations work bit by bit, so each lane's four pairs of bits will do.
#[test]
fn a_bitmask_computes_as_a_u32() {
    macro_rules! operations {
        ($a:expr, $b:expr) => {
            [$a & $b, $a | $b, $a ^ $b, !$a, $a << 1, $a >> 1, $a << 31, $a >> 31]
        };
    }
    for (lane, bits) in (0..32).flat_map(|lane| (0..4).map(move |bits| (lane, bits))) {
        let (a, b): (u32, u32) = ((bits & 1) << lane, (bits >> 1) << lane);
        theorem("bitmasks", || {
            assume(our_lane().is(lane));
            for (found, expected) in
                operations!(Bitmask::from(a), b).into_iter().zip(operations!(a, b))
            {
                prove("all the bits", found.0.is(expected as usize));
                prove("our bit", found.ours().equals((expected >> lane & 1 == 1).into()));
            }
        });
    }
}

#[test]
#[should_panic(expected = "false claim: our lane is kept\nlane 17")]
fn our_lane_may_be_any() {
    theorem("bitmasks", || {
        let lane = our_lane();
        explain_with(move || format!("lane {}", witness(lane)));
        prove("our lane is kept", (Bitmask::with_ours(Bit::TRUE) & !(1 << 17)).ours());
    });
}

fn unknown_mask() -> mask8x32<Unknown> {
    mask8x32 { simd: Unknown, lane: Bit::unknown() }
}

#[test]
#[should_panic(expected = "false claim: the assertion at")]
fn an_assertion_about_every_lane_must_be_proved() {
    theorem("masks", || assertion(|| unknown_mask().to_bitmask() == 0));
}

#[test]
#[should_panic(expected = "unsupported: `any_true`")]
fn an_assertion_about_some_lane_is_unsupported() {
    theorem("masks", || assertion(|| unknown_mask().any_true()));
}

#[test]
#[should_panic(expected = "unsupported: `reduce_max`")]
fn answers_are_for_one_operation() {
    with_answers(COMPARISON, &[0], || u8x32::splat(Unknown, 1).reduce_max());
}

#[test]
#[should_panic(expected = "unsupported: a branch on `to_bitmask`")]
fn answers_are_for_one_place_in_the_code() {
    let mask = unknown_mask().to_bitmask();
    with_answers(COMPARISON, &[0, 0], || [mask != 0, mask != 1]);
}
