//! Spares a target libFuzzer's tracing of comparisons, which cargo-fuzz turns off only for a flag.
//! Our mutators make whole cases and never use what the tracing learns, and it would take two thirds
//! of the time.

pub fn link_without_tracing(target: &str) {
    // Other systems' linkers have no `--wrap`, and there the targets are only slower.
    if !std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        return;
    }
    let mut hooks = vec!["__sanitizer_weak_hook_memcmp".to_owned()];
    for kind in ["cmp", "const_cmp"] {
        hooks.extend([1, 2, 4, 8].map(|bytes| format!("__sanitizer_cov_trace_{kind}{bytes}")));
    }
    for hook in hooks {
        let flags = format!("--wrap={hook},--defsym=__wrap_{hook}=twindeck_do_nothing");
        println!("cargo::rustc-link-arg-bin={target}=-Wl,{flags}");
    }
}
