//! Small pieces of English for trails, summaries and errors.

use std::fmt::{Display, Write};

/// As `format!`, but with room for a whole line of a trail, which would else be moved several times as it grows.
macro_rules! sentence {
    ($($parts:tt)*) => {{
        let mut line = String::with_capacity(160);
        std::fmt::Write::write_fmt(&mut line, format_args!($($parts)*)).expect("a string takes any text");
        line
    }};
}
pub(crate) use sentence;

/// "1 hit", "2 hits".
pub fn count(n: i32, noun: &str) -> String {
    let (stem, ending) = match (n, noun) {
        (1, _) => (noun, ""),
        (_, "die") => ("dice", ""),
        _ => (noun, if noun.ends_with('s') { "es" } else { "s" }),
    };
    let mut text = String::with_capacity(stem.len() + 16);
    text += itoa::Buffer::new().format(n);
    text.push(' ');
    text + stem + ending
}

/// The items with commas between them.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut text = String::with_capacity(64);
    for (index, item) in items.into_iter().enumerate() {
        text += if index == 0 { "" } else { ", " };
        write!(text, "{item}").expect("a string takes any text");
    }
    text
}

/// The items of "3,4" or "3 4".
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ']).filter(|word| !word.is_empty())
}

/// A caller's text for a message: in quotes, escaped and cut short.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// "opportunity_fire" as "opportunity fire".
pub fn spaced<'a>(name: impl Into<&'a str>) -> String {
    name.into().replace('_', " ")
}

/// The index 0 as "1st". Unlike "defender 1", it cannot be taken for an index of the request's list.
pub fn nth(index: usize) -> String {
    let number = index + 1;
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

/// "to hit" as "To hit".
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// An id is part of a route, of a file's name and of a cache key, so it may hold nothing else.
pub fn is_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-')
}

/// "charge-test" as "ChargeTest".
pub fn pascal(name: &str) -> String {
    name.split(['-', '_']).map(capital).collect()
}
