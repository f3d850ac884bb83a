//! A unit that has wiped out its enemy runs straight on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, Target};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer::combat::charges::{ChargeMove, Pursuer};
use crate::games::warhammer::combat::{Refusal, Rolled};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::Stat;
use crate::games::warhammer::unit::{CheckedUnit, LAYOUTS, Unit};
use crate::games::{Definition, Inches, Side};
use crate::input::{Findings, Layout};

const OVERRAN: Field<bool> = Field::scalar("overran", "Whether the unit overruns.");
const MOVED: Field<Inches> = Field::scalar("moved", "The inches that it moves.");
const CHARGES: Field<bool> = Field::scalar("charges", "Whether it reaches the fresh enemy, and so has charged it.");
const UNIT_AFTER: Field<Unit> = Field::object("unit_after", "The unit as it now stands.");

#[derive(Deserialize, Serialize, ToSchema)]
pub struct OverrunInput {
    /// The winner, as the clash left it.
    unit: Unit,
    /// Whether its enemy was wiped out in the fight, before any break test.
    #[schema(default = true)]
    wiped_out_enemy: bool,
    /// Inches to a fresh enemy straight ahead, if there is one.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Inches>,
    /// Whether it would rather stay.
    #[schema(default = false)]
    restrain: bool,
}

pub struct Overrun {
    unit: CheckedUnit,
    pursuer: Pursuer,
    distance: Option<Inches>,
    restrain: bool,
    refusals: Vec<Refusal>,
}

impl Definition for Overrun {
    type Charts = Edition;
    type Input = OverrunInput;

    const NAME: &str = "overrun";
    const SUMMARY: &str = "A unit that has wiped out its enemy runs on, perhaps into another";
    const OUTCOME: &[Column] =
        &[ALLOWED.column, reasons::<Refusal>().column, OVERRAN.column, MOVED.column, CHARGES.column, UNIT_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("unit")];
    const HEADLINE: &[&str] = &["charges", "moved"];
    const LAYOUTS: &[Layout] = &LAYOUTS;

    fn example() -> Value {
        json!({"unit": {"charged": true, "swiftstride": true}, "distance": 8})
    }

    fn check(input: &mut OverrunInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let unit = input.unit.check("unit", "/input/unit", edition, findings);
        let pursuer = Pursuer::new(&unit, input.restrain && edition.declining_overrun_needs_test, findings);
        let refusals = among([
            (input.unit.is_destroyed(), Refusal::Destroyed),
            (input.unit.fleeing, Refusal::Fleeing),
            (!input.wiped_out_enemy || input.unit.in_combat, Refusal::EnemyRemains),
            (edition.overrun_needs_charge && !input.unit.charged, Refusal::NotCharged),
        ]);
        Some(Self { unit, pursuer, distance: input.distance, restrain: input.restrain, refusals })
    }
}

impl Overrun {
    fn stays(&self, dice: &mut Dice) -> Step<bool> {
        let is_free =
            !self.unit.edition.declining_overrun_needs_test && !self.pursuer.changes.has(Stat::CannotRestrain);
        match self.restrain && is_free {
            _ if !self.refusals.is_empty() => Ok(true),
            true => dice.tell(|| Entry::new("restraint", self.unit.side, "It may stay with no test")).map(|()| true),
            false => self.pursuer.stays(true, dice),
        }
    }

    fn roll(&self, dice: &mut Dice) -> Step<ChargeMove> {
        let (roll, side) = (&self.pursuer.roll, self.unit.side);
        let Some(distance) = self.distance else {
            let inches = roll.inches(dice, || Entry::new("overrun", side, "It overruns"))?;
            return Ok(ChargeMove { reached: false, moved: Inches(inches.into()) });
        };
        let target = Target::at_least("whole inches to cover", distance.0.ceil() as i32);
        let read = |Rolled { total, .. }| {
            let reached = target.passes(total);
            let moved = if reached { distance } else { Inches(total.into()) };
            Reading::test(reached, "reaches", "falls_short").with(ChargeMove { reached, moved })
        };
        let subject = || format!("To reach an enemy {distance} ahead, the overrun needs");
        roll.throw(dice, read, |_| None, || Entry::against("overrun", side, subject(), &target))
    }
}

impl Procedure for Overrun {
    fn run(&self, flow: Flow<()>) {
        let (allowed, unit) = (self.refusals.is_empty(), &self.unit);
        judge(flow, self.unit.side, &self.refusals)
            .step(|(), dice| self.stays(dice))
            .step(|&stays, dice| if stays { Ok(None) } else { self.roll(dice).map(Some) })
            .report(OVERRAN, Option::is_some)
            .report(MOVED, |overrun| overrun.unwrap_or_default().moved)
            .report(CHARGES, |overrun| overrun.unwrap_or_default().reached)
            .show(UNIT_AFTER, |overrun| {
                unit.after(if allowed { overrun.unwrap_or_default().after(unit, unit.now) } else { unit.now })
            })
            .summarise(|overrun, _| match overrun {
                _ if !allowed => refusal(&self.refusals),
                None => "The unit stays where it is".into(),
                Some(ChargeMove { reached: true, moved }) => {
                    format!("The unit overruns {moved} and charges a fresh enemy")
                }
                Some(ChargeMove { moved, .. }) => format!("The unit overruns {moved}"),
            });
    }
}
