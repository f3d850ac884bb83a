//! A rule as a list prints it: `Cleave 1`, `Impact Hits (D6+1 - Chariot only)`, `Strike First*`.

use crate::input::{deeper, fold};

pub struct RuleText<'a> {
    pub name: &'a str,
    /// Everything after the name, as written.
    pub rest: &'a str,
}

impl<'a> RuleText<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.trim();
        let before_digit = |at: usize| text[at..].chars().nth(1).is_some_and(|next| next.is_ascii_digit());
        let ends = |&(at, c): &(usize, char)| match c {
            '0'..='9' | '(' | '[' | '+' | ':' => true,
            // A minus before a digit is a sign, not a hyphen: "Cleave -1" must not be read as Cleave 1.
            '-' | '−' | '–' => before_digit(at),
            'd' | 'D' => before_digit(at) && text[..at].ends_with(' '),
            _ => false,
        };
        Self::split(text, text.char_indices().find(ends).map_or(text.len(), |(at, _)| at))
    }

    /// The ways to read it, longest name first, since a name may itself hold a number or a bracket.
    pub(super) fn readings(text: &'a str) -> [Self; 3] {
        [Self::split(text, text.len()), Self::split(text, text.find(['(', '[']).unwrap_or(text.len())), Self::new(text)]
    }

    fn split(text: &'a str, at: usize) -> Self {
        Self { name: text[..at].trim(), rest: &text[at..] }
    }

    /// What follows the name, without a colon before it or one pair of brackets around it.
    pub fn inside(&self) -> &'a str {
        let rest = self.rest.trim_start_matches(':').trim();
        let unwrap = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
        unwrap('(', ')').or(unwrap('[', ']')).unwrap_or(rest).trim()
    }

    /// What follows the name, as an X and then words.
    pub(super) fn x_and_words(&self) -> (String, &'a str) {
        let inside = self.inside();
        let is_die = |at: usize| inside[at..].starts_with(['d', 'D']) && inside[at + 1..].starts_with(char::is_numeric);
        let start = inside.char_indices().find(|&(at, c)| c.is_alphabetic() && !is_die(at));
        let (x, words) = inside.split_at(start.map_or(inside.len(), |(at, _)| at));
        let x = x.replace(['−', '–', '—'], "-");
        let x = if words.is_empty() { &x } else { x.trim_end_matches([' ', '-', ',', ';', ':', '(', ')', '[', ']']) };
        (x.into(), words.trim_end_matches([')', ']']))
    }

    /// The text inside each outer bracket that follows the name, and the text between them.
    pub fn groups(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut depth = 0_usize;
        self.rest.trim_start_matches(':').split(move |c: char| {
            let before = depth;
            depth = deeper(depth, c);
            (before == 0) != (depth == 0)
        })
    }

    /// Whether words follow outside its brackets, as where a comma between two rules is missing.
    pub fn runs_on(&self) -> bool {
        self.groups().step_by(2).any(|outside| outside.contains(char::is_alphabetic))
    }
}

/// A text without what army builders add to a name: a footnote's stars, or a tag in braces.
pub(super) fn unmarked(text: &str) -> &str {
    let tag = text.rfind('{').filter(|_| text.trim_end().ends_with('}'));
    text[..tag.unwrap_or(text.len())].trim().trim_end_matches('*').trim_end()
}

/// What is left of a name without its plurals, "the" and "and": lists have both "Bow of Avelorn" and "Bows of Avelorn".
pub fn name_key(name: &str) -> String {
    let words = name.split([' ', '-', '_', '&']).map(fold).filter(|word| word != "the" && word != "and");
    words.fold(String::new(), |key, word| key + word.trim_end_matches('s'))
}
