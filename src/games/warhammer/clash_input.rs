//! A clash's input, and its checks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::checked::{Checked, notice_idle};
use super::edition::Edition;
use super::fight::{ATTACKER, DEFENDER, Fight, Harms};
use super::reaction::Stance;
use super::troops::Facing;
use super::unit::Unit;
use crate::input::{Findings, NoticeCode, pointer};

const SIDES: [&str; 2] = ["attacker", "defender"];

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ClashInput {
    /// It fights to its own front. Each unit needs `models`, `width`, and its profile from Weapon Skill to Leadership.
    attacker: Unit,
    defender: Unit,
    /// The defender's side that the attacker touches.
    #[schema(default = "front")]
    facing: Facing,
    /// By default, whether a unit has charged or has a stance that lasts one round.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_round: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<Challenge>,
}

/// Two models that fight only each other. They are not among their units' `models`.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Challenge {
    attacker: Unit,
    defender: Unit,
}

impl Challenge {
    pub fn after(&self, harms: &Harms) -> Self {
        let (attacker, defender) = (harms[ATTACKER].lost(), harms[DEFENDER].lost());
        Self { attacker: self.attacker.wounded(attacker), defender: self.defender.wounded(defender) }
    }
}

impl ClashInput {
    pub fn challenge(&self) -> Option<Challenge> {
        self.challenge.clone()
    }

    /// The fight of the units, and that of the challenge if there is one to fight.
    pub fn check(&mut self, edition: &Arc<Edition>, findings: &mut Findings) -> (Fight, Option<Fight>) {
        let units = [
            self.attacker.check(SIDES[ATTACKER], "/input/attacker", edition, findings),
            self.defender.check(SIDES[DEFENDER], "/input/defender", edition, findings),
        ];
        for unit in &units {
            need_profile(unit, findings);
            unit.need_block(findings);
            unit.need_leadership(findings);
            let impact = unit.impact_profiles();
            let reads_distance = edition.charge_initiative.is_some() || (impact > 0 && edition.impact_distance > 0);
            if unit.profile.charged && reads_distance {
                unit.need_charge_distance(findings);
            }
            if impact > 1 {
                findings.notice(NoticeCode::NotApplied, "Only the first of a unit's profiles makes its Impact Hits.");
            }
        }
        if self.attacker.high_ground && self.defender.high_ground {
            findings.fault("/input/defender/high_ground", "Only one side can be the higher. Keep one.");
        }
        let reacted = units.iter().any(|unit| unit.profile.stance.is_some_and(|stance| stance != Stance::Square));
        let first_round = self.first_round.unwrap_or(reacted || self.attacker.charged || self.defender.charged);
        if reacted && !first_round {
            findings.fault("/input/first_round", "Only a square outlasts the first round. Leave out this or `stance`.");
        }
        let duellists = self.challenge.as_mut().and_then(|Challenge { attacker, defender }| {
            let duellists = [
                duellist(attacker, &units[ATTACKER], "/input/challenge/attacker", findings),
                duellist(defender, &units[DEFENDER], "/input/challenge/defender", findings),
            ];
            let over = attacker.is_destroyed() || defender.is_destroyed();
            if over {
                findings.notice(NoticeCode::NotApplied, "The challenge is over, as one of its models is slain.");
            }
            (!over).then_some(duellists)
        });
        let duel = duellists.map(|duellists| Fight::new(duellists, self.facing, first_round).into_challenge());
        (Fight::new(units, self.facing, first_round), duel)
    }
}

fn need_profile(unit: &Checked, findings: &mut Findings) {
    let Unit { weapon_skill, strength, initiative, attacks, .. } = unit.profile;
    unit.need_body(findings);
    let fields =
        [("weapon_skill", weapon_skill), ("strength", strength), ("initiative", initiative), ("attacks", attacks)];
    unit.need(&fields, findings);
}

/// A model in a challenge shares its unit's charge and stance, but is no wall of spears by itself.
fn duellist(model: &mut Unit, unit: &Checked, at: &'static str, findings: &mut Findings) -> Checked {
    if *model.models.get_or_insert(1) > 1 {
        findings.fault(&pointer(at, "models"), "One model fights a challenge. Give 1.");
    }
    let mut checked = model.check(unit.side, at, &unit.edition, findings);
    need_profile(&checked, findings);
    let command = [
        ("standard_bearer", model.standard_bearer),
        ("carries_battle_standard", model.carries_battle_standard),
        ("musician", model.musician),
    ];
    notice_idle(command, "in a challenge. Give it to the unit", findings);
    let Unit { charged, charge_distance, stance, .. } = unit.profile;
    let stance = stance.filter(|&stance| stance != Stance::AtTheReady);
    checked.profile = Unit { charged, charge_distance, stance, ..checked.profile };
    checked
}
