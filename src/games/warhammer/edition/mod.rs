//! The numbers and choices that make an edition. rulesets/warhammer-8.toml and old-world.toml explain each.

mod charts;
mod magic;

use std::collections::BTreeMap;

use serde::Deserialize;
use strum::VariantNames;
use utoipa::ToSchema;

pub use charts::*;
pub use magic::{Magic, Miscast, MiscastRow};

use crate::games::rules::name_key;
use crate::games::warhammer::terms::{BreakReroll, Purpose, Reaction, TroopType, Troops};
use crate::games::{Charts, Rulebook};
use crate::input::{Findings, pointer, suggest};
use crate::words::quote;

#[derive(Deserialize, ToSchema)]
pub struct Edition {
    #[schema(max_items = 100)]
    pub unused_rules: Vec<String>,
    #[serde(skip)]
    pub rulebook: Rulebook,
    #[schema(max_items = 10)]
    #[serde(default)]
    pub common_rules: Vec<String>,
    #[schema(default = false)]
    pub parts_share_rules: bool,
    #[serde(default)]
    pub armies: BTreeMap<String, Vec<String>>,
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
    pub fear: Option<Fear>,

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
    #[schema(default = true)]
    pub deep_units_charge: bool,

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
    #[serde(default)]
    pub shooting: Shooting,
    pub magic: Option<Magic>,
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
    #[schema(default = false)]
    pub massed_flanks: bool,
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
    #[schema(minimum = 1, maximum = 1000)]
    pub disrupting_unit_strength: Option<i32>,
    pub deep_units_score_ranks: bool,

    pub overrun_needs_charge: bool,
    pub declining_overrun_needs_test: bool,
}

impl Edition {
    /// The usual spelling of an army, and what its units are called.
    pub fn army(&self, name: &str) -> Option<(&String, &Vec<String>)> {
        let key = name_key(name);
        let by_id = || self.armies.iter().find(|(id, _)| name_key(id) == key);
        // A name that several armies share, such as Elves, is none of them.
        let by_keyword = || {
            let mut named = self.armies.iter().filter(|(_, words)| words.iter().any(|word| name_key(word) == key));
            named.next().filter(|_| named.next().is_none())
        };
        self.armies.get_key_value(name).or_else(by_id).or_else(by_keyword)
    }

    fn check_rules(&self, names: &[String], at: &str, findings: &mut Findings) {
        for (index, name) in names.iter().enumerate().filter(|(_, name)| self.rulebook.find(name).is_none()) {
            let near = self.rulebook.nearest(name).map(|near| format!("Did you mean `{near}`? ")).unwrap_or_default();
            findings.fault(
                &pointer(at, index),
                format!("{} is not a special rule. {near}Name one of `rules`.", quote(name)),
            );
        }
    }
}

impl Charts for Edition {
    fn adopt(&mut self, rulebook: &mut Rulebook) {
        rulebook.leave_unused(&self.unused_rules);
        self.rulebook = rulebook.clone();
    }

    fn check(&self, at: &str, findings: &mut Findings) {
        self.check_rules(&self.unused_rules, &pointer(at, "unused_rules"), findings);
        self.check_rules(&self.common_rules, &pointer(at, "common_rules"), findings);
        for (name, troops) in self.troop_types.iter().filter(|(_, troops)| !troops.rules.is_empty()) {
            self.check_rules(&troops.rules, &pointer(&pointer(&pointer(at, "troop_types"), name), "rules"), findings);
        }
        if let Some(magic) = &self.magic {
            magic.check(&pointer(at, "magic"), findings);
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
