//! Whether hits on a vehicle get through its armour.

use crate::engine::{Dice, Entry, Flow, Reading, Step, Target, d};
use crate::games::clash_of_armor::charts::QuarterChart;
use crate::games::clash_of_armor::input::{ArmourException, Aspect};
use crate::words::count;

/// The armour that a hit must get through.
#[derive(Clone, Copy)]
pub enum Armour {
    /// Its name in the trail, and its value.
    One(&'static str, i32),
    /// A die picks the front or the side.
    Quarter { front: i32, side: i32, chart: QuarterChart },
}

pub struct Penetration<'a> {
    pub value: i32,
    /// Before any cut for the front quarter.
    full: i32,
    pub plate: Armour,
    pub exceptions: &'a [ArmourException],
}

impl<'e> Penetration<'e> {
    pub fn against(plate: Armour, full: i32, exceptions: &'e [ArmourException]) -> Self {
        let value =
            if let Armour::Quarter { chart, .. } = plate { full * chart.penetration_percent / 100 } else { full };
        Self { value, full, plate, exceptions }
    }

    /// Against a vehicle that shows this `aspect`.
    pub fn at(
        aspect: Aspect,
        full: i32,
        (front, side): (i32, i32),
        exceptions: &'e [ArmourException],
        chart: QuarterChart,
    ) -> Self {
        let plate = match aspect {
            Aspect::Front => Armour::One("front", front),
            Aspect::Side => Armour::One("side", side),
            Aspect::FrontQuarter => Armour::Quarter { front, side, chart },
        };
        Self::against(plate, full, exceptions)
    }

    /// A sentence to add to the trail, where the front quarter cuts the penetration.
    pub fn cut(&self) -> String {
        let Armour::Quarter { chart, .. } = self.plate else { return String::new() };
        format!(
            ". The front quarter cuts penetration {} to {}%, which is {}",
            self.full, chart.penetration_percent, self.value
        )
    }

    /// Turns potential hits into the hits that score. All the dice for one hit are rolled before the next.
    pub fn resolve<'r, 'a>(&self, firer: &'static str, flow: Flow<'r, 'a, i32>) -> Flow<'r, 'a, i32> {
        let (name, thickest) = match self.plate {
            Armour::One(name, armour) => (name, armour),
            Armour::Quarter { front, side, .. } => ("thicker", front.max(side)),
        };
        if self.value >= thickest {
            return flow.step(|&hits, dice| {
                if hits > 0 {
                    let text = || {
                        format!(
                            "Penetration {} reaches {name} armour {thickest}, and so scores {} with no die",
                            self.value,
                            count(hits, "hit")
                        )
                    };
                    dice.tell(|| Entry::new("penetration", firer, text()))?;
                }
                Ok(hits)
            });
        }
        flow.map(|&potential| (potential, 0))
            .repeat(
                |&(left, _)| left > 0,
                |flow| flow.step(|&(left, hits), dice| Ok((left - 1, hits + i32::from(self.scores(firer, dice)?)))),
            )
            .map(|&(_, hits)| hits)
    }

    fn scores(&self, firer: &'static str, dice: &mut Dice) -> Step<bool> {
        let (name, armour) = match self.plate {
            Armour::One(name, armour) => (name, armour),
            Armour::Quarter { front, side, chart } => {
                let plate = |face| if face <= chart.front_up_to { ("front", front) } else { ("side", side) };
                let die = d(10, |face| Reading::judged(plate(face).0, self.value >= plate(face).1).with(plate(face)));
                let text = || format!("A quarter hit meets the front on {} or less, else the side", chart.front_up_to);
                let (name, armour) = dice.one(&die, || Entry::new("quarter", firer, text()))?.value;
                dice.conclude_die(|scored| {
                    format!(
                        "so it meets {name} armour {armour}{}",
                        if scored > 0 { ", and the hit scores" } else { "" }
                    )
                });
                (name, armour)
            }
        };
        if self.value >= armour {
            return Ok(true);
        }
        let weak_spots = || self.exceptions.iter().filter(|weak| weak.armour <= self.value);
        let die =
            d(10, |face| Reading::test(face == 10 || weak_spots().any(|weak| weak.roll == face), "scores", "stopped"));
        let scored = dice.pool(&die, 1, 0, || {
            let spots: String =
                weak_spots().map(|weak| format!(" or {} (exception: armour {})", weak.roll, weak.armour)).collect();
            let text = format!("Penetration {} is under {name} armour {armour}, so a hit needs 10{spots}", self.value);
            Entry {
                target: spots.is_empty().then(|| Target::at_least("a lucky hit", 10)),
                ..Entry::new("penetration", firer, text)
            }
        })?;
        dice.conclude_die(|scored| if scored > 0 { "and it scores".into() } else { "and the armour stops it".into() });
        Ok(scored > 0)
    }
}
