use std::process::Command;

use crate::support::*;

const HOSTILE: &str = r#"stress 10-20-30 --cases 1 --html page.html --junit junit.xml -- printf '</pre><script>document.title="owned"</script>]]>\033'"#;

#[test]
fn junit_counts_passes_and_failures() {
    let folder = Folder::new();
    let read = || quick_junit::Report::deserialize_from_str(&folder.read("junit.xml")).unwrap();
    folder.run("verify --cases 10 --junit junit.xml").exits(0);
    assert_eq!((read().tests, read().failures), (2, 0));
    if cfg!(unix) {
        folder.run(HOSTILE).exits(1);
        assert_eq!((read().tests, read().failures), (1, 1));
    }
    folder.run("merge nowhere.json --junit junit.xml").exits(2);
    assert_eq!((read().tests, read().errors), (1, 1));
    folder
        .run("verify --cases 10 --junit junit.xml/inside")
        .refuses("cannot write junit.xml/inside")
        .prints("agree");
}

#[cfg(unix)]
#[test]
fn in_a_browser_the_game_steps_and_output_stays_text() {
    use std::os::unix::fs::MetadataExt;
    if !has("chromium") {
        return;
    }
    let folder = Folder::new();
    folder.run(HOSTILE).exits(1);
    let page = folder.read("page.html");
    assert!(page.len() < 100_000 && !page.contains("http:") && !page.contains("https:"));
    folder.write(
        "page.html",
        page + "<script>document.querySelectorAll('button')[1].click()</script>",
    );

    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args([
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        "--dump-dom",
    ]);
    if folder.path("").metadata().unwrap().uid() == 0 {
        browser.arg("--no-sandbox");
    }
    let dom = Ran::from(
        browser.arg(folder.path("page.html")).current_dir(folder.path("")).output().unwrap(),
    );
    dom.prints("<title>twindeck report</title>")
        .prints("&lt;script&gt;document.title")
        .prints("<output>after deal 2</output>")
        .prints("<svg");
}
