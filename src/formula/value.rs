//! The values that formulas work on.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use serde_json::Value;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Val {
    #[default]
    None,
    Flag(bool),
    /// The bytes of an `f64`, reversed: small numbers differ only in their top bits, which the solver's hash mixes badly.
    Number(u64),
    Text(Arc<str>),
    List(Arc<[Val]>),
    Group(Arc<[(Arc<str>, Val)]>),
}

impl Val {
    pub fn number(number: impl Into<f64>) -> Self {
        // Adding 0 makes -0 equal to 0.
        Self::Number((number.into() + 0.0).to_bits().swap_bytes())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(bits) = *self { Some(f64::from_bits(bits.swap_bytes())) } else { None }
    }

    pub fn items(&self) -> &[Val] {
        if let Self::List(items) = self { items } else { &[] }
    }

    fn parts(&self) -> &[(Arc<str>, Val)] {
        if let Self::Group(parts) = self { parts } else { &[] }
    }

    /// A group's part. Anything else has none.
    pub fn get(&self, name: &str) -> &Val {
        self.parts().iter().find(|(key, _)| **key == *name).map_or(&Val::None, |(_, part)| part)
    }

    /// How much work it is to compare or to hash.
    #[inline]
    pub fn weight(&self) -> usize {
        match self {
            Self::Text(text) => 1 + text.len() / 32,
            Self::List(_) | Self::Group(_) => 1 + self.weight_of_parts(),
            _ => 1,
        }
    }

    fn weight_of_parts(&self) -> usize {
        self.items().iter().chain(self.parts().iter().map(|(_, part)| part)).map(Self::weight).sum()
    }
}

impl From<&Value> for Val {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::None,
            Value::Bool(flag) => Self::Flag(*flag),
            Value::Number(number) => number.as_f64().map_or(Self::None, Self::number),
            Value::String(text) => Self::Text(text.as_str().into()),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(parts) => {
                Self::Group(parts.iter().map(|(key, part)| (key.as_str().into(), part.into())).collect())
            }
        }
    }
}

/// A whole number is written as `9`, not `9.0`.
impl Serialize for Val {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => to.serialize_none(),
            Self::Flag(flag) => to.serialize_bool(*flag),
            Self::Number(_) => match self.as_number().unwrap_or_default() {
                whole if whole == whole as i64 as f64 => to.serialize_i64(whole as i64),
                number => to.serialize_f64(number),
            },
            Self::Text(text) => to.serialize_str(text),
            Self::List(items) => to.collect_seq(items.iter()),
            Self::Group(parts) => to.collect_map(parts.iter().map(|(key, part)| (key, part))),
        }
    }
}
