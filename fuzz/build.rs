//! Compiles the C++ references in, and spares most targets libFuzzer's tracing of comparisons.

use std::env;

/// Our mutators make whole cases, so these targets never use what the tracing learns. It would take
/// two thirds of their time, and cargo-fuzz turns it off only for a flag.
const UNTRACED_TARGETS: [&str; 7] = [
    "ten_twenty_thirty_standard",
    "ten_twenty_thirty_any",
    "ten_twenty_thirty_batch",
    "hit_or_miss_standard",
    "hit_or_miss_any",
    "hit_or_miss_batch",
    "gallery",
];

fn main() {
    println!("cargo::rerun-if-changed=src/references.cpp");
    println!("cargo::rerun-if-changed=../reference");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(2)
        .file("src/references.cpp")
        .compile("references");

    // Other systems' linkers have no `--wrap`, and there the targets are only slower.
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        let mut hooks = vec!["__sanitizer_weak_hook_memcmp".to_owned()];
        for kind in ["cmp", "const_cmp"] {
            hooks.extend([1, 2, 4, 8].map(|bytes| format!("__sanitizer_cov_trace_{kind}{bytes}")));
        }
        for hook in hooks {
            for target in UNTRACED_TARGETS {
                let flags = format!("--wrap={hook},--defsym=__wrap_{hook}=twindeck_do_nothing");
                println!("cargo::rustc-link-arg-bin={target}=-Wl,{flags}");
            }
        }
    }
}
