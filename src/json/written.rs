//! A part of an answer that is already JSON text, and so is only copied when the answer is sent.

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::write;

#[derive(Clone)]
pub struct Written(Vec<u8>);

impl Written {
    pub fn of(value: &impl Serialize) -> Self {
        // A large type is a unit's profile, or holds some.
        let mut text = Vec::with_capacity(if size_of_val(value) > 64 { 1024 } else { 192 });
        write(value, &mut text);
        Self(text)
    }

    /// Adds an item to what must be a list with one already.
    pub fn push(&mut self, item: &impl Serialize) {
        self.0.pop();
        self.0.push(b',');
        write(item, &mut self.0);
        self.0.push(b']');
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// `None` if it is no `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.0).ok()
    }

    pub fn value(&self) -> Value {
        self.read().expect("what was written as JSON can be read")
    }
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // Only our own writer says that it is not, and it copies bytes as they are.
        if to.is_human_readable() { self.value().serialize(to) } else { to.serialize_bytes(&self.0) }
    }
}
