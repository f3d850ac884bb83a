//! What answers say of units from one roll to the next.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

/// A unit as a match keeps it.
#[derive(Clone, PartialEq, Deserialize, Serialize, ToSchema)]
#[schema(as = EnrolledUnit)]
pub struct Enrolled {
    pub player: String,
    /// As it now stands, ready for any input.
    #[schema(value_type = Object)]
    pub unit: Value,
    /// The `title` of its schema. A script's units have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// How it stands, in words.
    pub summary: String,
    /// Whether a roll has taken it out of its side's list, as happens to a routed stand. It is then as it last stood.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub out_of_play: bool,
    /// The abilities that its army list has and that are not applied. Each of its rolls names them in a notice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_applied: Vec<String>,
}

/// A unit of a turn's input.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
#[schema(as = TurnUnit)]
pub struct UsedUnit {
    /// A JSON Pointer into the record's `input`.
    pub at: String,
    /// Absent for one that is not enrolled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The fields of its profile or its losses that the turn gave other values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
}

/// A roll that may follow, with the units as they now stand.
#[derive(Serialize, ToSchema)]
pub struct NextRoll {
    /// What to write on its button, such as "Strike back".
    pub label: &'static str,
    pub resolution: &'static str,
    /// In a match: the player whose choice it is, where that player's unit is enrolled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// It may still lack a value that the first roll did not read.
    #[schema(value_type = Object)]
    pub input: Value,
}
