//! A unit from one roll to the next.

use std::sync::Arc;

use super::layouts::UNIT_LAYOUTS;
use super::profile::Unit;
use crate::games::units::{Kept, flags};
use crate::games::warhammer_40k::edition::Edition;
use crate::input::{Findings, Layout};
use crate::words::count;

impl Kept for Unit {
    type Charts = Edition;

    const LAYOUTS: &[Layout] = UNIT_LAYOUTS;
    const STATES: &[&str] = &[
        "active_rules",
        "charged",
        "advanced",
        "fell_back",
        "stationary",
        "moved",
        "arrived",
        "engaged",
        "battle_shocked",
    ];
    const CIRCUMSTANCES: &[&str] = &["declines_lethal_hits", "precision_target"];
    #[rustfmt::skip]
    const BONUSES: &[&str] = &[
        "extra_attacks", "skill_modifier", "to_hit_modifier", "to_wound_modifier", "extra_damage", "critical_hit",
        "critical_wound", "hit_reroll", "wound_reroll", "damage_reroll_below", "single_rerolls", "invulnerable_save",
        "feel_no_pain", "feel_no_pain_mortal", "feel_no_pain_psychic", "damage_reduction", "halves_damage",
        "ap_reduction", "save_modifier", "save_reroll", "to_be_hit_modifier", "to_be_wounded_modifier",
    ];
    const DERIVED: &[&str] = &["starting_models"];

    fn check_alone(&mut self, edition: &Arc<Edition>, findings: &mut Findings) {
        self.check("unit", edition, findings);
    }

    /// Battle-shock outlasts the enemy's turn, so it is left for the unit's player to clear.
    fn in_the_next_round(mut self, _: &Arc<Edition>) -> Self {
        self.groups.iter_mut().chain([&mut self.own]).for_each(|group| group.active_rules.clear());
        let (charged, advanced, fell_back, stationary, moved, arrived) = Default::default();
        Self { charged, advanced, fell_back, stationary, moved, arrived, ..self }
    }

    fn standing(&self) -> Vec<String> {
        let groups = if self.groups.is_empty() { std::slice::from_ref(&self.own) } else { &self.groups };
        let models: Option<i32> = groups.iter().map(|group| group.models).sum();
        if models == Some(0) {
            return vec!["destroyed".into()];
        }
        let wounds: i32 = groups.iter().filter_map(|group| group.wounds_taken).sum();
        let counts = [
            models.map(|models| count(models, "model")),
            (wounds > 0).then(|| format!("{} taken", count(wounds, "wound"))),
        ];
        let states = [
            (self.battle_shocked, "battle-shocked"),
            (self.engaged, "engaged"),
            (self.charged, "charged"),
            (self.advanced, "advanced"),
            (self.fell_back, "fell back"),
        ];
        counts.into_iter().flatten().chain(flags(states)).collect()
    }
}
