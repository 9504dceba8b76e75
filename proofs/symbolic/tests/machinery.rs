//! The machinery must be able to fail.

use symbolic::{Byte, assume, explain_with, prove, theorem, witness};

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
