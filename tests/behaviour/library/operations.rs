use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{panic, thread};

use arbitrary::{Arbitrary, Unstructured};
use twindeck::Report;
use twindeck::ops::{self, Pair, Search};

use crate::support::*;

#[derive(Debug, Arbitrary)]
enum Op {
    Insert(u16),
    Remove(u16),
    Contains(u16),
    Clear,
}

/// A sorted `Vec` beside a set. `FAULT` is one of the constants below.
#[derive(Default)]
struct Sets<const FAULT: u8> {
    mine: Vec<u16>,
    plain: BTreeSet<u16>,
}

const RIGHT: u8 = 0;
const MISSES_KEYS_WHEN_LARGE: u8 = 1;
const LOSES_THE_40TH: u8 = 2;
const HANGS_AT_10: u8 = 3;
const ABORTS_AT_10: u8 = 4;
const PANICS_IN_DROP_AT_10: u8 = 5;
const SOMETIMES_PANICS_AT_10: u8 = 6;
const LOSES_THE_40TH_AND_THEN_ABORTS: u8 = 7;

impl<const FAULT: u8> Pair for Sets<FAULT> {
    type Op = Op;

    fn step(&mut self, op: &Op) {
        let Self { mine, plain } = self;
        match *op {
            Op::Insert(key) => {
                if let Err(at) = mine.binary_search(&key)
                    && !matches!(
                        (FAULT, mine.len()),
                        (LOSES_THE_40TH | LOSES_THE_40TH_AND_THEN_ABORTS, 39)
                    )
                {
                    mine.insert(at, key);
                }
                plain.insert(key);
            }
            Op::Remove(key) => {
                _ = mine.binary_search(&key).map(|at| mine.remove(at));
                plain.remove(&key);
            }
            Op::Contains(key) => {
                let misses = FAULT == MISSES_KEYS_WHEN_LARGE && mine.len() > 200;
                assert_eq!(
                    mine.binary_search(&key).is_ok() && !misses,
                    plain.contains(&key),
                    "contains"
                );
            }
            Op::Clear => (*mine, *plain) = Default::default(),
        }
        match (FAULT, mine.len()) {
            (HANGS_AT_10, 10) => thread::sleep(Duration::MAX),
            (ABORTS_AT_10, 10) => std::process::abort(),
            (LOSES_THE_40TH_AND_THEN_ABORTS, _) if plain.len() > 40 => std::process::abort(),
            (SOMETIMES_PANICS_AT_10, 10) => {
                assert!(RandomState::new().hash_one(0).is_multiple_of(2))
            }
            _ => {}
        }
    }

    fn compare(&self) {
        assert!(self.mine.iter().eq(&self.plain), "contents");
    }
}

impl<const FAULT: u8> Drop for Sets<FAULT> {
    fn drop(&mut self) {
        assert!(FAULT != PANICS_IN_DROP_AT_10 || self.mine.len() < 10);
    }
}

/// A pair with no state, whose `step` is the closure.
macro_rules! pair {
    ($name:ident, |$op:ident: $type:ty| $step:expr) => {
        #[derive(Default)]
        struct $name;

        impl Pair for $name {
            type Op = $type;

            fn step(&mut self, $op: &$type) {
                $step
            }

            fn compare(&self) {}
        }
    };
}

fn search<P: Pair>(folder: &Folder) -> Search<P> {
    Search::new().runs(10_000).jobs(1).findings(folder.path(""))
}

fn found<P: Pair>() -> Report {
    let report = search::<P>(&Folder::new()).run().unwrap();
    assert!(has_finding(&report), "{report}");
    report
}

fn the_finding(folder: &Folder) -> String {
    let [name] = &folder.list("ops")[..] else { panic!("{:?}", folder.list("ops")) };
    format!("ops/{name}")
}

#[track_caller]
fn says(report: &Report, text: &str) {
    assert!(report.to_string().contains(text), "no {text:?} in:\n{report}");
}

#[test]
fn a_pass_counts_what_it_did_and_threads_do_not_change_that() {
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    pair!(Counted, |_op: Op| _ = STEPS.fetch_add(1, SeqCst));
    let run = |jobs| search::<Counted>(&Folder::new()).runs(300).jobs(jobs).run().unwrap();
    let (report, steps) = (run(1), STEPS.load(SeqCst) as u64);
    let json = |report: &Report, key| serde_json::to_value(report).unwrap()[key].clone();
    let counts = json(&report, "operations");
    assert_eq!(
        counts.as_object().unwrap().values().map(|it| it.as_u64().unwrap()).sum::<u64>(),
        steps
    );
    assert_eq!(counts, json(&run(2), "operations"));
    assert!(report.passed() && json(&report, "longest")[0].as_u64() > Some(1000), "{report}");
    says(&report, "no difference in 300 runs");
    assert!(!report.to_string().contains("never drew"), "{report}");
    search::<Sets<RIGHT>>(&Folder::new()).runs(2000).assert();
}

#[test]
fn a_kind_that_was_never_drawn_is_named_and_no_operation_is_no_pass() {
    let report = search::<Sets<RIGHT>>(&Folder::new()).runs(1).run().unwrap();
    says(&report, "never drew");
    assert!(!search::<Sets<RIGHT>>(&Folder::new()).runs(0).run().unwrap().passed());

    #[derive(Debug)]
    struct Never;
    impl Arbitrary<'_> for Never {
        fn arbitrary(_: &mut Unstructured) -> arbitrary::Result<Self> {
            Err(arbitrary::Error::IncorrectFormat)
        }
    }
    pair!(Idle, |_op: Never| ());
    let report = search::<Idle>(&Folder::new()).runs(50).run().unwrap();
    assert!(!report.passed());
    says(&report, "nothing was checked");
    says(&report, "some bytes give no operation");
}

#[test]
fn a_fault_of_a_large_state_is_shrunk_folded_saved_and_replayed() {
    let folder = Folder::new();
    let report = search::<Sets<MISSES_KEYS_WHEN_LARGE>>(&folder).run().unwrap();
    assert_eq!(report.failing_operations().len(), 202, "{report}");
    [
        "at operation 202, `step` panics at",
        "WRONG:    202  Contains(",
        ", ..., Insert(",
        "failed: contains\n",
    ]
    .iter()
    .for_each(|text| says(&report, text));
    assert!(report.to_string().matches("Insert(").count() < 30, "{report}");

    let file = the_finding(&folder);
    let again = search::<Sets<MISSES_KEYS_WHEN_LARGE>>(&folder).runs(0).run().unwrap();
    assert_eq!(
        (again.failing_operations(), the_finding(&folder)),
        (report.failing_operations(), file)
    );
    let mended = search::<Sets<RIGHT>>(&folder).runs(0).run().unwrap();
    assert!(mended.passed());
    says(&mended, "1 saved run");
}

#[test]
fn the_first_wrong_step_is_found_when_only_the_contents_show_it() {
    let report = found::<Sets<LOSES_THE_40TH>>();
    says(&report, "after operation 40, `compare` panics");
    says(&report, "WRONG:    40  Insert(");
}

#[test]
fn a_panic_in_drop_and_one_that_needs_luck_are_found_and_replay() {
    says(&found::<Sets<PANICS_IN_DROP_AT_10>>(), "after operation 10, `drop` panics");
    let folder = Folder::new();
    for runs in [10_000, 0, 0, 0, 0] {
        let report = search::<Sets<SOMETIMES_PANICS_AT_10>>(&folder).runs(runs).run().unwrap();
        assert!(has_finding(&report), "{report}");
    }
}

#[test]
fn a_fault_that_does_not_come_again_is_kept_and_called_flaky() {
    static STEPS: AtomicUsize = AtomicUsize::new(0);
    pair!(Once, |_op: Op| assert_ne!(STEPS.fetch_add(1, SeqCst), 50_000));
    let folder = Folder::new();
    let report = search::<Once>(&folder).run().unwrap();
    says(&report, "flaky");
    says(&report, &the_finding(&folder));
}

#[derive(Debug, Arbitrary, PartialEq)]
enum Bound {
    Included(u8),
    Excluded(u8),
    Unbounded,
}

#[derive(Debug, Arbitrary)]
enum Rich {
    Write { at: usize, text: String, flag: bool },
    Rename(String, String),
    Extend(u8, Vec<u32>),
    Range(Bound, Option<Bound>),
    Join(Vec<String>),
}

#[test]
fn strings_lists_and_nested_fields_reach_long_equal_and_rare_values() {
    pair!(LongText, |op: Rich| if let Rich::Write { at: 3, text, flag: true } = op {
        assert!(text.len() < 300 || !text.contains("€\r\n"))
    });
    pair!(EqualTexts, |op: Rich| if let Rich::Rename(old, new) = op {
        assert!(old != new || old.len() < 10)
    });
    pair!(LongList, |op: Rich| if let Rich::Extend(0..=9, items) = op {
        assert!(items.len() < 100 || !items.is_sorted_by(|a, b| a < b))
    });
    pair!(Nested, |op: Rich| assert!(!matches!(
        op,
        Rich::Range(Bound::Excluded(255), Some(Bound::Included(0)))
    )));
    pair!(Texts, |op: Rich| if let Rich::Join(texts) = op {
        assert!(texts.iter().filter(|text| text.len() > 5).count() < 3)
    });
    for report in [
        found::<LongText>(),
        found::<EqualTexts>(),
        found::<LongList>(),
        found::<Nested>(),
        found::<Texts>(),
    ] {
        let [operation] = report.failing_operations() else { panic!("{report}") };
        assert!(operation.len() < 1000, "{report}");
    }
}

#[test]
fn a_hang_keeps_its_operations() {
    let folder = Folder::new();
    let report =
        search::<Sets<HANGS_AT_10>>(&folder).hang_limit(Duration::from_secs(2)).run().unwrap();
    says(&report, "`step` hangs");
    assert!(report.failing_operations().last().unwrap().starts_with("Insert"));
    says(
        &search::<Sets<PANICS_IN_DROP_AT_10>>(&Folder::new())
            .replay(folder.path("ops"))
            .run()
            .unwrap(),
        "`drop` panics",
    );
}

#[test]
fn the_time_limit_is_for_one_call_and_not_for_a_run() {
    pair!(Slow, |_op: u8| thread::sleep(Duration::from_millis(100)));
    // The run has 60 operations, and so takes longer than the default limit.
    ops::fuzz::<Slow>(&[1, 0, 1, 0, 0, 58]);
}

#[cfg(unix)]
#[test]
fn an_abort_is_shrunk_in_new_processes_and_its_command_replays_it() {
    if part().is_some() {
        return Search::<Sets<ABORTS_AT_10>>::new().runs(10_000).assert();
    }
    let folder = Folder::new();
    let ran = Ran::from(folder.this_test("abort").output().unwrap()).exits(1);
    assert!(
        ran.err.contains("RE: at operation 10, `step` kills the process with SIGABRT"),
        "{ran:?}"
    );
    let file = ran.err.split("TWINDECK_REPLAY=").nth(1).unwrap().split(' ').next().unwrap();
    let again = Ran::from(folder.this_test("abort").env("TWINDECK_REPLAY", file).output().unwrap())
        .exits(1);
    assert!(again.err.contains("RE: at operation 10,"), "{again:?}");
}

#[cfg(unix)]
#[test]
fn a_crash_on_contents_that_were_wrong_already_gives_the_earlier_step() {
    if part().is_some() {
        return Search::<Sets<LOSES_THE_40TH_AND_THEN_ABORTS>>::new().runs(10_000).jobs(1).assert();
    }
    let ran = Ran::from(Folder::new().this_test("abort").output().unwrap()).exits(1);
    assert!(
        ran.err.contains("WA: after operation 40, `compare`") && ran.err.contains("SIGABRT"),
        "{ran:?}"
    );
}

#[test]
fn an_argument_before_the_variant_is_drawn_as_any_other() {
    #[derive(Debug)]
    enum KeyFirst {
        Insert(u32),
        Remove(u32),
    }
    impl Arbitrary<'_> for KeyFirst {
        fn arbitrary(bytes: &mut Unstructured) -> arbitrary::Result<Self> {
            let key = bytes.arbitrary()?;
            Ok(if bytes.arbitrary()? { Self::Insert(key) } else { Self::Remove(key) })
        }
    }
    #[derive(Default)]
    struct Keys(HashSet<u32>);
    impl Pair for Keys {
        type Op = KeyFirst;

        fn step(&mut self, op: &KeyFirst) {
            match op {
                KeyFirst::Insert(key) => _ = self.0.insert(*key),
                KeyFirst::Remove(key) => assert!(!self.0.contains(key)),
            }
        }

        fn compare(&self) {}
    }
    assert_eq!(found::<Keys>().failing_operations().len(), 2);
}

#[test]
fn large_fields_rare_variants_and_recursive_types_are_reached() {
    #[derive(Debug, Arbitrary)]
    #[rustfmt::skip]
    enum Act { A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, Extend(Vec<u16>) }
    #[derive(Debug, Arbitrary)]
    enum Tree {
        Node(Box<Tree>, Box<Tree>),
        Leaf(u8),
    }
    #[derive(Debug, Arbitrary)]
    enum Large {
        Left(Act),
        Right(Act),
        Page(Box<[u8; 1024]>),
        Keys([u8; 64], Vec<[u8; 32]>),
        Graft(Tree),
    }
    pair!(Left, |op: Large| assert!(
        !matches!(op, Large::Left(Act::Extend(list)) if list.len() > 20)
    ));
    pair!(Right, |op: Large| assert!(
        !matches!(op, Large::Right(Act::Extend(list)) if list.len() > 20)
    ));
    pair!(Page, |op: Large| assert!(!matches!(op, Large::Page(page) if page[1023] == 255)));
    pair!(Keys, |op: Large| assert!(!matches!(op, Large::Keys([0, ..], keys) if keys.len() > 20)));
    pair!(Graft, |op: Large| if let Large::Graft(Tree::Node(left, right)) = op {
        assert!(!matches!((&**left, &**right), (Tree::Leaf(0), Tree::Node(..))))
    });
    for report in
        [found::<Left>(), found::<Right>(), found::<Page>(), found::<Keys>(), found::<Graft>()]
    {
        assert_eq!(report.failing_operations().len(), 1, "{report}");
    }
}

#[test]
fn an_operation_that_prints_in_any_order_replays() {
    pair!(Faulty, |op: HashSet<u8>| assert!(op.len() < 7));
    pair!(Mended, |_op: HashSet<u8>| ());
    let folder = Folder::new();
    for runs in [10_000, 0] {
        let report = search::<Faulty>(&folder).runs(runs).run().unwrap();
        assert!(has_finding(&report) && !report.to_string().contains("flaky"), "{report}");
        the_finding(&folder);
    }
    says(&search::<Mended>(&folder).runs(0).run().unwrap(), "no difference in 1 run");
}

#[test]
fn a_panic_while_an_operation_is_made_is_a_finding() {
    #[derive(Debug)]
    struct Broken;
    impl Arbitrary<'_> for Broken {
        fn arbitrary(_: &mut Unstructured) -> arbitrary::Result<Self> {
            panic!("no room")
        }
    }
    pair!(Unmade, |_op: Broken| ());
    says(&found::<Unmade>(), "`Arbitrary` or `Debug` panics at");
}

/// Format 1, for `Op` as it is above.
const FINDING: &str = "twindeck finding 1\ngame: operations on NAME\n\
    op: 0x000000100700 Insert(7)\nop: 0x000000900700 Contains(7)\noriginal: 0x000000f0 Clear\n# A comment\n";

fn replayed<P: Pair>(file: impl AsRef<[u8]>) -> Result<Report, twindeck::CheckError> {
    let folder = Folder::new();
    folder.write("ops/a.finding", file);
    search::<P>(&folder).runs(1).run()
}

#[test]
fn a_finding_follows_an_edit_of_the_enum_or_says_that_it_cannot() {
    #[derive(Debug, Arbitrary)]
    enum Reordered {
        Contains(u16),
        Len,
        Insert(u16),
    }
    #[derive(Debug, Arbitrary)]
    #[expect(dead_code, reason = "only its text is read")]
    enum Widened {
        Insert(u16, u8),
        Contains(u16),
    }
    pair!(Moved, |op: Reordered| assert!(!matches!(
        op,
        Reordered::Contains(7) | Reordered::Insert(12345)
    )));
    pair!(Changed, |_op: Widened| ());

    let report =
        replayed::<Changed>(FINDING.replace("NAME", std::any::type_name::<Changed>())).unwrap();
    assert!(!report.passed());
    says(&report, "line 3 was `Insert(7)`, and its bytes now mean `Insert(7, 0)`");
    let report = replayed::<Changed>(FINDING).unwrap();
    assert!(report.passed());
    says(&report, "findings for NAME were not replayed");
    let report = replayed::<Moved>(FINDING).unwrap();
    assert_eq!(report.failing_operations(), ["Contains(7)"]);
    says(&report, "from 2 operations");
    says(&report, "saved before the enum changed, so its original run lacks");
}

#[test]
fn a_finding_reads_the_same_however_it_was_saved_and_damage_is_an_error() {
    let utf16 =
        Vec::from_iter(format!("\u{feff}{FINDING}").encode_utf16().flat_map(u16::to_le_bytes));
    let retyped = ["\r\n", "\r", " \n\n"].map(|end| FINDING.replace('\n', end).into_bytes());
    for file in retyped.into_iter().chain([utf16]) {
        says(&replayed::<Sets<RIGHT>>(file).unwrap(), "1 saved run");
    }
    let error = replayed::<Sets<RIGHT>>(FINDING.replace("0x00000090", "0x0000009")).unwrap_err();
    assert!(error.to_string().contains("a.finding: line 4: expected `op:"), "{error}");
}

#[test]
fn the_replay_variable_leaves_the_other_kind_of_check_idle() {
    if part().is_some() {
        println!("{}", Search::<Sets<RIGHT>>::new().run().unwrap());
        return println!(
            "{}",
            twindeck::Check::new(twindeck::games::ten_twenty_thirty::Naive).run().unwrap()
        );
    }
    let folder = Folder::new();
    folder.write("a.finding", FINDING);
    for (file, [pair, game]) in [
        ("a.finding".to_owned(), [">: no difference in 1 run", "10-20-30: idle"]),
        (
            in_repo("tests/regressions/c1788441ca.finding"),
            [">: idle", "10-20-30: the engines agree"],
        ),
    ] {
        let mut test = folder.this_test("both");
        Ran::from(test.arg("--nocapture").env("TWINDECK_REPLAY", file).output().unwrap())
            .exits(0)
            .prints(pair)
            .prints(game);
    }
}

#[test]
fn the_mutator_leads_a_fuzz_target_to_a_large_state_and_its_artifact_replays() {
    type Faulty = Sets<MISSES_KEYS_WHEN_LARGE>;
    let (mut data, mut size) = ([0; 4096], 0);
    let crash = (0..20_000).find_map(|seed| {
        size = ops::mutate::<Faulty>(&mut data, size, 4096, seed);
        ops::fuzz::<Sets<RIGHT>>(&data[..size]);
        panic::catch_unwind(|| ops::fuzz::<Faulty>(&data[..size])).err()
    });
    assert!(crash.unwrap().downcast::<String>().unwrap().contains("WRONG:    202  Contains("));
    let folder = Folder::new();
    folder.write("crash-1", &data[..size]);
    says(
        &search::<Faulty>(&folder).replay(folder.path("crash-1")).run().unwrap(),
        "WRONG:    202  Contains(",
    );
}
