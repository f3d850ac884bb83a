//! Special rules as text: `Cleave 1`, `cleave (+1)`, `Barrage (4) [14", Deadly Shot]`, `Momentum [Chant]`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::rule_table::{NO_EFFECT, NOT_APPLIED, Rule, TABLE};
use crate::input::{deeper, fold, measure, nearest, split};

const LONGEST_WORD: usize = 11;
const LONGEST_RANGE: f64 = 1000.0;

#[derive(Clone, Copy)]
pub enum KnownRule {
    Rule(Rule),
    NoEffect(&'static str),
    NotApplied(&'static str),
}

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

pub struct RuleText<'a> {
    pub name: &'a str,
    /// Everything after the name, as written.
    pub rest: &'a str,
}

static BY_KEY: LazyLock<FxHashMap<String, KnownRule>> =
    LazyLock::new(|| known().map(|(name, known)| (key(name), known)).collect());

fn known() -> impl Iterator<Item = (&'static str, KnownRule)> {
    let rules = TABLE.iter().map(|row| (row.name, KnownRule::Rule(row.rule)));
    let no_effect = NO_EFFECT.iter().map(|&name| (name, KnownRule::NoEffect(name)));
    let aliases = [("Sundering Charge", KnownRule::Rule(Rule::Wedge))];
    rules.chain(aliases).chain(no_effect).chain(NOT_APPLIED.iter().map(|&name| (name, KnownRule::NotApplied(name))))
}

/// The key that a name is looked up by. A final "s" is dropped, as army data has both "Deadshot" and "Deadshots".
fn key(name: &str) -> String {
    let mut key = fold(name);
    key.truncate(key.strip_suffix('s').map_or(key.len(), str::len));
    key
}

impl<'a> RuleText<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim();
        // A minus before a digit is a sign, not a hyphen: "Cleave -1" must not be read as Cleave 1.
        let signed = |at: usize| text[at..].chars().nth(1).is_some_and(|next| next.is_ascii_digit());
        let ends = |&(at, c): &(usize, char)| {
            matches!(c, '0'..='9' | '(' | '[' | '+' | ':') || (matches!(c, '-' | '−' | '–') && signed(at))
        };
        let (name, rest) = text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at));
        Self { name: name.trim_end(), rest }
    }

    pub fn known(&self) -> Option<KnownRule> {
        BY_KEY.get(&key(self.name)).copied()
    }

    pub fn nearest(&self) -> Option<&'static str> {
        nearest(self.name, known().map(|(name, _)| name))
    }

    /// Whether words follow outside its brackets, as where a comma between two rules is missing.
    pub fn runs_on(&self) -> bool {
        groups(self.rest).step_by(2).any(|outside| outside.contains(char::is_alphabetic))
    }

    pub fn is_chant(&self) -> bool {
        !self.rest.is_empty() && fold(self.rest).ends_with("chant")
    }

    pub fn argument(&self) -> Argument<'a> {
        let rest = self.rest.trim_start_matches(':').trim();
        let unwrap = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
        Argument::read(unwrap('(', ')').or(unwrap('[', ']')).unwrap_or(rest).trim())
    }

    /// Reads `(3) (12", Armor Piercing (1))`, whatever its brackets. `None` if a part is no X, range or rule.
    pub fn bracket(&self) -> Option<Bracket<'a>> {
        let mut groups = groups(self.rest.trim_start_matches(':')).map(|group| split(group).collect::<Vec<_>>());
        let mut first = groups.find(|parts| !parts.is_empty()).unwrap_or_default();
        let shots = match first.first().map(|part| Argument::read(part)) {
            Some(shots @ (Argument::Number(_) | Argument::Added(_))) => Some(shots),
            Some(shots @ Argument::Word(word)) if first.len() == 1 && Self::new(word).known().is_none() => Some(shots),
            _ => None,
        };
        first.drain(..usize::from(shots.is_some()));
        let mut bracket = Bracket { shots: shots.unwrap_or(Argument::None), range: None, rules: Vec::new() };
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

/// The text inside each outer bracket, and the text between them.
fn groups(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c: char| {
        let before = depth;
        depth = deeper(depth, c);
        (before == 0) != (depth == 0)
    })
}

pub fn brackets_match(text: &str) -> bool {
    text.matches(['(', '[']).count() == text.matches([')', ']']).count()
}
