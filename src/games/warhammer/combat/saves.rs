//! Armour and ward saves, and Regeneration where it is one of them.

use super::hits::{HitKind, HitStats, HitsOrWounds, SixToWound};
use crate::engine::{Entry, Flow, Reading, Target, d};
use crate::games::warhammer::edition::Regeneration;
use crate::games::warhammer::terms::Rule;
use crate::games::warhammer::unit::{Armour, CheckedUnit, Facing, Weapon};
use crate::words::count;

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
}

/// The saves that a unit takes against some hits, in order.
pub struct Saves {
    side: &'static str,
    rolls: Vec<Save>,
    armour_piercing: bool,
    regeneration_denied: bool,
}

impl Saves {
    pub fn new(stats: &HitStats, six: SixToWound, kind: HitKind, unit: &CheckedUnit) -> Self {
        let save = |step, noun, against_sixes, leaves, target: Target| Save {
            step,
            noun,
            against_sixes,
            leaves,
            target: target.no_lower_than(2, "as a 1 always fails"),
        };
        let (wound, armour) = (HitsOrWounds::plain(1), armour(stats, kind, unit));
        let mut rolls = vec![save("armour_save", "wound", false, wound, armour.clone())];
        if let SixToWound::ArmourBane(x) = six {
            rolls.push(save("armour_save", "Armour Bane wound", true, wound, armour.plus(Rule::ArmourBane.name(), x)));
        }
        let ward = ward(kind, unit);
        let regeneration =
            regeneration(stats, unit).filter(|_| unit.edition.regeneration == Regeneration::InsteadOfWard);
        let better = regeneration.filter(|other| ward.as_ref().is_none_or(|ward| other.value < ward.value));
        rolls.extend(match better {
            Some(target) => Some(save("regeneration", "wound", false, wound, target)),
            None => ward.clone().map(|target| save("ward_save", "wound", false, wound, target)),
        });
        let against_kills = ward.filter(|_| six == SixToWound::KillingBlow);
        rolls.extend(
            against_kills.map(|target| save("ward_save", "killing blow", true, HitsOrWounds::sixes(1), target)),
        );
        let regeneration_denied = unit.rules.has(Rule::Regeneration) && stats.rules.has(Rule::FlamingAttacks);
        Self { side: unit.side, rolls, armour_piercing: stats.rules.has(Rule::ArmourPiercing), regeneration_denied }
    }

    /// Gives the unsaved wounds in `plain`, and the unsaved killing blows in `sixes`.
    pub fn roll<'r, 'a>(&self, mut flow: Flow<'r, 'a, HitsOrWounds>) -> Flow<'r, 'a, HitsOrWounds> {
        if self.armour_piercing || self.regeneration_denied {
            flow = flow.step(|&wounds, dice| {
                if self.armour_piercing && wounds.plain > 0 {
                    dice.relies_on("armour_piercing");
                }
                if self.regeneration_denied && wounds.plain > 0 {
                    dice.tell(|| Entry::new("regeneration", self.side, "Flaming Attacks allow no Regeneration"))?;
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
        Entry::new(self.step, side, format!("No armour save against {}{why}", count(wounds, self.noun)))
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
            false => Reading::new("unsaved", 0).with(self.leaves),
        });
        let subject = |wounds: &HitsOrWounds| format!("{}, saving on", count(self.part(wounds).0, self.noun));
        flow.pour(
            &die,
            |wounds| self.part(wounds),
            |wounds| Entry::against(self.step, side, subject(wounds), target),
            |wounds, saved| format!("{saved} saved, {} unsaved", self.part(wounds).0 - saved),
        )
    }
}

fn parries(kind: HitKind, unit: &CheckedUnit) -> bool {
    kind != HitKind::Shots && unit.troops.parries && unit.profile.shield && unit.weapon() == Weapon::Hand
}

fn armour(stats: &HitStats, kind: HitKind, unit: &CheckedUnit) -> Target {
    let (profile, edition) = (&unit.profile, &unit.edition);
    let worn = match (profile.armour_save, profile.armour) {
        (Some(save), _) => Target::at_least("armour save", save),
        (None, Some(Armour::Heavy)) => Target::at_least("heavy armour", 5),
        (None, Some(Armour::Light)) => Target::at_least("light armour", 6),
        (None, Some(Armour::None) | None) => Target::at_least("no armour", NO_SAVE),
    };
    let worn = worn.plus("shield", -i32::from(profile.shield && profile.armour_save.is_none()));
    let parry = parries(kind, unit) && edition.parry.improves_armour_to.is_some_and(|best| worn.value > best);
    let save = worn.plus("parry", -i32::from(parry)).no_lower_than(edition.best_armour, "as armour is no better");
    let save = match edition.strength_pierces_over {
        Some(over) => save.plus("Strength", (stats.strength - over).max(0)),
        None => save.plus("AP", stats.ap.unwrap_or(0).abs()),
    };
    save.plus(
        Rule::ArmourPiercing.name(),
        if stats.rules.has(Rule::ArmourPiercing) { edition.armour_piercing } else { 0 },
    )
}

/// The best ward that the unit has against these hits.
fn ward(kind: HitKind, unit: &CheckedUnit) -> Option<Target> {
    let able = parries(kind, unit) && kind == HitKind::Attacks(Facing::Front) && !unit.rules.has(Rule::Frenzy);
    let wards = [("ward save", unit.rules.number(Rule::WardSave)), ("parry", unit.edition.parry.ward.filter(|_| able))];
    wards.into_iter().filter_map(|(name, save)| Some(Target::at_least(name, save?))).min_by_key(|ward| ward.value)
}

pub fn regeneration(stats: &HitStats, unit: &CheckedUnit) -> Option<Target> {
    let save = unit.rules.number(Rule::Regeneration).filter(|_| !stats.rules.has(Rule::FlamingAttacks))?;
    Some(Target::at_least(Rule::Regeneration.name(), save).no_lower_than(2, "as a 1 always fails"))
}
