//! The roll of a morale check.

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::{Dice, Entry, Reading, Step, Target, d};
use crate::games::clash_of_armor::charts::Charts;
use crate::games::clash_of_armor::input::{Element, SIDE, Status};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MoraleResult {
    Holds,
    Broken,
    Routed,
}

impl MoraleResult {
    pub fn leaves(self, element: &Element) -> Element {
        match self {
            Self::Holds => element.clone(),
            Self::Broken => element.with_status(Status::Broken),
            Self::Routed => element.with_status(Status::Eliminated),
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::Holds => "The element holds",
            Self::Broken => "The element is broken, and retreats",
            Self::Routed => "The element routs, and is removed",
        }
    }
}

pub struct Morale {
    pub target: Target,
    routs_from: i32,
}

impl Morale {
    pub fn new(level: i32, element: &Element, modifier: i32, charts: &Charts) -> Self {
        let target = Target::at_most("morale level", level).plus("damage", -element.damage).plus("modifier", modifier);
        Self { routs_from: target.value + charts.rout_margin, target }
    }

    /// `who` starts the trail's sentence.
    pub fn roll(&self, who: impl Fn() -> String, dice: &mut Dice) -> Step<MoraleResult> {
        let die = d(10, |face| {
            let result = match face {
                _ if self.target.passes(face) => MoraleResult::Holds,
                _ if face >= self.routs_from => MoraleResult::Routed,
                _ => MoraleResult::Broken,
            };
            Reading::judged(result.into(), result == MoraleResult::Holds).with(result)
        });
        let subject = || format!("{} routs on {} or more, and holds on", who(), self.routs_from);
        let roll = dice.one(&die, || Entry::against("morale", SIDE, subject(), &self.target))?;
        dice.conclude_die(|_| match roll.value {
            MoraleResult::Holds => "and it holds".into(),
            MoraleResult::Broken => "and it is broken".into(),
            MoraleResult::Routed => "and it routs".into(),
        });
        if roll.value != MoraleResult::Holds {
            dice.relies_on("rout_margin");
        }
        Ok(roll.value)
    }
}
