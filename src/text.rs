//! Text on its way in and out: decoding files, and spelling other people's text safely.

use std::ffi::OsStr;
use std::fmt;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A file's text, without its byte-order mark. After the mark of UTF-16, as PowerShell's `>` writes
/// it, the text is turned into UTF-8; any other bytes pass as they are.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// One line of text, with bytes that are not UTF-8 and characters that cannot be seen escaped.
pub(crate) fn printable(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if is_visible(character) {
                text.push(character);
            } else if character.is_ascii() {
                text.extend((character as u8).escape_ascii().map(char::from));
            } else {
                text.extend(character.escape_unicode());
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

fn is_visible(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_control();
    }
    // After a letter, `escape_debug` spares a combining mark, which is part of many names.
    let after_a_letter = format!("a{character}");
    after_a_letter.escape_debug().eq(after_a_letter.chars())
}

/// Like [`printable`], but line breaks stay.
pub(crate) fn printable_lines(bytes: &[u8]) -> String {
    let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(printable).collect::<Vec<_>>().join("\n")
}

/// A word that a shell reads back as it is, and that [`printable`] leaves alone.
pub(crate) fn shell_word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    if let Some(text) = word.to_str()
        && text.chars().all(is_visible)
        && let Ok(quoted) = shlex::try_quote(text)
    {
        return quoted.into_owned();
    }
    format!("$'{}'", word.as_encoded_bytes().escape_ascii())
}

/// A [`shell_word`] for a path, which no command takes for a flag.
pub(crate) fn shell_path(path: &Path) -> String {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        return shell_word(Path::new(".").join(path));
    }
    shell_word(path)
}

/// A number with commas between the thousands.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// To three figures, in the unit that suits it.
pub(crate) fn short_time(seconds: f64) -> String {
    let (number, unit) = match seconds.abs() {
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds * 1e3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    let decimals = usize::from(number.abs() < 100.0) + usize::from(number.abs() < 10.0);
    format!("{number:.decimals$} {unit}")
}

/// The line, cut short if it must be. A digest then stands for it, so that it still changes when
/// the whole line does.
pub(crate) fn within_width(line: String, width: usize) -> String {
    if line.chars().count() <= width {
        return line;
    }
    let mut digest = Digest::default();
    digest.add(line.as_bytes());
    let ending = format!("... ({digest})");
    line.chars().take(width - ending.len()).chain(ending.chars()).collect()
}

/// FNV-1a, shown as eight hex digits. Snapshots hold it, so it is written out here and never
/// changes, and it is quick even where dependencies are built unoptimized.
#[derive(Clone)]
pub(crate) struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", (self.0 ^ self.0 >> 32) as u32)
    }
}

/// Such as `SIGSEGV`.
pub(crate) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_stray_bytes_cannot_reach_the_terminal() {
        assert_eq!(printable(b"\x1b[2J\xff\r'\xc3\xa9"), r"\x1b[2J\xff\r'é");
        assert_eq!(printable("\u{9b}\u{202e}".as_bytes()), r"\u{9b}\u{202e}");
        assert_eq!(printable("e\u{301}\u{ffff}".as_bytes()), "e\u{301}\\u{ffff}");
    }

    #[test]
    fn shell_words_stay_one_word() {
        assert_eq!(shell_word("findings/a.in"), "findings/a.in");
        assert_eq!(shell_word("a b;$(c)"), "'a b;$(c)'");
        assert_eq!(shell_word("a'\n"), r"$'a\'\n'");
    }
}
