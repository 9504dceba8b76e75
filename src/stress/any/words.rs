//! Compares outputs word by word, whatever their spacing.

use bstr::ByteSlice;

#[derive(Clone, Copy)]
pub(super) struct WordRules {
    /// Real numbers may differ by this much, absolutely or relative to the answer's.
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
}

impl WordRules {
    pub fn accept(self, answer: &[u8], printed: &[u8]) -> bool {
        let is_blank = |character: char| character.is_ascii_whitespace();
        let mut printed = printed.fields_with(is_blank);
        let is_matched = |right| printed.next().is_some_and(|word| self.is_same(right, word));
        answer.fields_with(is_blank).all(is_matched) && printed.next().is_none()
    }

    fn is_same(self, right: &[u8], word: &[u8]) -> bool {
        if right == word || (self.ignores_case && right.eq_ignore_ascii_case(word)) {
            return true;
        }
        let (right, word) = (right.to_str_lossy(), word.to_str_lossy());
        self.tolerance.is_some_and(|tolerance| is_near(tolerance, &right, &word))
    }
}

/// Whether it is negative, and its digits with no leading zeros, however many they are.
fn whole_number(word: &str) -> Option<(bool, &str)> {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let digits = digits.trim_start_matches('0');
    is_whole.then_some((word.starts_with('-') && !digits.is_empty(), digits))
}

fn is_near(tolerance: f64, right: &str, word: &str) -> bool {
    // A large count that is one out is wrong, however small the relative error.
    if let (Some(right), Some(word)) = (whole_number(right), whole_number(word)) {
        return right == word;
    }
    match (right.parse::<f64>(), word.parse::<f64>()) {
        (Ok(right), Ok(word)) if right.is_finite() => {
            // Decimals are not exact, and a difference of just the tolerance must pass.
            let rounding = 4.0 * f64::EPSILON;
            (right - word).abs() <= (tolerance + rounding) * right.abs().max(1.0)
        }
        _ => false,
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
            let rules = WordRules { tolerance: Some(1e-6), ignores_case: false };
            assert_eq!(rules.accept(answer.as_bytes(), printed.as_bytes()), is_right, "{printed}");
        }
    }

    #[test]
    fn whole_numbers_of_any_length_must_be_equal() {
        let rules = WordRules { tolerance: Some(1e-6), ignores_case: false };
        let long = |last: &str| "8".repeat(47) + last;
        assert!(!rules.accept(long("1").as_bytes(), long("2").as_bytes()));
        assert!(rules.accept(b"0 7", b"-0 +007") && !rules.accept(b"7", b"-7"));
    }

    #[test]
    fn kattis_ignores_letter_case_and_line_breaks_but_not_digits() {
        let rules = WordRules { tolerance: None, ignores_case: true };
        assert!(rules.accept(b"NaN Yes 1\n", b"nan\nYES\n1") && !rules.accept(b"1.0", b"1.00"));
    }
}
