//! Prints the scoreboard, whose totals are in docs/figures.md: how soon each method finds each planted fault.
//! Arguments keep only the faults whose name or origin contains one of them.

#[path = "../tests/gallery/faults.rs"]
#[allow(dead_code, reason = "only tests use the solutions without a fault")]
mod faults;
#[path = "../tests/gallery/programs.rs"]
mod programs;

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use faults::{Entry, Named, Origin, PLANTED_NAME, Planted, Solution};
use twindeck::games::{HitOrMiss, TenTwentyThirty};
use twindeck::judge::{self, Judged};
use twindeck::{Case, Check, Engine};

/// What every method gets for an engine's fault, on one core.
const BUDGET: Duration = Duration::from_secs(20);
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const ENGINE_METHODS: [&str; 5] =
    ["`cargo fuzz run`", "your own target", "`twindeck::check`", "libFuzzer alone", "shuffles"];

/// Seconds until the fault is found, or `None` for a miss.
type Score = Option<f64>;

struct Row {
    fault: Entry,
    in_sample: bool,
    scores: Vec<Score>,
}

fn main() {
    let filters: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let mut faults = faults::all();
    faults.retain(|fault| {
        let words = format!("{} {:?} {}", fault.name, fault.origin, kind_of(fault));
        filters.is_empty() || filters.iter().any(|filter| words.contains(filter))
    });
    let (programs, engines): (Vec<_>, Vec<_>) =
        faults.into_iter().partition(|fault| matches!(fault.planted, Planted::Program));
    if !engines.is_empty() {
        let fuzzers = ["gallery", "gallery_outside"].map(build_fuzzer);
        // Many faults are panics, and counting them should be quiet.
        panic::set_hook(Box::new(|_| {}));
        print_table(
            &ENGINE_METHODS,
            &one_to_a_core(engines, |fault| score_engine(fault, &fuzzers)),
        );
    }
    if !programs.is_empty() {
        let rows: Vec<_> = programs.into_iter().map(score_program).collect();
        print_table(&["`stress`", "`stress --uniform`"], &rows);
    }
}

fn kind_of(fault: &Entry) -> &'static str {
    if matches!(fault.planted, Planted::Program) { "Programs" } else { "Engines" }
}

fn one_to_a_core(faults: Vec<Entry>, score: impl Fn(Entry) -> Row + Sync) -> Vec<Row> {
    let queue = std::sync::Mutex::new(faults.into_iter().enumerate());
    let next = || queue.lock().unwrap().next();
    let work = || Vec::from_iter(std::iter::from_fn(next).map(|(at, fault)| (at, score(fault))));
    let mut rows: Vec<_> = thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    rows.sort_by_key(|&(at, _)| at);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn print_table(methods: &[&str], rows: &[Row]) {
    println!(
        "| game | fault | {} | sample |\n|{}",
        methods.join(" | "),
        "---|".repeat(methods.len() + 3)
    );
    let mut totals = Vec::new();
    let mut spreads = Vec::new();
    for column in 0..methods.len() {
        let mut times = Vec::from_iter(rows.iter().filter_map(|row| row.scores[column]));
        times.sort_by(f64::total_cmp);
        totals.push(format!("**{}**", times.len()));
        let [median, quickest, slowest] = [times.get(times.len() / 2), times.first(), times.last()]
            .map(|time| cell(time.copied()));
        spreads.push(format!("{median} ({quickest} to {slowest})"));
    }
    let in_sample = rows.iter().filter(|row| row.in_sample).count();
    println!("| | **found, of {}** | {} | **{in_sample}** |", rows.len(), totals.join(" | "));
    println!("| | median find, and range | {} | |", spreads.join(" | "));
    for Row { fault, in_sample, scores } in rows {
        let mark = match fault.origin {
            Origin::Public => " (public)",
            Origin::Known => "",
            Origin::HeldOut => " (held out)",
        };
        let cells: Vec<_> = scores.iter().copied().map(cell).collect();
        let sample = if *in_sample { "yes" } else { "-" };
        println!("| {} | {}{mark} | {} | {sample} |", fault.game, fault.story, cells.join(" | "));
    }
    println!();
}

fn cell(score: Score) -> String {
    score.map_or("-".to_owned(), |seconds| format!("{seconds:.1}"))
}

fn score_program(fault: Entry) -> Row {
    let stress = |options: &[&str]| programs::stress(&fault, options);
    let sample_size = if fault.game == "10-20-30" { "3" } else { "2" };
    let in_sample = stress(&["--cases", sample_size]).is_some();
    Row { in_sample, scores: vec![stress(&[]), stress(&["--uniform"])], fault }
}

fn score_engine(fault: Entry, [ours, outside]: &[PathBuf; 2]) -> Row {
    fn in_process<G: Judged>(engine: Solution<G>) -> (bool, Score, Score) {
        let in_sample = judge::sample().iter().any(|case| is_wrong::<G>(engine, case));
        (in_sample, check::<G>(engine), shuffles::<G>(engine))
    }
    let (in_sample, checked, shuffled) = match fault.planted {
        Planted::TenTwentyThirty(engine) => in_process::<TenTwentyThirty>(engine),
        Planted::HitOrMiss(engine) => in_process::<HitOrMiss>(engine),
        Planted::Program => unreachable!("programs have a table of their own"),
    };
    let scores = vec![
        fuzz(&mut Command::new(ours), &fault),
        fuzz(&mut Command::new(outside), &fault),
        checked,
        fuzz(Command::new(outside).env("NO_MUTATOR", "1"), &fault),
        shuffled,
    ];
    eprintln!("{}: {scores:.1?}", fault.name);
    Row { fault, in_sample, scores }
}

fn within_budget(started: Instant) -> Score {
    Some(started.elapsed()).filter(|&time| time <= BUDGET).map(|time| time.as_secs_f64())
}

/// The library's check, with an empty folder for findings.
fn check<G: Judged>(engine: Solution<G>) -> Score {
    let findings = tempfile::tempdir().unwrap();
    let started = Instant::now();
    let check = Check::new(Named::<G>(engine)).jobs(1).time(BUDGET).fail_fast();
    let report = check.findings(findings.path()).run().unwrap();
    within_budget(started).filter(|_| report.to_string().lines().any(blames_the_fault))
}

/// Whether this is a finding's first line, and the planted engine is the one at fault.
fn blames_the_fault(line: &str) -> bool {
    ["WA", "RE", "TLE"]
        .iter()
        .any(|verdict| line.starts_with(&format!("{verdict}: {PLANTED_NAME} ")))
}

fn is_wrong<G: Judged>(engine: Solution<G>, case: &Case<G>) -> bool {
    let right = G::scout().play(case);
    !panic::catch_unwind(panic::AssertUnwindSafe(|| engine(case) == right)).unwrap_or(false)
}

/// Against the fast engine, which is the most that uniform decks can do in the time.
fn shuffles<G: Judged>(engine: Solution<G>) -> Score {
    let started = Instant::now();
    let mut cases = twindeck::shuffles::<G>(1).take_while(|_| started.elapsed() < BUDGET);
    cases.find(|case| is_wrong::<G>(engine, case))?;
    within_budget(started)
}

fn build_fuzzer(target: &str) -> PathBuf {
    let mut build = Command::new("cargo");
    let built = build
        .args(["fuzz", "build", "--sanitizer", "none", "--fuzz-dir", "fuzz/gallery", target])
        .current_dir(ROOT)
        .status();
    assert!(built.is_ok_and(|status| status.success()), "run `cargo install cargo-fuzz` first");
    let folders = fs::read_dir(format!("{ROOT}/fuzz/target")).unwrap();
    let mut paths = folders.map(|folder| folder.unwrap().path().join("release").join(target));
    paths.find(|path| path.is_file()).expect("cargo-fuzz builds in fuzz/target")
}

/// From an empty corpus, until the report is printed.
fn fuzz(fuzzer: &mut Command, fault: &Entry) -> Score {
    let folder = tempfile::tempdir().unwrap();
    fuzzer.args(["-seed=1", &format!("-max_total_time={}", BUDGET.as_secs())]);
    fuzzer.env("FAULT", fault.name).env("RUST_BACKTRACE", "0").current_dir(&folder);
    let started = Instant::now();
    let mut child = fuzzer.stderr(Stdio::piped()).spawn().unwrap();
    let mut score = None;
    for line in BufReader::new(child.stderr.take().unwrap()).split(b'\n') {
        if blames_the_fault(&String::from_utf8_lossy(&line.unwrap())) {
            score = within_budget(started);
        }
    }
    child.wait().unwrap();
    score
}
