//! The fields that a roll reports, in order.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Field;

#[derive(Default, Serialize)]
pub struct Outcome(pub Map<String, Value>);

impl Outcome {
    /// A field that is not reported has its type's default.
    pub fn get<T: DeserializeOwned + Default>(&self, field: Field<T>) -> T {
        self.0.get(field.column.name).and_then(|value| T::deserialize(value).ok()).unwrap_or_default()
    }

    /// Adds a smaller procedure's outcome to the list `name`.
    pub(super) fn add_part(&mut self, name: &str, part: Self) {
        if let Value::Array(parts) = self.0.entry(name).or_insert(json!([])) {
            parts.push(part.0.into());
        }
    }
}
