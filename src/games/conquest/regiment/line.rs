//! A regiment as one line: `Steel Legion: 3 stands C3 A5 W4 R3 D3, Cleave 2, Shield`.

use serde_json::{Map, Value, json};

use super::rule_table::{RULEBOOK, Takes};
use super::rule_text::native;
use crate::games::rules::RuleText;
use crate::input::{Line, deeper, fold, split};
use crate::words::{list, quote};

pub const LINE: Line = Line { read, write, is_meant: |_| true, example: "3 stands C3 A5 W4 R3 D3, Cleave 2, Shield" };

const CHARACTERISTICS: [&str; 8] = ["march", "volley", "clash", "attacks", "wounds", "resolve", "defence", "evasion"];
/// The words that follow a number, with the field that it gives. Longer ones come first.
const COUNTS: [(&[&str], &str); 11] = [
    (&["stands", "engaged"], "engaged_stands"),
    (&["stand", "engaged"], "engaged_stands"),
    (&["engaged"], "engaged_stands"),
    (&["wounds", "taken"], "wounds_taken"),
    (&["wound", "taken"], "wounds_taken"),
    (&["taken"], "wounds_taken"),
    (&["stands"], "stands"),
    (&["stand"], "stands"),
    (&["x"], "stands"),
    (&["points"], "points"),
    (&["pts"], "points"),
];
const TYPES: [&str; 5] = ["infantry", "cavalry", "brute", "chariot", "monster"];
const CLASSES: [&str; 4] = ["light", "medium", "heavy", "character"];
const STATES: [&str; 3] = ["broken", "charged", "flanked"];
/// The most words in a special rule's name.
const LONGEST_RULE: usize = 4;

#[derive(PartialEq)]
enum TokenKind {
    /// In the form that `fold` gives.
    Word(String),
    Number,
    Dash,
    /// A bracket with all that it holds, or any other mark.
    Mark,
}

struct Token<'a> {
    kind: TokenKind,
    text: &'a str,
    /// The part of the line from here on.
    rest: &'a str,
}

/// A field, its value, and how many tokens gave it.
type Term = (&'static str, Value, usize);

fn read(line: &str) -> Result<Map<String, Value>, String> {
    let (mut regiment, mut rules, mut active) = (Map::new(), Vec::new(), Vec::new());
    for part in split(line) {
        let mut tokens = &tokenise(part)[..];
        while let [first, ..] = tokens {
            let is_first = regiment.is_empty() && rules.is_empty();
            let (field, value, length) = term(tokens).map_or_else(|| free_text(tokens, is_first), Ok)?;
            match field {
                "special_rules" => rules.push(value),
                "active_rules" => {
                    rules.push(value.clone());
                    active.extend(value.as_str().map(|rule| json!(RuleText::new(rule).name)));
                }
                _ if regiment.insert(field.into(), value).is_some() => {
                    return Err(format!("The line gives `{field}` twice, again at {}. Keep one.", quote(first.rest)));
                }
                _ => {}
            }
            tokens = &tokens[length..];
        }
    }
    regiment.extend([("special_rules".into(), rules.into()), ("active_rules".into(), active.into())]);
    Ok(regiment)
}

fn write(regiment: &Map<String, Value>) -> Option<String> {
    let (mut terms, mut rules) = (Vec::new(), Vec::new());
    for (field, value) in regiment {
        match (field.as_str(), value) {
            ("special_rules", Value::Array(all)) => rules.extend(all.iter().filter_map(Value::as_str)),
            ("stands", _) => terms.push(format!("{value} stands")),
            ("engaged_stands", _) => terms.push(format!("{value} engaged")),
            ("type" | "class", Value::String(name)) => terms.push(name.clone()),
            ("inspired", Value::Bool(true)) => terms.push("now inspired".into()),
            (state, Value::Bool(true)) if STATES.contains(&state) => terms.push(state.into()),
            (name, Value::Number(_)) if CHARACTERISTICS.contains(&name) => {
                terms.push(format!("{}{value}", name[..1].to_uppercase()))
            }
            _ => return None,
        }
    }
    let terms = terms.join(" ");
    Some(list([terms.as_str()].into_iter().chain(rules).filter(|part| !part.is_empty())))
}

fn tokenise(part: &str) -> Vec<Token<'_>> {
    let is_a_gap = |c: char| c.is_whitespace() || ":=/|·".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), part.trim_end_matches('.').trim_start_matches(is_a_gap));
    while let Some(first) = rest.chars().next() {
        let run = |more: &mut dyn FnMut(char) -> bool| rest.find(|c| !more(c)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '0'..='9' => (TokenKind::Number, run(&mut |c| c.is_ascii_digit())),
            '-' | '–' | '—' | '−' => (TokenKind::Dash, first.len_utf8()),
            _ if first.is_alphabetic() => {
                let length = run(&mut |c| c.is_alphabetic() || "'’".contains(c));
                (TokenKind::Word(fold(&rest[..length])), length)
            }
            _ => {
                let mut depth = None;
                (TokenKind::Mark, run(&mut |c| depth.replace(deeper(depth.unwrap_or(0), c)) != Some(0)))
            }
        };
        tokens.push(Token { kind, text: &rest[..length], rest });
        rest = rest[length..].trim_start_matches(is_a_gap);
    }
    tokens
}

fn word<'t>(tokens: &'t [Token], index: usize) -> &'t str {
    match tokens.get(index) {
        Some(Token { kind: TokenKind::Word(word), .. }) => word,
        _ => "",
    }
}

fn is_a_rule(tokens: &[Token]) -> bool {
    !tokens.is_empty() && RULEBOOK.get(RuleText::new(text(&tokens[..free_length(tokens)])).name).is_some()
}

/// Reads a characteristic or a count: "C3", "R-", "Clash 3", "3 stands".
fn numeric_term(tokens: &[Token]) -> Option<Term> {
    let [first, second, ..] = tokens else { return None };
    match (&first.kind, &second.kind) {
        (TokenKind::Number, _) => {
            let follows = |words: &[&str]| words.iter().zip(1..).all(|(wanted, index)| word(tokens, index) == *wanted);
            let (words, field) = COUNTS.into_iter().find(|(words, _)| follows(words))?;
            let stands = field == "engaged_stands" && word(tokens, 1 + words.len()).starts_with("stand");
            Some((field, first.text.into(), 1 + words.len() + usize::from(stands)))
        }
        (TokenKind::Word(name), TokenKind::Number | TokenKind::Dash) => {
            let count =
                COUNTS.into_iter().find(|(words, _)| *words == [name.as_str()] && second.kind == TokenKind::Number);
            let characteristic = CHARACTERISTICS.into_iter().find(|full| full == name || full[..1] == *name);
            Some((characteristic.or(count.map(|(_, field)| field))?, second.text.into(), 2))
        }
        _ => None,
    }
}

/// Reads a keyword, a characteristic or a count: anything but a name or a special rule.
fn term(tokens: &[Token]) -> Option<Term> {
    keyword(tokens)
        .filter(|&(.., length)| !is_a_rule(tokens) && stands_alone(&tokens[length..]))
        .or_else(|| numeric_term(tokens))
}

fn keyword(tokens: &[Token]) -> Option<Term> {
    let first = word(tokens, 0);
    let among = |names: &[&'static str]| names.iter().copied().find(|name| first.trim_end_matches('s') == *name);
    // "Inspired" alone is the special rule that makes it always Inspired, so the state needs "now".
    if matches!([first, word(tokens, 1)], ["now", "inspired"] | ["inspired", "now"]) {
        return Some(("inspired", true.into(), 2));
    }
    let named = [("type", among(&TYPES)), ("class", among(&CLASSES))].into_iter();
    let mut named = named.filter_map(|(field, name)| Some((field, name?.into(), 1)));
    named.next().or_else(|| Some((among(&STATES)?, true.into(), 1)))
}

/// Whether a keyword is followed by something else that is known, and so is not the start of a name like Heavy Horse.
fn stands_alone(rest: &[Token]) -> bool {
    rest.is_empty() || keyword(rest).is_some() || numeric_term(rest).is_some() || is_a_rule(rest)
}

/// How many tokens a name or a rule takes. It ends at a count or a one-letter characteristic, but not at one that is
/// spelt out, which may be part of a rule, as in "Murderous Volley 2".
fn free_length(tokens: &[Token]) -> usize {
    let ends = |&index: &usize| {
        let is_short = tokens[index].kind == TokenKind::Number || word(tokens, index).len() == 1;
        is_short && numeric_term(&tokens[index..]).is_some()
    };
    (1..tokens.len()).find(ends).unwrap_or(tokens.len())
}

fn text<'a>(tokens: &[Token<'a>]) -> &'a str {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return "" };
    &first.rest[..first.rest.len() - last.rest.len() + last.text.len()]
}

/// A special rule, or at the start of the line the regiment's name.
fn free_text(tokens: &[Token], is_first: bool) -> Result<Term, String> {
    let (tokens, after) = tokens.split_at(free_length(tokens));
    let whole = text(tokens);
    if word(tokens, 0).chars().count() < 2 {
        return Err(format!(
            "{} is not a characteristic, a count or a special rule. Write a letter of MVCAWRDE before its value, and \
             counts as `3 stands`, `2 engaged` or `1 wound taken`.",
            quote(whole)
        ));
    }
    let titled = tokens.iter().position(|token| token.rest[token.text.len()..].trim_start().starts_with(':'));
    if let Some(name) = titled.map(|last| &tokens[..=last]).filter(|name| is_first && !is_a_rule(name)) {
        return Ok(("name", text(name).into(), name.len()));
    }
    let rule = RuleText::new(whole);
    let lacks_its_number = rule.rest.is_empty() && native(&rule).is_some_and(|rule| rule.row().takes != Takes::Nothing);
    if lacks_its_number && numeric_term(after).is_some_and(|(field, ..)| !CHARACTERISTICS.contains(&field)) {
        return Err(format!(
            "The number after {} could be its own or a count. Write `{whole} 2`, then a comma.",
            quote(whole)
        ));
    }
    let (field, text) = match word(tokens, 0) {
        "using" if tokens.len() > 1 => ("active_rules", text(&tokens[1..])),
        _ if !is_first || !rule.rest.is_empty() || is_nearly_a_rule(&rule) => ("special_rules", whole),
        _ if holds_more_than_a_name(tokens) => {
            return Err(format!(
                "{} could be a name, or hold a rule or a state. End a name with a colon, and a rule with a comma.",
                quote(whole)
            ));
        }
        _ => ("name", whole),
    };
    Ok((field, text.into(), tokens.len()))
}

/// Whether this is a rule or a misspelt one. A typo should be reported as an unknown rule, not taken for a name.
fn is_nearly_a_rule(rule: &RuleText) -> bool {
    let is_near = |known: &str| strsim::osa_distance(&fold(rule.name), &fold(known)) <= known.len().div_ceil(8);
    RULEBOOK.get(rule.name).is_some() || RULEBOOK.nearest(rule.name).is_some_and(is_near)
}

fn holds_more_than_a_name(tokens: &[Token]) -> bool {
    let mut runs = (1..=LONGEST_RULE).flat_map(|length| tokens.windows(length));
    keyword(&tokens[tokens.len() - 1..]).is_some() || runs.any(|run| is_a_rule(run) || STATES.contains(&word(run, 0)))
}
