//! A unit from one roll to the next.

use std::sync::Arc;

use super::layouts::LAYOUTS;
use super::profile::{Character, Unit};
use crate::games::units::{ALONE, Kept, flags};
use crate::games::warhammer::edition::Edition;
use crate::input::{Findings, Layout};
use crate::words::count;

impl Unit {
    /// A unit that pursued or overran into a combat counts as charging in the turn that fights it.
    fn in_the_next_turn(mut self) -> Self {
        let characters = std::mem::take(&mut self.characters).into_iter();
        Self {
            characters: characters.map(|character| Character(character.0.in_the_next_turn())).collect(),
            active_rules: Vec::new(),
            moved: false,
            counter_charged: false,
            tested_for_panic: false,
            shooting_wounds: None,
            charged: self.charged && self.in_combat,
            charge_distance: self.charge_distance.filter(|_| self.in_combat),
            ..self
        }
    }
}

impl Kept for Unit {
    type Charts = Edition;

    const LAYOUTS: &[Layout] = &LAYOUTS;
    #[rustfmt::skip]
    const STATES: &[&str] = &[
        "width", "formation", "weapon", "active_rules", "moved", "charged", "charge_distance", "followed_up", "in_combat",
        "tested_for_panic",
    ];
    #[rustfmt::skip]
    const CIRCUMSTANCES: &[&str] = &[
        "in_contact", "against", "facing", "high_ground", "disrupted", "general", "battle_standard",
        "battle_standard_bearer", "break_reroll", "declines_swiftstride", "declines_stubborn",
    ];
    const BONUSES: &[&str] = &["extra_attacks", "to_hit_modifier", "leadership_modifier"];
    const DERIVED: &[&str] = &["starting_models", "in_contact"];

    fn check_alone(&mut self, edition: &Arc<Edition>, findings: &mut Findings) {
        self.check("unit", ALONE, edition, findings);
    }

    fn in_the_next_round(self, _: &Arc<Edition>) -> Self {
        self.in_the_next_turn()
    }

    fn standing(&self) -> Vec<String> {
        if self.is_destroyed() {
            return vec!["destroyed".into()];
        }
        let counts = [
            self.models.map(|models| count(models, "model")),
            (!self.characters.is_empty()).then(|| count(self.characters.len() as i32, "character")),
            self.wounds_taken.filter(|&wounds| wounds > 0).map(|wounds| format!("{} taken", count(wounds, "wound"))),
        ];
        let states = [
            (self.fleeing, "fleeing"),
            (self.in_combat, "in combat"),
            (self.charged, "charged"),
            (self.moved, "moved"),
        ];
        counts.into_iter().flatten().chain(flags(states)).collect()
    }
}
