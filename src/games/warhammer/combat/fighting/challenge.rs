//! A challenge: one model from each unit, who fight apart from the rest.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::combat::{ATTACKER, Combat, Contact, DEFENDER};
use crate::games::warhammer::terms::Stance;
use crate::games::warhammer::unit::{CheckedUnit, Lost, Status, Unit, notice_ignored};
use crate::input::{Findings, NoticeCode, pointer};

/// Two models that fight only each other. They are not among their units' `models`.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Challenge {
    attacker: Unit,
    defender: Unit,
}

impl Challenge {
    /// The combat of the two models, or `None` if one is already slain. `units` are theirs, which touch as `contact` says.
    pub fn check(
        &mut self,
        units: [&CheckedUnit; 2],
        contact: Contact,
        first_round: bool,
        findings: &mut Findings,
    ) -> Option<Combat> {
        let models = vec![
            check_model(&mut self.attacker, units[ATTACKER], "/input/challenge/attacker", findings),
            check_model(&mut self.defender, units[DEFENDER], "/input/challenge/defender", findings),
        ];
        let over = self.attacker.is_destroyed() || self.defender.is_destroyed();
        if over {
            findings.notice(NoticeCode::NotApplied, "The challenge is over, as one of its models is slain.");
        }
        (!over).then(|| {
            Combat::new(models, 1, vec![Contact { units: [0, 1], ..contact }], first_round, findings).into_challenge()
        })
    }

    pub fn after(combat: &Combat, lost: [Lost; 2]) -> Self {
        let [attacker, defender] = [ATTACKER, DEFENDER].map(|side| {
            // The model shared its unit's charge only for the fight.
            let model = combat.unit(side);
            model.after(model.now.with(|_| Status::of(&model.profile)).wounded(lost[side]))
        });
        Self { attacker, defender }
    }
}

/// Checks a model in a challenge. It shares its unit's charge and stance, except At the Ready, whose automatic hits
/// only the unit makes.
fn check_model(model: &mut Unit, unit: &CheckedUnit, at: &'static str, findings: &mut Findings) -> CheckedUnit {
    if *model.models.get_or_insert(1) > 1 {
        findings.fault(&pointer(at, "models"), "One model fights a challenge. Give 1.");
    }
    if !model.characters.is_empty() {
        findings.fault(&pointer(at, "characters"), "One model fights a challenge. Leave them out.");
    }
    let checked = model.check(unit.side, at, &unit.edition, findings);
    checked.need_combat_profile(findings);
    let command = [
        ("standard_bearer", model.standard_bearer),
        ("carries_battle_standard", model.carries_battle_standard),
        ("musician", model.musician),
    ];
    notice_ignored(command, "in a challenge. Give it to the unit", findings);
    let Status { charged, charge_distance, followed_up, stance, .. } = unit.now.status;
    let stance = stance.filter(|&stance| stance != Stance::AtTheReady);
    checked
        .in_condition(checked.now.with(|own| Status { charged, charge_distance, followed_up, stance, ..own }), findings)
}
