//! Bytes to JSON, noticing the repeated keys that a plain parser would drop.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Fault;
use super::findings::Place;
use crate::json::Json;
use crate::words::quote;

/// An object with no more keys than this is searched for repeats pair by pair.
const FEW_KEYS: usize = 32;
/// Bounds the pointers kept for one body, each of which can be nearly as long as the body.
const MOST_POINTER_BYTES: usize = 1 << 20;

pub struct Parsed {
    pub value: Json,
    pub repeated: Vec<Fault>,
}

/// The error says where the text stops being JSON.
pub fn parse(bytes: &[u8]) -> Result<Parsed, String> {
    let bytes = utf8(bytes)?;
    if bytes.trim_ascii().is_empty() {
        return Err("The body is empty. Send a JSON object.".into());
    }
    let refuse = |why: String| format!("The body is not JSON: {why}. Mend it there and send it again.");
    // Text that is known to be UTF-8 parses faster; for the rest, the parser says where it stops being so.
    let value = str::from_utf8(&bytes).map_or_else(|_| serde_json::from_slice(&bytes), serde_json::from_str);
    let (mut value, mut repeats) = (value.map_err(|error| refuse(error.to_string()))?, Repeats::default());
    repeats.remove(&mut value, Place::Root(""));
    if repeats.pointer_bytes > MOST_POINTER_BYTES {
        return Err(refuse(format!("too many repeated keys, the first at {}", quote(&repeats.faults[0].pointer))));
    }
    Ok(Parsed { value, repeated: repeats.faults })
}

/// Windows tools write a byte order mark, and PowerShell writes UTF-16.
fn utf8(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => return Ok(rest.into()),
        [0xFF, 0xFE, rest @ ..] => (rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => (rest, u16::from_be_bytes),
        _ => return Ok(bytes.into()),
    };
    let (pairs, odd) = rest.as_chunks::<2>();
    match char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<String, _>>() {
        Ok(text) if odd.is_empty() => Ok(text.into_bytes().into()),
        _ => Err("The body starts as UTF-16 but is not. Send it as UTF-8.".into()),
    }
}

#[derive(Default)]
struct Repeats {
    faults: Vec<Fault>,
    pointer_bytes: usize,
}

impl Repeats {
    /// Leaves the first of each key, and notes the others.
    fn remove(&mut self, value: &mut Json, at: Place) {
        match value {
            Json::List(items) => {
                items.iter_mut().enumerate().for_each(|(index, item)| self.remove(item, Place::Index(&at, index)));
            }
            Json::Object(members) => {
                let (mut seen, mut kept) = ((members.len() > FEW_KEYS).then(HashSet::new), 0);
                for index in 0..members.len() {
                    let (earlier, [(key, value), ..]) = members.split_at_mut(index) else { continue };
                    if let Json::List(_) | Json::Object(_) = value {
                        self.remove(value, Place::Key(&at, key));
                    }
                    let is_new = match &mut seen {
                        Some(seen) => seen.insert(key.clone()),
                        None => earlier.iter().all(|(other, _)| other != key),
                    };
                    if !is_new {
                        self.note(&at, key);
                    } else if kept < index {
                        members.swap(kept, index);
                    }
                    kept += usize::from(is_new);
                }
                members.truncate(kept);
            }
            _ => {}
        }
    }

    fn note(&mut self, object: &Place, key: &str) {
        if self.pointer_bytes <= MOST_POINTER_BYTES {
            let pointer = Place::Key(object, key).pointer();
            self.pointer_bytes += pointer.len();
            self.faults.push(Fault { pointer, detail: format!("The key {} is given twice. Keep one.", quote(key)) });
        }
    }
}
