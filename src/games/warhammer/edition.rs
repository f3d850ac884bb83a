//! The numbers and choices that make an edition. rulesets/warhammer-8.toml and old-world.toml explain each.

use std::collections::BTreeMap;

use serde::Deserialize;
use strum::VariantNames;
use utoipa::ToSchema;

use crate::games::Charts;
use crate::games::warhammer::terms::{BreakReroll, Purpose, Reaction, Rule, TroopType, Troops};
use crate::input::{Findings, pointer, suggest};
use crate::words::quote;

#[derive(Deserialize, ToSchema)]
pub struct Edition {
    #[schema(max_items = 100)]
    pub unused_rules: Vec<String>,
    pub usual_troop_type: TroopType,
    pub troop_types: BTreeMap<String, Troops>,

    #[schema(minimum = 2, maximum = 20)]
    pub highest_leadership: i32,
    pub double_six_fails: bool,
    #[schema(minimum = 0, maximum = 1000)]
    pub command_range: i32,
    #[schema(minimum = 0, maximum = 1000)]
    pub large_command_range: i32,
    #[schema(max_items = 10)]
    pub battle_standard_tests: Vec<Purpose>,
    #[schema(max_items = 10)]
    pub cold_blooded_tests: Vec<Purpose>,
    /// Without it, a break test has two results and a unit can be steadfast.
    pub giving_ground: Option<GivingGround>,
    pub break_reroll: BreakReroll,

    pub heavy_casualties: Share,
    #[schema(minimum = 0, maximum = 1000)]
    pub panic_range: i32,
    #[schema(minimum = 0, maximum = 1000)]
    pub panic_unit_strength: Option<i32>,
    pub panic_falls_back: Option<Share>,
    pub rally_on_double_one: Share,
    pub rally_penalty: Option<Share>,
    #[schema(minimum = 0, maximum = 10)]
    pub rally_musician: i32,

    pub charge_roll: Keep,
    pub swiftstride: Third,
    #[schema(minimum = 0, maximum = 100)]
    pub longest_charge: i32,
    #[schema(minimum = 0, maximum = 100)]
    pub longest_swift_charge: i32,
    pub difficult_terrain: Terrain,
    pub failed_charge: FailedCharge,
    pub escaped_charge_fails: bool,

    #[schema(max_items = 20)]
    pub reactions: Vec<Reaction>,
    pub stand_and_shoot_at_movement: bool,
    #[schema(minimum = 1, maximum = 10)]
    pub shooting_ranks: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub stand_and_shoot_penalty: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub long_range_penalty: i32,
    #[schema(minimum = 1, maximum = 20)]
    pub second_shot_from: Option<i32>,
    pub shots_panic_charger: bool,
    pub shooting_wounds_score: bool,
    #[schema(minimum = 0, maximum = 10, default = 1)]
    pub command_rank_penalty: i32,
    #[schema(minimum = 0, maximum = 10, default = 1)]
    pub brace_penalty: i32,
    #[schema(default = "charger")]
    pub ready_strength: Whose,

    pub charge_initiative: Option<ChargeInitiative>,
    pub fighting: Fighting,
    #[schema(default = false)]
    pub support_limited_to_contact: bool,
    pub to_hit: HitChart,
    #[schema(minimum = 1, maximum = 20)]
    pub cannot_wound_from: Option<i32>,
    #[schema(minimum = 1, maximum = 6)]
    pub best_armour: i32,
    #[schema(minimum = 0, maximum = 20)]
    pub strength_pierces_over: Option<i32>,
    #[schema(minimum = 0, maximum = 6, default = 1)]
    pub armour_piercing: i32,
    pub parry: Parry,
    pub regeneration: Regeneration,
    #[schema(minimum = 2, maximum = 6)]
    pub usual_regeneration: Option<i32>,
    #[schema(minimum = 0, maximum = 100)]
    pub impact_distance: i32,
    /// Without it, a poisoned hit wounds with no roll.
    #[schema(minimum = 0, maximum = 6)]
    pub poison_bonus: Option<i32>,

    pub score: ScoreChart,
    pub high_ground_needs_charge: bool,
    #[schema(minimum = 0, maximum = 20)]
    pub overkill_limit: i32,
    #[schema(minimum = 0, maximum = 10)]
    pub musician_tie_break: i32,
    #[schema(minimum = 1, maximum = 100)]
    pub disrupting_ranks: Option<i32>,
    pub deep_units_score_ranks: bool,

    pub overrun_needs_charge: bool,
    pub declining_overrun_needs_test: bool,
}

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
}

impl Edition {
    pub fn uses(&self, rule: Rule) -> bool {
        !self.unused_rules.iter().any(|name| name == rule.name())
    }
}

impl Charts for Edition {
    fn check(&self, at: &str, findings: &mut Findings) {
        for (index, name) in self.unused_rules.iter().enumerate() {
            if !Rule::names().any(|known| known == name) {
                let detail = format!("{} is not a special rule. {}", quote(name), suggest(name, Rule::names()));
                findings.fault(&pointer(&pointer(at, "unused_rules"), index), detail);
            }
        }
        for name in self.troop_types.keys().filter(|name| !TroopType::VARIANTS.contains(&name.as_str())) {
            let cure = suggest(name, TroopType::VARIANTS.iter().copied());
            findings.fault(
                &pointer(&pointer(at, "troop_types"), name),
                format!("{} is no troop type. {cure}", quote(name)),
            );
        }
        if !self.troop_types.contains_key(self.usual_troop_type.name()) {
            findings.fault(&pointer(at, "usual_troop_type"), "Name a troop type that has a row in `troop_types`.");
        }
    }
}
