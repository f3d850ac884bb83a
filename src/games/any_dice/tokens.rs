//! The numbers, words and signs of dice notation.

use crate::input::plain;

/// Each spelling, with the sign that it stands for. A longer one comes before any that it starts with.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 15] = [
    (">=", ">="), ("=>", ">="), ("≥", ">="), ("<=", "<="), ("=<", "<="), ("≤", "<="), ("==", "="),
    ("−", "-"), ("–", "-"), ("×", "*"), ("re-roll", "reroll"), ("re roll", "reroll"), ("d%", "d100"), ("'s", "s"),
    ("xd", "x d"),
];

pub struct Tokens {
    /// From the last to the first.
    left: Vec<String>,
}

impl Tokens {
    pub fn of(text: &str) -> Self {
        let text = SIGNS.iter().fold(plain(text).to_lowercase(), |text, (written, sign)| text.replace(written, sign));
        let letters: Vec<char> = text.chars().collect();
        let joins = |a: &char, b: &char| {
            (a.is_ascii_digit() && b.is_ascii_digit())
                || (a.is_alphabetic() && b.is_alphabetic())
                || (matches!(a, '<' | '>') && *b == '=')
        };
        // A comma or an inch mark changes nothing.
        let tokens = letters.chunk_by(joins).filter(|token| !token[0].is_whitespace() && !",\"”′".contains(token[0]));
        Self { left: tokens.rev().map(|token| token.iter().collect()).collect() }
    }

    /// The token that is `ahead` places on.
    pub fn peek(&self, ahead: usize) -> Option<&str> {
        self.left.iter().rev().nth(ahead).map(String::as_str)
    }

    /// Takes the next token if it is one of these.
    pub fn take(&mut self, any: &[&str]) -> bool {
        self.left.pop_if(|token| any.contains(&token.as_str())).is_some()
    }

    /// One that is too long for its type is read as the largest, for its range to refuse.
    pub fn number(&mut self) -> Option<i32> {
        self.left.pop_if(|token| is_a_number(token)).map(|digits| digits.parse().unwrap_or(i32::MAX))
    }
}

pub fn is_a_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}
