//! A time and a gate, as they are typed for a command or a bench target.

use std::time::Duration;

use anyhow::{Result, ensure};

/// Such as `500ms` or `2m`. A bare number is seconds.
pub(crate) fn duration(text: &str) -> Result<Duration> {
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(text)?,
    };
    ensure!(
        !duration.is_zero() && duration.as_secs() < 1 << 30,
        "it must be above zero and below 30 years"
    );
    Ok(duration)
}

/// The sign is needed, since `0.05` could mean either.
pub(crate) fn fraction(text: &str) -> Result<f64> {
    let number = text.trim().strip_suffix('%').and_then(|number| number.trim().parse().ok());
    let percent: f64 = number.unwrap_or(f64::NAN);
    ensure!(percent.is_finite() && percent >= 0.0, "expected a percentage such as 5%");
    Ok(percent / 100.0)
}
