//! A unit as the caller sends it.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::commanders::{Bearer, General};
use super::equipment::{Armour, MissileWeapon, SplitProfile, Weapon};
use crate::games::Inches;
use crate::games::warhammer::terms::{BreakReroll, Stance, TroopType};

/// A unit's profile and state. A procedure requires only what it reads.
#[derive(Clone, Default, Deserialize, Serialize, ToSchema)]
pub struct Unit {
    #[schema(max_length = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// By default the ruleset's `usual_troop_type`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub troop_type: Option<TroopType>,
    /// The models still present. Only a destroyed unit has 0.
    #[schema(minimum = 0, maximum = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models: Option<i32>,
    /// The models that it began the game with. By default `models`.
    #[schema(minimum = 1, maximum = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starting_models: Option<i32>,
    /// The models in its front rank.
    #[schema(minimum = 1, maximum = 100)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<i32>,
    /// The models that touch the enemy. By default all along the side that fights.
    #[schema(minimum = 1, maximum = 100)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_contact: Option<i32>,
    #[schema(minimum = 0, maximum = 30)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movement: Option<i32>,
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weapon_skill: Option<i32>,
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ballistic_skill: Option<i32>,
    /// With its weapon's bonus.
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<i32>,
    #[schema(minimum = 1, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toughness: Option<i32>,
    #[schema(minimum = 1, maximum = 20)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wounds: Option<i32>,
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initiative: Option<i32>,
    #[schema(minimum = 0, maximum = 20)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attacks: Option<i32>,
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leadership: Option<i32>,
    /// By default a hand weapon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weapon: Option<Weapon>,
    /// The weapon's armour piercing, where Strength does not pierce. -1 and 1 mean the same.
    #[schema(minimum = -6, maximum = 6)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ap: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missile_weapon: Option<MissileWeapon>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armour: Option<Armour>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub shield: bool,
    /// Its whole armour save, shield and mount included, in place of `armour`.
    #[schema(minimum = 1, maximum = 6)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub armour_save: Option<i32>,
    #[schema(minimum = 1, maximum = 6)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ward_save: Option<i32>,
    /// As printed: `Killing Blow`, `Impact Hits (D6+1)`, `Regeneration (5+)`.
    #[schema(max_items = 50)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub special_rules: Vec<String>,
    /// The same as the special rule.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub swiftstride: bool,
    /// The same as the special rule.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub cold_blooded: bool,
    /// The same as the special rule.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stubborn: bool,
    /// The same as the special rule.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unbreakable: bool,
    /// Mounts and crew, which strike for themselves.
    #[schema(max_items = 3)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub split_profiles: Vec<SplitProfile>,
    /// Attacks that the whole unit adds, such as a champion's.
    #[schema(minimum = 0, maximum = 100)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra_attacks: Option<i32>,
    /// Added to its rolls to hit by anything that the service does not judge.
    #[schema(minimum = -6, maximum = 6)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_hit_modifier: Option<i32>,
    #[schema(minimum = -10, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leadership_modifier: Option<i32>,
    /// The Leadership of a champion or character in the unit.
    #[schema(minimum = 0, maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub champion_leadership: Option<i32>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub standard_bearer: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub musician: bool,
    /// Whether the battle standard is in this unit.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub carries_battle_standard: bool,
    /// Whether a battle standard is in range and not fleeing.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub battle_standard: bool,
    /// In place of `battle_standard`, for the service to judge the range.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub battle_standard_bearer: Option<Bearer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub general: Option<General>,
    /// When it uses a battle standard in a break test. By default as the ruleset says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_reroll: Option<BreakReroll>,
    /// Leaves out a swiftstride die that is a choice.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub declines_swiftstride: bool,
    /// Takes a break test that Stubborn would let it skip.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub declines_stubborn: bool,
    /// The Wounds lost by a model that is still present.
    #[schema(minimum = 0, maximum = 19)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wounds_taken: Option<i32>,
    /// Whether it charged this turn.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub charged: bool,
    /// The inches that it moved in that charge.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charge_distance: Option<Inches>,
    /// Whether it has counter charged this turn.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub counter_charged: bool,
    /// What an advanced reaction has left it with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stance: Option<Stance>,
    /// The Wounds that it caused by standing and shooting this turn.
    #[schema(minimum = 0, maximum = 10000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shooting_wounds: Option<i32>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub high_ground: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub disrupted: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub in_combat: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub fleeing: bool,
    /// Whether it has tested for panic in this phase.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub tested_for_panic: bool,
    /// Whether it has had the break test that Stubborn lets it skip.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub stubborn_used: bool,
    /// The caller's own data. It comes back untouched.
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<Map<String, Value>>,
}

impl Unit {
    pub fn is_destroyed(&self) -> bool {
        self.models == Some(0)
    }

    /// The unit once it has lost `lost` Wounds in all, counting those already in `wounds_taken`.
    pub fn wounded(&self, lost: i32) -> Self {
        let (models, wounds) = (self.models.unwrap_or(1), self.wounds.unwrap_or(1));
        match lost / wounds {
            slain if slain >= models => self.destroyed(),
            slain => Self {
                models: Some(models - slain),
                starting_models: self.starting_models.or(self.models),
                wounds_taken: Some(lost % wounds).filter(|&taken| taken > 0),
                ..self.clone()
            },
        }
    }

    pub fn destroyed(&self) -> Self {
        let starting_models = self.starting_models.or(self.models).filter(|&models| models > 0);
        Self { models: Some(0), starting_models, wounds_taken: None, fleeing: false, ..self.disengaged() }
    }

    /// The unit out of combat, with nothing left of a charge or a reaction.
    pub fn disengaged(&self) -> Self {
        let (charged, charge_distance, stance, shooting_wounds) = Default::default();
        Self { in_combat: false, charged, charge_distance, stance, shooting_wounds, ..self.clone() }
    }

    pub fn fled(&self) -> Self {
        Self { fleeing: true, ..self.disengaged() }
    }

    /// The unit in contact after a charge of this length.
    pub fn charged_home(&self, moved: Inches) -> Self {
        Self { in_combat: true, charged: true, charge_distance: Some(moved), ..self.clone() }
    }
}
