//! Reads a list of special rules as printed. Each rule is applied, known to have no effect, or given a notice.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::amount::Amount;
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{NO_EFFECT, NOT_APPLIED, Row, Rule, TABLE, Takes};
use crate::input::{Findings, NoticeCode, fold, nearest, pointer, same};
use crate::words::quote;

const LONGEST_RULE: usize = 200;
const HIGHEST_X: i32 = 20;

#[derive(Clone, Copy)]
enum Known {
    Rule(&'static Row),
    NoEffect,
    NotApplied,
}

fn known() -> impl Iterator<Item = (&'static str, Known)> {
    let spellings =
        |row: &'static Row| [&row.name].into_iter().chain(row.also).map(move |&name| (name, Known::Rule(row)));
    let named = |names: &'static [&str], known| names.iter().map(move |&name| (name, known));
    let rules = TABLE.iter().flat_map(spellings);
    rules.chain(named(NO_EFFECT, Known::NoEffect)).chain(named(NOT_APPLIED, Known::NotApplied))
}

static BY_NAME: LazyLock<FxHashMap<String, Known>> =
    LazyLock::new(|| known().map(|(name, known)| (fold(name), known)).collect());

#[derive(Clone, Default)]
pub struct SpecialRules(Vec<(Rule, Amount)>);

impl SpecialRules {
    /// Reads the `special_rules` of the object at `at`, and rewrites them in their usual spelling. A rule for which
    /// `applies_here` is false is ignored, with a notice.
    pub fn read(
        texts: &mut Vec<String>,
        at: &str,
        applies_here: fn(Rule) -> bool,
        edition: &Edition,
        findings: &mut Findings,
    ) -> Self {
        let (mut rules, mut canonical) = (Self::default(), Vec::new());
        for (index, text) in texts.iter().map(|text| text.trim()).enumerate() {
            let place = || pointer(&pointer(at, "special_rules"), index);
            if text.chars().count() > LONGEST_RULE {
                findings.fault(&place(), format!("A rule has up to {LONGEST_RULE} characters. Send only its name."));
                continue;
            }
            let (name, argument) = split(text);
            let mut ignore = |why: &str| findings.notice(NoticeCode::NotApplied, format!("{} {why}", quote(text)));
            let mut spelling = text.to_owned();
            match BY_NAME.get(&fold(name)) {
                Some(Known::Rule(row)) if !edition.uses(row.rule) => ignore("has no effect in this ruleset."),
                Some(Known::Rule(row)) if !applies_here(row.rule) => ignore("has no effect here. List it on the unit."),
                Some(Known::Rule(row)) if row.rule == Rule::Hatred && !hates_all(argument) => {
                    ignore(
                        "has no effect, as the service cannot tell who the enemy is. Write `Hatred` if it is hated.",
                    );
                }
                Some(Known::Rule(row)) => match amount(row, argument, edition) {
                    Ok(x) => {
                        if row.rule == Rule::Frenzy {
                            ignore("only stops a parry's ward save. Add its extra attack to `attacks`.");
                        }
                        rules.add(row.rule, x);
                        spelling = usual_spelling(row, x);
                    }
                    Err(cure) => findings.fault(&place(), format!("{} cannot be read. {cure}", quote(text))),
                },
                Some(Known::NoEffect) => {}
                Some(Known::NotApplied) => {
                    ignore("is known, but the service cannot judge it. Apply its effect to the input.");
                }
                None => findings.unknown_rule(&place(), text, || nearest(name, known().map(|(name, _)| name))),
            }
            if !canonical.contains(&spelling) {
                canonical.push(spelling);
            }
        }
        *texts = canonical;
        rules
    }

    /// A repeated rule counts once, at its best.
    pub fn add(&mut self, rule: Rule, x: Amount) {
        // A lower save is a better one.
        let merit =
            |x: Amount| if TABLE[rule as usize].takes == Takes::Save { -x.twice_mean() } else { x.twice_mean() };
        match self.0.iter_mut().find(|(held, _)| *held == rule) {
            Some((_, held)) if merit(x) > merit(*held) => *held = x,
            Some(_) => {}
            None => self.0.push((rule, x)),
        }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.amount(rule).is_some()
    }

    pub fn amount(&self, rule: Rule) -> Option<Amount> {
        self.0.iter().find(|(held, _)| *held == rule).map(|&(_, x)| x)
    }

    /// The X of a rule that takes no dice.
    pub fn number(&self, rule: Rule) -> Option<i32> {
        self.amount(rule).map(|x| x.plus)
    }
}

/// A rule's name and its X: `Impact Hits (D6+1)`, `Impact Hits D6`, `Regeneration 5+`.
fn split(text: &str) -> (&str, &str) {
    let is_die = |at: usize| text[at..].chars().nth(1).is_some_and(|next| next.is_ascii_digit());
    let starts =
        |&(at, c): &(usize, char)| c.is_ascii_digit() || "([:".contains(c) || ("dD-−".contains(c) && is_die(at));
    let (name, rest) = text.split_at(text.char_indices().find(starts).map_or(text.len(), |(at, _)| at));
    let rest = rest.trim_start_matches(':').trim();
    let unwrap = |open, close| rest.strip_prefix(open)?.strip_suffix(close);
    (name, unwrap('(', ')').or(unwrap('[', ']')).unwrap_or(rest).trim())
}

fn hates_all(argument: &str) -> bool {
    argument.is_empty() || same(argument, "all enemies")
}

fn amount(row: &Row, argument: &str, edition: &Edition) -> Result<Amount, String> {
    let name = row.name;
    let within = |dice: i32, most: i32| {
        let x = Amount::parse(argument.strip_suffix('+').filter(|_| row.takes == Takes::Save).unwrap_or(argument));
        x.filter(|x| x.dice <= dice && (1..=most).contains(&x.most()))
    };
    match row.takes {
        Takes::Nothing if argument.is_empty() || row.rule == Rule::Hatred => Ok(Amount::default()),
        Takes::Nothing => Err(format!("`{name}` takes no number. Write its name alone.")),
        Takes::Save => {
            let usual = edition.usual_regeneration.filter(|_| row.rule == Rule::Regeneration && argument.is_empty());
            usual.map(Amount::fixed).or(within(0, 6)).ok_or(format!("Write it as `{name} (5+)`, from 1+ to 6+."))
        }
        Takes::Number => within(0, 6).ok_or(format!("Write it as `{name} (1)`, with a number from 1 to 6.")),
        Takes::Die => within(1, HIGHEST_X)
            .ok_or(format!("Write it as `{name} (2)` or, with one D3 or D6, `{name} (D3+1)`, up to {HIGHEST_X}.")),
        Takes::Dice => within(3, HIGHEST_X)
            .ok_or(format!("Write it as `{name} (1)` or, with D3s or D6s, `{name} (2D6+1)`, up to {HIGHEST_X}.")),
    }
}

fn usual_spelling(row: &Row, x: Amount) -> String {
    match row.takes {
        Takes::Nothing => row.name.into(),
        Takes::Save => format!("{} ({x}+)", row.name),
        _ => format!("{} ({x})", row.name),
    }
}
