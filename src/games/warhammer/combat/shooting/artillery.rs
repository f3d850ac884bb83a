//! The Artillery die, and what a misfire does.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{Dice, Entry, Reading, Step, Tally, d};
use crate::games::rules::Changes;
use crate::games::warhammer::terms::Stat;
use crate::games::warhammer::unit::{CheckedUnit, Condition, Lost};
use crate::words::{count, spaced};

/// After a `malfunction` the crew has lost a Wound. A weapon that `fizzles` only fails to shoot.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Misfire {
    Destroyed,
    Malfunction,
    Fizzles,
}

/// What came of a weapon's Artillery dice.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Discharge {
    /// Their total, for a weapon whose shots they give.
    pub shots: Option<i32>,
    /// How many showed a misfire.
    pub jammed: i32,
    /// With one, nothing is shot.
    pub misfire: Option<Misfire>,
}

impl Tally<i32> for Discharge {
    fn add(self, die: &Reading<i32>) -> Self {
        Self { shots: self.shots.map(|shots| shots + die.value), jammed: self.jammed + 1 - die.successes, ..self }
    }
}

pub struct Artillery {
    dice: i32,
    gives_shots: bool,
    has_no_table: bool,
}

impl Artillery {
    pub fn of(changes: &Changes) -> Option<Self> {
        let (gives_shots, has_no_table) = (!changes.has(Stat::Template), changes.has(Stat::MisfireWounds));
        Some(Self { dice: changes.total(Stat::ArtilleryDice).min(10), gives_shots, has_no_table })
            .filter(|one| one.dice > 0)
    }

    /// The weapon misfires if every die does.
    pub fn roll(&self, side: &'static str, dice: &mut Dice) -> Step<Discharge> {
        let die = d(6, |face| Reading::test(face < 6, "fires", "misfire").with(2 * face % 12));
        let start = Discharge { shots: self.gives_shots.then_some(0), ..Discharge::default() };
        let text =
            || format!("Artillery: {}, on which 1 to 5 count double and a 6 is a misfire", count(self.dice, "die"));
        let rolled = dice.pool(&die, self.dice, start, || Entry::new("artillery", side, text()))?;
        dice.conclude(|_| count(rolled.jammed, "misfire"));
        if rolled.jammed < self.dice {
            return Ok(rolled);
        }
        let table = d(6, |face| {
            let misfire = match face {
                1 => Misfire::Destroyed,
                2..=4 => Misfire::Malfunction,
                _ => Misfire::Fizzles,
            };
            Reading::failure(misfire.into()).with(misfire)
        });
        let mut misfire = Misfire::Malfunction;
        if !self.has_no_table {
            misfire = dice.one(&table, || Entry::new("misfire", side, "The Misfire table"))?.value;
            dice.conclude(|_| spaced(misfire));
        }
        Ok(Discharge { misfire: Some(misfire), ..Discharge::default() })
    }
}

impl Misfire {
    /// The condition that it leaves the shooter in.
    pub fn after(self, unit: &CheckedUnit) -> Condition {
        let lost = Lost { troops: unit.now.lost.troops + 1, ..unit.now.lost };
        match self {
            Self::Destroyed => unit.destroyed(unit.now),
            Self::Malfunction => unit.now.wounded(lost),
            Self::Fizzles => unit.now,
        }
    }
}
