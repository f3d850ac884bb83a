//! The parts of a unit on one line that games share: characteristics by their letters, flags and counts.

use serde_json::{Map, Value};

use super::rules::name_key;
use crate::input::{measure, plain, split};
use crate::words::quote;

/// A game's words.
pub struct Lexicon {
    /// The letters of each characteristic, as in `WS`.
    pub letters: Vec<&'static str>,
    pub is_a_value: fn(&str) -> bool,
    /// The words that stand alone for a flag, each with its field.
    pub flags: &'static [(&'static str, &'static str)],
    /// The words that stand beside a number, each with its field.
    pub counts: &'static [(&'static str, &'static str)],
    /// For errors: one characteristic as it is written, and what a second row of them would be.
    pub sample: &'static str,
    pub second_row: &'static str,
}

impl Lexicon {
    /// Only a line has a characteristic by its letters.
    pub fn is_meant(&self, text: &str) -> bool {
        split(&plain(text)).any(|part| !self.words_and_row(part).is_ok_and(|(_, row)| row.is_empty()))
    }

    /// Reads a line with `read`. It may start with a name and a colon before its number: "Spears: 30 Spearmen, …".
    pub fn titled(
        &self,
        line: &str,
        read: impl Fn(&str) -> Result<Map<String, Value>, String>,
    ) -> Result<Map<String, Value>, String> {
        let is_a_title = |(title, rest): &(&str, &str)| {
            let number = split(rest).next().and_then(number_and_name);
            // A colon may also stand before the value of a characteristic or a count.
            let with_a_value = format!("{title} 1");
            number.is_some()
                && !self.is_meant(&with_a_value)
                && split(&with_a_value).all(|part| self.counted(part).is_none())
        };
        let Some((title, rest)) = line.split_once(':').filter(is_a_title) else { return read(line) };
        read(rest).map(|unit| unit.into_iter().chain([("name".into(), title.trim().into())]).collect())
    }

    /// A part's characteristics by their letters, and the words before them.
    pub fn words_and_row(&self, part: &str) -> Result<(String, Map<String, Value>), String> {
        let tokens: Vec<&str> = tokens(part).collect();
        let Some(start) = (0..tokens.len())
            .find(|&at| self.characteristic(&tokens[at..]).is_some())
            .filter(|_| !part.ends_with([')', ']']) || part.contains("(+"))
        else {
            return Ok((part.into(), Map::new()));
        };
        let (Self { sample, second_row, .. }, mut row, mut rest) = (self, Map::new(), &tokens[start..]);
        while let [first, ..] = rest {
            let Some((letters, value, length)) = self.characteristic(rest) else {
                let first = quote(first);
                return Err(format!(
                    "{first} is not a characteristic. Write each as in `{sample}`, and put a comma after the last."
                ));
            };
            if row.insert(letters.into(), value.into()).is_some() {
                return Err(format!(
                    "The line gives {letters} twice. Keep one, or put a comma and a name before {second_row}."
                ));
            }
            rest = &rest[length..];
        }
        Ok((tokens[..start].join(" "), row))
    }

    /// Reads "WS3", "M-", "AD6+1" or "WS 3": the letters, the value, and how many tokens they take.
    fn characteristic<'t>(&self, tokens: &[&'t str]) -> Option<(&'static str, &'t str, usize)> {
        self.letters.iter().find_map(|&letters| {
            let (head, value) =
                tokens[0].split_at_checked(letters.len()).filter(|(head, _)| head.eq_ignore_ascii_case(letters))?;
            let (value, length) = if head == tokens[0] { (*tokens.get(1)?, 2) } else { (value, 1) };
            (self.is_a_value)(value).then_some((letters, value, length))
        })
    }

    /// The field that `words` set to true.
    pub fn flag(&self, words: &str) -> Option<&'static str> {
        let key = name_key(words);
        self.flags.iter().find(|(flag, _)| name_key(flag) == key).map(|&(_, field)| field)
    }

    /// Reads "5 wide", "4+ save" or "charged 6\"": the field and its number.
    pub fn counted(&self, words: &str) -> Option<(&'static str, Value)> {
        let readings = [
            words.split_once(' '),
            words.split_once(' ').map(|(label, number)| (number, label)),
            words.rsplit_once(' ').map(|(label, number)| (number, label)),
        ];
        readings.into_iter().flatten().find_map(|(number, label)| {
            let number = measure(&number.trim_end_matches('+').into())?;
            let (_, field) = self.counts.iter().find(|(known, _)| name_key(known) == name_key(label))?;
            Some((*field, number.into()))
        })
    }
}

pub fn tokens(part: &str) -> impl Iterator<Item = &str> {
    part.split(|c: char| c.is_whitespace() || ":=/|".contains(c)).filter(|token| !token.is_empty())
}

/// Reads "20 Spearmen" or "10x": the number, and the name that follows it.
pub fn number_and_name(words: &str) -> Option<(u16, &str)> {
    let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
    Some((first.trim_end_matches(['x', 'X', '×']).parse().ok()?, rest))
}

/// Gives `field` its value, which the line's `part` has.
pub fn set_once(
    object: &mut Map<String, Value>,
    field: &str,
    value: impl Into<Value>,
    part: &str,
) -> Result<(), String> {
    match object.insert(field.into(), value.into()) {
        Some(_) => Err(format!("The line gives `{field}` twice, again at {}. Keep one.", quote(part))),
        None => Ok(()),
    }
}
