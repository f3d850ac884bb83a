//! Reads a unit with the keys and values that books print, and maps them to the fields of `Unit`.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::line::{LINE, formation};
use super::rows::CHARACTERISTICS;
use crate::games::Amount;
use crate::games::rules::RuleText;
use crate::games::rules::name_key;
use crate::input::{Layout, Line, Member, Spot, fold, is_blank, plain, split};

/// One more than the longest list of a unit. That is enough for the reader to refuse, and a line could hold millions.
const MOST_ITEMS: usize = 51;

pub const LAYOUTS: [Layout; 5] = [
    Layout { line: Some(LINE), ..unit_layout("Unit") },
    Layout { line: Some(LINE), ..unit_layout("Character") },
    unit_layout("SplitProfile"),
    Layout { title: "Profile", members: row_members, line: None },
    Layout { line: Some(WEAPON_NAME), ..unit_layout("MissileWeapon") },
];

const WEAPON_NAME: Line = Line {
    is_meant: |_| false,
    read: |name| Ok(Map::from_iter([("name".into(), name.trim().into())])),
    write: |_| None,
    example: "Longbows",
};

/// The short names of troop types, by their keys.
#[rustfmt::skip]
const TROOP_TYPES: [(&str, &str); 13] = [
    ("ri", "regular_infantry"), ("hi", "heavy_infantry"), ("mi", "monstrous_infantry"), ("sw", "swarm"),
    ("lca", "light_cavalry"), ("hca", "heavy_cavalry"), ("mca", "monstrous_cavalry"), ("wb", "war_beast"),
    ("lch", "light_chariot"), ("hch", "heavy_chariot"), ("mcr", "monstrous_creature"), ("be", "behemoth"),
    ("wm", "war_machine"),
];

/// For an object that has a unit's fields, or some of them.
pub const fn unit_layout(title: &'static str) -> Layout {
    Layout { title, members, line: None }
}

/// The letters and the field of the characteristic that a key names in either way.
fn characteristic(key: &str) -> Option<(&'static str, &'static str)> {
    let is_it = |name: &str| {
        name.len() >= key.len() && name.bytes().filter(|&c| c != b'_').map(|c| c.to_ascii_lowercase()).eq(key.bytes())
    };
    CHARACTERISTICS
        .into_iter()
        .find(|&(letters, field, _)| is_it(letters) || is_it(field))
        .map(|(letters, field, _)| (letters, field))
}

fn renamed<'a>(field: &'a str, key: &'a str, value: Cow<'a, Value>) -> Member<'a> {
    Member { written: (field != key).then_some(Spot::Key(key)), ..Member::new(field, value) }
}

fn row_members(row: &Map<String, Value>) -> Vec<Member<'_>> {
    row.iter()
        .map(|(key, value)| {
            renamed(characteristic(&fold(key)).map_or(key, |(letters, _)| letters), key, Cow::Borrowed(value))
        })
        .collect()
}

fn members(object: &Map<String, Value>) -> Vec<Member<'_>> {
    let keys: Vec<String> = object.keys().map(|key| fold(key)).collect();
    let is_dice = |value: &Value| {
        value.as_str().and_then(|text| Amount::parse(&plain(text))).is_some_and(|amount| amount.dice > 0)
    };
    // Only a row of `profiles` can hold dice, so a unit that rolls its Attacks or Movement is read as one.
    let as_a_row = keys.iter().zip(object.values()).any(|(key, value)| characteristic(key).is_some() && is_dice(value));
    let (mut members, mut row) = (Vec::new(), Map::new());
    let mut lists = ["special_rules", "equipment", "active_rules", "spent_rules"].map(List::new);
    for ((key, value), folded) in object.iter().zip(&keys) {
        let text = value.as_str().map(plain);
        let (field, value) = match (folded.as_str(), text.as_deref()) {
            (_, _) if as_a_row && characteristic(folded).is_some() => {
                row.insert(key.clone(), value.clone());
                continue;
            }
            (_, _) if let Some((_, field)) = characteristic(folded) => (field, Cow::Borrowed(value)),
            ("stats", _) => ("profiles", Cow::Borrowed(value)),
            ("armoursave" | "wardsave", Some(save)) => (&**key, Cow::Owned(save.trim().trim_end_matches('+').into())),
            ("trooptype", Some(name)) => (&**key, Cow::Owned(troop_type(name).into())),
            ("formation", Some(name)) => (&**key, Cow::Owned(formation(name).into())),
            ("weapon", _) if is_blank(value) => continue,
            ("armour", Some(name)) if let Some(armour) = armour(name) => (&**key, Cow::Owned(armour.into())),
            (list, _) if let Some(place) = list_of(list, value) => {
                lists[place].add(key, value);
                continue;
            }
            _ => (&**key, Cow::Borrowed(value)),
        };
        members.push(renamed(field, key, value));
    }
    members.extend(as_a_row.then(|| Member::new("profiles", Cow::Owned(json!([row])))));
    members.extend(lists.into_iter().filter(|list| !list.items.is_empty()).map(List::into_member));
    members
}

/// The place of the list that a key adds to.
fn list_of(key: &str, value: &Value) -> Option<usize> {
    let place =
        ["specialrules", "equipment", "activerules", "spentrules", "armour"].iter().position(|&list| list == key)?;
    let is_a_list = value.is_array() || (value.is_string() && !is_blank(value));
    is_a_list.then_some(if key == "armour" { 1 } else { place })
}

/// A list that is gathered from lines and lists, with where each item was written.
struct List<'a> {
    field: &'static str,
    items: Vec<Value>,
    written: Vec<Spot<'a>>,
}

impl<'a> List<'a> {
    fn new(field: &'static str) -> Self {
        Self { field, items: Vec::new(), written: Vec::new() }
    }

    fn add(&mut self, key: &'a str, value: &Value) {
        match value {
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(index, item)| self.add_line(item, Spot::InList(key, index)))
            }
            line => self.add_line(line, Spot::Key(key)),
        }
    }

    /// A value that is not text is passed on unchanged, so that the reader reports it.
    fn add_line(&mut self, line: &Value, written: Spot<'a>) {
        let room = MOST_ITEMS.saturating_sub(self.items.len());
        match line.as_str().map(plain) {
            Some(line) => self.items.extend(split(&line).take(room).map(item)),
            None => self.items.extend([line.clone()].into_iter().take(room)),
        }
        self.written.resize(self.items.len(), written);
    }

    fn into_member(self) -> Member<'a> {
        Member { items_written: self.written, ..Member::new(self.field, Cow::Owned(self.items.into())) }
    }
}

/// A chariot's armour is printed as a bare save.
fn item(text: &str) -> Value {
    if matches!(text.as_bytes(), [b'1'..=b'6', b'+']) { format!("Armour Value ({text})") } else { text.into() }.into()
}

/// A troop type without a remark such as "(character)", and in full if it is a builder's short name.
fn troop_type(text: &str) -> &str {
    let name = RuleText::new(text).name;
    TROOP_TYPES.iter().find(|(short, _)| *short == fold(name)).map_or(name, |(_, full)| full)
}

/// The value of `armour` that a printed name stands for. Any other armour is an item of `equipment`.
fn armour(text: &str) -> Option<&'static str> {
    match name_key(text).trim_end_matches("armour") {
        "none" | "no" => Some("none"),
        "light" => Some("light"),
        "heavy" => Some("heavy"),
        _ => None,
    }
}
