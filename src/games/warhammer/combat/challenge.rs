//! A challenge: one model from each unit, who fight apart from the rest.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::fight::{ATTACKER, DEFENDER, Losses};
use crate::games::warhammer::terms::Stance;
use crate::games::warhammer::unit::{CheckedUnit, Unit, notice_ignored};
use crate::input::{Findings, NoticeCode, pointer};

/// Two models that fight only each other. They are not among their units' `models`.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct Challenge {
    attacker: Unit,
    defender: Unit,
}

impl Challenge {
    /// The two checked models, or `None` if one is already slain.
    pub fn check(&mut self, units: &[CheckedUnit; 2], findings: &mut Findings) -> Option<[CheckedUnit; 2]> {
        let models = [
            check_model(&mut self.attacker, &units[ATTACKER], "/input/challenge/attacker", findings),
            check_model(&mut self.defender, &units[DEFENDER], "/input/challenge/defender", findings),
        ];
        let over = self.attacker.is_destroyed() || self.defender.is_destroyed();
        if over {
            findings.notice(NoticeCode::NotApplied, "The challenge is over, as one of its models is slain.");
        }
        (!over).then_some(models)
    }

    pub fn after(&self, losses: &Losses) -> Self {
        let (attacker, defender) = (losses[ATTACKER].lost(), losses[DEFENDER].lost());
        Self { attacker: self.attacker.wounded(attacker), defender: self.defender.wounded(defender) }
    }
}

/// Checks a model in a challenge. It shares its unit's charge and stance, except At the Ready, whose automatic hits
/// only the unit makes.
fn check_model(model: &mut Unit, unit: &CheckedUnit, at: &'static str, findings: &mut Findings) -> CheckedUnit {
    if *model.models.get_or_insert(1) > 1 {
        findings.fault(&pointer(at, "models"), "One model fights a challenge. Give 1.");
    }
    let mut checked = model.check(unit.side, at, &unit.edition, findings);
    checked.need_combat_profile(findings);
    let command = [
        ("standard_bearer", model.standard_bearer),
        ("carries_battle_standard", model.carries_battle_standard),
        ("musician", model.musician),
    ];
    notice_ignored(command, "in a challenge. Give it to the unit", findings);
    let Unit { charged, charge_distance, stance, .. } = unit.profile;
    let stance = stance.filter(|&stance| stance != Stance::AtTheReady);
    checked.profile = Unit { charged, charge_distance, stance, ..checked.profile };
    checked
}
