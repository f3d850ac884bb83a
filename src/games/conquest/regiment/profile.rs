//! A regiment as the caller sends it.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::engine::Field;
use crate::games::Points;

pub const ATTACKER_AFTER: Field<Regiment> = Field::object("attacker_after", "The attacker as it now stands.");
pub const DEFENDER_AFTER: Field<Regiment> = Field::object("defender_after", "The defender as it now stands.");
pub const REGIMENT_AFTER: Field<Regiment> = Field::object("regiment_after", "The regiment as it now stands.");

/// A regiment's profile and state. A procedure requires only the characteristics that it reads.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Regiment {
    #[schema(max_length = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<Type>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// The stands still present. Only a destroyed regiment has 0.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stands: Option<i32>,
    /// Read only where the edition counts models. By default 4 for infantry or no type, and 1 for a character or any other.
    #[schema(minimum = 1, maximum = 100)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models_per_stand: Option<i32>,
    #[schema(minimum = 0, maximum = 50)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub march: Option<i32>,
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volley: Option<i32>,
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clash: Option<i32>,
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attacks: Option<i32>,
    #[schema(minimum = 1, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wounds: Option<i32>,
    /// `null` is a printed dash: the regiment passes every test.
    #[schema(value_type = Option<i32>, minimum = 0, maximum = 10)]
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub resolve: Option<Option<i32>>,
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defence: Option<i32>,
    #[schema(minimum = 0, maximum = 10, default = 0)]
    pub evasion: i32,
    /// As printed: `Cleave (1)`, `Shield`.
    #[schema(max_items = 100)]
    #[serde(default)]
    pub special_rules: Vec<String>,
    /// Those of its rules that the player has chosen to use now.
    #[schema(max_items = 10)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub active_rules: Vec<String>,
    /// What its present stands cost, for `points_lost`.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 100000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    /// Strikes from outside the profile, such as a spell's.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_strikes: Option<i32>,
    /// The stands in contact with an enemy. By default all, up to 3.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engaged_stands: Option<i32>,
    /// The wounds on stands still present, so fewer than one stand holds.
    #[schema(minimum = 0, maximum = 100000, default = 0)]
    pub wounds_taken: i32,
    /// By default `stands`. The resolution `new-round` sets it again.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stands_at_round_start: Option<i32>,
    #[schema(default = false)]
    pub broken: bool,
    /// Read only while it is broken. By default `stands`.
    #[schema(minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stands_when_broken: Option<i32>,
    #[schema(default = false)]
    pub destroyed: bool,
    #[schema(default = false)]
    pub inspired: bool,
    /// Whether it has charged this round.
    #[schema(default = false)]
    pub charged: bool,
    /// Whether an enemy is in contact with its own flank or rear.
    #[schema(default = false)]
    pub flanked: bool,
    /// Whether its character has declined a duel this round. It is then not Inspired, and re-rolls 1s against Resolve.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub declined_duel: bool,
    /// An army builder's other keys, such as `faction`, gathered here and not read.
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Map<String, Value>>,
    /// The caller's own data. It comes back untouched.
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<Map<String, Value>>,
}

/// Tells `null` from a missing key.
fn given<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<i32>>, D::Error> {
    Option::deserialize(from).map(Some)
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Type {
    Infantry,
    Cavalry,
    Brute,
    Chariot,
    Monster,
}

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    Light,
    Medium,
    Heavy,
    Character,
}

/// The side of a regiment that is struck.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Facing {
    Front,
    Flank,
    Rear,
}

impl Regiment {
    /// Clears all that lasts for one round.
    pub fn in_a_new_round(self) -> Self {
        let (inspired, charged, flanked, declined_duel) = Default::default();
        Self { stands_at_round_start: self.stands, inspired, charged, flanked, declined_duel, ..self }
    }

    /// Takes Blessed out of `active_rules` if it has re-rolled a die, since it can be used only once a round.
    pub fn with_blessed_spent(mut self, blessed: bool) -> Self {
        self.active_rules.retain(|choice| !blessed || choice != "Blessed");
        self
    }
}
