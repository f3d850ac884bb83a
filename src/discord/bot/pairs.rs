//! Any input as a player can type it on a phone: `models 20, weapon skill 4, shield, Hatred`. The schema says where
//! each name ends. Values stay text, for the service's own reader to judge.

use serde_json::{Map, Value, json};

use crate::input::schema::{LINE, is_a_list, object_in, present, properties};
use crate::input::{flag, fold, measure, same, split};
use crate::request::Body;
use crate::words::spaced;

pub const RULES: &str = "special_rules";
const DISTANCE: &str = "distance";
const LONGEST_NAME: usize = 80;

/// Phones curl the quotes.
fn as_json(text: &str) -> Option<Result<Value, String>> {
    let read = || Body::json(text.replace(['“', '”'], "\"").as_bytes()).map_err(|problem| problem.detail);
    text.starts_with(['{', '[']).then(read)
}

/// One unit, in the place of the object or the list that `schema` describes.
pub fn unit(text: &str, is_a_line: bool, schema: &Value, rules: &[&str]) -> Result<Value, String> {
    let object = object_in(schema).unwrap_or(schema);
    let unit = match as_json(text) {
        Some(json) => json?,
        None if is_a_line && object.get(LINE).is_some() && !text.contains('=') => text.into(),
        None => read(text, object, rules)?.into(),
    };
    Ok(if is_a_list(schema) && !unit.is_array() { json!([unit]) } else { unit })
}

/// `rules` are the names of the game's special rules.
pub fn read(text: &str, schema: &Value, rules: &[&str]) -> Result<Map<String, Value>, String> {
    match as_json(text).transpose()? {
        Some(Value::Object(object)) => Ok(object),
        Some(_) => Err("This is a list. Write names and their values.".into()),
        None => {
            let mut object = Map::new();
            for item in split(text) {
                put(&mut object, item, schema, rules)?;
            }
            Ok(object)
        }
    }
}

/// The longest name of a field that `item` starts with, and what follows it.
fn field<'s, 't>(item: &'t str, schema: &'s Value) -> Option<(&'s str, &'s Value, &'t str)> {
    let ends = item.char_indices().take(LONGEST_NAME).filter(|(_, c)| !c.is_alphabetic()).map(|(at, _)| at);
    let named = ends.chain([item.len()]).filter_map(|end| {
        let start = fold(&item[..end]);
        let (name, schema) = properties(schema).find(|(name, _)| fold(name) == start)?;
        Some((name, schema, item[end..].trim_start_matches([' ', '=', ':']).trim()))
    });
    // One name may match at several ends. Taking the first leaves a minus sign with the value.
    named.min_by_key(|(name, ..)| std::cmp::Reverse(name.len()))
}

/// The field that a value stands for by itself: the only one that has `flank` among its names, or for `9"` the distance.
fn field_of_value<'a>(item: &'a str, schema: &'a Value) -> Option<(&'a str, &'a Value, &'a str)> {
    let is_a_measure = measure(&item.into()).is_some();
    let has_it = |names: &Vec<Value>| names.iter().filter_map(Value::as_str).any(|name| same(name, item));
    let fits = |(name, schema): &(&str, &Value)| {
        (is_a_measure && *name == DISTANCE) || present(schema)["enum"].as_array().is_some_and(has_it)
    };
    match properties(schema).filter(fits).collect::<Vec<_>>()[..] {
        [(name, schema)] => Some((name, schema, item)),
        _ => None,
    }
}

/// The field that `item` gives, its schema, and the text of its value.
fn identify<'a>(item: &'a str, schema: &'a Value, rules: &[&str]) -> (&'a str, &'a Value, &'a str) {
    let is_a_known_rule = || schema["properties"].get(RULES).is_some() && rules.iter().any(|rule| same(rule, item));
    let field = field(item, schema).or_else(|| field_of_value(item, schema).filter(|_| !is_a_known_rule()));
    // Armour Piercing is a rule and not a kind of armour, and so is a name with a bracket after it.
    let is_a_rule = |(name, _, text): (&str, &Value, &str)| {
        let mut longer = rules.iter().map(|rule| fold(rule)).filter(|rule| rule.len() > fold(name).len());
        text.starts_with('(') || longer.any(|rule| fold(item).starts_with(rule.as_str()))
    };
    match schema["properties"].get(RULES) {
        Some(list) if !item.contains('=') && field.is_none_or(is_a_rule) => (RULES, list, item),
        // An unknown name goes on as it is, for the reader to refuse with the nearest one.
        _ => field.unwrap_or_else(|| {
            let (name, text) = item.split_once(['=', ':']).or(item.rsplit_once(' ')).unwrap_or((item, ""));
            (name.trim(), &Value::Null, text)
        }),
    }
}

/// Whether the item is a field's name with a value that may be its own. `charged 6"` is not, as `charged` is a flag.
pub fn gives_a_field(item: &str, schema: &Value, rules: &[&str]) -> bool {
    let (name, schema, text) = identify(item, schema, rules);
    name != RULES && !schema.is_null() && (!is_a_flag(schema) || text.is_empty() || flag(&text.into()).is_some())
}

fn is_a_flag(schema: &Value) -> bool {
    schema["type"].to_string().contains("boolean")
}

/// Adds one item, such as `weapon skill 4` or `general leadership 9`, to the object that `schema` describes.
fn put(object: &mut Map<String, Value>, item: &str, schema: &Value, rules: &[&str]) -> Result<(), String> {
    let (name, schema, text) = identify(item, schema, rules);
    let twice = || format!("`{name}` is given twice. Keep one.");
    let value = match (as_json(text), object_in(schema)) {
        (Some(json), _) => json?,
        (None, Some(_)) if text.starts_with('@') => text.into(),
        (None, Some(inner)) => {
            let slot = object.entry(name).or_insert_with(|| if is_a_list(schema) { json!([{}]) } else { json!({}) });
            let slot = if slot.is_array() { slot.get_mut(0) } else { Some(slot) };
            let slot = slot.and_then(Value::as_object_mut).ok_or_else(twice)?;
            let rest = text.trim_start_matches('.');
            return if rest.is_empty() { Ok(()) } else { put(slot, rest, inner, rules) };
        }
        (None, None) if is_a_list(schema) => {
            let list = object.entry(name).or_insert_with(|| json!([])).as_array_mut().ok_or_else(twice)?;
            list.push(text.into());
            return Ok(());
        }
        (None, None) if text.is_empty() && is_a_flag(schema) => true.into(),
        (None, None) => text.into(),
    };
    if object.insert(name.into(), value).is_some() { Err(twice()) } else { Ok(()) }
}

/// Text that [`unit`] reads as this value.
pub fn write_unit(unit: &Value, schema: &Value) -> String {
    let lone = unit.as_array().filter(|units| units.len() == 1).map_or(unit, |units| &units[0]);
    match lone.as_object().zip(object_in(schema)) {
        Some((unit, schema)) => write(unit, schema),
        None => unit.to_string(),
    }
}

/// Text that [`read`] reads as this object.
pub fn write(object: &Map<String, Value>, schema: &Value) -> String {
    items(object, schema).join(", ")
}

fn items(object: &Map<String, Value>, schema: &Value) -> Vec<String> {
    // Without an equals sign, a unit that can be one line is read as one.
    let between = if schema.get(LINE).is_some() { "=" } else { " " };
    let each = object.iter().flat_map(|(field, value)| {
        let (name, inner) = (spaced(field.as_str()), object_in(&schema["properties"][field]));
        match (value, inner) {
            (Value::Bool(true), _) => vec![name],
            (Value::String(text), _) => vec![format!("{name}{between}{text}")],
            (Value::Array(rules), _) if field == RULES => {
                rules.iter().filter_map(Value::as_str).map(String::from).collect()
            }
            (Value::Object(parts), Some(inner)) if !parts.is_empty() => {
                items(parts, inner).into_iter().map(|item| format!("{name} {item}")).collect()
            }
            (Value::Null, _) => vec![format!("{name}{between}-")],
            (other, _) => vec![format!("{name}{between}{other}")],
        }
    });
    each.collect()
}
