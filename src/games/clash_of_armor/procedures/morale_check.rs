//! An element holds, breaks or routs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, Target, d};
use crate::games::clash_of_armor::charts::Charts;
use crate::games::clash_of_armor::input::{ELEMENT_AFTER, Element, SIDE, Status};
use crate::games::{Definition, Side};
use crate::input::Findings;

const TARGET: Field<i32> = Field::scalar("target", "The morale level, less damage.");
const RESULT: Field<MoraleResult> = Field::scalar("result", "A broken element retreats; a routed one is removed.");
const FATIGUE_GAINED: Field<i32> = Field::scalar("fatigue_gained", "1 for a voluntary retreat.");

/// An element, which needs `morale_level`.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct MoraleCheckInput {
    #[serde(flatten)]
    element: Element,
    /// Whether a broken element is retreating again.
    #[schema(default = false)]
    voluntary_retreat: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum MoraleResult {
    Holds,
    Broken,
    Routed,
}

pub struct MoraleCheck {
    input: MoraleCheckInput,
    target: Target,
    routs_from: i32,
}

impl Definition for MoraleCheck {
    type Charts = Charts;
    type Input = MoraleCheckInput;

    const NAME: &str = "morale-check";
    const SUMMARY: &str = "An element holds, breaks or routs";
    const OUTCOME: &[Column] = &[TARGET.column, RESULT.column, FATIGUE_GAINED.column, ELEMENT_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("element").without_unit()];
    const HEADLINE: &[&str] = &["result"];

    fn example() -> Value {
        json!({"morale_level": 7, "damage": 2})
    }

    fn check(input: &mut MoraleCheckInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let level = input.element.need_morale("/input", findings)?;
        let target = Target::at_most("morale level", level).plus("damage", -input.element.damage);
        Some(Self { input: input.clone(), routs_from: target.value + charts.rout_margin, target })
    }
}

impl MoraleCheck {
    fn roll(&self, dice: &mut Dice) -> Step<MoraleResult> {
        let die = d(10, |face| {
            let result = match face {
                _ if self.target.passes(face) => MoraleResult::Holds,
                _ if face >= self.routs_from => MoraleResult::Routed,
                _ => MoraleResult::Broken,
            };
            Reading::new(result.into(), (result == MoraleResult::Holds).into()).with(result)
        });
        let subject = || format!("It routs on {} or more, and holds on", self.routs_from);
        let roll = dice.one(&die, || Entry::against("morale", SIDE, subject(), &self.target))?;
        dice.conclude(|_| roll.word.into());
        if roll.value != MoraleResult::Holds {
            dice.relies_on("rout_margin");
        }
        if !self.input.voluntary_retreat {
            return Ok(roll.value);
        }
        dice.tell(|| {
            Entry::new("voluntary_retreat", SIDE, "A voluntary retreat costs 1 fatigue, and at best it stays broken")
        })?;
        Ok(if roll.value == MoraleResult::Holds { MoraleResult::Broken } else { roll.value })
    }
}

impl Procedure for MoraleCheck {
    fn run(&self, flow: Flow<()>) {
        let (element, fatigue) = (&self.input.element, i32::from(self.input.voluntary_retreat));
        flow.report(TARGET, |()| self.target.value)
            .step(|(), dice| self.roll(dice))
            .report(RESULT, |&result| result)
            .report(FATIGUE_GAINED, |_| fatigue)
            .show(ELEMENT_AFTER, |result| match result {
                MoraleResult::Holds => element.clone(),
                MoraleResult::Broken => element.with_status(Status::Broken).with_added_fatigue(fatigue),
                MoraleResult::Routed => element.with_status(Status::Eliminated).with_added_fatigue(fatigue),
            })
            .summarise(|result, _| match result {
                MoraleResult::Holds => "The element holds".into(),
                MoraleResult::Broken => "The element is broken, and retreats".into(),
                MoraleResult::Routed => "The element routs, and is removed".into(),
            });
    }
}
