use crate::support::*;

#[test]
fn each_layout_holds_valid_tests_and_nothing_else() {
    let folder = Folder::new();
    folder.run("export hit-or-miss . --layout kattis --batch 1000").exits(0);
    assert_eq!(folder.list("data/sample"), ["sample.ans", "sample.in"]);
    assert_eq!(
        folder.list("data/secret"),
        ["hard-0001.ans", "hard-0001.in", "hard-0002.ans", "hard-0002.in"]
    );
    assert_eq!(folder.read("data/sample/sample.ans"), case_file("hit-or-miss", "sample.ans"));
    assert!(
        folder.run("solve hit-or-miss --strict data/secret/hard-0002.in").out
            == folder.read("data/secret/hard-0002.ans")
    );

    folder.run("export 10-20-30 . --layout oj --batch 2000").exits(0);
    assert_eq!(folder.list("test"), ["hard-0001.in", "hard-0001.out", "sample.in", "sample.out"]);
    assert!(folder.read("test/hard-0001.in") == folder.run("gen 10-20-30 --hard").out);
}

#[test]
fn a_file_in_the_way_stops_the_whole_export() {
    let folder = Folder::new();
    folder.write("test/hard-0002.out", "mine");
    folder.run("export 10-20-30 . --layout oj").refuses("hard-0002.out exists and differs");
    assert_eq!(
        (folder.list("test").len(), folder.read("test/hard-0002.out")),
        (1, "mine".to_owned())
    );
    folder.run("export 10-20-30 . --layout oj --force").exits(0);
    assert_ne!(folder.read("test/hard-0002.out"), "mine");
}

#[test]
fn an_earlier_exports_other_tests_are_removed_by_force_alone() {
    let folder = Folder::new();
    folder.run("export 10-20-30 . --layout oj --batch 2000").exits(0);
    for name in ["hard-0002.in", "hard-0002.out", "hard-mine.in", "hard-0002.txt"] {
        folder.write(&format!("test/{name}"), "");
    }
    folder.run("export 10-20-30 . --layout oj --batch 2000").refuses("from another export");
    folder.run("export 10-20-30 . --layout oj --batch 2000 --force").exits(0).prints("removed 2");
    assert_eq!(
        folder.list("test").join(" "),
        "hard-0001.in hard-0001.out hard-0002.txt hard-mine.in sample.in sample.out"
    );
}
