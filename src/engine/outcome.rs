//! The fields that a roll reports, in order.

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::Field;
use crate::json::Written;

pub struct Outcome(Vec<(&'static str, Written)>);

impl Default for Outcome {
    fn default() -> Self {
        Self(Vec::with_capacity(16))
    }
}

impl Outcome {
    /// A field that is not reported has its type's default.
    pub fn get<T: DeserializeOwned + Default>(&self, field: Field<T>) -> T {
        self.read(field.column.name).unwrap_or_default()
    }

    /// `None` if the field is not reported, or is no `T`.
    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.0.iter().find(|(known, _)| *known == name)?.1.read()
    }

    pub fn values(&self) -> Map<String, Value> {
        self.0.iter().map(|(name, value)| ((*name).into(), value.value())).collect()
    }

    pub(super) fn set(&mut self, name: &'static str, value: Written) {
        match self.find(name) {
            Some(earlier) => *earlier = value,
            None => self.0.push((name, value)),
        }
    }

    /// Adds a smaller procedure's outcome to the list `name`.
    pub(super) fn add_part(&mut self, name: &'static str, part: &Self) {
        match self.find(name) {
            Some(list) => list.push(part),
            None => self.0.push((name, Written::of(&[part]))),
        }
    }

    fn find(&mut self, name: &str) -> Option<&mut Written> {
        self.0.iter_mut().find(|(known, _)| *known == name).map(|(_, value)| value)
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
