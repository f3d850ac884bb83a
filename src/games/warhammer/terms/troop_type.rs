//! The troop types, and what an edition says about each.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Each ruleset has some of these: see its parameter `troop_types`.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TroopType {
    Infantry,
    RegularInfantry,
    HeavyInfantry,
    MonstrousInfantry,
    Cavalry,
    LightCavalry,
    HeavyCavalry,
    MonstrousCavalry,
    WarBeast,
    Chariot,
    LightChariot,
    HeavyChariot,
    Monster,
}

impl TroopType {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_infantry(self) -> bool {
        matches!(self, Self::Infantry | Self::RegularInfantry | Self::HeavyInfantry | Self::MonstrousInfantry)
    }

    pub fn may_be_counter_charged(self) -> bool {
        !self.is_infantry() && self != Self::WarBeast
    }
}

/// A troop type's row.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
pub struct Troops {
    #[schema(minimum = 1, maximum = 100)]
    pub models_a_rank: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub top_rank_bonus: i32,
    /// For each model. Without it, the model's Wounds.
    #[schema(minimum = 0, maximum = 100)]
    pub unit_strength: Option<i32>,
    #[schema(minimum = 1, maximum = 20, default = 1)]
    pub supporting_attacks: i32,
    #[schema(minimum = 1, maximum = 100)]
    pub horde_width: Option<i32>,
    /// Whether it fights two ranks deep, and scores for outnumbering.
    #[schema(default = false)]
    pub massed: bool,
    /// Whether spears add a rank.
    #[schema(default = true)]
    pub spear_rank: bool,
    #[schema(default = false)]
    pub parries: bool,
    #[schema(default = false)]
    pub suffers_killing_blow: bool,
}
