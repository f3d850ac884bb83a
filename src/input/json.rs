//! Bytes to JSON, noticing the repeated keys that a plain parser would drop.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::findings::Place;
use super::{Fault, decode};
use crate::words::quote;

/// Bounds the pointers kept for one body, each of which can be nearly as long as the body.
const MOST_POINTER_BYTES: usize = 1 << 20;

pub struct Parsed {
    /// Of a repeated key it has the first value.
    pub value: Value,
    pub repeated: Vec<Fault>,
}

/// The error says where the text stops being JSON.
pub fn parse(bytes: &[u8]) -> Result<Parsed, String> {
    let text = decode(bytes).map_err(|line| format!("The body is not UTF-8 text at line {line}. Send it as UTF-8."))?;
    if text.trim_ascii().is_empty() {
        return Err("The body is empty. Send a JSON object.".into());
    }
    let refuse = |why: String| format!("The body is not JSON: {why}. Mend it there and send it again.");
    let (mut parser, mut repeats) = (serde_json::Deserializer::from_str(&text), Repeats::default());
    let value = ValueAt { at: Place::Root(""), repeats: &mut repeats }.deserialize(&mut parser);
    let value = value.and_then(|value| parser.end().map(|()| value)).map_err(|error| refuse(error.to_string()))?;
    if repeats.pointer_bytes > MOST_POINTER_BYTES {
        return Err(refuse(format!("too many repeated keys, the first at {}", quote(&repeats.faults[0].pointer))));
    }
    Ok(Parsed { value, repeated: repeats.faults })
}

/// A list's items, or an object's values.
pub fn children(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values))
}

#[derive(Default)]
struct Repeats {
    faults: Vec<Fault>,
    pointer_bytes: usize,
}

impl Repeats {
    fn note(&mut self, object: &Place, key: &str) {
        if self.pointer_bytes <= MOST_POINTER_BYTES {
            let pointer = Place::Key(object, key).pointer();
            self.pointer_bytes += pointer.len();
            self.faults.push(Fault { pointer, detail: format!("The key {} is given twice. Keep one.", quote(key)) });
        }
    }
}

/// Builds the `Value` at one place in a document, as serde_json does, but notes each repeated key.
struct ValueAt<'a> {
    at: Place<'a>,
    repeats: &'a mut Repeats,
}

impl<'de> DeserializeSeed<'de> for ValueAt<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueAt<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let (Self { at, repeats }, mut items) = (self, Vec::new());
        while let Some(item) = list.next_element_seed(ValueAt { at: Place::Index(&at, items.len()), repeats })? {
            items.push(item);
        }
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let (Self { at, repeats }, mut object) = (self, Map::new());
        while let Some(key) = members.next_key::<String>()? {
            let value = members.next_value_seed(ValueAt { at: Place::Key(&at, &key), repeats })?;
            match object.entry(key) {
                Entry::Vacant(entry) => drop(entry.insert(value)),
                Entry::Occupied(entry) => repeats.note(&at, entry.key()),
            }
        }
        Ok(object.into())
    }
}
