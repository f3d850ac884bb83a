//! The Wounds that the undead and daemons lose for losing a combat.

use super::leadership_test::{Footing, LeadershipTest};
use crate::engine::{Dice, Entry, Step};
use crate::games::rules::Changes;
use crate::games::warhammer::terms::{Cause, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Lost};
use crate::input::Findings;
use crate::words::count;

const STEP: &str = "instability";

pub struct Instability {
    rule: String,
    /// Without it, the unit loses the whole margin.
    test: Option<LeadershipTest>,
    /// How many Wounds it is spared, and by what rule.
    spared: Option<(String, i32)>,
}

impl Instability {
    /// `changes` are those of the unit's break test.
    pub fn of(unit: &CheckedUnit, changes: &Changes, findings: &mut Findings) -> Option<Self> {
        let (rule, test, relief) = match (changes.rule(Stat::Unstable), changes.rule(Stat::DaemonicInstability)) {
            (Some(rule), _) => (rule, None, Stat::Indomitable),
            (None, rule) => {
                (rule?, Some(LeadershipTest::caused_by(unit, Cause::Instability, findings)), Stat::InfernalFavour)
            }
        };
        let spared = changes.amounts(relief).next().map(|(rule, _)| (rule.into(), changes.total(relief).max(0)));
        Some(Self { rule: rule.into(), test, spared })
    }

    /// The Wounds that the unit loses, which may be more than it has.
    pub fn roll(&self, unit: &CheckedUnit, lost_by: i32, footing: Footing, dice: &mut Dice) -> Step<i32> {
        let mut wounds = lost_by;
        if let Some(test) = &self.test {
            let (target, subject) =
                (test.target_less(footing, "for losing the combat", lost_by), format!("The test for {}", self.rule));
            let over = lost_by - test.leadership(footing).value;
            let failed_by = |total| if target.passes(total) { 0 } else { total };
            wounds = match test.take_reading(&target, STEP, &subject, |rolled| failed_by(rolled.total), dice)? {
                (true, _) => return Ok(0),
                (false, 12) => {
                    dice.tell(|| Entry::new(STEP, unit.side, "On a double 6 the whole unit is removed"))?;
                    return Ok(i16::MAX.into());
                }
                (false, total) => total + over,
            };
        }
        let lost = (wounds - self.spared.as_ref().map_or(0, |(_, spared)| *spared)).max(0);
        dice.tell(|| {
            let spared =
                self.spared.as_ref().map(|(rule, spared)| format!(" ({wounds}, -{spared} {rule})")).unwrap_or_default();
            Entry::new(
                STEP,
                unit.side,
                format!("{} costs the {} {}{spared}", self.rule, unit.title, count(lost, "Wound")),
            )
        })?;
        Ok(lost)
    }
}

/// What `unit` has lost once it suffers `wounds` more. Each of its rank and file takes one before its characters share
/// the rest with them.
pub fn crumbled(unit: &CheckedUnit, mut lost: Lost, wounds: i32) -> Lost {
    let (all, living) = (unit.everything(), unit.living_characters(lost));
    let left = i32::from(all.troops - lost.troops);
    let (beyond, characters) = ((wounds - unit.troopers(lost)).max(0), living.clone().count() as i32);
    // What the rank and file cannot bear falls on the characters too.
    let share = (beyond / (characters + 1)).max(((wounds - left).max(0) + characters - 1) / characters.max(1));
    for (place, _) in living {
        lost.characters[place] = (i32::from(lost.characters[place]) + share).min(all.characters[place].into()) as i8;
    }
    lost.troops += (wounds - share * characters).clamp(0, left) as i16;
    lost
}
