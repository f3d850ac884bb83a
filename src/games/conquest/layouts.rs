//! A regiment as army builders store it, laid out as the members of [`Regiment`](super::regiment::Regiment).

use serde_json::{Map, Value};

use super::line::LINE;
use super::rule_table::Rule;
use super::rule_text::{Argument, Known, RuleText};
use crate::input::{Layout, Member, flag, fold, is_blank, measure, number, pointer, split};
use crate::words::list;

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

#[derive(Default)]
struct Sorted {
    members: Vec<Member>,
    rules: Vec<Value>,
    rules_written: Vec<String>,
    extras: Map<String, Value>,
}

fn members(object: Map<String, Value>) -> Vec<Member> {
    let mut sorted = Sorted::default();
    let has_current_stands =
        object.iter().any(|(key, value)| key.len() > 12 && !is_blank(value) && fold(key) == "currentstands");
    for (key, value) in object {
        let folded = fold(&key);
        let is = |keys: &[&str]| keys.contains(&folded.as_str());
        match value {
            Value::Object(group) if is(GROUPS) => {
                group
                    .into_iter()
                    .for_each(|(inner, value)| sorted.member(&fold(&inner), inner, value, &pointer("", &key)));
            }
            Value::Array(items) if is(RULE_LISTS) => {
                let list = pointer("", &key);
                items.into_iter().enumerate().for_each(|(index, item)| sorted.rule(item, pointer(&list, index)));
            }
            value
                if is_blank(&value)
                    && [RULE_LISTS, RULE_NUMBERS, RULE_FLAGS, &["currentstands"]].into_iter().any(is) => {}
            value if is(RULE_LISTS) => sorted.rule(value, pointer("", &key)),
            value if is(RULE_NUMBERS) => match number(&value) {
                Some(0.0) => {}
                _ => sorted.rule(format!("{key} ({})", written(&value)).into(), pointer("", &key)),
            },
            value if is(RULE_FLAGS) => match flag(&value) {
                Some(false) => {}
                Some(true) => sorted.rule(key.as_str().into(), pointer("", &key)),
                None => sorted.rule(format!("{key} ({value})").into(), pointer("", &key)),
            },
            Value::Object(extras) if folded == "extras" => sorted.extras.extend(extras),
            // Beside `currentStands`, `stands` is the size that the regiment was bought at.
            value if is(EXTRAS) || is(REROLL_SETTINGS) || (has_current_stands && folded == "stands") => {
                sorted.extras.insert(key, value);
            }
            value => sorted.member(&folded, key, value, ""),
        }
    }
    let Sorted { mut members, rules, rules_written, extras } = sorted;
    members.push(Member { items_written: rules_written, ..Member::new("special_rules", rules.into()) });
    members.extend((!extras.is_empty()).then(|| Member::new("extras", extras.into())));
    members
}

impl Sorted {
    fn member(&mut self, folded: &str, key: String, value: Value, group: &str) {
        let alias = ALIASES.iter().find(|(alias, _)| *alias == folded).map(|&(_, name)| name);
        let written = (alias.is_some() || !group.is_empty()).then(|| pointer(group, &key));
        self.members.push(Member { written, ..Member::new(alias.map_or(key, String::from), value) });
    }

    /// Whatever is not a rule goes on unchanged, for the reader to refuse.
    fn rule(&mut self, item: Value, written: String) {
        // One past the limit is enough for the reader to refuse, and a long line could hold millions.
        let room = (MOST_RULES + 1).saturating_sub(self.rules.len());
        if room == 0 {
            return;
        }
        let rules = match rule_line(&item) {
            Some(line) => split(&line).take(room).map(Value::from).collect(),
            None => vec![item],
        };
        self.rules_written.extend(std::iter::repeat_n(written, rules.len()));
        self.rules.extend(rules);
    }
}

fn rule_line(item: &Value) -> Option<String> {
    item.as_str().map(String::from).or_else(|| rule_object(item))
}

/// A rule's X as text, for the rule's own reader to judge.
fn written(x: &Value) -> String {
    number(x).map(|x| x.to_string()).or(x.as_str().map(String::from)).unwrap_or_else(|| x.to_string())
}

/// `{name, description}`, or `{name, raw, x, plus, range, sub}`. Descriptions in real data are often wrong, so they
/// are not read. `None` if it is no such object, or if its X is in doubt.
fn rule_object(item: &Value) -> Option<String> {
    let object = item.as_object()?;
    let field =
        |name: &str| object.iter().find(|(key, value)| fold(key) == name && !value.is_null()).map(|pair| pair.1);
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
        _ if object
            .iter()
            .any(|(key, value)| value.is_number() && !["plus", "range", "id"].contains(&fold(key).as_str())) =>
        {
            return None;
        }
        _ => {}
    }
    // Only a Barrage's range and inner rules are read: an aura's change no dice.
    let (lacks_range, lacks_rules) = lacks.unwrap_or_default();
    let range = field("range").filter(|_| lacks_range).map(|range| measure(range).map(|range| format!("{range}\"")));
    let inner = field("sub").filter(|_| lacks_rules);
    let inner = inner.map_or(&[][..], |sub| sub.as_array().map_or(std::slice::from_ref(sub), Vec::as_slice));
    let more: Vec<String> = range.into_iter().chain(inner.iter().map(rule_line)).collect::<Option<_>>()?;
    Some(if more.is_empty() { text } else { format!("{text} ({})", list(more)) })
}
