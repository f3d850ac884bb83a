//! Checking a unit, and the checked form that the rules read.

use std::sync::Arc;

use super::amount::Amount;
use super::equipment::Weapon;
use super::formation::{Facing, Formation};
use super::profile::Unit;
use super::special_rules::SpecialRules;
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{Rule, Stance, TroopType, Troops};
use crate::input::{Findings, NoticeCode, pointer};
use crate::words::list;

#[derive(Clone)]
pub struct CheckedUnit {
    pub profile: Unit,
    pub rules: SpecialRules,
    /// The special rules of each split profile, in the same order.
    pub split_rules: Vec<SpecialRules>,
    pub missile_rules: SpecialRules,
    pub troop_type: TroopType,
    pub troops: Troops,
    pub edition: Arc<Edition>,
    /// Its `side` in the trail.
    pub side: &'static str,
    /// The pointer to it in the request.
    at: &'static str,
}

impl Unit {
    /// Checks the unit at the pointer `at`, filling in its defaults and the usual spelling of its rules.
    pub fn check(
        &mut self,
        side: &'static str,
        at: &'static str,
        edition: &Arc<Edition>,
        findings: &mut Findings,
    ) -> CheckedUnit {
        let troop_type = *self.troop_type.get_or_insert(edition.usual_troop_type);
        let troops = troop_row(troop_type, at, edition, findings);
        let mut rules = SpecialRules::read(&mut self.special_rules, at, |_| true, edition, findings);
        let flags = [
            (Rule::Swiftstride, self.swiftstride),
            (Rule::ColdBlooded, self.cold_blooded),
            (Rule::Stubborn, self.stubborn),
            (Rule::Unbreakable, self.unbreakable),
        ];
        let flags = flags.into_iter().filter(|&(_, set)| set).map(|(rule, _)| (rule, Amount::default()));
        for (rule, x) in flags.chain(self.ward_save.map(|save| (Rule::WardSave, Amount::fixed(save)))) {
            notice_ignored([(rule.name(), !edition.uses(rule))], IN_THIS_RULESET, findings);
            if edition.uses(rule) {
                rules.add(rule, x);
            }
        }
        let mut split_rules = Vec::new();
        for (index, split) in self.split_profiles.iter_mut().enumerate() {
            let at = pointer(&pointer(at, "split_profiles"), index);
            let own = SpecialRules::read(&mut split.special_rules, &at, Rule::is_for_attacks, edition, findings);
            split_rules.push(own);
        }
        let mut missile_rules = SpecialRules::default();
        if let Some(weapon) = &mut self.missile_weapon {
            let at = pointer(at, "missile_weapon");
            missile_rules = SpecialRules::read(&mut weapon.special_rules, &at, Rule::is_for_shots, edition, findings);
        }
        let shared = [Rule::PoisonedAttacks, Rule::FlamingAttacks, Rule::QuickToFire, Rule::QuickShot];
        shared.into_iter().filter(|&rule| rules.has(rule)).for_each(|rule| missile_rules.add(rule, Amount::default()));

        self.check_state(at, edition, findings);
        self.notice_unused(edition, findings);
        let (profile, edition) = (self.clone(), Arc::clone(edition));
        CheckedUnit { profile, rules, split_rules, missile_rules, troop_type, troops, edition, side, at }
    }

    fn check_state(&self, at: &str, edition: &Edition, findings: &mut Findings) {
        let mut fault = |field, detail: &str| findings.fault(&pointer(at, field), detail);
        if self.models.zip(self.starting_models).is_some_and(|(now, start)| now > start) {
            fault("starting_models", "A unit cannot have more models than it began with. Give at least `models`.");
        }
        match (self.wounds_taken.unwrap_or(0), self.wounds) {
            (0, _) => {}
            (_, None) => fault("wounds", "`wounds_taken` is counted against `wounds`. Give it a value."),
            _ if self.is_destroyed() => fault("wounds_taken", "No model is left to bear them. Leave it out."),
            (taken, Some(wounds)) if taken >= wounds => {
                fault("wounds_taken", "A model that has lost all its Wounds is slain. Take it off `models`.");
            }
            _ => {}
        }
        if self.battle_standard && self.battle_standard_bearer.is_some() {
            fault("battle_standard_bearer", "`battle_standard` already says that it is in range. Keep one.");
        }
        if self.stance.is_some_and(|stance| !edition.reactions.contains(&stance.reaction())) {
            fault("stance", "This ruleset lacks the reaction that gives this stance. Leave it out.");
        }
    }

    fn notice_unused(&self, edition: &Edition, findings: &mut Findings) {
        let splits = self.split_profiles.iter().map(|split| split.ap);
        let mut aps = splits.chain([self.ap, self.missile_weapon.as_ref().and_then(|weapon| weapon.ap)]);
        let fields = [
            ("ap", aps.any(|ap| ap.is_some_and(|ap| ap != 0)) && edition.strength_pierces_over.is_some()),
            ("shooting_wounds", self.shooting_wounds.is_some() && !edition.shooting_wounds_score),
            ("declines_swiftstride", self.declines_swiftstride && !edition.swiftstride.is_a_choice()),
            ("declines_stubborn", self.declines_stubborn && edition.giving_ground.is_none()),
            ("stubborn_used", self.stubborn_used && edition.giving_ground.is_none()),
        ];
        notice_ignored(fields, IN_THIS_RULESET, findings);
        if self.charge_distance.is_some() && !self.charged {
            findings.notice(NoticeCode::NotApplied, "`charge_distance` has no effect unless `charged` is true.");
        }
        if self.armour.is_some() && self.armour_save.is_some() {
            findings.notice(NoticeCode::NotApplied, "`armour` has no effect beside `armour_save`, the whole save.");
        }
    }
}

pub const IN_THIS_RULESET: &str = "in this ruleset";

/// Gives a notice that a field "has no effect `place`", for each one that is paired with `true`.
pub fn notice_ignored<'a>(fields: impl IntoIterator<Item = (&'a str, bool)>, place: &str, findings: &mut Findings) {
    for (field, _) in fields.into_iter().filter(|&(_, ignored)| ignored) {
        findings.notice(NoticeCode::NotApplied, format!("`{field}` has no effect {place}."));
    }
}

/// The edition's row for a troop type. If it has none, the fault is in the object at `at`.
pub fn troop_row(troop_type: TroopType, at: &str, edition: &Edition, findings: &mut Findings) -> Troops {
    edition.troop_types.get(troop_type.name()).copied().unwrap_or_else(|| {
        let known = list(edition.troop_types.keys());
        let detail = format!("This ruleset has no troop type `{}`. Use one of: {known}.", troop_type.name());
        findings.fault(&pointer(at, "troop_type"), detail);
        Troops { models_a_rank: 1, ..Troops::default() }
    })
}

impl CheckedUnit {
    /// Reports a fault for each of these fields that is missing. The rules never run on a request with a fault, so they
    /// may use any default for such a field.
    pub fn need(&self, fields: &[(&str, Option<i32>)], findings: &mut Findings) {
        for &(field, value) in fields {
            findings.need(value, self.at, field);
        }
    }

    pub fn need_leadership(&self, findings: &mut Findings) {
        self.need(&[("leadership", self.profile.leadership)], findings);
    }

    /// Requires the fields of a unit that can be wounded.
    pub fn need_target_profile(&self, findings: &mut Findings) {
        let Unit { models, toughness, wounds, .. } = self.profile;
        self.need(&[("models", models), ("toughness", toughness), ("wounds", wounds)], findings);
    }

    pub fn need_combat_profile(&self, findings: &mut Findings) {
        let Unit { weapon_skill, strength, initiative, attacks, .. } = self.profile;
        self.need_target_profile(findings);
        let fields =
            [("weapon_skill", weapon_skill), ("strength", strength), ("initiative", initiative), ("attacks", attacks)];
        self.need(&fields, findings);
    }

    /// Requires the fields that give its ranks. A lone model needs no width.
    pub fn need_formation(&self, findings: &mut Findings) {
        let Unit { models, width, .. } = self.profile;
        match models {
            None => self.need(&[("models", models)], findings),
            Some(2..) => self.need(&[("width", width)], findings),
            Some(_) => {}
        }
    }

    pub fn need_charge_distance(&self, findings: &mut Findings) {
        findings.need(self.profile.charge_distance, self.at, "charge_distance");
    }

    pub fn formation(&self) -> Formation {
        Formation::new(self.profile.models.unwrap_or(1), self.profile.width.unwrap_or(1))
    }

    pub fn wounds(&self) -> i32 {
        self.profile.wounds.unwrap_or(1)
    }

    pub fn wounds_taken(&self) -> i32 {
        self.profile.wounds_taken.unwrap_or(0)
    }

    pub fn weapon(&self) -> Weapon {
        self.profile.weapon.unwrap_or(Weapon::Hand)
    }

    /// How many of its profiles list Impact Hits.
    pub fn impact_profiles(&self) -> usize {
        self.split_rules.iter().chain([&self.rules]).filter(|rules| rules.has(Rule::ImpactHits)).count()
    }

    /// Whether it charged far enough for impact hits.
    pub fn charged_far_enough(&self) -> bool {
        self.profile.charged
            && self.profile.charge_distance.unwrap_or_default().0 >= self.edition.impact_distance.into()
    }

    pub fn has_stance(&self, stance: Stance) -> bool {
        self.profile.stance == Some(stance)
    }

    /// The facing that counts when it is attacked on `struck`. Every side of a square is its front.
    pub fn facing(&self, struck: Facing) -> Facing {
        if self.has_stance(Stance::Square) { Facing::Front } else { struck }
    }

    pub fn unit_strength(&self, models: i32) -> i32 {
        models * self.troops.unit_strength.unwrap_or(self.wounds())
    }
}
