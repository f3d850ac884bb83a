//! Text that Discord shows as it was written, cut to size.

use serde_json::Value;

use crate::words::spaced;

/// In UTF-16 units, as its own libraries count. That is never fewer than the characters.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// For a place where Discord reads no Markdown.
pub fn clip(text: &str, most: usize) -> String {
    join_within(text.chars().map(String::from), most)
}

/// Text with no formatting, mention, link or line break of its own, of at most `most` after escaping.
pub fn escape(text: &str, most: usize) -> String {
    let escaped = text.char_indices().map(|(at, c)| match c {
        '\\' | '*' | '_' | '~' | '`' | '|' | '>' | '<' | '#' | '-' | '[' | ']' => format!("\\{c}"),
        // A library may drop `allowed_mentions`, and a backslash does not stop @everyone.
        '@' => "@\u{200b}".into(),
        ':' if text[at..].starts_with("://") => ":\u{200b}".into(),
        // Discord makes a link of a bare invitation, and a list of "1. ".
        '.' if text[at + 1..].starts_with(char::is_alphabetic) => ".\u{200b}".into(),
        '.' if text[at + 1..].starts_with(' ') && text[..at].bytes().all(|c| c.is_ascii_digit()) => "\\.".into(),
        // Line separators, and the marks that turn the text after them round.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => " ".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    });
    join_within(escaped, most)
}

/// Never cuts inside a piece, which could leave a backslash to escape our own formatting.
fn join_within(pieces: impl Iterator<Item = String>, most: usize) -> String {
    let (mut text, mut used, mut cut) = (String::new(), 0, 0);
    for piece in pieces {
        used += length(&piece);
        if used > most {
            return format!("{}…", &text[..cut]);
        }
        text += &piece;
        if used < most {
            cut = text.len();
        }
    }
    text
}

/// As many of the items as fit, and the number of the rest.
pub fn abridge(items: &[String], between: &str, most: usize) -> String {
    const ROOM_FOR_THE_REST: usize = 20;
    let whole = items.join(between);
    if length(&whole) <= most {
        return whole;
    }
    let shown = fitting(items.iter(), between, most.saturating_sub(ROOM_FOR_THE_REST));
    let rest = format!("and {} more", items.len() - shown);
    [&items[..shown], &[rest]].concat().join(between)
}

/// How many of the items fit, each with `between` after it.
pub fn fitting<'a>(items: impl Iterator<Item = &'a String>, between: &str, room: usize) -> usize {
    let mut used = 0;
    let fits = |item: &&String| {
        used += length(item) + length(between);
        used <= room
    };
    items.take_while(fits).count()
}

/// An outcome's number, flag or name.
pub fn value(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::String(name) => spaced(name.as_str()),
        other => other.as_f64().map_or_else(|| other.to_string(), number),
    }
}

/// To two places at most. Adding 0 turns -0 into 0.
pub fn number(number: f64) -> String {
    ((number * 100.0).round() / 100.0 + 0.0).to_string()
}

/// Only a certainty is shown as 0% or 100%.
pub fn percent(p: f64) -> String {
    match p * 100.0 {
        _ if p <= 0.0 => "0%".into(),
        _ if p >= 1.0 => "100%".into(),
        ..0.1 => "under 0.1%".into(),
        99.9.. => "over 99.9%".into(),
        share @ (..9.95 | 99.0..) => format!("{share:.1}%"),
        share => format!("{share:.0}%"),
    }
}
