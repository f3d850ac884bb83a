//! The roll to wound.

use super::hits::{Blow, HitsOrWounds, SixToWound};
use super::rerolls::Rerolls;
use crate::engine::{Dice, Die, Entry, Flow, Reading, Step, Target, d};
use crate::games::rules::Changes;
use crate::games::warhammer::terms::Stat;
use crate::games::warhammer::unit::CheckedUnit;
use crate::words::count;

const STEP: &str = "to_wound";

pub struct ToWound {
    side: &'static str,
    /// Where the hits cannot wound, the reason why.
    target: Result<Target, String>,
    /// `None` where a poisoned hit wounds with no roll.
    poison_bonus: Option<i32>,
    six: SixToWound,
    rerolls: Rerolls,
}

impl ToWound {
    /// `defences` are the enemy's changes against this blow.
    pub fn new(blow: &Blow, six: SixToWound, enemy: &CheckedUnit, defences: &Changes) -> Self {
        let (own, strength) = (&enemy.model.values, blow.strength.value);
        let toughness = match blow.changes.has(Stat::WoundsInitiative) {
            true => defences.change(Stat::Initiative, Target::at_least("Initiative", own.initiative.unwrap_or(0))),
            false => defences.change(Stat::Toughness, Target::at_least("Toughness", own.toughness.unwrap_or(0))),
        };
        let target = Target::at_least("even odds", 4)
            .more(&toughness)
            .less(&blow.strength)
            .no_lower_than(2, "as a 1 always fails")
            .no_higher_than(6, "as a 6 wounds");
        let is_too_tough = enemy.edition.cannot_wound_from.is_some_and(|gap| toughness.value - strength >= gap);
        let target = match (defences.rule(Stat::CannotBeWounded), blow.changes.best(Stat::WoundsOn)) {
            (Some(rule), _) => Err(format!("cannot wound it ({rule})")),
            (None, Some((rule, on))) => Ok(target.no_higher_than(on.plus.max(2), rule.to_owned())),
            (None, None) if is_too_tough => {
                Err(format!("of Strength {strength} cannot wound Toughness {}", toughness.value))
            }
            (None, None) => Ok(target),
        };
        // Poison that needs no roll still cannot harm what nothing can.
        let poison_bonus = enemy.edition.poison_bonus.or(defences.has(Stat::CannotBeWounded).then_some(0));
        let rerolls =
            Rerolls::new(&blow.changes, [Some(Stat::RerollFailsToWound), Some(Stat::RerollOnesToWound), None]);
        Self { side: blow.side, target, poison_bonus, six, rerolls }
    }

    /// The poisoned hits are rolled first.
    pub fn roll<'r, 'a>(&self, hits: Flow<'r, 'a, HitsOrWounds>) -> Flow<'r, 'a, HitsOrWounds> {
        let poisoned = self.target.clone().ok().zip(self.poison_bonus);
        let poisoned =
            poisoned.map(|(target, bonus)| target.plus("poison", -bonus).no_lower_than(2, "as a 1 always fails"));
        let hits = hits.step(|hits, dice| Ok((hits.plain, self.poisoned(hits.sixes, poisoned.as_ref(), dice)?)));
        let Ok(target) = &self.target else {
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
        let text = || format!("{} {}", count(hits, noun), self.target.as_ref().err().map_or("", String::as_str));
        if hits > 0 { dice.tell(|| Entry::new(STEP, self.side, text())) } else { Ok(()) }
    }

    fn die(&self, target: &Target) -> impl Die<Value = HitsOrWounds> {
        d(6, |face| match (face, self.six) {
            (6, SixToWound::KillingBlow) => Reading::new("killing_blow", 1).with(HitsOrWounds::sixes(1)),
            (6, SixToWound::CleavingBlow) => Reading::new("cleaving_blow", 1).with(HitsOrWounds::sixes(1)),
            (6, SixToWound::ArmourBane) => Reading::new("armour_bane", 1).with(HitsOrWounds::sixes(1)),
            _ if target.passes(face) => Reading::new("wound", 1).with(HitsOrWounds::plain(1)),
            _ => Reading::failure("fail").with(HitsOrWounds::NONE),
        })
        .reroll(|face| self.rerolls.of(face, target.passes(face)))
    }

    fn entry(&self, hits: i32, noun: &str, target: &Target) -> Entry {
        let mut entry = Entry::against(STEP, self.side, format!("{}, wounding on", count(hits, noun)), target);
        entry.text += match self.six {
            SixToWound::KillingBlow => ", a 6 is a killing blow",
            SixToWound::CleavingBlow => ", a 6 is a cleaving blow",
            SixToWound::ArmourBane => ", a 6 has Armour Bane",
            SixToWound::Nothing => "",
        };
        entry.text += &self.rerolls.words("failures");
        entry
    }
}
