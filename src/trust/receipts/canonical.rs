//! When two JSON values are the same. As in RFC 8785, the order of keys is nothing and each number is a double, so a
//! record still holds after another program has stored it.

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::input::pointer;

pub fn digest(value: &impl Serialize) -> String {
    let bytes = serde_json_canonicalizer::to_vec(value).expect("JSON has a canonical form");
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}

/// The pointer of the first place at which two values differ.
pub fn difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            let within = |(key, a): (&String, &Value)| match b.get(key) {
                Some(b) => difference(a, b).map(|rest| pointer("", key) + &rest),
                None => Some(pointer("", key)),
            };
            let added = || b.keys().find(|key| !a.contains_key(*key)).map(|key| pointer("", key));
            a.iter().find_map(within).or_else(added)
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            (0..a.len()).find_map(|index| difference(&a[index], &b[index]).map(|rest| pointer("", index) + &rest))
        }
        (Value::Number(a), Value::Number(b)) => (a.as_f64() != b.as_f64()).then(String::new),
        _ => (a != b).then(String::new),
    }
}
