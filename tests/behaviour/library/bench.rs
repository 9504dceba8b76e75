//! `twindeck::bench`, in a small crate whose engine is edited between runs.

use serde_json::Value;

use crate::support::*;

const ENGINE: &str = "
use twindeck::{Case, Engine, Game, Setting, State};
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Sum;
#[derive(Clone, PartialEq, Eq)]
struct Nothing;
impl State for Nothing {
    fn moment(&self) -> u64 { 0 }
    fn title(&self) -> String { String::new() }
    fn rows(&self) -> Vec<(String, String)> { Vec::new() }
}
impl Game for Sum {
    const NAME: &'static str = \"sum\";
    const SETTINGS: &'static [Setting] = &[];
    const STANDARD_DECK: &'static [u8] = &[1, 2, 3, 4];
    const OUTCOME_KINDS: &'static [&'static str] = &[\"sum\"];
    type Outcome = u8;
    type State = Nothing;
    fn oracle() -> impl Engine<Self> { |case: &Case<Sum>| case.cards()[0] }
    fn outcome_kind(_: &u8) -> &'static str { \"sum\" }
}
fn main() {
    twindeck::bench(|case: &Case<Sum>| {
        (0..neighbour::WORK * 1).for_each(|step| _ = std::hint::black_box(step));
        case.cards()[0] + 0
    });
}";

/// It builds twindeck twice, so `.ci/run` asks for it by name.
#[cfg(unix)]
#[test]
#[ignore = "it takes minutes"]
fn the_working_tree_is_checked_and_then_timed_against_its_last_commit() {
    let folder = Folder::new();
    folder.write("neighbour/Cargo.toml", "[package]\nname = 'neighbour'\nedition = '2024'\n");
    folder.write("neighbour/src/lib.rs", "pub const WORK: u32 = 300;");
    let twindeck =
        format!("{{ path = {:?}, default-features = false, features = ['bench'] }}", in_repo(""));
    folder.write(
        "my crate/Cargo.toml",
        format!(
            "[package]\nname = 'mine'\nedition = '2024'\n[profile.bench]\nopt-level = 0\n\
         [dev-dependencies]\nneighbour.path = '../neighbour'\ntwindeck = {twindeck}\n\
         [[bench]]\nname = 'speed'\nharness = false\n"
        ),
    );
    folder.write("my crate/.gitignore", "target\nfindings\nCargo.lock\n");
    folder.write("my crate/src/lib.rs", "");
    let shell =
        |line: &str| folder.shell(&format!("cd 'my crate' && unset CARGO_TARGET_DIR && {line}"));
    let bench = |engine: &str, options: &str| {
        folder.write("my crate/benches/speed.rs", engine);
        shell(&format!("cargo bench -q --bench speed -- --time 0.2s {options}"))
    };
    let commit = |engine: &str| {
        folder.write("my crate/benches/speed.rs", engine);
        shell("git add -A && git -c user.name=t -c user.email=t@example.com commit -qm t").exits(0);
    };
    bench(ENGINE, "").refuses("put the crate in a git repository");
    shell("git init -q && git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m t").exits(0);
    bench(ENGINE, "").refuses("lacks this bench target");
    bench(ENGINE, "--base nothing").refuses("nothing is not a revision");
    commit("fn main() { broken }");
    bench(ENGINE, "").refuses("does not build");
    commit("fn main() {}");
    bench(ENGINE, "").refuses("incompatible twindeck");

    commit(ENGINE);
    let slower = ENGINE.replace("* 1", "* 20");
    let report = bench(&slower, "--fail-if-slower 50% --json").exits(1).report();
    assert!(report["verdict"] == "TLE" && report["timing"][0]["change"] == "slower", "{report}");
    assert_eq!(shell("git status --porcelain").out, " M benches/speed.rs\n");
    let report = bench(&ENGINE.replace("+ 0", "+ 1"), "--json").exits(1).report();
    assert!(report["verdict"] == "WA" && report["timing"] == Value::Array(Vec::new()), "{report}");
    commit(&slower.replace("+ 0", "+ 1"));
    bench(ENGINE, "")
        .exits(0)
        .prints("uniform faster")
        .prints("the old engine gives a wrong outcome");
    commit(&ENGINE.replace("+ 0", "+ std::hint::black_box(|| -> u8 { std::process::exit(0) })()"));
    bench(ENGINE, "").refuses("calling exit, on cards=");
}
