//! A regiment as army builders store it, laid out as the members of [`Regiment`](super::regiment::Regiment).

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::line::LINE;
use super::rule_table::Rule;
use super::rule_text::{Argument, Known, RuleText};
use crate::input::{Layout, Member, Spot, flag, fold, is_blank, measure, number, split};
use crate::words::list;
use serde_json::{Map, Value};

pub const LAYOUTS: &[Layout] = &[Layout { title: "Regiment", members, line: Some(LINE) }];

/// The `max_items` of `special_rules`.
const MOST_RULES: usize = 100;

// Keys are listed as `fold` leaves them.
const GROUPS: &[&str] = &["characteristics", "stats"];
const RULE_LISTS: &[&str] = &["specialrules", "commandmodels", "drawevents"];
const RULE_NUMBERS: &[&str] = &["cleave", "hardened", "tenacious", "indomitable", "terrifying"];
const RULE_FLAGS: &[&str] =
    &["deadlyblades", "flawlessstrikes", "relentlessblows", "smite", "torrentialfire", "oblivious"];
/// One calculator's re-roll settings, whose meaning is not published.
pub const REROLL_SETTINGS: &[&str] = &["rerolls", "defensivererolls", "moralererolls"];
#[rustfmt::skip]
const EXTRAS: &[&str] = &[
    "faction", "numericspecialrules", "points", "pointsperadditionalstand", "officerupgrades", "battlefieldroles",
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
enum Role {
    Group,
    RuleList,
    RuleNumber,
    RuleFlag,
    Extra,
    Alias(&'static str),
}

static ROLES: LazyLock<FxHashMap<&str, Role>> = LazyLock::new(|| {
    let lists = [
        (GROUPS, Role::Group),
        (RULE_LISTS, Role::RuleList),
        (RULE_NUMBERS, Role::RuleNumber),
        (RULE_FLAGS, Role::RuleFlag),
        (REROLL_SETTINGS, Role::Extra),
        (EXTRAS, Role::Extra),
    ];
    let listed = lists.into_iter().flat_map(|(keys, role)| keys.iter().map(move |&key| (key, role)));
    listed.chain(ALIASES.iter().map(|&(key, field)| (key, Role::Alias(field)))).collect()
});

struct Sorted<'a> {
    members: Vec<Member<'a>>,
    rules: Vec<Value>,
    rules_written: Vec<Spot<'a>>,
    extras: Map<String, Value>,
}

fn members(object: &Map<String, Value>) -> Vec<Member<'_>> {
    let mut sorted = Sorted {
        members: Vec::with_capacity(16),
        rules: Vec::with_capacity(12),
        rules_written: Vec::with_capacity(12),
        extras: Map::new(),
    };
    let folded: Vec<String> = object.iter().map(|(key, _)| fold(key)).collect();
    let has_current_stands =
        folded.iter().zip(object).any(|(key, (_, value))| key == "currentstands" && !is_blank(value));
    for (folded, (key, value)) in folded.iter().zip(object) {
        let here = Spot::Key(key);
        match (ROLES.get(folded.as_str()), value) {
            (Some(Role::Group), Value::Object(group)) => {
                for (inner, value) in group {
                    sorted.member(ROLES.get(fold(inner).as_str()), inner, value, Some(Spot::InGroup(key, inner)));
                }
            }
            (Some(Role::RuleList), Value::Array(items)) => {
                items.iter().enumerate().for_each(|(index, item)| sorted.rule(item, Spot::InList(key, index)));
            }
            (Some(Role::RuleList | Role::RuleNumber | Role::RuleFlag | Role::Alias("stands")), _)
                if is_blank(value) => {}
            (Some(Role::RuleList), _) => sorted.rule(value, here),
            (Some(Role::RuleNumber), _) => match number(value) {
                Some(0.0) => {}
                _ => sorted.rule(&format!("{key} ({})", written(value)).into(), here),
            },
            (Some(Role::RuleFlag), _) => match flag(value) {
                Some(false) => {}
                Some(true) => sorted.rule(&key.as_str().into(), here),
                None => sorted.rule(&format!("{key} ({value})").into(), here),
            },
            (Some(Role::Extra), _) => sorted.extra(key, value),
            (_, Value::Object(extras)) if folded == "extras" => sorted.extras.extend(extras.clone()),
            // Beside `currentStands`, `stands` is the size that the regiment was bought at.
            _ if folded == "stands" && has_current_stands => sorted.extra(key, value),
            (role, _) => sorted.member(role, key, value, None),
        }
    }
    let Sorted { mut members, rules, rules_written, extras } = sorted;
    members
        .push(Member { items_written: rules_written, ..Member::new("special_rules", Cow::Owned(Value::Array(rules))) });
    members.extend((!extras.is_empty()).then(|| Member::new("extras", Cow::Owned(Value::Object(extras)))));
    members
}

impl<'a> Sorted<'a> {
    fn member(&mut self, role: Option<&Role>, key: &'a str, value: &'a Value, in_group: Option<Spot<'a>>) {
        let alias = if let Some(&Role::Alias(field)) = role { Some(field) } else { None };
        let written = in_group.or(alias.map(|_| Spot::Key(key)));
        self.members.push(Member { written, ..Member::new(alias.unwrap_or(key), Cow::Borrowed(value)) });
    }

    fn extra(&mut self, key: &str, value: &Value) {
        self.extras.insert(key.into(), value.clone());
    }

    /// Whatever is not a rule goes on unchanged, for the reader to refuse.
    fn rule(&mut self, item: &Value, written: Spot<'a>) {
        // One past the limit is enough for the reader to refuse, and a long line could hold millions.
        let room = (MOST_RULES + 1).saturating_sub(self.rules.len());
        if room == 0 {
            return;
        }
        match rule_line(item) {
            Some(line) => self.rules.extend(split(&line).take(room).map(Value::from)),
            None => self.rules.push(item.clone()),
        }
        self.rules_written.resize(self.rules.len(), written);
    }
}

fn rule_line(item: &Value) -> Option<Cow<'_, str>> {
    item.as_str().map(Cow::from).or_else(|| rule_object(item).map(Cow::from))
}

/// A rule's X as text, for the rule's own reader to judge.
fn written(x: &Value) -> String {
    number(x).map(|x| x.to_string()).or(x.as_str().map(String::from)).unwrap_or_else(|| x.to_string())
}

/// `{name, description}`, or `{name, raw, x, plus, range, sub}`. Descriptions in real data are often wrong, so they
/// are not read. `None` if it is no such object, or if its X is in doubt.
fn rule_object(item: &Value) -> Option<String> {
    let given = item.as_object()?.iter().filter(|(_, value)| !value.is_null());
    let object: Vec<(String, &Value)> = given.map(|(key, value)| (fold(key), value)).collect();
    let field = |name: &str| object.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
    let raw = field("raw").and_then(Value::as_str).filter(|raw| !raw.trim().is_empty());
    let mut text = raw.or(field("name").and_then(Value::as_str))?.to_owned();
    let (x, plus) = (field("x").or(field("value")).or(field("param")), field("plus"));
    let given = RuleText::new(&text);
    let is_barrage = matches!(given.known(), Some(Known::Rule(Rule::Barrage)));
    let bracket = given.bracket().filter(|_| is_barrage);
    let lacks = bracket.as_ref().map(|bracket| (bracket.range.is_none(), bracket.rules.is_empty()));
    match (bracket.map_or(given.argument(), |bracket| bracket.shots), x, plus.and_then(number)) {
        (Argument::Number(named), Some(x), _) if number(x).is_some_and(|x| x != f64::from(named)) => return None,
        _ if !given.rest.is_empty() || (raw.is_some() && x.and_then(number).is_none()) => {}
        (_, Some(x), _) if plus.and_then(flag) == Some(true) => text += &format!(" (+{})", written(x)),
        (_, Some(x), _) => text += &format!(" ({})", written(x)),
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
    // Only a Barrage's range and inner rules are read: an aura's change no dice.
    let (lacks_range, lacks_rules) = lacks.unwrap_or_default();
    let range =
        field("range").filter(|_| lacks_range).map(|range| measure(range).map(|range| format!("{range}\"").into()));
    let inner = match field("sub").filter(|_| lacks_rules) {
        Some(Value::Array(rules)) => &rules[..],
        Some(rule) => std::slice::from_ref(rule),
        None => &[],
    };
    let more: Vec<Cow<str>> = range.into_iter().chain(inner.iter().map(rule_line)).collect::<Option<_>>()?;
    Some(if more.is_empty() { text } else { format!("{text} ({})", list(more)) })
}
