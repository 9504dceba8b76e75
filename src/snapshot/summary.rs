//! What changed snapshots mean, as Markdown, with the full diffs folded beneath.

use std::collections::BTreeMap;
use std::fmt::Write;

use similar::TextDiff;

use super::agreement::Marks;
use super::changes::Changes;
use super::lines::{DeckLine, Played};
use super::moves::first_differing_lines;
use super::pending::Change;
use crate::text::{counted, grouped, printable, within_width};

/// GitHub drops a step's summary that is over 1 MiB.
const MAX_DIFF_BYTES: usize = 900_000;
/// A shorter part of a diff would say nothing.
const MIN_DIFF_BYTES: usize = 2000;
/// The part above the diffs fits a screen or two.
const MAX_NAMES: usize = 8;
const MAX_DESCRIBED: usize = 3;
const MAX_KINDS: usize = 5;
const MAX_KIND_LENGTH: usize = 40;
const MAX_QUOTED: usize = 300;

/// What the caller can find out about the deck with some key.
pub(crate) struct Replayed {
    pub trace: String,
    /// The lines of its moves under each rule, before the change and now; or the rest of a sentence
    /// on why the first differing move cannot be given.
    pub moves: Result<[Vec<String>; 2], &'static str>,
}

pub(crate) type Replay<'a> = &'a dyn Fn(&str) -> Option<Replayed>;

pub(crate) fn summary(changes: &Changes, replay: Replay) -> String {
    let Changes { pending, committed, marked, unexplained } = changes;
    let mut lines = section("Snapshots that the tests no longer match", pending, replay);
    lines.extend(section("Snapshots changed here", committed, replay));
    lines.extend(section("Snapshots that were accepted with a disagreement", marked, replay));
    if !unexplained.is_empty() {
        let names = listed(unexplained.iter().map(String::as_str));
        lines.push(format!(
            "### Snapshot files that this summary cannot explain: {}\n\n{names}\n",
            unexplained.len()
        ));
    }
    if lines.is_empty() {
        return "No snapshot has changed, and the last test run left none to review.\n".to_owned();
    } else if !pending.is_empty() {
        lines.push("Review them with `cargo insta review`.\n".to_owned());
    }
    // Short diffs go first, and leave what they do not need to the long ones.
    let mut diffs: Vec<_> =
        pending.iter().chain(committed).map(|it| (&it.name, diff(it))).collect();
    diffs.sort_by_key(|(_, diff)| diff.len());
    let mut room = MAX_DIFF_BYTES;
    for (done, (name, diff)) in diffs.iter().enumerate() {
        let text = folded(name, diff, MIN_DIFF_BYTES.max(room / (diffs.len() - done)));
        if room == 0 || text.len() > room + MIN_DIFF_BYTES {
            lines.push(format!(
                "There is no room for {}.",
                counted((diffs.len() - done) as u64, "more diff")
            ));
            break;
        }
        room = room.saturating_sub(text.len());
        lines.push(text);
    }
    lines.join("\n") + "\n"
}

fn section(title: &str, changes: &[Change], replay: Replay) -> Vec<String> {
    if changes.is_empty() {
        return Vec::new();
    }
    let names = listed(changes.iter().map(|change| change.name.as_str()));
    let mut lines = vec![format!("### {title}: {}\n\n{names}\n", changes.len())];
    // Those with a line for each deck say the most.
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_cached_key(|it| (decks(&it.new).is_empty(), Marks::of(&it.new).is_none()));
    for change in changes.into_iter().take(MAX_DESCRIBED) {
        lines.extend(describe(change, replay));
    }
    lines.push(String::new());
    lines
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(MAX_NAMES);
    let first = Vec::from_iter(names.take(MAX_NAMES).map(code)).join(", ");
    if more == 0 { first } else { format!("{first} and {more} more") }
}

fn decks(text: &str) -> BTreeMap<String, Played> {
    text.lines().filter_map(DeckLine::parse).map(|line| (line.key, line.played)).collect()
}

fn describe(Change { name, old, new }: &Change, replay: Replay) -> Vec<String> {
    let (name, marks) = (code(name), Marks::of(new));
    let (old_decks, new_decks) = (decks(old), decks(new));
    let mut lines = Vec::new();
    if let Some(Marks { decks_by_engine, shortest }) = &marks {
        for (engine, &decks) in decks_by_engine.iter().take(MAX_DESCRIBED) {
            let (engine, decks) = (code(engine), counted(decks, "deck"));
            lines.push(format!(
                "- {name}: {engine} disagrees with naive on {decks}, which accepting cannot mend."
            ));
        }
        lines.extend(shortest.iter().map(|(label, text)| format!("  - {label}: {}", code(text))));
    }
    let who = if marks.is_some() { "the naive engine" } else { "every engine" };
    lines.extend(changed_games(&format!("- {name}: {who}"), &old_decks, &new_decks, replay));

    let missing_from = |one: &BTreeMap<_, _>, other: &BTreeMap<_, _>| {
        other.keys().filter(|key| !one.contains_key(*key)).count() as u64
    };
    let (gained, lost) =
        (missing_from(&old_decks, &new_decks), missing_from(&new_decks, &old_decks));
    if gained > 0 || lost > 0 {
        lines.push(format!(
            "- {name} gains {} and loses {}.",
            counted(gained, "deck"),
            grouped(lost)
        ));
    }
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines().map(str::to_owned)));
    if let Some([was, now]) = first_differing_lines(&old, &new).filter(|_| lines.is_empty()) {
        lines.push(format!("- {name} first differs where {} becomes {}.", code(&was), code(&now)));
    }
    lines
}

/// On the decks whose own lines have changed. The first line goes on from `subject`.
fn changed_games(
    subject: &str,
    old: &BTreeMap<String, Played>,
    new: &BTreeMap<String, Played>,
    replay: Replay,
) -> Vec<String> {
    let kept = old.iter().filter_map(|(key, was)| Some((key, was, new.get(key)?)));
    let changed: Vec<_> = kept.filter(|(_, was, now)| was != now).collect();
    let Some(&(key, was, now)) = changed.iter().min_by_key(|(_, was, _)| was.moves) else {
        return Vec::new();
    };
    let mut kinds = BTreeMap::<String, u64>::new();
    for (_, was, now) in changed.iter().filter(|(_, was, now)| was.answer != now.answer) {
        *kinds.entry(format!("{} → {}", kind(&was.answer), kind(&now.answer))).or_default() += 1;
    }
    let answers: u64 = kinds.values().sum();
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut first = format!("{subject} changes {}", counted(answers, "answer"));
    if answers > 0 {
        let listed = kinds.iter().take(MAX_KINDS).map(|(kind, count)| format!("{count} {kind}"));
        first += &format!(" ({})", Vec::from_iter(listed).join(", "));
    }
    let others = counted(changed.len() as u64 - answers, "more game");
    let mut lines = vec![
        format!("{first}, and plays {others} differently to the same answer."),
        format!("  - shortest game: {}, of {}", code(key), counted(was.moves, "move")),
        format!("  - answer: was {}, now {}", code(&was.answer), code(&now.answer)),
    ];
    let replayed = replay(key);
    let moves = replayed
        .as_ref()
        .map_or(Err(&"is found only for a deck of a built-in hard suite"), |it| it.moves.as_ref());
    lines.push(match moves.map(|[was, now]| first_differing_lines(was, now)) {
        Ok(Some([was, now])) => {
            format!("  - first differing move: was {}, now {}", code(&was), code(&now))
        }
        _ if was.digest == now.digest => {
            "  - every move agrees, and only the answer differs".to_owned()
        }
        Ok(None) => {
            "  - the moves read alike, and differ in a part of the state that they leave out"
                .to_owned()
        }
        Err(cause) => format!("  - the first differing move {cause}"),
    });
    lines.extend(replayed.map(|replayed| format!("  - trace: {}", code(&replayed.trace))));
    lines
}

/// Such as `draw`, or `win / unwinnable` where two rules differ. An answer of numbers alone is a win.
fn kind(answer: &str) -> String {
    let word = |part: &str| match part.split(':').next().unwrap_or_default().trim() {
        numbers if !numbers.contains(char::is_alphabetic) => "win".to_owned(),
        word if word.len() <= MAX_KIND_LENGTH
            && word.chars().all(|c| c.is_alphanumeric() || c == ' ') =>
        {
            word.to_lowercase()
        }
        // Anything else could be markup.
        _ => "other".to_owned(),
    };
    Vec::from_iter(answer.split(" / ").take(MAX_KINDS).map(word)).join(" / ")
}

fn diff(Change { old, new, .. }: &Change) -> String {
    let [old, new] = [old, new].map(|text| format!("{text}\n"));
    TextDiff::from_lines(&old, &new).unified_diff().context_radius(1).to_string()
}

fn folded(name: &str, diff: &str, room: usize) -> String {
    let mut shown = String::new();
    for line in diff.lines().map(|line| printable(line.as_bytes())) {
        if shown.len() + line.len() >= room {
            shown += "(cut short: the review command shows the rest)\n";
            break;
        }
        let _ = writeln!(shown, "{line}");
    }
    // No line of the diff can close a fence that is longer than any run of backticks in it.
    let fence = "`".repeat(3 + shown.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    format!(
        "<details><summary>{}</summary>\n\n{fence}diff\n{shown}{fence}\n</details>\n",
        escaped(name)
    )
}

/// A Markdown code span, in which nothing is markup. It reads well in a terminal too.
fn code(text: &str) -> String {
    let text = within_width(printable(text.as_bytes()), MAX_QUOTED);
    let fence = "`".repeat(1 + text.split(|c| c != '`').map(str::len).max().unwrap_or(0));
    let space = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// Text that stays as it is in both HTML and Markdown.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' | '*' | '_' | '`' | '~' | '[' | ']' | '\\' | '\n' => {
            format!("&#{};", c as u32)
        }
        _ => c.to_string(),
    };
    printable(text.as_bytes()).chars().map(escape).collect()
}
