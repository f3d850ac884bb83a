//! Armour and ward saves, and Regeneration where it is one of them.

use super::hits::{Blow, HitsOrWounds, SixToWound};
use super::rerolls::Rerolls;
use crate::engine::{Die, Entry, Flow, Reading, Target, d};
use crate::games::rules::Changes;
use crate::games::warhammer::edition::Regeneration;
use crate::games::warhammer::terms::{During, Facing, Stat};
use crate::games::warhammer::unit::{Armour, View};
use crate::words::{count, spaced};

const ARMOUR: &str = "armour_save";
const NO_SAVE: i32 = 7;

/// One roll of saves.
struct Save {
    step: &'static str,
    /// What it is taken against.
    noun: &'static str,
    against_sixes: bool,
    /// What each failed save adds to the unsaved wounds.
    leaves: HitsOrWounds,
    target: Target,
    rerolls: Rerolls,
}

/// The saves that a unit takes against some hits, in order.
pub struct Saves {
    side: &'static str,
    rolls: Vec<Save>,
    armour_piercing: bool,
    /// The rule that denies the unit its Regeneration.
    regeneration_denied: Option<String>,
}

impl Saves {
    /// `facing` is the side of the unit that is struck, and `defences` are its changes against this blow.
    pub fn new(blow: &Blow, six: SixToWound, (struck, facing): (View, Facing), defences: &Changes) -> Self {
        let save = |step, noun, against_sixes, leaves, target: Target| Save {
            step,
            noun,
            against_sixes,
            leaves,
            target: target.no_lower_than(2, "as a 1 always fails"),
            rerolls: Rerolls::new(defences, [None, (step == ARMOUR).then_some(Stat::RerollOnesToSave), None]),
        };
        let (unit, parries) = (struck.unit, parries(blow, struck, defences));
        let (wound, armour) = (HitsOrWounds::plain(1), armour(blow, struck, parries, defences));
        let mut rolls = vec![save(ARMOUR, "wound", false, wound, armour.clone())];
        if six == SixToWound::ArmourBane {
            let bane = armour.plus("Armour Bane", blow.changes.total(Stat::ArmourBane));
            rolls.push(save(ARMOUR, "Armour Bane wound", true, wound, bane));
        }
        let parry = unit
            .edition
            .parry
            .ward
            .filter(|_| parries && blow.occasion.during == During::Attacks && facing == Facing::Front);
        let wards = [special_save(defences, Stat::WardSave), parry.map(|save| Target::at_least("parry", save))];
        let ward = wards.into_iter().flatten().min_by_key(|ward| ward.value).filter(|_| !defences.has(Stat::NoWard));
        let regeneration = regeneration(defences).filter(|_| unit.edition.regeneration == Regeneration::InsteadOfWard);
        let better = regeneration.filter(|other| ward.as_ref().is_none_or(|ward| other.value < ward.value));
        rolls.extend(match better {
            Some(target) => Some(save("regeneration", "wound", false, wound, target)),
            None => ward.clone().map(|target| save("ward_save", "wound", false, wound, target)),
        });
        let blows = [(SixToWound::KillingBlow, "killing blow"), (SixToWound::CleavingBlow, "cleaving blow")];
        if let Some(((_, noun), target)) = blows.into_iter().find(|&(one, _)| one == six).zip(ward) {
            rolls.push(save("ward_save", noun, true, HitsOrWounds::sixes(1), target));
        }
        let denied = defences.rule(Stat::NoRegeneration).filter(|_| defences.best(Stat::Regeneration).is_some());
        let armour_piercing = blow.changes.has(Stat::ArmourPiercing);
        Self { side: unit.side, rolls, armour_piercing, regeneration_denied: denied.map(String::from) }
    }

    /// Gives the unsaved wounds in `plain`, and the unsaved killing or cleaving blows in `sixes`.
    pub fn roll<'r, 'a>(&self, mut flow: Flow<'r, 'a, HitsOrWounds>) -> Flow<'r, 'a, HitsOrWounds> {
        if self.armour_piercing || self.regeneration_denied.is_some() {
            flow = flow.step(|&wounds, dice| {
                if self.armour_piercing && wounds.plain > 0 {
                    dice.relies_on("armour_piercing");
                }
                if let Some(rule) = self.regeneration_denied.as_ref().filter(|_| wounds.plain > 0) {
                    dice.tell(|| Entry::new("regeneration", self.side, format!("No Regeneration ({rule})")))?;
                }
                Ok(wounds)
            });
        }
        self.rolls.iter().fold(flow, |flow, save| save.roll(self.side, flow))
    }
}

impl Save {
    /// The wounds that it is taken against, and the rest.
    fn part(&self, wounds: &HitsOrWounds) -> (i32, HitsOrWounds) {
        if self.against_sixes {
            (wounds.sixes, HitsOrWounds::plain(wounds.plain))
        } else {
            (wounds.plain, HitsOrWounds::sixes(wounds.sixes))
        }
    }

    /// The trail entry for a save that cannot be made. It shows the sum only if the unit has some armour.
    fn impossible_entry(&self, side: &'static str, wounds: i32) -> Entry {
        let target = &self.target;
        let unarmoured = target.base >= NO_SAVE && target.modifiers.iter().all(|modifier| modifier.value > 0);
        let why = if unarmoured { String::new() } else { format!(", as it would need {target}") };
        Entry::new(self.step, side, format!("No {} against {}{why}", spaced(self.step), count(wounds, self.noun)))
    }

    fn roll<'r, 'a>(&self, side: &'static str, flow: Flow<'r, 'a, HitsOrWounds>) -> Flow<'r, 'a, HitsOrWounds> {
        let target = &self.target;
        if target.value >= NO_SAVE {
            return flow.step(|wounds, dice| {
                let (number, rest) = self.part(wounds);
                if number > 0 {
                    dice.tell(|| self.impossible_entry(side, number))?;
                }
                Ok(rest.plus(HitsOrWounds::plain(number)))
            });
        }
        let die = d(6, |face| match target.passes(face) {
            true => Reading::new("saved", 1).with(HitsOrWounds::NONE),
            false => Reading::failure("unsaved").with(self.leaves),
        })
        .reroll(|face| self.rerolls.of(face, target.passes(face)));
        let subject = |wounds: &HitsOrWounds| format!("{}, saving on", count(self.part(wounds).0, self.noun));
        flow.pour(
            &die,
            |wounds| self.part(wounds),
            |wounds| {
                let entry = Entry::against(self.step, side, subject(wounds), target);
                Entry { text: entry.text + &self.rerolls.words("failures"), ..entry }
            },
            |wounds, saved| format!("{saved} saved, {} unsaved", self.part(wounds).0 - saved),
        )
    }
}

fn parries(blow: &Blow, struck: View, defences: &Changes) -> bool {
    let by_its_kind = struck.unit.troops.parries && struck.has_hand_weapon() && !defences.denies(Stat::Parries);
    blow.occasion.is_combat() && struck.unit.shields_in_combat() && (by_its_kind || defences.has(Stat::Parries))
}

fn armour(blow: &Blow, View { unit, .. }: View, parries: bool, defences: &Changes) -> Target {
    let (profile, edition) = (&unit.profile, &unit.edition);
    let own = match (profile.armour_save, profile.armour) {
        (Some(save), _) => Target::at_least("armour save", save),
        (None, Some(Armour::Heavy)) => Target::at_least("Heavy Armour", 5),
        (None, Some(Armour::Light)) => Target::at_least("Light Armour", 6),
        (None, Some(Armour::None) | None) => Target::at_least("no armour", NO_SAVE),
    };
    let given = defences.best(Stat::ArmourSave).filter(|(_, save)| save.plus < own.value);
    let worn = given.map_or(own, |(rule, save)| Target::at_least(rule.to_owned(), save.plus));
    let worn = defences.added(Stat::ArmourSave).fold(worn, |worn, (rule, by)| worn.plus(rule.to_owned(), by.plus));
    let shield = if blow.occasion.is_combat() { unit.shields_in_combat() } else { unit.carries_shield() };
    let worn = worn.plus("shield", -i32::from(shield && profile.armour_save.is_none()));
    let parry = parries && edition.parry.improves_armour_to.is_some_and(|best| worn.value > best);
    let best = unit.troops.best_armour.unwrap_or(edition.best_armour);
    let save = worn.plus("parry", -i32::from(parry)).no_lower_than(best, "as armour is no better");
    let save = match edition.strength_pierces_over {
        Some(over) => save.plus("Strength", (blow.strength.value - over).max(0)),
        None => save.more(&blow.ap),
    };
    let save =
        save.plus("Armour Piercing", if blow.changes.has(Stat::ArmourPiercing) { edition.armour_piercing } else { 0 });
    match blow.changes.rule(Stat::IgnoresArmour) {
        Some(rule) => save.no_lower_than(NO_SAVE, rule.to_owned()),
        None => save,
    }
}

/// A save that only a rule can give.
fn special_save(defences: &Changes, stat: Stat) -> Option<Target> {
    let (rule, save) = defences.best(stat)?;
    let save = defences
        .added(stat)
        .fold(Target::at_least(rule.to_owned(), save.plus), |save, (rule, by)| save.plus(rule.to_owned(), by.plus));
    Some(save).filter(|save| save.value < NO_SAVE)
}

pub fn regeneration(defences: &Changes) -> Option<Target> {
    let save = special_save(defences, Stat::Regeneration).filter(|_| !defences.has(Stat::NoRegeneration))?;
    Some(save.no_lower_than(2, "as a 1 always fails"))
}
