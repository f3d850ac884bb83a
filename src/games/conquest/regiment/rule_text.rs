//! What follows the name of a rule that is written in Rust: `(+1)`, `(Variable)`, `(4) [14", Deadly Shot]`.

use super::rule_table::{RULEBOOK, Rule};
use crate::games::rules::RuleText;
use crate::input::{fold, measure, split};

const LONGEST_WORD: usize = 11;
const LONGEST_RANGE: f64 = 1000.0;

/// What follows a rule's name.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    None,
    Number(i32),
    /// `(+1)`.
    Added(i32),
    /// `(Variable)`.
    Word(&'a str),
    Other,
}

/// What follows the name Barrage.
pub struct Bracket<'a> {
    pub shots: Argument<'a>,
    pub range: Option<f64>,
    pub rules: Vec<&'a str>,
}

/// The rule in Rust that a text names. A line is read before its ruleset is known, so only the game's rows count.
pub fn native(text: &RuleText) -> Option<Rule> {
    RULEBOOK.get(text.name).and_then(|row| Rule::of(row))
}

pub fn is_chant(text: &RuleText) -> bool {
    !text.rest.is_empty() && fold(text.rest).ends_with("chant")
}

impl<'a> Bracket<'a> {
    /// Reads `(3) (12", Armor Piercing (1))`, whatever its brackets. `None` if a part is no X, range or rule.
    pub fn of(text: &RuleText<'a>) -> Option<Self> {
        let mut groups = text.groups().map(|group| split(group).collect::<Vec<_>>());
        let mut first = groups.find(|parts| !parts.is_empty()).unwrap_or_default();
        let shots = match first.first().map(|part| Argument::read(part)) {
            Some(shots @ (Argument::Number(_) | Argument::Added(_))) => Some(shots),
            Some(shots @ Argument::Word(word)) if first.len() == 1 && RULEBOOK.find(word).is_none() => Some(shots),
            _ => None,
        };
        first.drain(..usize::from(shots.is_some()));
        let mut bracket = Self { shots: shots.unwrap_or(Argument::None), range: None, rules: Vec::new() };
        for part in first.into_iter().chain(groups.flatten()) {
            match measure(&part.to_lowercase().trim_start_matches("range").trim_start_matches(':').into()) {
                Some(range) if bracket.range.is_none() && (0.0..=LONGEST_RANGE).contains(&range) => {
                    bracket.range = Some(range);
                }
                None if part.starts_with(char::is_alphabetic) => bracket.rules.push(part),
                _ => return None,
            }
        }
        Some(bracket)
    }
}

impl<'a> Argument<'a> {
    pub fn of(text: &RuleText<'a>) -> Self {
        Self::read(text.inside())
    }

    fn read(text: &'a str) -> Self {
        let whole = |digits: &str| digits.trim().parse::<u16>().ok().map(i32::from);
        let is_word = text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric);
        match text.strip_prefix('+') {
            _ if text.is_empty() => Self::None,
            _ if is_word && text.chars().count() <= LONGEST_WORD => Self::Word(text),
            Some(added) => whole(added).map_or(Self::Other, Self::Added),
            None => whole(text).map_or(Self::Other, Self::Number),
        }
    }
}

pub fn brackets_match(text: &str) -> bool {
    text.matches(['(', '[']).count() == text.matches([')', ']']).count()
}
