//! Compares outputs that hold real numbers.

/// Word by word. Numbers may differ by the tolerance, absolutely or relative to the answer's.
pub(super) fn is_within(tolerance: f64, answer: &[u8], printed: &[u8]) -> bool {
    let [answer, printed] = [answer, printed].map(String::from_utf8_lossy);
    let mut printed = printed.split_ascii_whitespace();
    let is_matched = |right| printed.next().is_some_and(|word| is_near(tolerance, right, word));
    answer.split_ascii_whitespace().all(is_matched) && printed.next().is_none()
}

fn is_near(tolerance: f64, right: &str, word: &str) -> bool {
    // A large count that is one out is wrong, however small the relative error.
    if let (Ok(right), Ok(word)) = (right.parse::<i128>(), word.parse::<i128>()) {
        return right == word;
    }
    match (right.parse::<f64>(), word.parse::<f64>()) {
        (Ok(right), Ok(word)) if right.is_finite() => {
            // Decimals are not exact, and a difference of just the tolerance must pass.
            let rounding = 4.0 * f64::EPSILON;
            (right - word).abs() <= (tolerance + rounding) * right.abs().max(1.0)
        }
        _ => right == word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_numbers_may_differ() {
        for (answer, printed, is_right) in [
            ("Case 1: 0.500000\n", "Case 1:\t0.500001", true),
            ("0.5", "0.500002", false),
            ("3", "3.0000001", true),
            ("1e9", "1000000500", true),
            ("1000000000", "1000000001", false),
            ("0.5", "nan", false),
            ("inf", "5", false),
            ("YES 1.0", "yes 1.0", false),
            ("1.0", "1.0 2.0", false),
            ("1.0 2.0", "1.0", false),
        ] {
            assert_eq!(
                is_within(1e-6, answer.as_bytes(), printed.as_bytes()),
                is_right,
                "{printed}"
            );
        }
    }
}
