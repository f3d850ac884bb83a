//! A distance on the table.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::games::write_distance;
use crate::input::{measure, number};

const UNITS: [&str; 5] = ["cm", "centimetre", "centimetres", "centimeter", "centimeters"];

/// Never rounded, and never NaN: the reader takes only finite numbers.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Deserialize)]
pub struct Centimetres(pub f64);

impl Centimetres {
    /// Strips "cm" from a distance, since the input reader does not know that unit. A distance in inches is made
    /// unreadable, since the reader would otherwise take `4"` for 4 cm.
    pub fn strip_unit(value: &Value) -> Cow<'_, Value> {
        let Some(text) = value.as_str().map(|text| text.trim().to_lowercase()) else { return Cow::Borrowed(value) };
        match UNITS.iter().find_map(|unit| text.strip_suffix(unit)).map(Value::from) {
            Some(bare) if number(&bare).is_some() => Cow::Owned(bare),
            _ if number(value).is_none() && measure(&text.as_str().into()).is_some() => {
                Cow::Owned(format!("{text} (not centimetres)").into())
            }
            _ => Cow::Borrowed(value),
        }
    }
}

impl Serialize for Centimetres {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        write_distance(self.0, to)
    }
}

impl fmt::Display for Centimetres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cm", self.0)
    }
}
