//! Walks a value against its shape: makes it canonical, fills in defaults and finds every fault.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::findings::{MOST_FAULTS, Place};
use super::shape::Property;
use super::{Findings, Layout, Shape, flag, fold, is_blank, measure, number, pointer, suggest};
use crate::words::quote;

/// A record wraps a free object in a few levels more, and must still parse when it comes back to be verified.
const DEEPEST_FREE_OBJECT: usize = 32;
const LONGEST_LINE: usize = 1000;

/// A key and value of an object, perhaps moved there by a [`Layout`].
pub struct Member {
    pub key: String,
    pub value: Value,
    /// Where the caller wrote it, as a pointer below the object, if not at `key`.
    pub written: Option<String>,
    /// For a list gathered from several places: where the caller wrote each item.
    pub items_written: Vec<String>,
}

impl Member {
    pub fn new(key: impl Into<String>, value: Value) -> Self {
        Self { key: key.into(), value, written: None, items_written: Vec::new() }
    }
}

impl Shape {
    /// Reads the value that stands at the pointer `at`. With `None`, the faults are in `findings`.
    pub fn read<T: DeserializeOwned>(&self, value: Value, at: &str, findings: &mut Findings) -> Option<T> {
        let before = findings.faults.len();
        let value = Reader { findings, patch: false }.value(self, value, Place::Root(at));
        if findings.faults.len() > before || before == MOST_FAULTS {
            return None;
        }
        serde_json::from_value(value).map_err(|error| findings.fault(at, format!("This cannot be read: {error}."))).ok()
    }

    /// Makes a JSON Merge Patch canonical. Its objects may lack any key.
    pub fn read_patch(&self, patch: Value, at: &str, findings: &mut Findings) -> Option<Value> {
        let patch = Reader { findings, patch: true }.value(self, patch, Place::Root(at));
        findings.passed(patch)
    }
}

struct Reader<'a> {
    findings: &'a mut Findings,
    patch: bool,
}

impl Reader<'_> {
    fn value(&mut self, shape: &Shape, value: Value, at: Place) -> Value {
        // The request is refused already, and suggesting cures for thousands more faults is slow.
        if self.findings.faults.len() == MOST_FAULTS {
            return Value::Null;
        }
        match (shape, value) {
            (Shape::Any, value) => value,
            (Shape::Free, value @ Value::Object(_)) if depth(&value) > DEEPEST_FREE_OBJECT => {
                self.refuse(at, format!("This is nested more than {DEEPEST_FREE_OBJECT} deep. Flatten it."))
            }
            (Shape::Free, value @ Value::Object(_)) => value,
            (Shape::Object(properties, layout), Value::Object(object)) => {
                let members = match layout {
                    Some(layout) => (layout.members)(object),
                    None => object.into_iter().map(|(key, value)| Member::new(key, value)).collect(),
                };
                self.object(properties, members, at)
            }
            (Shape::Object(_, Some(Layout { line: Some(line), .. })), Value::String(text))
                if text.chars().count() <= LONGEST_LINE =>
            {
                match (line.read)(&text) {
                    Ok(object) => {
                        self.findings.one_line(&at.pointer());
                        self.value(shape, object.into(), at)
                    }
                    Err(detail) => self.refuse(at, detail),
                }
            }
            (Shape::Table(shape), Value::Object(object)) => {
                let read = |(key, value): (String, Value)| {
                    let value = self.value(shape, value, Place::Key(&at, &key));
                    (key, value)
                };
                object.into_iter().map(read).collect()
            }
            (Shape::List(item, length), Value::Array(items)) if length.contains(&items.len()) => {
                // A patch replaces a list whole, so its items are whole too.
                let mut reader = Reader { findings: self.findings, patch: false };
                items
                    .into_iter()
                    .enumerate()
                    .map(|(i, value)| reader.value(item, value, Place::Index(&at, i)))
                    .collect()
            }
            (Shape::List(item, _), lone @ Value::String(_)) if matches!(**item, Shape::Name(_) | Shape::Text(_)) => {
                vec![self.value(item, lone, at)].into()
            }
            (Shape::Text(length), Value::String(text)) if length.contains(&text.chars().count()) => text.into(),
            (Shape::Name(names), Value::String(text)) => match name(names, &text) {
                Some(name) => name.into(),
                None => {
                    let cure = suggest(&text, names.iter().map(String::as_str));
                    self.refuse(at, format!("{} is not known here. {cure}", quote(&text)))
                }
            },
            (shape, value) => scalar(shape, &value)
                .unwrap_or_else(|| self.refuse(at, format!("Found {}. Write {}.", describe(&value), shape.wanted()))),
        }
    }

    fn object(&mut self, properties: &[Property], members: Vec<Member>, at: Place) -> Value {
        let mut object = Map::with_capacity(members.len());
        let mut seen = vec![false; properties.len()];
        for Member { key, value, written, items_written } in members {
            if self.findings.faults.len() == MOST_FAULTS {
                break;
            }
            let place = written.as_ref().map(|written| at.pointer() + written);
            let place = place.as_ref().map_or(Place::Key(&at, &key), |place| Place::Root(place));
            let Some(index) = find(properties, &key) else {
                let cure = suggest(&key, properties.iter().map(|property| property.name.as_str()));
                self.refuse(place, format!("There is no field {}. {cure}", quote(&key)));
                continue;
            };
            let property = &properties[index];
            if std::mem::replace(&mut seen[index], true) {
                self.refuse(place, format!("`{}` is given twice, in two spellings. Keep one.", property.name));
                continue;
            }
            let here = Place::Key(&at, &property.name);
            if written.is_some() || key != property.name {
                self.findings.moved(here.pointer(), self.findings.origin(&place.pointer()));
            }
            if !items_written.is_empty() {
                let (list, parent) = (here.pointer(), self.findings.origin(&at.pointer()));
                for (i, written) in items_written.iter().enumerate() {
                    self.findings.moved(pointer(&list, i), format!("{parent}{written}"));
                }
            }
            let blank = value.is_null() || (is_blank(&value) && !matches!(property.shape, Shape::Text(_)));
            if !blank {
                object.insert(property.name.clone(), self.value(&property.shape, value, here));
            } else if property.nullable || self.patch {
                object.insert(property.name.clone(), Value::Null);
            }
        }
        for property in properties.iter().filter(|property| property.required || property.default.is_some()) {
            if self.patch || object.contains_key(&property.name) {
                continue;
            }
            let value = property.default.clone().unwrap_or_else(|| {
                let detail = format!("`{}` is required. Give it {}.", property.name, property.shape.wanted());
                self.refuse(Place::Key(&at, &property.name), detail)
            });
            object.insert(property.name.clone(), value);
        }
        object.into()
    }

    fn refuse(&mut self, at: Place, detail: String) -> Value {
        self.findings.fault(&at.pointer(), detail);
        Value::Null
    }
}

fn find(properties: &[Property], key: &str) -> Option<usize> {
    properties.iter().position(|property| property.name == key).or_else(|| {
        let folded = fold(key);
        properties.iter().position(|property| property.folded == folded)
    })
}

/// A plural stands for its singular: army lists have "Brutes".
fn name<'a>(names: &'a [String], text: &str) -> Option<&'a str> {
    let found = names.iter().find(|name| *name == text).or_else(|| {
        let folded = fold(text);
        names.iter().find(|name| [Some(folded.as_str()), folded.strip_suffix('s')].contains(&Some(&fold(name))))
    });
    found.map(String::as_str)
}

fn scalar(shape: &Shape, value: &Value) -> Option<Value> {
    match shape {
        Shape::Flag => flag(value).map(Value::from),
        Shape::Integer(range) => {
            let whole = number(value).filter(|number| number.fract() == 0.0)? as i64;
            range.contains(&whole).then(|| whole.into())
        }
        Shape::Number(range, inches) => if *inches { measure(value) } else { number(value) }
            .filter(|number| range.contains(number))
            .map(Value::from),
        // A fraction or a huge number has no one spelling, so it cannot stand for text.
        Shape::Text(_) if value.is_i64() || value.is_u64() => Some(value.to_string().into()),
        _ => None,
    }
}

/// A value, briefly, for a message.
pub fn describe(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::String(text) if text.len() > 60 => format!("text of {} characters", text.chars().count()),
        Value::String(text) => quote(text),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "an object".into(),
        other => other.to_string(),
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(object) => 1 + object.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
