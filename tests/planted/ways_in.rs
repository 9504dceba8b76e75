//! Each way in, as a user would call it on the fast engine.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use arbitrary::Unstructured;
use twindeck::fuzz::{self, Batch, Seeded};
use twindeck::games::{hit_or_miss, ten_twenty_thirty};
use twindeck::judge::Judged;
use twindeck::{Check, Comparison, Engine, snapshot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Verify,
    Check,
    Snapshot,
    Comparison,
    Compare,
    Replay,
    ReplayPosition,
    ReplayText,
    FuzzStandard,
    FuzzBatch,
    FuzzPosition,
    FuzzParser,
}

/// A fuzzer's inputs, and the hard suite's decks where a way in is given its cases.
const INPUTS: u32 = 600;

impl Way {
    pub const ALL: [Self; 12] = {
        use Way::*;
        [
            Verify,
            Check,
            Snapshot,
            Comparison,
            Compare,
            Replay,
            ReplayPosition,
            ReplayText,
            FuzzStandard,
            FuzzBatch,
            FuzzPosition,
            FuzzParser,
        ]
    };

    pub fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|way| format!("{way:?}") == name).unwrap()
    }

    /// The command line's ways run `twindeck`, and the library's run this test again.
    pub fn command(self, twindeck: &Path, this_test: &Path, game: &str, folder: &Path) -> Command {
        let run = |arguments: &[&str]| {
            let mut command = Command::new(twindeck);
            command.args(arguments.iter().map(OsStr::new));
            command
        };
        let (cases, solve) = (
            INPUTS.to_string(),
            shlex::try_join([twindeck.to_str().unwrap(), "solve", game]).unwrap(),
        );
        let stored = |target: &str, inputs: Vec<Vec<u8>>| {
            let prefix = if game == "10-20-30" { "ten_twenty_thirty" } else { "hit_or_miss" };
            let corpus = folder.join(format!("corpus/{prefix}_{target}"));
            fs::create_dir_all(&corpus).unwrap();
            (0..).zip(inputs).for_each(|(nth, bytes)| {
                fs::write(corpus.join(format!("crash-{nth}")), bytes).unwrap()
            });
            run(&["replay", "corpus"])
        };
        match self {
            Self::Verify => run(&["verify", game, "--seed", "1", "--cases", &cases]),
            // As in `.ci/compare-revision`, the command that judges has the new version's engine in it.
            Self::Compare => run(&[
                "compare",
                game,
                &format!("env -u FAULT {solve}"),
                &solve,
                "--seed",
                "1",
                "--time",
                "4s",
            ]),
            Self::Replay => {
                fs::write(
                    folder.join("hard.in"),
                    run(&["gen", game, "--hard", "--cases", &cases]).output().unwrap().stdout,
                )
                .unwrap();
                run(&["replay", "hard.in"])
            }
            Self::ReplayPosition => stored("position", (0..INPUTS).map(random_bytes).collect()),
            Self::ReplayText => stored("parser", (0..INPUTS / 10).map(random_bytes).collect()),
            _ => {
                let mut command = Command::new(this_test);
                command.env("WAY", format!("{self:?}")).env("GAME", game);
                command
            }
        }
    }

    pub fn run_here(self, game: &str) {
        match game {
            "10-20-30" => self.run_on(ten_twenty_thirty::Fast::default()),
            _ => self.run_on(hit_or_miss::Fast::default()),
        }
    }

    fn run_on<G: Judged>(self, fast: impl Engine<G> + Copy) {
        let (mut bytes, mut size) = ([0; 256], 0);
        match self {
            Self::Check => {
                Check::new(fast).every_legal_case().cases(INPUTS.into()).fail_fast().assert()
            }
            Self::Snapshot => snapshot::assert_agreed(&snapshot::games(
                &fast,
                &twindeck::hard_suite()[..INPUTS as usize],
            )),
            Self::Comparison => {
                Comparison::new(fast, fast).cases(INPUTS.into()).time(Duration::ZERO).assert()
            }
            Self::FuzzStandard => (0..INPUTS).for_each(|seed| {
                size = fuzz::mutate_with_seed::<G>(&mut bytes, size, 256, seed);
                let input: Seeded<G> = Unstructured::new(&bytes[..size]).arbitrary().unwrap();
                fuzz::check_fast_engines(&[input.case], input.seed, |_| None);
            }),
            Self::FuzzBatch => (0..INPUTS / 2).zip(fuzz::seeds::<G>()).for_each(|(nth, deck)| {
                let bytes = [vec![nth as u8 % 40, 32], deck].concat();
                let input: Batch<G> = Unstructured::new(&bytes).arbitrary().unwrap();
                fuzz::check_fast_engines(input.as_ref(), 0, |_| None);
            }),
            Self::FuzzPosition => {
                (0..INPUTS).for_each(|seed| fuzz::check_position::<G>(&random_bytes(seed)))
            }
            Self::FuzzParser => {
                (0..INPUTS).for_each(|seed| fuzz::check_parser::<G>(&random_bytes(seed)))
            }
            _ => unreachable!("it is a command"),
        }
    }
}

fn random_bytes(seed: u32) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    // Small bytes make positions of few cards, which are the ones that end in every way.
    let highest = rng.choice([1, 7, 31, 255]).unwrap();
    (0..110).map(|_| rng.u8(..=highest)).collect()
}
