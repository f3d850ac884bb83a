//! Reads a regiment in the layouts that army builders store, and maps their keys to the fields of `Regiment`.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::line::LINE;
use super::rule_table::Rule;
use super::rule_text::{Argument, Bracket, native};
use crate::games::rules::RuleText;
use crate::input::{Layout, Member, Spot, flag, fold, is_blank, measure, number, plain, split};
use crate::words::list;

pub const REGIMENT_LAYOUT: Layout = Layout { title: "Regiment", members, line: Some(LINE) };

/// The `max_items` of `special_rules`.
const MOST_RULES: usize = 100;
/// The `maximum` of `points`.
const MOST_POINTS: f64 = 100_000.0;

// Keys are listed in the form that `fold` gives: lower case, with no separators.

/// One calculator's re-roll settings, whose meaning is not published.
pub const REROLL_SETTINGS: &[&str] = &["rerolls", "defensivererolls", "moralererolls"];
#[rustfmt::skip]
const EXTRAS: &[&str] = &[
    "faction", "numericspecialrules", "pointsperadditionalstand", "officerupgrades", "battlefieldroles",
    "slot", "actions", "options", "notes", "spells", "veteranupgrade", "supremacyability", "cannotbewarlord",
    "onceperarmy", "auxiliaryoptions",
];
#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("m", "march"), ("v", "volley"), ("c", "clash"), ("a", "attacks"), ("w", "wounds"), ("r", "resolve"),
    ("d", "defence"), ("e", "evasion"), ("health", "wounds"), ("morale", "resolve"), ("regimentclass", "class"),
    ("cls", "class"), ("currentstands", "stands"), ("extraattacks", "extra_strikes"),
];

/// What a key stands for, where it is not a field.
#[derive(Clone, Copy)]
enum KeyRole {
    Group,
    RuleList,
    RuleNumber,
    RuleFlag,
    Extra,
    Alias(&'static str),
}

fn role(folded_key: &str) -> Option<KeyRole> {
    match folded_key {
        "characteristics" | "stats" => Some(KeyRole::Group),
        "specialrules" | "commandmodels" | "drawevents" => Some(KeyRole::RuleList),
        "cleave" | "hardened" | "tenacious" | "indomitable" | "terrifying" => Some(KeyRole::RuleNumber),
        "deadlyblades" | "flawlessstrikes" | "relentlessblows" | "smite" | "torrentialfire" | "oblivious" => {
            Some(KeyRole::RuleFlag)
        }
        key if REROLL_SETTINGS.contains(&key) || EXTRAS.contains(&key) => Some(KeyRole::Extra),
        key => ALIASES.iter().find(|(alias, _)| *alias == key).map(|&(_, field)| KeyRole::Alias(field)),
    }
}

/// A stored regiment's contents, gathered into the fields, special rules and `extras` of `Regiment`.
#[derive(Default)]
struct Gathered<'a> {
    members: Vec<Member<'a>>,
    rules: Vec<Value>,
    rules_written: Vec<Spot<'a>>,
    extras: Map<String, Value>,
}

fn members(object: &Map<String, Value>) -> Vec<Member<'_>> {
    let mut gathered = Gathered::default();
    let has_current_stands = object.iter().any(|(key, value)| fold(key) == "currentstands" && !is_blank(value));
    for (key, value) in object {
        let folded = fold(key);
        let here = Spot::Key(key);
        match (role(&folded), value) {
            (Some(KeyRole::Group), Value::Object(group)) => {
                for (inner, value) in group {
                    gathered.member(role(&fold(inner)), inner, value, Some(Spot::InGroup(key, inner)));
                }
            }
            (Some(KeyRole::RuleList), Value::Array(items)) => {
                items.iter().enumerate().for_each(|(index, item)| gathered.rule(item, Spot::InList(key, index)));
            }
            (Some(KeyRole::RuleList | KeyRole::RuleNumber | KeyRole::RuleFlag | KeyRole::Alias("stands")), _)
                if is_blank(value) => {}
            (Some(KeyRole::RuleList), _) => gathered.rule(value, here),
            (Some(KeyRole::RuleNumber), _) => match number(value) {
                Some(0.0) => {}
                _ => gathered.rule(&format!("{key} ({})", x_as_text(value)).into(), here),
            },
            (Some(KeyRole::RuleFlag), _) => match flag(value) {
                Some(false) => {}
                Some(true) => gathered.rule(&key.as_str().into(), here),
                None => gathered.rule(&format!("{key} ({value})").into(), here),
            },
            (Some(KeyRole::Extra), _) => gathered.extra(key, value),
            // Army builders store all sorts here, and their callers find it in `extras`. Only a number is read.
            _ if folded == "points" => {
                gathered.extra(key, value);
                if number(value).is_some_and(|points| (0.0..=MOST_POINTS).contains(&points)) {
                    gathered.member(None, key, value, None);
                }
            }
            (_, Value::Object(extras)) if folded == "extras" => gathered.extras.extend(extras.clone()),
            // Beside `currentStands`, `stands` is the size that the regiment was bought at.
            _ if folded == "stands" && has_current_stands => gathered.extra(key, value),
            (role, _) => gathered.member(role, key, value, None),
        }
    }
    let Gathered { mut members, rules, rules_written, extras } = gathered;
    members
        .push(Member { items_written: rules_written, ..Member::new("special_rules", Cow::Owned(Value::Array(rules))) });
    members.extend((!extras.is_empty()).then(|| Member::new("extras", Cow::Owned(Value::Object(extras)))));
    members
}

impl<'a> Gathered<'a> {
    fn member(&mut self, role: Option<KeyRole>, key: &'a str, value: &'a Value, in_group: Option<Spot<'a>>) {
        let alias = if let Some(KeyRole::Alias(field)) = role { Some(field) } else { None };
        let written = in_group.or(alias.map(|_| Spot::Key(key)));
        self.members.push(Member { written, ..Member::new(alias.unwrap_or(key), Cow::Borrowed(value)) });
    }

    fn extra(&mut self, key: &str, value: &Value) {
        self.extras.insert(key.into(), value.clone());
    }

    /// Adds the rules in `item`. A value that is not a rule is passed on unchanged, so that the reader reports it.
    fn rule(&mut self, item: &Value, written: Spot<'a>) {
        // One past the limit is enough for the reader to refuse, and a long line could hold millions.
        let room = (MOST_RULES + 1).saturating_sub(self.rules.len());
        if room == 0 {
            return;
        }
        match rule_line(item) {
            Some(line) => self.rules.extend(split(&plain(&line)).take(room).map(Value::from)),
            None => self.rules.push(item.clone()),
        }
        self.rules_written.resize(self.rules.len(), written);
    }
}

fn rule_line(item: &Value) -> Option<String> {
    item.as_str().map(String::from).or_else(|| rule_object(item))
}

/// A rule's X as text. It is validated later, when the rule is parsed.
fn x_as_text(x: &Value) -> String {
    number(x).map(|x| x.to_string()).or(x.as_str().map(String::from)).unwrap_or_else(|| x.to_string())
}

/// The text of a rule that is stored as `{name, description}` or `{name, raw, x, plus, range, sub}`. Descriptions in
/// real data are often wrong, so they are not read. `None` if it is no such object, or if its X is ambiguous.
fn rule_object(item: &Value) -> Option<String> {
    let given = item.as_object()?.iter().filter(|(_, value)| !value.is_null());
    let object: Vec<(String, &Value)> = given.map(|(key, value)| (fold(key), value)).collect();
    let field = |name: &str| object.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
    let raw = field("raw").and_then(Value::as_str).filter(|raw| !raw.trim().is_empty());
    let mut text = raw.or(field("name").and_then(Value::as_str))?.to_owned();
    let (x, plus) = (field("x").or(field("value")).or(field("param")), field("plus"));
    let given = RuleText::new(&text);
    let is_barrage = native(&given) == Some(Rule::Barrage);
    let bracket = Bracket::of(&given).filter(|_| is_barrage);
    let lacks = bracket.as_ref().map(|bracket| (bracket.range.is_none(), bracket.rules.is_empty()));
    match (bracket.map_or(Argument::of(&given), |bracket| bracket.shots), x, plus.and_then(number)) {
        (Argument::Number(named), Some(x), _) if number(x).is_some_and(|x| x != f64::from(named)) => return None,
        _ if !given.rest.is_empty() || (raw.is_some() && x.and_then(number).is_none()) => {}
        (_, Some(x), _) if plus.and_then(flag) == Some(true) => text += &format!(" (+{})", x_as_text(x)),
        (_, Some(x), _) => text += &format!(" ({})", x_as_text(x)),
        (_, None, Some(added)) if added != 0.0 => text += &format!(" (+{added})"),
        // A number under some other key may well be the X.
        _ if object.iter().any(|(key, value)| {
            matches!(value, Value::Number(_)) && !["plus", "range", "id"].contains(&key.as_str())
        }) =>
        {
            return None;
        }
        _ => {}
    }
    // Only Barrage needs its range and inner rules. On other rules, such as auras, they affect no dice.
    let (lacks_range, lacks_rules) = lacks.unwrap_or_default();
    let range = field("range").filter(|_| lacks_range).map(|range| measure(range).map(|range| format!("{range}\"")));
    let inner = match field("sub").filter(|_| lacks_rules) {
        Some(Value::Array(rules)) => &rules[..],
        Some(rule) => std::slice::from_ref(rule),
        None => &[],
    };
    let more: Vec<String> = range.into_iter().chain(inner.iter().map(rule_line)).collect::<Option<_>>()?;
    Some(if more.is_empty() { text } else { format!("{text} ({})", list(more)) })
}
