//! A unit that has been checked. Procedures see only this.

use std::sync::Arc;

use super::arms::Missile;
use super::condition::{Condition, Lost, Status};
use super::formation::Formation;
use super::model::Model;
use super::profile::Unit;
use super::rule_list::Listed;
use crate::formula::Val;
use crate::games::rules::{Changes, Held, Row};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{Facing, FormationKind, Stance, Stat, TroopType, Troops, UnitFact};
use crate::input::{Findings, NoticeCode};

#[derive(Clone)]
pub struct CheckedUnit {
    /// As it was sent. Read its state from `now`, and its characteristics from `model`.
    pub profile: Unit,
    pub now: Condition,
    pub model: Model,
    pub characters: Vec<CheckedUnit>,
    pub missile: Option<Missile>,
    pub troop_type: TroopType,
    pub troops: Troops,
    pub edition: Arc<Edition>,
    /// Its `side` in the trail.
    pub side: &'static str,
    /// What the trail calls it, such as "attacker" or "2nd defender".
    pub title: String,
    /// The pointer to it in the request.
    pub at: String,
    /// Its rules and its armour.
    pub(super) rules: Vec<Listed>,
    /// Those that it could yet lose, and those that it has.
    pub(super) spendable: Vec<Arc<Row>>,
    pub(super) spent: Vec<Arc<Row>>,
    pub is_character: bool,
    /// Whether it is a war machine with the Toughness and Wounds of the machine, and not of its crew.
    pub(super) is_shot_machine: bool,
    pub muster: Muster,
}

/// What follows from a unit's rules and its condition, before any enemy is known.
#[derive(Clone, Default)]
pub struct Muster {
    pub changes: Changes,
    /// The weapon that each part of the model can use now.
    pub weapons: Vec<Option<Held>>,
    pub formation: Option<FormationKind>,
    pub rank_bonus: i32,
    pub rule_names: Val,
}

impl CheckedUnit {
    /// The unit as shots and spells find it: a war machine is then hit in place of its crew.
    pub fn out_of_combat(mut self) -> Self {
        if let Some((toughness, wounds)) = self.model.machine {
            (self.model.values.toughness, self.model.values.wounds, self.is_shot_machine) =
                (Some(toughness), Some(wounds), true);
            self.now.lost.troops = self.sent_wounds_taken() as i16;
        }
        self
    }

    pub fn blunt(&mut self) {
        self.now.status.blunted = Some(self.formation().blunted().width as u8);
        self.muster.formation = Some(FormationKind::CloseOrder);
    }

    pub(super) fn has_spent(&self, row: &Row) -> bool {
        self.spent.iter().chain(self.spent_in(self.now.status)).any(|spent| spent.name == row.name)
    }

    /// Whether any rule that it or its characters may come to have reads this fact.
    pub fn reads(&self, fact: UnitFact) -> bool {
        let parts = self.model.parts.iter().flat_map(|part| part.weapons.iter().chain(&part.extra_weapons));
        let held = self.rules.iter().map(|listed| &listed.held).chain(parts).map(|held| &held.row);
        self.edition.rulebook.with_grants(held, false).iter().any(|row| row.reads(fact))
            || self.characters.iter().any(|one| one.reads(fact))
    }

    /// Reports a fault for each of these fields that is missing. The rules never run on a request with a fault, so they
    /// may use any default for such a field.
    pub fn need(&self, fields: &[(&str, Option<i32>)], findings: &mut Findings) {
        for &(field, value) in fields {
            findings.need(value, &self.at, field);
        }
    }

    pub fn need_leadership(&self, findings: &mut Findings) {
        self.need(&[("leadership", self.model.values.leadership)], findings);
    }

    /// Requires the fields of a unit that can be wounded.
    pub fn need_target_profile(&self, findings: &mut Findings) {
        let own = &self.model.values;
        self.need(&[("models", self.profile.models), ("toughness", own.toughness), ("wounds", own.wounds)], findings);
    }

    /// For shots and spells, whose hits all fall on the rank and file.
    pub fn notice_exposed_characters(&self, findings: &mut Findings) {
        const SHELTERING_MODELS: i32 = 5;
        if !self.characters.is_empty() && self.troopers(self.now.lost) < SHELTERING_MODELS {
            let detail = "With so few models beside them, characters could be hit too. Send one as the target.";
            findings.notice(NoticeCode::NotApplied, detail);
        }
    }

    pub fn need_combat_profile(&self, findings: &mut Findings) {
        self.need_target_profile(findings);
        let own = &self.model.values;
        let attacks = own.attacks.map(|attacks| attacks.plus);
        let fields = [
            ("weapon_skill", own.weapon_skill),
            ("strength", own.strength),
            ("initiative", own.initiative),
            ("attacks", attacks),
        ];
        self.need(&fields, findings);
        self.characters.iter().for_each(|character| character.need_combat_profile(findings));
    }

    /// Requires the fields that give its ranks. A lone model needs no width, and nor does a lance.
    pub fn need_formation(&self, findings: &mut Findings) {
        let Unit { models, width, .. } = self.profile;
        match models {
            None => self.need(&[("models", models)], findings),
            Some(2..) if self.formation().kind != FormationKind::Lance => self.need(&[("width", width)], findings),
            Some(_) => {}
        }
    }

    pub fn sent_models(&self) -> i32 {
        self.profile.models.unwrap_or(1)
    }

    pub(super) fn sent_wounds_taken(&self) -> i32 {
        if self.is_shot_machine { self.profile.machine_wounds_taken } else { self.profile.wounds_taken }.unwrap_or(0)
    }

    /// Of one model.
    pub fn wounds(&self) -> i32 {
        self.model.values.wounds.unwrap_or(1)
    }

    /// Its rank and file, after `lost`.
    pub fn troopers(&self, lost: Lost) -> i32 {
        (self.sent_models() - i32::from(lost.troops) / self.wounds()).max(0)
    }

    /// Its characters that are alive after `lost`, each with its place.
    pub fn living_characters(&self, lost: Lost) -> impl Iterator<Item = (usize, &Self)> + Clone {
        self.characters
            .iter()
            .enumerate()
            .filter(move |&(place, one)| i32::from(lost.characters[place]) < one.sent_models() * one.wounds())
    }

    /// With its characters.
    pub fn models(&self, lost: Lost) -> i32 {
        self.troopers(lost) + self.living_characters(lost).count() as i32
    }

    pub fn formation(&self) -> Formation {
        self.formation_after(self.now.lost)
    }

    pub fn formation_after(&self, lost: Lost) -> Formation {
        let width =
            self.now.status.blunted.map(i32::from).or(self.profile.width).unwrap_or(1 + self.characters.len() as i32);
        Formation::new(self.models(lost), width, self.muster.formation.unwrap_or(FormationKind::OpenOrder))
    }

    /// What its ranks are worth unless it is disrupted. `changes` may raise or lower the most.
    pub fn rank_bonus(&self, lost: Lost, changes: &Changes) -> i32 {
        let formation = self.formation_after(lost);
        // Troops that form no ranks gain nothing from a higher limit.
        let top = if self.troops.top_rank_bonus > 0 {
            self.troops.top_rank_bonus + changes.total(Stat::TopRankBonus)
        } else {
            0
        };
        match formation.kind {
            _ if formation.is_deep() && !self.edition.deep_units_score_ranks => 0,
            FormationKind::Lance => formation.ranks(&self.troops).min(top).max(0),
            _ => (formation.ranks(&self.troops) - 1).min(top).max(0),
        }
    }

    pub fn unit_strength(&self, lost: Lost) -> i32 {
        let each = |unit: &Self| unit.troops.unit_strength.unwrap_or(unit.wounds());
        self.troopers(lost) * each(self) + self.living_characters(lost).map(|(_, one)| each(one)).sum::<i32>()
    }

    pub fn carries_battle_standard(&self, lost: Lost) -> bool {
        self.profile.carries_battle_standard
            || self.living_characters(lost).any(|(_, one)| one.profile.carries_battle_standard)
    }

    pub fn wizard_level(&self) -> i32 {
        self.profile.wizard_level.unwrap_or_else(|| self.muster.changes.total(Stat::WizardLevel).max(0))
    }

    pub fn carries_shield(&self) -> bool {
        self.profile.shield || self.muster.changes.has(Stat::Shield)
    }

    pub fn shields_in_combat(&self) -> bool {
        self.carries_shield() && !self.muster.changes.has(Stat::TwoHands)
    }

    /// Whether it charged far enough for impact hits.
    pub fn charged_far_enough(&self) -> bool {
        let Status { charged, charge_distance, .. } = self.now.status;
        charged && charge_distance.unwrap_or_default().0 >= self.edition.impact_distance.into()
    }

    pub fn has_stance(&self, stance: Stance) -> bool {
        self.now.status.stance == Some(stance)
    }

    /// The facing that counts when it is attacked on `struck`. A square and skirmishers have only a front.
    pub fn facing(&self, struck: Facing) -> Facing {
        if self.has_stance(Stance::Square) || self.formation().kind == FormationKind::Skirmish {
            Facing::Front
        } else {
            struck
        }
    }
}
