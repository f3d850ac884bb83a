//! The charge roll, and the outcome fields that report it.

use crate::engine::{Dice, Entry, Field, Reading, Step, Target};
use crate::games::rules::Changes;
use crate::games::verdict::among;
use crate::games::warhammer::combat::morale::{Footing, LeadershipTest};
use crate::games::warhammer::combat::{Refusal, Rolled, TwoDice};
use crate::games::warhammer::edition::FailedCharge;
use crate::games::warhammer::terms::{Cause, During, Purpose, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Condition, Occasion, Status, Unit};
use crate::games::{Amount, Inches};
use crate::input::Findings;

pub const AFRAID: Field<bool> =
    Field::scalar("charger_afraid", "If it must test for Fear: whether it fails, and stays.").optional();
pub const SUCCESS: Field<bool> = Field::scalar("success", "Whether the charge reaches its target.");
pub const MOVED: Field<Inches> = Field::scalar("moved", "The inches that the charger moves.");
pub const CHARGER_AFTER: Field<Unit> = Field::object("charger_after", "After a success it is a clash's `attacker`.");

pub struct Charge {
    pub unit: CheckedUnit,
    /// Its Movement, or that with which it flies.
    pub movement: Target,
    /// The dice of a unit that has Random Movement.
    pub random: Option<Amount>,
    pub distance: Inches,
    /// Whether difficult terrain slows it.
    is_hindered: bool,
    changes: Changes,
    /// The test that it must pass to charge a target which it fears.
    fear: Option<LeadershipTest>,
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
    pub fn new(
        unit: CheckedUnit,
        target: Option<&CheckedUnit>,
        distance: Inches,
        difficult_terrain: bool,
        findings: &mut Findings,
    ) -> Self {
        let changes = unit.view().changes(target.map(CheckedUnit::view), Occasion::new(During::Charge), findings);
        let flight = changes.best(Stat::Fly).map(|(rule, fly)| Target::at_least(rule.to_owned(), fly.plus));
        let printed = unit.model.values.movement;
        unit.need(
            &[("movement", printed.map(|printed| printed.plus).or(flight.as_ref().map(|fly| fly.value)))],
            findings,
        );
        let walk =
            changes.change(Stat::Movement, Target::at_least("Movement", printed.map_or(0, |printed| printed.plus)));
        let own = unit.living_characters(unit.now.lost).filter_map(|(_, one)| one.model.values.movement);
        let slowest = own.filter(|movement| movement.dice == 0).map(|movement| movement.plus).min();
        let walk = match slowest {
            Some(slowest) => walk.no_higher_than(slowest, "as a character is no faster"),
            None => walk,
        };
        let flight = flight.filter(|fly| fly.value > walk.value || (difficult_terrain && fly.value == walk.value));
        let random =
            printed.filter(|printed| printed.dice > 0 && flight.is_none()).map(|dice| Amount { plus: 0, ..dice });
        let is_hindered = difficult_terrain && flight.is_none() && !changes.has(Stat::OpenGround);

        let rule = unit.edition.fear.filter(|fear| fear.stops_a_charge && changes.has(Stat::Fears) && random.is_none());
        let feared = target.filter(|target| {
            rule.is_some_and(|fear| {
                !fear.needs_higher_unit_strength
                    || target.unit_strength(target.now.lost) > unit.unit_strength(unit.now.lost)
            })
        });
        let fear = feared.map(|target| {
            unit.need_leadership(findings);
            LeadershipTest::new(&unit, (Purpose::Fear, Some(Cause::Fear)), &[(unit.view(), target.view())], findings)
        });
        Self { movement: flight.unwrap_or(walk), random, distance, is_hindered, changes, fear, unit }
    }

    /// The Movement that it loses to difficult terrain.
    fn slowed(&self) -> i32 {
        let penalty = if self.is_hindered && !self.changes.has(Stat::IgnoresTerrain) {
            self.unit.edition.difficult_terrain.movement_penalty
        } else {
            0
        };
        if self.random.is_some() { penalty } else { penalty.min((self.movement.value - 1).max(0)) }
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        let (unit, edition) = (&self.unit, &self.unit.edition);
        let roll =
            if self.changes.has(Stat::Swiftstride) { edition.longest_swift_charge } else { edition.longest_charge };
        let roll = self.random.map_or(roll + self.changes.total(Stat::LongestCharge), Amount::most);
        let is_a_column = unit.profile.width.is_some() && unit.formation().is_deep();
        among([
            (unit.profile.is_destroyed(), Refusal::Destroyed),
            (unit.now.status.fleeing, Refusal::Fleeing),
            (unit.now.status.in_combat, Refusal::InCombat),
            (self.distance.0 > (self.movement.value - self.slowed() + roll).into(), Refusal::TooFar),
            (is_a_column && !edition.deep_units_charge, Refusal::MarchingColumn),
            (self.changes.has(Stat::CannotCharge), Refusal::CannotCharge),
        ])
    }

    pub fn tests_for_fear(&self) -> bool {
        self.fear.is_some()
    }

    /// Whether Fear keeps it where it is.
    pub fn is_afraid(&self, dice: &mut Dice) -> Step<bool> {
        let Some(test) = &self.fear else { return Ok(false) };
        Ok(!test.take(
            Footing::of(&self.unit, self.unit.now.lost),
            "fear_test",
            "To charge what it fears, the test",
            dice,
        )?)
    }

    pub fn roll(&self, target_move: TargetMove, dice: &mut Dice) -> Step<ChargeMove> {
        let (edition, slowed) = (&self.unit.edition, self.slowed());
        let mut keep = edition.charge_roll;
        if self.is_hindered {
            dice.relies_on("difficult_terrain");
            keep = edition.difficult_terrain.roll;
        }
        let (why, shift) = match target_move {
            TargetMove::Stands => ("", 0),
            TargetMove::Fled(inches) => ("fled", inches),
            TargetMove::Advanced(inches) => ("counter charge", -inches),
        };
        // Dice give whole inches, so a fractional distance needs the next whole number.
        let target = Target::at_least("whole inches to cover", self.distance.0.ceil() as i32)
            .plus(why, shift)
            .less(&self.movement)
            .plus("difficult terrain", slowed);
        let chases = matches!(target_move, TargetMove::Fled(_));
        let goes_on = (chases && !edition.escaped_charge_fails) || self.random.is_some();
        let read = |Rolled { total, highest, .. }| {
            let reached = target.passes(total);
            let moved = match edition.failed_charge {
                _ if reached => shifted(self.distance, shift),
                _ if goes_on => Inches((self.movement.value - slowed + total).max(0).into()),
                FailedCharge::HighestDie => Inches(highest.into()),
                FailedCharge::Roll => Inches(total.into()),
            };
            Reading::test(reached, "reaches", "falls_short").with(ChargeMove { reached, moved })
        };
        let describe =
            || Entry::against("charge", self.unit.side, format!("A charge of {} needs", self.distance), &target);
        let again = |charge: &ChargeMove| self.changes.rule(Stat::RerollCharge).filter(|_| !charge.reached);
        let charge = match self.random {
            Some(random) => {
                let total = random.roll(1, "rolled", dice, || Entry {
                    text: format!("{} on {random} (Random Movement)", describe().text),
                    ..describe()
                })?;
                dice.conclude(|_| format!("rolled {total}"));
                read(Rolled { total, highest: total, double: false }).value
            }
            None => TwoDice::to_move(&self.unit, &self.changes, keep).throw(dice, read, again, describe)?,
        };
        if chases && !charge.reached {
            dice.relies_on("escaped_charge_fails");
        }
        dice.tell(|| {
            let how = match edition.failed_charge {
                _ if charge.reached => "into contact",
                _ if goes_on => "its Movement and the roll",
                FailedCharge::HighestDie => "the highest die",
                FailedCharge::Roll => "the roll alone",
            };
            Entry::new("move", self.unit.side, format!("The charger moves {}, {how}", charge.moved))
        })?;
        Ok(charge)
    }
}

impl ChargeMove {
    /// The condition of `charger`, which was `now`. A charge that fails is still its first.
    pub fn after(self, charger: &CheckedUnit, now: Condition) -> Condition {
        now.with(|status| {
            if self.reached {
                status.charged_home(self.moved)
            } else {
                charger.spend(Status::disengaged(status), Stat::LostAfterACharge)
            }
        })
    }
}

/// Adds `inches` to a distance. The sum is rounded, or it could show as 5.300000000000001.
fn shifted(distance: Inches, inches: i32) -> Inches {
    if inches == 0 { distance } else { Inches(((distance.0 + f64::from(inches)).max(0.0) * 1e9).round() / 1e9) }
}
