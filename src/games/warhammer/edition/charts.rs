//! The small tables and choices that an edition is made of.

use serde::Deserialize;
use utoipa::ToSchema;

/// What counts of two dice.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    Sum,
    Higher,
    Lower,
}

/// What a third die does.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Third {
    DropsLowest,
    DropsHighest,
    IsAdded,
}

impl Third {
    pub fn is_a_choice(self) -> bool {
        self == Self::IsAdded
    }
}

/// A part of a unit's models.
#[derive(Clone, Copy, Deserialize, ToSchema)]
pub struct Share {
    #[schema(minimum = 0, maximum = 100)]
    pub percent: i32,
    /// Whether exactly that part is enough.
    pub inclusive: bool,
}

impl Share {
    pub fn is_exceeded(self, part: i32, whole: i32) -> bool {
        part * 100 > whole * self.percent || self.is_met(part, whole)
    }

    pub fn is_undercut(self, part: i32, whole: i32) -> bool {
        part * 100 < whole * self.percent || self.is_met(part, whole)
    }

    fn is_met(self, part: i32, whole: i32) -> bool {
        self.inclusive && part * 100 == whole * self.percent
    }
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
pub struct GivingGround {
    #[schema(minimum = 0, maximum = 100)]
    pub inches: i32,
    #[schema(minimum = 1, maximum = 100)]
    pub overwhelming_odds: i32,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
pub struct Fear {
    #[schema(default = false)]
    pub needs_higher_unit_strength: bool,
    #[schema(default = false)]
    pub stops_a_charge: bool,
    #[schema(minimum = 0, maximum = 6, default = 0)]
    pub to_hit_penalty: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub weapon_skill: Option<i32>,
}

#[derive(Deserialize, ToSchema)]
pub struct Shooting {
    #[schema(minimum = 0, maximum = 10, default = 1)]
    pub long_range: i32,
    #[schema(minimum = 0, maximum = 10, default = 1)]
    pub moving: i32,
    #[schema(minimum = 0, maximum = 10, default = 1)]
    pub multiple_shots: i32,
    #[schema(minimum = 0, maximum = 10, default = 0)]
    pub hill_ranks: i32,
}

impl Default for Shooting {
    fn default() -> Self {
        Self { long_range: 1, moving: 1, multiple_shots: 1, hill_ranks: 0 }
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Terrain {
    pub roll: Keep,
    #[schema(minimum = 0, maximum = 20)]
    pub movement_penalty: i32,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FailedCharge {
    HighestDie,
    Roll,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    Charger,
    Defender,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
pub struct ChargeInitiative {
    #[schema(minimum = 0, maximum = 10)]
    pub front: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub flank_or_rear: i32,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fighting {
    StepUp,
    FightingRank,
}

#[derive(Deserialize, ToSchema)]
pub struct HitChart {
    #[schema(minimum = 2, maximum = 6)]
    pub more_than_double: i32,
    #[schema(minimum = 2, maximum = 6)]
    pub higher: i32,
    #[schema(minimum = 2, maximum = 6)]
    pub less_than_half: i32,
    #[schema(minimum = 2, maximum = 6)]
    pub otherwise: i32,
}

#[derive(Deserialize, ToSchema)]
pub struct Parry {
    #[schema(minimum = 2, maximum = 6)]
    pub ward: Option<i32>,
    #[schema(minimum = 1, maximum = 6)]
    pub improves_armour_to: Option<i32>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Regeneration {
    InsteadOfWard,
    EachWoundLost,
}

#[derive(Deserialize, ToSchema)]
pub struct ScoreChart {
    #[schema(minimum = 0, maximum = 10)]
    pub charge: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub standard: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub battle_standard: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub flank: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub rear: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub high_ground: i32,
    #[schema(minimum = 0, maximum = 10, default = 0)]
    pub close_order: i32,
    #[schema(minimum = 0, maximum = 1000, default = 0)]
    pub close_order_unit_strength: i32,
    #[schema(minimum = 0, maximum = 10, default = 0)]
    pub massed_infantry: i32,
    #[schema(minimum = 0, maximum = 10, default = 0)]
    pub lance: i32,
}
