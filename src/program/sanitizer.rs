//! A second build of a C or C++ source that stops at undefined behaviour, and what it then says.

use std::ffi::OsString;
use std::sync::atomic::AtomicBool;

use super::build::{BuildError, Program, Recipe};

/// `-O1` keeps most accesses that `-O2` would remove unchecked. Without `-fno-sanitize-recover`,
/// UBSan reports and exits 0.
const FLAGS: [&str; 7] = [
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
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
/// fault on a judge. An abort gets a stack, which places a failed assertion of the library.
pub(super) const OPTIONS: [(&str, &str); 2] = [
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:max_malloc_fill_size=1048576:verify_asan_link_order=0:color=never",
    ),
    ("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1:color=never"),
];

/// The sanitized program, or why there is none.
pub(crate) fn build(recipe: &Recipe, cancelled: &AtomicBool) -> Result<Program, String> {
    let attempt = |with_pattern: bool| {
        let mut flags: Vec<_> = FLAGS.map(OsString::from).into();
        flags.extend(with_pattern.then(|| PATTERN_FLAG.into()));
        flags.extend(cfg!(target_os = "linux").then(|| LINUX_FLAG.into()));
        let mut program = Program::unbuilt()?;
        recipe.compile(&flags, &mut program, cancelled)?;
        program.command.extend_from_slice(&recipe.arguments);
        Ok(program)
    };
    let built = match attempt(true) {
        Err(BuildError::Compile(_)) => attempt(false),
        built => built,
    };
    built.map_err(|error| match error {
        BuildError::Compile(words) | BuildError::Endless(words) => {
            words.lines().next().unwrap_or("the compiler failed").to_owned()
        }
        BuildError::SetUp(error) => format!("{error:#}"),
    })
}

/// What a sanitizer or the library's assertions stopped the program for.
pub(super) struct Diagnosis {
    /// Such as `heap-buffer-overflow at mine.cpp:12`. It is the same on every deck that shows it.
    pub fault: String,
    /// The report's own first line.
    pub words: String,
    /// Sanitizers make frames larger, so this says nothing about the plain build.
    pub is_stack_overflow: bool,
}

pub(super) fn diagnose(stderr: &[u8]) -> Option<Diagnosis> {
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
    Some(Diagnosis { fault, words: words.to_owned(), is_stack_overflow: kind == "stack-overflow" })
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
