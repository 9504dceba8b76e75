//! What the search draws, and what a pass says.

use super::*;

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
fn the_time_limit_is_for_one_call_and_not_for_a_run() {
    pair!(Slow, |_op: u8| thread::sleep(Duration::from_millis(100)));
    // The run has 60 operations, and so takes longer than the default limit.
    ops::fuzz::<Slow>(&[1, 0, 1, 0, 0, 58]);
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
