//! A unit from one roll to the next.

use std::sync::Arc;

use super::layouts::UNIT_LAYOUTS;
use super::profile::Unit;
use crate::games::age_of_sigmar::edition::Edition;
use crate::games::units::{Kept, flags};
use crate::input::{Findings, Layout};
use crate::words::count;

impl Kept for Unit {
    type Charts = Edition;

    const LAYOUTS: &[Layout] = UNIT_LAYOUTS;
    const STATES: &[&str] = &[
        "active_rules",
        "charged",
        "ran",
        "retreated",
        "in_combat",
        "all_out_attack",
        "all_out_defence",
        "ritual_points",
    ];
    const CIRCUMSTANCES: &[&str] = &["rally_prefers"];
    #[rustfmt::skip]
    const BONUSES: &[&str] = &[
        "extra_attacks", "to_hit_modifier", "to_wound_modifier", "extra_rend", "extra_damage", "critical_hit",
        "hit_reroll", "wound_reroll", "ward", "strike_first", "strike_last", "save_modifier", "ignores_save_modifiers",
        "to_be_hit_modifier", "to_be_wounded_modifier", "ignores_first_damage",
    ];
    const DERIVED: &[&str] = &["starting_models"];

    fn check_alone(&mut self, edition: &Arc<Edition>, findings: &mut Findings) {
        self.check("unit", edition, findings);
    }

    fn in_the_next_round(self, _: &Arc<Edition>) -> Self {
        let (active_rules, charged, ran, retreated, all_out_attack, all_out_defence) = Default::default();
        Self { active_rules, charged, ran, retreated, all_out_attack, all_out_defence, ..self }
    }

    fn standing(&self) -> Vec<String> {
        if self.models == Some(0) {
            return vec!["destroyed".into()];
        }
        let counts = [
            self.models.map(|models| count(models, "model")),
            self.damage_taken.filter(|&damage| damage > 0).map(|damage| format!("{damage} damage taken")),
        ];
        let states = [
            (self.in_combat, "in combat"),
            (self.charged, "charged"),
            (self.ran, "ran"),
            (self.retreated, "retreated"),
        ];
        counts.into_iter().flatten().chain(flags(states)).collect()
    }
}
