use crate::support::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Each is refused by `--strict` too, unless it is only another wrapping.
fn spellings(game: &str) -> Vec<(&'static str, Vec<u8>)> {
    let clean = case_file(game, "known-faults.in");
    let faces = |names: [&str; 4]| {
        let [ace, jack, queen, king] = names;
        let text = clean.replace(" 1 ", &format!(" {ace} "));
        match game {
            "10-20-30" => text
                .replacen(" 10 ", &format!(" {jack} "), 9)
                .replacen(" 10 ", &format!(" {queen} "), 9)
                .replace(" 10 ", &format!(" {king} ")),
            _ => text
                .replace(" 11 ", &format!(" {jack} "))
                .replace(" 12 ", &format!(" {queen} "))
                .replace(" 13 ", &format!(" {king} ")),
        }
    };
    let texts = [
        ("CRLF", clean.replace('\n', "\r\n")),
        ("CR", clean.replace('\n', "\r")),
        ("BOM", format!("\u{feff}{clean}")),
        ("tabs", clean.replace(' ', "\t")),
        ("commas", clean.replace(' ', ", ")),
        ("semicolons", clean.replace(' ', ";")),
        (
            "quoted cells",
            clean.lines().map(|line| format!("\"{}\"\n", line.replace(' ', "\",\""))).collect(),
        ),
        ("non-breaking spaces", clean.replace(' ', "\u{a0}")),
        ("full-width spaces and digits", clean.replace(' ', "\u{3000}").replace('7', "７")),
        ("leading zeros", clean.replace(" 7 ", " 07 ")),
        ("no last newline", clean.trim_end().to_owned()),
        ("Ctrl-Z", format!("{clean}\x1a")),
        ("capital faces", faces(["A", "J", "Q", "K"])),
        ("small faces", faces(["a", "j", "q", "k"])),
        ("title", format!("\nSample Input 1\n------\n\n{clean}")),
        ("title and code fence", format!("10-20-30\n```text\n{clean}```\n")),
        ("title in Chinese", format!("输入样例\n{clean}")),
        ("wrapping: blank lines", clean.replace('\n', "\n\n  \n")),
        ("wrapping: a number a line", clean.replace(' ', "\n")),
        ("wrapping: one line", clean.replace('\n', " ") + "\n"),
        ("wrapping: ragged", clean.replace('\n', " ").replace(" 9 ", "\n9 ") + "\n"),
    ];
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let mut all: Vec<_> = texts.map(|(name, text)| (name, text.into_bytes())).into();
    all.push(("UTF-16LE", utf16(&windows, u16::to_le_bytes)));
    all.push(("UTF-16BE", utf16(&windows, u16::to_be_bytes)));
    all.push(("UTF-16 with no BOM", utf16(&clean, u16::to_le_bytes)));
    let titled = format!("Sample Input\r\n{}", clean.replace('\n', "\r\n"));
    all.push(("title, in UTF-16BE with no BOM", utf16(&titled, u16::to_be_bytes)));
    let pasted = clean.replace(" 7", "\u{a0}7");
    all.push(("non-breaking spaces in UTF-16 with no BOM", utf16(&pasted, u16::to_le_bytes)));
    all.push(("title in Latin-1", [b"Donn\xe9es 1\n", clean.as_bytes()].concat()));
    all.push(("title in GBK", [b"\xca\xe4\xc8\xeb 1\n", clean.as_bytes()].concat()));
    all.push(("Latin-1 indent", [b"\xa0\xa0", clean.as_bytes()].concat()));
    all.push((
        "Latin-1 spaces",
        clean.bytes().map(|byte| if byte == b' ' { 0xa0 } else { byte }).collect(),
    ));
    all.extend(
        clean.strip_suffix("\n0\n").map(|text| ("no final 0", format!("{text}\n").into_bytes())),
    );
    all
}

#[test]
fn files_as_people_have_them_give_the_same_answers() {
    for game in GAMES {
        for (name, bytes) in spellings(game) {
            let ran = feed(&format!("solve {game}"), &bytes);
            assert_eq!(
                (ran.code, ran.out),
                (0, case_file(game, "known-faults.ans")),
                "{game}, {name}: {}",
                ran.err
            );
            assert_eq!(ran.err.contains("skipped the title"), name.starts_with("title"), "{name}");
            let strict = feed(&format!("solve {game} --strict"), &bytes);
            assert_eq!(
                strict.code,
                if name.starts_with("wrapping") { 0 } else { 2 },
                "{game}, {name}"
            );
        }
    }
}

/// Without its NULs, the full-width space after a 1 would make it a 10.
#[test]
fn utf16_with_no_bom_is_refused_where_it_would_be_misread() {
    let text = case_file("10-20-30", "known-faults.in").replacen(" 1 ", " 1\u{3000} ", 1);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        feed("solve 10-20-30", utf16(&text, order)).refuses("save the file as UTF-8");
    }
}
