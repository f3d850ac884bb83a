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
    Swarm,
    MonstrousBeast,
    MonstrousCreature,
    Behemoth,
    WarMachine,
}

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Category {
    Infantry,
    Cavalry,
    Chariot,
    Monster,
    WarMachine,
}

impl TroopType {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_infantry(self) -> bool {
        matches!(self, Self::Infantry | Self::RegularInfantry | Self::HeavyInfantry | Self::MonstrousInfantry)
    }

    pub fn category(self) -> Category {
        match self {
            _ if self.is_infantry() || self == Self::Swarm => Category::Infantry,
            Self::Chariot | Self::LightChariot | Self::HeavyChariot => Category::Chariot,
            Self::Monster | Self::MonstrousCreature | Self::Behemoth => Category::Monster,
            Self::WarMachine => Category::WarMachine,
            _ => Category::Cavalry,
        }
    }

    pub fn may_be_counter_charged(self) -> bool {
        matches!(self.category(), Category::Cavalry | Category::Chariot | Category::Monster)
    }
}

/// A troop type's row.
#[derive(Clone, Default, Deserialize, ToSchema)]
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
    /// In place of the edition's.
    #[schema(minimum = 1, maximum = 6)]
    pub best_armour: Option<i32>,
    /// In place of the edition's, while it is in close or open order.
    #[schema(minimum = 1, maximum = 1000)]
    pub disrupting_unit_strength: Option<i32>,
    /// The special rules that every such unit has.
    #[schema(max_items = 10)]
    #[serde(default)]
    pub rules: Vec<String>,
}
