//! A stand in close combat, and how a side's stands choose their targets.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::element::MAX_HITS_OR_FATIGUE;
use crate::engine::Field;
use crate::games::{Inches, Points};

pub const ATTACKERS_AFTER: Field<Vec<Stand>> =
    Field::<Stand>::list("attackers_after", "The attackers still in play, with their new hits.");
pub const DEFENDERS_AFTER: Field<Vec<Stand>> =
    Field::<Stand>::list("defenders_after", "The defenders still in play, with their new hits.");

/// One stand. A procedure requires only the values that it reads.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Stand {
    #[schema(max_length = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// For a close assault, where it is `infantry` by default.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<StandType>,
    /// In a close assault or an overrun, used in place of the chart's value.
    #[schema(minimum = 1, maximum = 100)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub combat_value: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armament: Option<Armament>,
    /// Inches spent on an overrun.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movement_spent: Option<Inches>,
    #[schema(minimum = 1, maximum = 100)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub casualty_value: Option<i32>,
    /// At zero range.
    #[schema(minimum = 0, maximum = 100)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fire_value: Option<i32>,
    /// At zero range.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penetration: Option<i32>,
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub front_armour: Option<i32>,
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side_armour: Option<i32>,
    #[schema(max_items = 10)]
    #[serde(default)]
    pub armour_exceptions: Vec<ArmourException>,
    #[schema(minimum = 0, maximum = 1000, default = 0)]
    pub hits: i32,
    #[schema(default = false)]
    pub suppressed: bool,
    /// What it costs, for `points_lost`.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 100000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    /// The caller's own data. It comes back untouched.
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<Map<String, Value>>,
}

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StandType {
    Engineer,
    Infantry,
    MachineGun,
    Artillery,
}

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Armament {
    Gun,
    MachineGun,
    Flame,
}

/// A weak spot: on this roll the vehicle has this armour.
#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
pub struct ArmourException {
    #[schema(minimum = 1, maximum = 10)]
    pub roll: i32,
    #[schema(minimum = 0, maximum = 1000)]
    pub armour: i32,
}

impl Stand {
    /// A stand loses all its points as it leaves play, and none until then.
    pub fn points_lost(&self, is_gone: bool) -> Option<Points> {
        Some(self.points?.share(is_gone.into(), 1))
    }

    pub fn with_added_hits(&self, hits: i32) -> Self {
        Self { hits: (self.hits + hits).min(MAX_HITS_OR_FATIGUE), ..self.clone() }
    }
}

/// The index of the stand that an attacker fights. No two may share a target while another is free, so they take the
/// targets in turn.
pub fn target_of(attacker: usize, targets: usize) -> usize {
    attacker % targets
}
