//! A second build of a C or C++ source that stops at undefined behaviour, and what it then says.

use std::ffi::OsString;

/// `-O1` keeps most accesses that `-O2` would remove unchecked. Without `-fno-sanitize-recover`,
/// UBSan reports and exits 0. GCC leaves `float-cast-overflow` out of `undefined`.
const FLAGS: [&str; 7] = [
    "-O1",
    "-g",
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE",
];
/// From GCC 12 and Clang 8.
const PATTERN_FLAG: &str = "-ftrivial-auto-var-init=pattern";
/// Older runtimes crash at random in a position-independent program, on kernels that spread it widely.
const LINUX_FLAG: &str = "-no-pie";

/// Given to every run, since a user's own flags may bring sanitizers too. A leak at exit is no
/// fault on a judge. An abort or a trap gets a report and a stack, which places a failed assertion
/// of the library: libc++ traps with no message.
pub(crate) const OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:handle_sigtrap=1:\
         max_malloc_fill_size=1048576:verify_asan_link_order=0:color=never",
    ),
    ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:color=never"),
];

pub(super) fn flags() -> Vec<OsString> {
    let for_linux = cfg!(target_os = "linux").then_some(LINUX_FLAG);
    FLAGS.into_iter().chain(for_linux).map(OsString::from).collect()
}

/// These also fill uninitialized variables with a pattern, where the compiler can.
pub(super) fn flags_with_pattern() -> Vec<OsString> {
    [flags(), vec![PATTERN_FLAG.into()]].concat()
}

/// What a sanitizer or the library's assertions stopped the program for.
pub(crate) struct Diagnosis {
    /// Such as `heap-buffer-overflow at mine.cpp:12`. It is the same on every deck that shows it.
    pub fault: String,
    /// The report's own first line.
    pub words: String,
}

/// `None` for a stack overflow too, since sanitizers make frames larger.
pub(crate) fn diagnose(stderr: &[u8]) -> Option<Diagnosis> {
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<_> = text.lines().collect();
    let (start, kind, words) = lines.iter().enumerate().find_map(|(index, line)| {
        if let Some((_, message)) = line.split_once(": runtime error: ") {
            Some((index, without_numbers(message), message))
        } else if let Some((_, message)) = line.split_once("ERROR: AddressSanitizer: ") {
            Some((index, message.split([' ', ':']).next()?.to_owned(), message))
        } else {
            let message = &line[line.find("Assertion '")?..];
            Some((index, without_numbers(message), message))
        }
    })?;
    let own_place = lines[start].split_once(": runtime error: ").map(|(place, _)| place);
    let frames = lines[start..].iter().filter(|line| line.trim_start().starts_with('#'));
    let mut places = own_place
        .into_iter()
        .chain(frames.filter_map(|frame| Some(&frame[frame.find(" /")? + 1..])));
    let place = places.find(|place| !place.starts_with("/usr/") && !place.contains("sanitizer"));
    let fault = match place.and_then(file_and_line) {
        Some(place) => format!("{kind} at {place}"),
        None => kind.clone(),
    };
    (kind != "stack-overflow").then(|| Diagnosis { fault, words: words.to_owned() })
}

/// `a.c:5` from `/some/folder/a.c:5:61`.
fn file_and_line(place: &str) -> Option<String> {
    let mut parts = place.rsplit('/').next()?.split(':');
    Some(format!("{}:{}", parts.next()?, parts.next()?))
}

/// Values differ from deck to deck.
fn without_numbers(message: &str) -> String {
    let is_number =
        |word: &str| word.starts_with("0x") || word.trim_start_matches('-').parse::<f64>().is_ok();
    let words = message.split(' ').map(|word| if is_number(word) { "N" } else { word });
    words.collect::<Vec<_>>().join(" ")
}
