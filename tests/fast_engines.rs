//! The fast engines against the naive ones.

use twindeck::games::{hit_or_miss, ten_twenty_thirty};
use twindeck::{Case, Engine};

#[test]
fn outcomes_agree() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let (len, ranks) = (rng.usize(1..=52), rng.u8(1..=13));
        let cards: Vec<u8> = (0..len).map(|_| rng.u8(1..=10)).collect();
        let case = Case::new(&[rng.u8(1..=7)], &cards).unwrap();
        let expected = ten_twenty_thirty::Naive.play(&case);
        assert_eq!(ten_twenty_thirty::Fast::default().play(&case), expected, "{case}");
        let cards: Vec<u8> = (0..len).map(|_| rng.u8(1..=ranks)).collect();
        let case = Case::new(&[rng.u8(1..=10), ranks, rng.u8(0..2)], &cards).unwrap();
        let expected = hit_or_miss::Naive.play(&case);
        assert_eq!(hit_or_miss::Fast::default().play(&case), expected, "{case}");
    }
}
