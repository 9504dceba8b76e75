//! Spelling numbers, and other people's text, safely for a terminal.

use std::ffi::OsStr;
use std::fmt::Write;

/// One line of text with control characters and bytes that are not UTF-8 escaped.
pub(crate) fn printable(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\'' | '\\' => text.push(character),
                '\0'..='\x7f' if character.is_control() => {
                    text.extend((character as u8).escape_ascii().map(char::from));
                }
                _ => text.extend(character.escape_debug()),
            }
        }
        let _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    text
}

/// Like [`printable`], but line breaks stay.
pub(crate) fn printable_lines(bytes: &[u8]) -> String {
    let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(printable).collect::<Vec<_>>().join("\n")
}

/// A word that a shell reads back as it is.
pub(crate) fn shell_word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    match word.to_str().filter(|text| !text.contains(char::is_control)).map(shlex::try_quote) {
        Some(Ok(quoted)) => quoted.into_owned(),
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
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

/// Such as `SIGSEGV`.
pub(crate) fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGABRT => "SIGABRT",
        libc::SIGFPE => "SIGFPE",
        libc::SIGILL => "SIGILL",
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGTERM => "SIGTERM",
        #[cfg(unix)]
        libc::SIGBUS => "SIGBUS",
        #[cfg(unix)]
        libc::SIGKILL => "SIGKILL",
        _ => return format!("signal {signal}"),
    };
    name.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_stray_bytes_cannot_reach_the_terminal() {
        assert_eq!(printable(b"\x1b[2J\xff\r'\xc3\xa9"), r"\x1b[2J\xff\r'é");
        assert_eq!(printable("\u{9b}\u{202e}".as_bytes()), r"\u{9b}\u{202e}");
    }

    #[test]
    fn shell_words_stay_one_word() {
        assert_eq!(shell_word("findings/a.in"), "findings/a.in");
        assert_eq!(shell_word("a b;$(c)"), "'a b;$(c)'");
        assert_eq!(shell_word("a'\n"), r"$'a\'\n'");
    }
}
