//! The gallery's stand-in for our own targets is linked as they are.

#[path = "../untraced.rs"]
mod untraced;

fn main() {
    println!("cargo::rerun-if-changed=../untraced.rs");
    untraced::link_without_tracing("gallery");
}
