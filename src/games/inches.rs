//! A distance on the table.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize, Serializer};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

/// Never rounded, and never NaN: the reader takes only finite numbers.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Inches(pub f64);

impl PartialEq for Inches {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Inches {}

impl Hash for Inches {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// A whole distance is written as `9`, not `9.0`.
pub fn write_distance<S: Serializer>(distance: f64, to: S) -> Result<S::Ok, S::Error> {
    if distance.fract() == 0.0 { to.serialize_i64(distance as i64) } else { to.serialize_f64(distance) }
}

impl Serialize for Inches {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        write_distance(self.0, to)
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\"", self.0)
    }
}

impl PartialSchema for Inches {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new().schema_type(Type::Number).into()
    }
}

impl ToSchema for Inches {}
