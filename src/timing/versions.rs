//! The two things that are timed, and one pair of their runs.

use std::time::Instant;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    Old,
    New,
}

/// What both versions are given in one run each.
pub(crate) struct Input<T> {
    /// Says where it comes from, such as `seed 7`.
    pub name: String,
    pub cases: usize,
    pub test: T,
}

/// One whole run of one version.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    /// The time in which it worked or waited for anything but a core.
    pub seconds: f64,
    /// 0 if it is not known.
    pub peak_bytes: u64,
    /// Whether it was seen to use more than one thread.
    pub is_parallel: bool,
}

/// Both versions on the same cases, one just after the other.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pair {
    pub old: Sample,
    pub new: Sample,
    pub cases: usize,
}

pub(crate) trait Versions {
    type Test;
    /// The new version has gone wrong, or the timing cannot go on.
    type Error;

    /// `None` if the old version does not get to the end, so that its time means nothing. With a
    /// `core`, the version runs on that one alone.
    fn run(
        &self,
        version: Version,
        input: &Input<Self::Test>,
        core: Option<usize>,
    ) -> Result<Option<Sample>, Self::Error>;

    /// The clock that the budget runs by.
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn pair(
        &self,
        input: &Input<Self::Test>,
        first: Version,
        core: Option<usize>,
    ) -> Result<Option<Pair>, Self::Error> {
        let (old, new);
        if first == Version::Old {
            old = self.run(Version::Old, input, core)?;
            new = self.run(Version::New, input, core)?;
        } else {
            new = self.run(Version::New, input, core)?;
            old = self.run(Version::Old, input, core)?;
        }
        Ok(old.zip(new).map(|(old, new)| Pair { old, new, cases: input.cases }))
    }
}

impl Pair {
    /// Makes this stand for its own runs and for those of the `other`.
    pub fn add(&mut self, other: Self) {
        self.cases += other.cases;
        for (total, more) in [(&mut self.old, other.old), (&mut self.new, other.new)] {
            total.seconds += more.seconds;
            total.peak_bytes = total.peak_bytes.max(more.peak_bytes);
        }
    }

    pub fn total(pairs: &[Self]) -> Self {
        let mut total = Self::default();
        pairs.iter().for_each(|&pair| total.add(pair));
        total
    }
}
