//! Walks a value against its shape: makes it canonical, fills in defaults and finds every fault.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::findings::{MOST_FAULTS, Place};
use super::shape::Property;
use super::{Findings, Layout, Member, Shape, Spot, children, flag, fold, is_blank, measure, number, pointer, suggest};
use crate::words::quote;

/// A record wraps a free object in a few levels more, and must still parse when it comes back to be verified.
const DEEPEST_FREE_OBJECT: usize = 32;

impl Shape {
    /// Reads the value that stands at the pointer `at`. With `None`, the faults are in `findings`.
    pub fn read<T: DeserializeOwned>(&self, value: &Value, at: &str, findings: &mut Findings) -> Option<T> {
        typed(&self.canonical(value, at, findings)?, at, findings)
    }

    /// As `read`, but it stays JSON.
    pub fn canonical(&self, value: &Value, at: &str, findings: &mut Findings) -> Option<Value> {
        let before = findings.faults.len();
        let value = Reader { findings, patch: false }.value(self, value, Place::Root(at));
        (findings.faults.len() == before && before < MOST_FAULTS).then_some(value)
    }

    /// Makes a JSON Merge Patch canonical. Its objects may lack any key.
    pub fn read_patch(&self, patch: Value, at: &str, findings: &mut Findings) -> Option<Value> {
        let patch = Reader { findings, patch: true }.value(self, &patch, Place::Root(at));
        findings.passed(patch)
    }
}

/// Reads a value that its type's shape has made canonical.
pub fn typed<T: DeserializeOwned>(canonical: &Value, at: &str, findings: &mut Findings) -> Option<T> {
    T::deserialize(canonical).map_err(|error| findings.fault(at, format!("This cannot be read: {error}."))).ok()
}

struct Reader<'a> {
    findings: &'a mut Findings,
    patch: bool,
}

impl Reader<'_> {
    fn value(&mut self, shape: &Shape, value: &Value, at: Place) -> Value {
        // The request is refused already, and suggesting cures for thousands more faults is slow.
        if self.findings.faults.len() == MOST_FAULTS {
            return Value::Null;
        }
        match (shape, value) {
            (Shape::Free, Value::Object(_)) if depth(value) > DEEPEST_FREE_OBJECT => {
                self.refuse(at, format!("This is nested more than {DEEPEST_FREE_OBJECT} deep. Flatten it."))
            }
            (Shape::Any, _) | (Shape::Free, Value::Object(_)) => value.clone(),
            (Shape::Object(properties, layout), Value::Object(object)) => {
                let members = match layout {
                    Some(layout) => (layout.members)(object),
                    None => object.iter().map(|(key, value)| Member::new(key, Cow::Borrowed(value))).collect(),
                };
                Value::Object(self.object(properties, &members, at))
            }
            (Shape::Object(_, Some(Layout { line: Some(line), .. })), Value::String(text)) => match line.fields(text) {
                Ok(object) => {
                    self.findings.one_line(&at.pointer());
                    self.value(shape, &object.into(), at)
                }
                Err(detail) => self.refuse(at, detail),
            },
            (Shape::Table(shape), Value::Object(object)) => {
                let read = |(key, value): (&String, _)| (key.clone(), self.value(shape, value, Place::Key(&at, key)));
                Value::Object(object.iter().map(read).collect())
            }
            (Shape::List(item, length), Value::Array(items)) if length.contains(&items.len()) => {
                // A patch replaces a list whole, so its items are whole too.
                let mut reader = Reader { findings: self.findings, patch: false };
                let read = |(index, value)| reader.value(item, value, Place::Index(&at, index));
                Value::Array(items.iter().enumerate().map(read).collect())
            }
            (Shape::List(item, _), Value::String(_)) if matches!(**item, Shape::Name(_) | Shape::Text(_)) => {
                Value::Array(vec![self.value(item, value, at)])
            }
            (Shape::Text(length), Value::String(text)) if length.contains(&text.chars().count()) => value.clone(),
            (Shape::Name(names), Value::String(text)) => match name(names, text) {
                Some(name) => Value::String(name.clone()),
                None => {
                    let cure = suggest(text, names.iter().map(String::as_str));
                    self.refuse(at, format!("{} is not known here. {cure}", quote(text)))
                }
            },
            _ => scalar(shape, value)
                .unwrap_or_else(|| self.refuse(at, format!("Found {}. Write {}.", describe(value), shape.wanted()))),
        }
    }

    fn object(&mut self, properties: &[Property], members: &[Member], at: Place) -> Map<String, Value> {
        let mut object = Map::with_capacity(properties.len());
        let mut given = vec![Given::No; properties.len()];
        for member in members {
            if self.findings.faults.len() == MOST_FAULTS {
                break;
            }
            let written = || member.written.unwrap_or(Spot::Key(member.key)).below(&at.pointer());
            let Some(index) = find(properties, member.key) else {
                let cure = suggest(member.key, properties.iter().map(|property| property.name.as_str()));
                self.findings.fault(&written(), format!("There is no field {}. {cure}", quote(member.key)));
                continue;
            };
            let (property, value) = (&properties[index], &*member.value);
            if given[index] != Given::No {
                let detail = format!("`{}` is given twice, in two spellings. Keep one.", property.name);
                self.findings.fault(&written(), detail);
                continue;
            }
            let here = Place::Key(&at, &property.name);
            self.note_moves(member, &property.name, at);
            let blank = value.is_null() || (is_blank(value) && !matches!(property.shape, Shape::Text(_)));
            given[index] = if !blank || property.nullable || self.patch { Given::Yes } else { Given::Blank };
            if given[index] == Given::Yes {
                let value = if blank { Value::Null } else { self.value(&property.shape, value, here) };
                object.insert(property.name.clone(), value);
            }
        }
        for (property, given) in properties.iter().zip(given) {
            match &property.default {
                _ if self.patch || given == Given::Yes => {}
                Some(default) => drop(object.insert(property.name.clone(), default.clone())),
                None if property.required => {
                    let detail = format!("`{}` is required. Give it {}.", property.name, property.shape.wanted());
                    self.refuse(Place::Key(&at, &property.name), detail);
                }
                None => {}
            }
        }
        object
    }

    /// So that a fault in the field `name` of `object` points to where the caller wrote it.
    fn note_moves(&mut self, member: &Member, name: &str, object: Place) {
        let here = || Place::Key(&object, name).pointer();
        if let Some(written) = member.written.or((member.key != name).then_some(Spot::Key(member.key))) {
            self.findings.moved(here(), self.findings.origin(&written.below(&object.pointer())));
        }
        if !member.items_written.is_empty() {
            let (list, object) = (here(), self.findings.origin(&object.pointer()));
            for (index, written) in member.items_written.iter().enumerate() {
                self.findings.moved(pointer(&list, index), written.below(&object));
            }
        }
    }

    fn refuse(&mut self, at: Place, detail: String) -> Value {
        self.findings.fault(&at.pointer(), detail);
        Value::Null
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Given {
    No,
    /// As `null` or a dash, where that is no value of the field.
    Blank,
    Yes,
}

/// How deep a value's lists and objects nest.
fn depth(value: &Value) -> usize {
    usize::from(value.is_array() || value.is_object()) + children(value).map(depth).max().unwrap_or(0)
}

fn find(properties: &[Property], key: &str) -> Option<usize> {
    properties.iter().position(|property| property.name == key).or_else(|| {
        let folded = fold(key);
        properties.iter().position(|property| property.folded == folded)
    })
}

/// A plural stands for its singular: army lists have "Brutes".
fn name<'a>(names: &'a [String], text: &str) -> Option<&'a String> {
    names.iter().find(|name| *name == text).or_else(|| {
        let folded = fold(text);
        names.iter().find(|name| [Some(folded.as_str()), folded.strip_suffix('s')].contains(&Some(&fold(name))))
    })
}

fn scalar(shape: &Shape, value: &Value) -> Option<Value> {
    match (shape, value) {
        (Shape::Flag, _) => flag(value).map(Value::Bool),
        (Shape::Integer(range), _) => {
            let (number, whole) = number(value).map(|number| (number, number as i64))?;
            (whole as f64 == number && range.contains(&whole)).then(|| Value::Number(whole.into()))
        }
        (Shape::Number(range, inches), _) => if *inches { measure(value) } else { number(value) }
            .filter(|number| range.contains(number))
            .map(Value::from),
        // A fraction or a huge number has no one spelling, so it cannot stand for text.
        (Shape::Text(_), Value::Number(whole)) if !whole.is_f64() => Some(whole.to_string().into()),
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
