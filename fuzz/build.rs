//! Compiles the C++ references in, and spares most targets libFuzzer's tracing of comparisons.

mod untraced;

fn main() {
    println!("cargo::rerun-if-changed=src/references.cpp");
    println!("cargo::rerun-if-changed=../reference");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(2)
        .file("src/references.cpp")
        .compile("references");

    for game in ["ten_twenty_thirty", "hit_or_miss"] {
        for input in ["standard", "any", "batch"] {
            untraced::link_without_tracing(&format!("{game}_{input}"));
        }
    }
}
