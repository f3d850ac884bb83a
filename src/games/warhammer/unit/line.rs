//! A unit as one line: `20 Spearmen, 5 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, thrusting spears, light armour, Horde`.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};
use strum::VariantNames;

use super::rows::CHARACTERISTICS;
use crate::games::Amount;
use crate::games::line::{Lexicon, number_and_name, set_once};
use crate::games::rules::name_key;
use crate::games::warhammer::terms::{FormationKind, TroopType};
use crate::input::{Line, is_blank, measure, split};
use crate::words::{list, spaced};

pub const LINE: Line = Line {
    read: |line| LEXICON.titled(line, read),
    write,
    is_meant: |text| LEXICON.is_meant(text),
    example: "20 Spearmen, 5 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, spears, light armour",
};

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon {
    letters: CHARACTERISTICS.map(|(letters, ..)| letters).into(),
    is_a_value: |text| {
        Amount::parse(text.trim_matches(['(', ')', '+', '"'])).is_some() || text == "*" || is_blank(&text.into())
    },
    flags: &FLAGS,
    counts: &COUNTS,
    sample: "WS3",
    second_row: "a mount's row",
});

#[rustfmt::skip]
const FLAGS: [(&str, &str); 12] = [
    ("champion", "champion"), ("standard bearer", "standard_bearer"), ("standard", "standard_bearer"),
    ("musician", "musician"), ("battle standard", "carries_battle_standard"), ("charged", "charged"),
    ("moved", "moved"), ("followed up", "followed_up"), ("high ground", "high_ground"), ("disrupted", "disrupted"),
    ("fleeing", "fleeing"), ("in combat", "in_combat"),
];

#[rustfmt::skip]
const COUNTS: [(&str, &str); 12] = [
    ("models", "models"), ("wide", "width"), ("width", "width"), ("in contact", "in_contact"), ("points", "points"),
    ("pts", "points"), ("wounds taken", "wounds_taken"), ("armour save", "armour_save"), ("save", "armour_save"),
    ("ward save", "ward_save"), ("ward", "ward_save"), ("charged", "charge_distance"),
];

/// The words that come before a name.
const CHOICES: [(&str, &str); 4] =
    [("army", "army"), ("with", "weapon"), ("shooting", "missile_weapon"), ("using", "active_rules")];

#[derive(Default)]
struct Reading {
    unit: Map<String, Value>,
    rows: Vec<Map<String, Value>>,
    rules: Vec<Value>,
    active: Vec<Value>,
}

fn read(line: &str) -> Result<Map<String, Value>, String> {
    let (mut reading, line) = (Reading::default(), with_decimal_points(line));
    for (place, part) in split(line.trim().trim_end_matches('.')).enumerate() {
        let (words, row) = LEXICON.words_and_row(part)?;
        if !row.is_empty() {
            reading.add_row(&words, row)?;
        }
        // The words before the first row are the unit's, and those before a later row are that row's name.
        if !words.is_empty() && (words == part || reading.rows.len() == 1) {
            reading.add_words(&words, place == 0)?;
        }
    }
    let Reading { mut unit, mut rows, rules, active } = reading;
    if unit.contains_key("charge_distance") {
        unit.insert("charged".into(), true.into());
    }
    // A line that starts with a name and gives no number is one model, as a character is.
    if unit.contains_key("name") {
        unit.entry("models").or_insert(1.into());
    }
    match &mut rows[..] {
        [] => {}
        [only] => unit.append(only),
        _ => drop(unit.insert("profiles".into(), json!(rows))),
    }
    unit.extend([("special_rules".into(), rules.into()), ("active_rules".into(), active.into())]);
    Ok(unit)
}

impl Reading {
    fn set(&mut self, field: &str, value: impl Into<Value>, part: &str) -> Result<(), String> {
        set_once(&mut self.unit, field, value, part)
    }

    fn add_row(&mut self, name: &str, mut row: Map<String, Value>) -> Result<(), String> {
        match self.rows.last_mut() {
            // Commas may stand between the characteristics of one row.
            Some(last) if name.is_empty() => {
                if let Some(letters) = row.keys().find(|&letters| last.contains_key(letters)) {
                    return Err(format!(
                        "The line gives {letters} twice. Keep one, or put a name before a mount's row."
                    ));
                }
                last.append(&mut row);
            }
            Some(_) if name_key(name) == "champion" => {
                let mut champion = self.rows[0].clone();
                champion
                    .extend(row.into_iter().chain([("name".into(), name.into()), ("role".into(), "champion".into())]));
                self.rows.push(champion);
                self.unit.insert("champion".into(), true.into());
            }
            Some(_) => self.rows.push(row.into_iter().chain([("name".into(), name.into())]).collect()),
            None => self.rows.push(row),
        }
        Ok(())
    }

    fn add_words(&mut self, words: &str, is_first: bool) -> Result<(), String> {
        let key = name_key(words);
        let (first, rest) = words.split_once(' ').unwrap_or((words, ""));
        if let Some(field) = LEXICON.flag(words) {
            self.unit.insert(field.into(), true.into());
        } else if let Some(troop_type) = TroopType::VARIANTS.iter().find(|name| name_key(name) == key) {
            self.set("troop_type", *troop_type, words)?;
        } else if let Some((field, number)) = LEXICON.counted(words) {
            self.set(field, number, words)?;
        } else if first.eq_ignore_ascii_case("in") && FormationKind::VARIANTS.contains(&formation(rest)) {
            self.set("formation", formation(rest), words)?;
        } else if is_first && let Some((models, _)) = number_and_name(words) {
            self.set("models", models, words)?;
            self.unit.extend((!rest.is_empty()).then(|| ("name".into(), rest.into())));
        } else if is_first {
            self.set("name", words, words)?;
        } else if let Some(&(_, field)) =
            CHOICES.iter().find(|(word, _)| first.trim_end_matches(':').eq_ignore_ascii_case(word) && !rest.is_empty())
        {
            if field == "active_rules" { self.active.push(rest.into()) } else { self.set(field, rest, words)? }
        } else {
            self.rules.push(words.into());
        }
        Ok(())
    }
}

/// A comma in `charged 7,5"` is a decimal point, and does not end a part.
fn with_decimal_points(line: &str) -> String {
    let mut line = line.to_owned();
    if let Some(start) = line.to_ascii_lowercase().find("charged ")
        && let Some(comma) = line[start..].find(',').map(|at| start + at)
        && line[..comma].ends_with(|c: char| c.is_ascii_digit())
        && line[comma + 1..].starts_with(|c: char| c.is_ascii_digit())
        && line[comma + 1..].split(',').next().is_some_and(|decimals| measure(&decimals.into()).is_some())
    {
        line.replace_range(comma..=comma, ".");
    }
    line
}

fn write(unit: &Map<String, Value>) -> Option<String> {
    let (mut parts, mut row) = (Vec::new(), Vec::new());
    for (field, value) in unit {
        let flag = FLAGS.iter().find(|(_, flag)| flag == field);
        let count = COUNTS.iter().find(|(_, count)| count == field);
        match (field.as_str(), value) {
            ("special_rules" | "equipment", Value::Array(all)) => {
                parts.extend(all.iter().filter_map(Value::as_str).map(String::from))
            }
            ("troop_type" | "weapon", Value::String(name)) => parts.push(spaced(&**name)),
            ("armour", Value::String(name)) if name != "none" => parts.push(format!("{name} armour")),
            ("shield", Value::Bool(true)) => parts.push("shields".into()),
            ("charged", _) if unit.contains_key("charge_distance") => {}
            ("charge_distance", _) => parts.push(format!("charged {value}")),
            (_, Value::Bool(true)) => parts.push(flag?.0.into()),
            (_, Value::Number(_)) => match CHARACTERISTICS.iter().find(|(_, name, _)| name == field) {
                Some((letters, ..)) => row.push(format!("{letters}{value}")),
                None => parts.push(format!("{value} {}", count?.0)),
            },
            _ => return None,
        }
    }
    let place = parts.iter().take_while(|part| part.starts_with(|c: char| c.is_ascii_digit())).count();
    parts.insert(place, row.join(" "));
    Some(list(parts.into_iter().filter(|part| !part.is_empty())))
}

/// The usual spelling of a formation.
pub(super) fn formation(text: &str) -> &str {
    match name_key(text).trim_end_matches("formation") {
        "closeorder" | "close" => "close_order",
        "openorder" | "open" => "open_order",
        "skirmish" | "skirmisher" | "skirmishing" => "skirmish",
        "lance" => "lance",
        _ => text,
    }
}
