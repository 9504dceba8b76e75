use std::process::Command;

use crate::support::*;

const HOSTILE: &str = r#"stress 10-20-30 --cases 1 --junit junit.xml -- printf '</pre><script>document.title="owned"</script>]]>\033'"#;

#[test]
fn junit_counts_passes_and_failures() {
    let folder = Folder::new();
    let read = || quick_junit::Report::deserialize_from_str(&folder.read("junit.xml")).unwrap();
    folder.run("verify --cases 10 --junit junit.xml").exits(0);
    assert_eq!((read().tests, read().failures), (2, 0));
    let text = folder.read("junit.xml");
    let outermost = text.lines().find(|line| line.starts_with("<testsuites")).unwrap();
    assert!(!outermost.contains("skipped"), "Jenkins's schema refuses {outermost}");
    if cfg!(unix) {
        folder.run(HOSTILE).exits(1);
        assert_eq!((read().tests, read().failures), (1, 1));
    }
    folder.run("merge nowhere.json --junit junit.xml").exits(2);
    assert_eq!((read().tests, read().errors), (1, 1));
    let ran = folder.run("verify --cases 10 --junit junit.xml/inside");
    assert_eq!(
        ran.refuses("cannot write junit.xml/inside").out,
        "",
        "it is refused before the run"
    );
}

#[cfg(unix)]
#[test]
fn junit_holds_only_what_xml_allows() {
    let (folder, odd) = (Folder::new(), "\u{ffff}\u{fffe}\u{1}");
    folder.write(&format!("{odd}.py"), format!("({odd}"));
    let report = serde_json::json!({"format": 1, "game": odd, "command": odd, "findings": [{"summary": odd}]});
    folder.write("odd.json", report.to_string());
    for line in [
        format!("stress 10-20-30 --junit junit.xml -- sh -c 'echo {odd}; echo {odd} >&2; exit 1'"),
        format!("stress 10-20-30 --junit junit.xml {odd}.py"),
        format!("stress 10-20-30 --junit junit.xml -- {odd}"),
        "merge odd.json --junit junit.xml".to_owned(),
    ] {
        assert_ne!(folder.run(&line).code, 0);
        assert!(!folder.read("junit.xml").contains(|c| odd.contains(c)), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn in_a_browser_the_game_steps_and_output_stays_text() {
    use std::os::unix::fs::MetadataExt;
    // Ubuntu's `chromium` is a snap, which cannot read the temporary folder.
    let has_chrome = Command::new("google-chrome").arg("--version").output().is_ok();
    let browser = if has_chrome { "google-chrome" } else { "chromium" };
    if !has(browser) {
        return;
    }
    let folder = Folder::new();
    folder.run(&HOSTILE.replace("--junit junit.xml", "--html page.html")).exits(1);
    let page = folder.read("page.html");
    assert!(page.len() < 100_000 && !page.contains("http:") && !page.contains("https:"));
    folder.write(
        "page.html",
        page + "<script>document.querySelectorAll('button')[1].click()</script>",
    );

    let mut browser = Command::new(browser);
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
