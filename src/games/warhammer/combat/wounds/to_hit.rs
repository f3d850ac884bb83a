//! The roll to hit, in combat and in shooting.

use super::hits::HitsOrWounds;
use super::rerolls::Rerolls;
use crate::engine::{Dice, Die, Entry, Reading, Step, Target, d};
use crate::games::rules::Changes;
use crate::games::warhammer::edition::HitChart;
use crate::games::warhammer::terms::Stat;
use crate::words::count;

const STEP: &str = "to_hit";

#[derive(Clone)]
pub struct ToHit {
    pub side: &'static str,
    pub step: &'static str,
    /// What each die is: an attack or a shot.
    pub noun: &'static str,
    pub target: Target,
    pub poisoned: bool,
    pub rerolls: Rerolls,
    pub note: String,
}

impl ToHit {
    /// A natural 1 always misses and a natural 6 always hits. A 6 is not poisoned if more than 6 was needed.
    pub fn new(side: &'static str, noun: &'static str, needed: Target, changes: &Changes) -> Self {
        let poisoned = changes.has(Stat::PoisonedAttacks);
        let too_hard = poisoned && needed.value > 6;
        Self {
            side,
            step: STEP,
            noun,
            target: needed.no_lower_than(2, "as a 1 always misses").no_higher_than(6, "as a 6 always hits"),
            poisoned: poisoned && !too_hard,
            rerolls: Rerolls::new(
                changes,
                [Stat::RerollMisses, Stat::RerollOnesToHit, Stat::RerollSixesToHit].map(Some),
            ),
            note: if too_hard { ", too hard a roll for poison".into() } else { String::new() },
        }
    }

    pub fn roll(&self, number: i32, dice: &mut Dice) -> Step<HitsOrWounds> {
        let read = |face| match face {
            6 if self.poisoned => Reading::new("poisoned_hit", 1).with(HitsOrWounds::sixes(1)),
            _ if self.target.passes(face) => Reading::new("hit", 1).with(HitsOrWounds::plain(1)),
            _ => Reading::failure("miss").with(HitsOrWounds::NONE),
        };
        let die = d(6, read).reroll(|face| self.rerolls.of(face, self.target.passes(face)));
        let hits = dice.pool(&die, number, HitsOrWounds::NONE, || {
            let subject = format!("{}, needing", count(number, self.noun));
            let mut entry = Entry::against(self.step, self.side, subject, &self.target);
            entry.text += &self.note;
            entry.text += &self.rerolls.words("misses");
            entry
        })?;
        dice.conclude(|total| match hits.sixes {
            0 => count(total, "hit"),
            poisoned => format!("{}, {poisoned} of them poisoned", count(total, "hit")),
        });
        Ok(hits)
    }
}

impl HitChart {
    pub fn needs(&self, own: i32, enemy: i32) -> i32 {
        if own > 2 * enemy {
            self.more_than_double
        } else if own > enemy {
            self.higher
        } else if enemy > 2 * own {
            self.less_than_half
        } else {
            self.otherwise
        }
    }
}
