//! The roll to wound.

use super::hits::{HitStats, HitsOrWounds, SixToWound};
use crate::engine::{Dice, Die, Entry, Flow, Reading, Step, Target, d};
use crate::games::warhammer::unit::CheckedUnit;
use crate::words::count;

const STEP: &str = "to_wound";

pub struct ToWound {
    side: &'static str,
    strength: i32,
    toughness: i32,
    /// `None` where the hits cannot wound.
    target: Option<Target>,
    /// `None` where a poisoned hit wounds with no roll.
    poison_bonus: Option<i32>,
    six: SixToWound,
    /// Whether the hits have Killing Blow, but the target's troop type is immune to it.
    immune: bool,
}

impl ToWound {
    pub fn new(stats: &HitStats, six: SixToWound, immune: bool, enemy: &CheckedUnit) -> Self {
        let (strength, toughness) = (stats.strength, enemy.profile.toughness.unwrap_or(0));
        let target = Target::at_least("even odds", 4)
            .plus("Toughness", toughness)
            .plus("Strength", -strength)
            .no_lower_than(2, "as a 1 always fails")
            .no_higher_than(6, "as a 6 wounds");
        let possible = enemy.edition.cannot_wound_from.is_none_or(|gap| toughness - strength < gap);
        let poison_bonus = enemy.edition.poison_bonus;
        Self { side: stats.side, strength, toughness, target: possible.then_some(target), poison_bonus, six, immune }
    }

    /// The poisoned hits are rolled first.
    pub fn roll<'r, 'a>(&self, hits: Flow<'r, 'a, HitsOrWounds>) -> Flow<'r, 'a, HitsOrWounds> {
        let poisoned = self.target.clone().zip(self.poison_bonus);
        let poisoned =
            poisoned.map(|(target, bonus)| target.plus("poison", -bonus).no_lower_than(2, "as a 1 always fails"));
        let hits = hits.step(|hits, dice| Ok((hits.plain, self.poisoned(hits.sixes, poisoned.as_ref(), dice)?)));
        let Some(target) = &self.target else {
            return hits.step(|&(plain, wounds), dice| self.tell_cannot_wound(plain, "hit", dice).map(|()| wounds));
        };
        hits.pour(
            &self.die(target),
            |&pool| pool,
            |&(plain, _)| self.entry(plain, "hit", target),
            |_, wounds| count(wounds, "wound"),
        )
    }

    fn poisoned(&self, hits: i32, target: Option<&Target>, dice: &mut Dice) -> Step<HitsOrWounds> {
        const NOUN: &str = "poisoned hit";
        match target {
            _ if hits == 0 => Ok(HitsOrWounds::NONE),
            Some(target) => {
                let wounds =
                    dice.pool(&self.die(target), hits, HitsOrWounds::NONE, || self.entry(hits, NOUN, target))?;
                dice.conclude(|wounds| count(wounds, "wound"));
                Ok(wounds)
            }
            None if self.poison_bonus.is_some() => {
                self.tell_cannot_wound(hits, NOUN, dice).map(|()| HitsOrWounds::NONE)
            }
            None => {
                let text = || format!("{}: {} with no roll", count(hits, NOUN), count(hits, "wound"));
                dice.tell(|| Entry::new("poison", self.side, text()))?;
                Ok(HitsOrWounds::plain(hits))
            }
        }
    }

    fn tell_cannot_wound(&self, hits: i32, noun: &str, dice: &mut Dice) -> Step<()> {
        let Self { strength, toughness, .. } = self;
        let text = || format!("{} of Strength {strength} cannot wound Toughness {toughness}", count(hits, noun));
        if hits > 0 { dice.tell(|| Entry::new(STEP, self.side, text())) } else { Ok(()) }
    }

    fn die(&self, target: &Target) -> impl Die<Value = HitsOrWounds> {
        d(6, |face| match (face, self.six) {
            (6, SixToWound::KillingBlow) => Reading::new("killing_blow", 1).with(HitsOrWounds::sixes(1)),
            (6, SixToWound::ArmourBane(_)) => Reading::new("armour_bane", 1).with(HitsOrWounds::sixes(1)),
            _ if target.passes(face) => Reading::new("wound", 1).with(HitsOrWounds::plain(1)),
            _ => Reading::new("fail", 0).with(HitsOrWounds::NONE),
        })
    }

    fn entry(&self, hits: i32, noun: &str, target: &Target) -> Entry {
        let mut entry = Entry::against(STEP, self.side, format!("{}, wounding on", count(hits, noun)), target);
        entry.text += match self.six {
            SixToWound::KillingBlow => ", a 6 is a killing blow",
            SixToWound::ArmourBane(_) => ", a 6 has Armour Bane",
            SixToWound::Nothing if self.immune => ", with no killing blows against this troop type",
            SixToWound::Nothing => "",
        };
        entry
    }
}
