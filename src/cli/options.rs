//! Arguments that several commands take.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::builder::TypedValueParser;
use clap::{Args, ValueEnum};

use super::output;
use crate::games;
use crate::judge::{BuiltIn, Judged};
use crate::model::{Game, PlainGame, Rules, Shard};
use crate::run::{Budget, all_cores};
use crate::simd::{Cpu, Simd};
use crate::timing::duration;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum GameName {
    /// Also uva246
    #[value(name = games::TenTwentyThirty::NAME, alias = "uva246")]
    TenTwentyThirty,
    /// Also soj1003
    #[value(name = games::HitOrMiss::NAME, alias = "soj1003")]
    HitOrMiss,
}

impl GameName {
    /// The built-in game of this name.
    pub fn of(name: &str) -> Option<Self> {
        Self::from_str(name, false).ok()
    }

    pub fn built_in(self) -> &'static BuiltIn {
        match self {
            Self::TenTwentyThirty => games::TenTwentyThirty::built_in(),
            Self::HitOrMiss => games::HitOrMiss::built_in(),
        }
    }

    pub fn game(self) -> &'static PlainGame {
        self.built_in().game
    }

    pub fn name(self) -> &'static str {
        self.game().name
    }
}

/// What a program is meant to solve.
#[cfg(unix)]
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ProblemName {
    Game(GameName),
    Any,
}

#[cfg(unix)]
impl ValueEnum for ProblemName {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Game(GameName::TenTwentyThirty), Self::Game(GameName::HitOrMiss), Self::Any]
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        let any = clap::builder::PossibleValue::new(crate::report::ANY);
        match self {
            Self::Game(game) => game.to_possible_value(),
            Self::Any => Some(any.help("Another problem, with your own generator or tests")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum GiveUp {
    /// Unwinnable only if the game never ends
    Exact,
    /// The rule of some public solutions, which gives up on some winnable games
    Stall,
}

#[derive(Args)]
pub(super) struct RuleOption {
    /// When Hit or Miss is called unwinnable [default: exact; verify and exhaust play both]
    #[arg(long, value_name = "RULE")]
    pub give_up: Option<GiveUp>,
}

impl RuleOption {
    pub fn asked(&self) -> Option<Rules> {
        self.give_up.map(|rule| Rules::Only(rule as u8))
    }

    pub fn or(&self, default: Rules) -> Rules {
        self.asked().unwrap_or(default)
    }
}

#[derive(Args, Default)]
pub(super) struct SimdOption {
    /// Force the fast engines to portable, avx2 or avx512
    #[arg(long, value_name = "LEVEL", env = "TWINDECK_SIMD", value_parser = simd_level)]
    simd: Option<Simd>,
}

impl SimdOption {
    /// The level asked for, or all that this CPU has, slowest first.
    pub fn levels(&self) -> Vec<Cpu> {
        Cpu::all().filter(|cpu| self.simd.is_none_or(|level| level == cpu.simd)).collect()
    }
}

fn simd_level(name: &str) -> Result<Simd> {
    let levels = Simd::available();
    match levels.iter().find(|level| level.to_string() == name) {
        Some(&level) => Ok(level),
        None => bail!(
            "this CPU has {}",
            levels.iter().map(Simd::to_string).collect::<Vec<_>>().join(", ")
        ),
    }
}

#[derive(Args)]
pub(super) struct BudgetOptions {
    /// Stop after this many cases, counted over all shards
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// Stop after this long, such as 30s or 5m [default: 10s; compare 20s; hunt 60s]
    #[arg(long, value_parser = duration)]
    pub time: Option<Duration>,
    /// Choose the decks [default: drawn and printed]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
}

impl BudgetOptions {
    /// The budget that was asked for, if any.
    pub fn given(&self) -> Option<Budget> {
        self.cases.map(Budget::of_cases).or(self.time.map(Budget::of_time))
    }

    /// The cases that this shard can expect, for showing progress.
    pub fn share(&self, workers: &Workers) -> Option<u64> {
        self.cases.map(|cases| workers.shard().share_of(cases))
    }

    pub fn seed(&self, workers: &Workers) -> Result<u64> {
        ensure!(
            self.seed.is_some() || workers.shard().count == 1,
            "--shard needs --seed, the same for every shard"
        );
        Ok(seed_or_drawn(self.seed))
    }
}

pub(super) fn seed_or_drawn(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        // Small enough to type, and for any JSON reader to hold exactly.
        let seed = fastrand::u32(..).into();
        output::say(&format!("seed {seed}"));
        seed
    })
}

#[derive(Args)]
pub(super) struct Workers {
    /// Use this many threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = job_count())]
    jobs: Option<usize>,
    /// Do only share I of N; `merge` combines the --json reports
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl Workers {
    pub fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(all_cores)
    }

    pub fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }
}

/// As on the judges, `M`, `MB` and a bare number all mean mebibytes.
#[cfg(unix)]
pub(super) fn mebibytes(text: &str) -> Result<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].chars().next().unwrap_or('M').to_ascii_uppercase();
    let (Ok(number), Some(power)) = (number.trim().parse::<f64>(), "BKMGTPE".find(unit)) else {
        bail!("expected a size such as 256M or 1G");
    };
    let bytes = (number * 1024f64.powi(power as i32)) as u64;
    ensure!(bytes >= 1 << 20, "it must be at least 1M");
    Ok(bytes >> 20)
}

pub(super) fn job_count() -> impl TypedValueParser<Value = usize> {
    clap::value_parser!(u16).range(1..=1024).map(usize::from)
}
