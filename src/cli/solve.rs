//! `solve`: judge input to judge output, as a stream.

use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::input::Input;
use super::options::{GameName, RuleOption, SimdOption, job_count};
use super::{Status, output};
use crate::diff::play_out;
use crate::games::{HitOrMiss, TenTwentyThirty, hit_or_miss, ten_twenty_thirty};
use crate::judge::{self, Judged};
use crate::model::{Case, Engine, Rules};
use crate::store::FileError;

/// Enough to keep the engines' lanes full, and small enough to stay in the cache.
const BATCH: usize = 4096;
/// The naive engine has no lanes, and its answers should not be long in coming.
const NAIVE_BATCH: usize = 256;
/// More threads than this only wait for the one that parses, and hold memory.
const USEFUL_JOBS: usize = 16;

/// Answer a judge input
#[derive(Args)]
#[command(after_help = "\
Examples:
  twindeck solve 10-20-30 decks.in
  twindeck solve hit-or-miss --give-up stall --engine naive < decks.in
  twindeck solve uva246 --strict test.in > /dev/null    validate a test file")]
pub(super) struct Solve {
    game: GameName,
    /// A judge input or a finding; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The engine that plays
    #[arg(long, default_value = "fast")]
    engine: EngineName,
    #[command(flatten)]
    rule: RuleOption,
    /// Accept only standard decks in the judge's own layout
    #[arg(long)]
    strict: bool,
    /// Play on this many threads; answers stay in order
    #[arg(long, short, value_name = "N", default_value = "1", value_parser = job_count())]
    jobs: usize,
    #[command(flatten)]
    simd: SimdOption,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum EngineName {
    Fast,
    Naive,
}

/// Cases or their answers, from case number `first`, and the error that came after them.
struct Piece<T> {
    first: u64,
    items: Vec<T>,
    error: Option<FileError>,
}

impl Solve {
    pub fn run(self) -> Result<Status> {
        let level = self.simd.levels().pop().expect("every CPU has a level");
        // This loop is as quick as the engines are, so it is compiled for each game.
        match self.game {
            GameName::TenTwentyThirty => {
                solve::<TenTwentyThirty>(&self, ten_twenty_thirty::Fast::on(level))?
            }
            GameName::HitOrMiss => solve::<HitOrMiss>(&self, hit_or_miss::Fast::on(level))?,
        }
        Ok(Status::Clean)
    }
}

fn solve<G: Judged>(options: &Solve, fast: impl Engine<G>) -> Result<()> {
    let (game, path) = (options.game.game(), &options.file);
    let mut input =
        if options.strict { Input::open_strict(game, path)? } else { Input::open(game, path)? };
    let rules = options.rule.or(Rules::AsGiven);
    let batch = if options.engine == EngineName::Fast { BATCH } else { NAIVE_BATCH };
    let mut first = 1;
    let mut read_into = |mut items: Vec<Case<G>>| {
        items.clear();
        items.reserve(batch);
        let mut piece = Piece { first, items, error: None };
        piece.error = input.read_some(&mut piece.items, batch).err();
        if rules != Rules::AsGiven {
            piece.items.iter_mut().for_each(|case| *case = rules.first(case.plain()).typed());
        }
        first += piece.items.len() as u64;
        (!piece.items.is_empty() || piece.error.is_some()).then_some(piece)
    };

    let answer = |piece: &mut Piece<Case<G>>| {
        let outcomes = match options.engine {
            EngineName::Fast => fast.play_batch(&piece.items),
            EngineName::Naive => play_naively(piece, path),
        };
        let (first, error) = (piece.first, piece.error.take());
        Piece { first, items: judge::typed_answers::<G>(first, &outcomes), error }
    };
    let print = |piece: Piece<u8>| {
        output::print(&piece.items)?;
        piece.error.map_or(Ok(()), |error| Err(error.into()))
    };
    if options.jobs == 1 {
        // A fresh buffer for each piece would cost a page fault for every 60 cases.
        let mut buffer = Vec::new();
        while let Some(mut piece) = read_into(buffer) {
            print(answer(&mut piece))?;
            buffer = piece.items;
        }
    } else {
        let pieces = std::iter::from_fn(|| read_into(Vec::new()));
        in_order(options.jobs.min(USEFUL_JOBS), pieces, |mut piece| answer(&mut piece), print)?;
    }
    input.close(path);
    Ok(())
}

/// Stops at a game that is too long, which becomes the piece's error.
fn play_naively<G: Judged>(piece: &mut Piece<Case<G>>, path: &Path) -> Vec<G::Outcome> {
    let mut outcomes = Vec::new();
    for (case, number) in piece.items.iter().zip(piece.first..) {
        match play_out(&case.plain()) {
            Ok((answer, _)) => outcomes.push(answer.outcome::<G>().clone()),
            Err(cause) => {
                piece.error = Some(FileError::about(path, format!("case {number}: {cause}")));
                break;
            }
        }
    }
    outcomes
}

/// Hands items to `jobs` threads in turn and collects them in the same turn, so order is kept and
/// only a few items are ever held.
fn in_order<T: Send, U: Send>(
    jobs: usize,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
    finish: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    thread::scope(|scope| {
        let mut feeds = Vec::new();
        let mut results = Vec::new();
        for _ in 0..jobs {
            let (feed, inbox) = sync_channel(1);
            let (outbox, result) = sync_channel(1);
            let work = &work;
            scope.spawn(move || inbox.iter().try_for_each(|item| outbox.send(work(item))).is_ok());
            feeds.push(feed);
            results.push(result);
        }
        let writer = scope.spawn(move || {
            results.iter().cycle().map_while(|results| results.recv().ok()).try_for_each(finish)
        });
        // A send fails only once the writer has stopped, and the writer gives the reason.
        let _ = items.zip(feeds.iter().cycle()).try_for_each(|(item, feed)| feed.send(item));
        drop(feeds);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
