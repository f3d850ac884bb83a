//! The rolls that follow a hit, in order: to wound, saves and damage. Attacks, impact hits and shots share them.

use super::damage::Damage;
use super::hits::{HitKind, HitStats, HitsOrWounds, SixToWound};
use super::saves::Saves;
use super::to_wound::ToWound;
use crate::engine::Flow;
use crate::games::warhammer::terms::Rule;
use crate::games::warhammer::unit::CheckedUnit;

pub struct Wounding {
    to_wound: ToWound,
    saves: Saves,
    pub damage: Damage,
}

impl Wounding {
    pub fn new(stats: &HitStats, kind: HitKind, target: &CheckedUnit) -> Self {
        let kills = stats.rules.has(Rule::KillingBlow) && kind != HitKind::Shots;
        let six = match stats.rules.number(Rule::ArmourBane) {
            _ if kills && target.troops.suffers_killing_blow => SixToWound::KillingBlow,
            Some(x) => SixToWound::ArmourBane(x),
            None => SixToWound::Nothing,
        };
        Self {
            to_wound: ToWound::new(stats, six, kills && six != SixToWound::KillingBlow, target),
            saves: Saves::new(stats, six, kind, target),
            damage: Damage::new(stats, target),
        }
    }

    /// Rolls to wound and then to save, and gives the unsaved wounds.
    pub fn unsaved<'r, 'a>(&self, hits: Flow<'r, 'a, HitsOrWounds>) -> Flow<'r, 'a, HitsOrWounds> {
        self.saves.roll(self.to_wound.roll(hits))
    }
}
