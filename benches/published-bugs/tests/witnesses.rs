//! Each witness fails on the buggy release and passes on the fixed one. Both packages build this
//! file.

use std::process::Command;

use published_bugs::{Pair, cases, fails};

fn releases_are_fixed() -> bool {
    env!("CARGO_PKG_NAME") == "published-bugs-fixed"
}

#[track_caller]
fn check<P: Pair>(witness: &[P::Op]) {
    assert_eq!(fails::<P>(witness), !releases_are_fixed(), "only the buggy release should fail");
}

#[test]
fn witnesses_show_the_bugs() {
    check::<cases::indexset::Sets>(&cases::indexset::witness());
    check::<cases::intmap::Maps>(&cases::intmap::witness());
    check::<cases::patricia_tree::Maps>(&cases::patricia_tree::witness());
    check::<cases::priority_queue::Queues>(&cases::priority_queue::witness());
    check::<cases::rb_tree::Maps>(&cases::rb_tree::witness());
}

#[test]
fn witnesses_pass_on_the_fixed_releases() {
    if releases_are_fixed() {
        return;
    }
    let output = Command::new(env!("CARGO"))
        .args(
            "test --release --manifest-path fixed/Cargo.toml --target-dir target --test witnesses"
                .split(' '),
        )
        .output()
        .expect("cargo should run");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&[output.stderr, output.stdout].concat())
    );
}
