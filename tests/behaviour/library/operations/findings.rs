//! How a fault is shrunk, saved and replayed.

use super::*;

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
