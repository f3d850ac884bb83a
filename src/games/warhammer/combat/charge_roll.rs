//! The charge roll, and the outcome fields that report it.

use super::refusal::Refusal;
use super::two_dice::{Rolled, TwoDice};
use crate::engine::{Dice, Entry, Field, Reading, Step, Target};
use crate::games::Inches;
use crate::games::verdict::among;
use crate::games::warhammer::edition::FailedCharge;
use crate::games::warhammer::terms::Rule;
use crate::games::warhammer::unit::{CheckedUnit, Unit};
use crate::input::Findings;

pub const SUCCESS: Field<bool> = Field::scalar("success", "Whether the charge reaches its target.");
pub const MOVED: Field<Inches> = Field::scalar("moved", "The inches that the charger moves.");
pub const CHARGER_AFTER: Field<Unit> = Field::object("charger_after", "After a success it is a clash's `attacker`.");

pub struct Charge {
    pub unit: CheckedUnit,
    pub movement: i32,
    pub distance: Inches,
    difficult_terrain: bool,
}

/// How far a charge or an overrun went, and whether it reached an enemy.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ChargeMove {
    pub reached: bool,
    pub moved: Inches,
}

/// What the target has done since the charge was declared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TargetMove {
    Stands,
    Fled(i32),
    Advanced(i32),
}

impl Charge {
    pub fn new(unit: CheckedUnit, distance: Inches, difficult_terrain: bool, findings: &mut Findings) -> Self {
        unit.need(&[("movement", unit.profile.movement)], findings);
        Self { movement: unit.profile.movement.unwrap_or(0), unit, distance, difficult_terrain }
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        let (profile, edition) = (&self.unit.profile, &self.unit.edition);
        let swift = self.unit.rules.has(Rule::Swiftstride);
        let longest = self.movement + if swift { edition.longest_swift_charge } else { edition.longest_charge };
        among([
            (profile.is_destroyed(), Refusal::Destroyed),
            (profile.fleeing, Refusal::Fleeing),
            (profile.in_combat, Refusal::InCombat),
            (self.distance.0 > longest.into(), Refusal::TooFar),
        ])
    }

    pub fn roll(&self, target_move: TargetMove, dice: &mut Dice) -> Step<ChargeMove> {
        let edition = &self.unit.edition;
        let (mut keep, mut slowed) = (edition.charge_roll, 0);
        if self.difficult_terrain {
            dice.relies_on("difficult_terrain");
            keep = edition.difficult_terrain.roll;
            slowed = edition.difficult_terrain.movement_penalty.min((self.movement - 1).max(0));
        }
        let (why, shift) = match target_move {
            TargetMove::Stands => ("", 0),
            TargetMove::Fled(inches) => ("fled", inches),
            TargetMove::Advanced(inches) => ("counter charge", -inches),
        };
        // Dice give whole inches, so a fractional distance needs the next whole number.
        let target = Target::at_least("whole inches to cover", self.distance.0.ceil() as i32)
            .plus(why, shift)
            .plus("Movement", -self.movement)
            .plus("difficult terrain", slowed);
        let chases = matches!(target_move, TargetMove::Fled(_));
        let read = |Rolled { total, highest }| {
            let reached = target.passes(total);
            let moved = match edition.failed_charge {
                _ if reached => shifted(self.distance, shift),
                _ if chases && !edition.escaped_charge_fails => Inches((self.movement - slowed + total).into()),
                FailedCharge::HighestDie => Inches(highest.into()),
                FailedCharge::Roll => Inches(total.into()),
            };
            Reading::test(reached, "reaches", "falls_short").with(ChargeMove { reached, moved })
        };
        let describe =
            || Entry::against("charge", self.unit.side, format!("A charge of {} needs", self.distance), &target);
        let charge = TwoDice::to_move(&self.unit, keep).throw(dice, read, |_| None, describe)?;
        if chases && !charge.reached {
            dice.relies_on("escaped_charge_fails");
        }
        dice.tell(|| {
            let how = match edition.failed_charge {
                _ if charge.reached => "into contact",
                _ if chases && !edition.escaped_charge_fails => "its Movement and the roll",
                FailedCharge::HighestDie => "the highest die",
                FailedCharge::Roll => "the roll alone",
            };
            Entry::new("move", self.unit.side, format!("The charger moves {}, {how}", charge.moved))
        })?;
        Ok(charge)
    }
}

impl ChargeMove {
    pub fn after(self, charger: &Unit) -> Unit {
        if self.reached { charger.charged_home(self.moved) } else { charger.disengaged() }
    }
}

/// Adds `inches` to a distance. The sum is rounded, or it could show as 5.300000000000001.
fn shifted(distance: Inches, inches: i32) -> Inches {
    if inches == 0 { distance } else { Inches(((distance.0 + f64::from(inches)).max(0.0) * 1e9).round() / 1e9) }
}
