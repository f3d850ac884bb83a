//! Armour and ward saves, and Regeneration where it is one of them.

use super::checked::Checked;
use super::edition::Regeneration;
use super::kit::{Armour, Weapon};
use super::rule_table::Rule;
use super::strike::{Arms, Delivery, Six, Split};
use super::troops::Facing;
use crate::engine::{Entry, Flow, Reading, Target, d};
use crate::words::count;

const NO_SAVE: i32 = 7;

/// One roll of saves.
struct Save {
    step: &'static str,
    /// What it is taken against.
    noun: &'static str,
    against_sixes: bool,
    /// What a failure leaves.
    leaves: Split,
    target: Target,
}

/// Its answer has the unsaved wounds in `plain`, and the unsaved killing blows in `sixes`.
pub struct Saves {
    side: &'static str,
    rolls: Vec<Save>,
    pierced: bool,
    burnt: bool,
}

impl Saves {
    pub fn new(arms: &Arms, six: Six, delivery: Delivery, unit: &Checked) -> Self {
        let save = |step, noun, against_sixes, leaves, target: Target| Save {
            step,
            noun,
            against_sixes,
            leaves,
            target: target.no_lower_than(2, "as a 1 always fails"),
        };
        let (wound, armour) = (Split::plain(1), armour(arms, delivery, unit));
        let mut rolls = vec![save("armour_save", "wound", false, wound, armour.clone())];
        if let Six::Banes(x) = six {
            rolls.push(save("armour_save", "Armour Bane wound", true, wound, armour.plus(Rule::ArmourBane.name(), x)));
        }
        let ward = ward(delivery, unit);
        let regeneration =
            regeneration(arms, unit).filter(|_| unit.edition.regeneration == Regeneration::InsteadOfWard);
        let better = regeneration.filter(|other| ward.as_ref().is_none_or(|ward| other.value < ward.value));
        rolls.extend(match better {
            Some(target) => Some(save("regeneration", "wound", false, wound, target)),
            None => ward.clone().map(|target| save("ward_save", "wound", false, wound, target)),
        });
        let against_kills = ward.filter(|_| six == Six::Kills);
        rolls.extend(against_kills.map(|target| save("ward_save", "killing blow", true, Split::sixes(1), target)));
        let burnt = unit.rules.has(Rule::Regeneration) && arms.rules.has(Rule::FlamingAttacks);
        Self { side: unit.side, rolls, pierced: arms.rules.has(Rule::ArmourPiercing), burnt }
    }

    pub fn roll<'r, 'a>(&self, mut flow: Flow<'r, 'a, Split>) -> Flow<'r, 'a, Split> {
        if self.pierced || self.burnt {
            flow = flow.step(|&wounds, dice| {
                if self.pierced && wounds.plain > 0 {
                    dice.relies_on("armour_piercing");
                }
                if self.burnt && wounds.plain > 0 {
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
    fn part(&self, wounds: &Split) -> (i32, Split) {
        if self.against_sixes {
            (wounds.sixes, Split::plain(wounds.plain))
        } else {
            (wounds.plain, Split::sixes(wounds.sixes))
        }
    }

    /// Where there is neither armour nor anything to improve it, the working would say nothing.
    fn in_vain(&self, side: &'static str, wounds: i32) -> Entry {
        let target = &self.target;
        let bare = target.base >= NO_SAVE && target.modifiers.iter().all(|modifier| modifier.value > 0);
        let why = if bare { String::new() } else { format!(", as it would need {target}") };
        Entry::new(self.step, side, format!("No armour save against {}{why}", count(wounds, self.noun)))
    }

    fn roll<'r, 'a>(&self, side: &'static str, flow: Flow<'r, 'a, Split>) -> Flow<'r, 'a, Split> {
        let target = &self.target;
        if target.value >= NO_SAVE {
            return flow.step(|wounds, dice| {
                let (number, rest) = self.part(wounds);
                if number > 0 {
                    dice.tell(|| self.in_vain(side, number))?;
                }
                Ok(rest.plus(Split::plain(number)))
            });
        }
        let die = d(6, |face| match target.passes(face) {
            true => Reading::new("saved", 1).with(Split::NONE),
            false => Reading::new("unsaved", 0).with(self.leaves),
        });
        let subject = |wounds: &Split| format!("{}, saving on", count(self.part(wounds).0, self.noun));
        flow.pour(
            &die,
            |wounds| self.part(wounds),
            |wounds| Entry::against(self.step, side, subject(wounds), target),
            |wounds, saved| format!("{saved} saved, {} unsaved", self.part(wounds).0 - saved),
        )
    }
}

fn parries(delivery: Delivery, unit: &Checked) -> bool {
    delivery != Delivery::Shots && unit.troops.parries && unit.profile.shield && unit.weapon() == Weapon::Hand
}

fn armour(arms: &Arms, delivery: Delivery, unit: &Checked) -> Target {
    let (profile, edition) = (&unit.profile, &unit.edition);
    let worn = match (profile.armour_save, profile.armour) {
        (Some(save), _) => Target::at_least("armour save", save),
        (None, Some(Armour::Heavy)) => Target::at_least("heavy armour", 5),
        (None, Some(Armour::Light)) => Target::at_least("light armour", 6),
        (None, Some(Armour::None) | None) => Target::at_least("no armour", NO_SAVE),
    };
    let worn = worn.plus("shield", -i32::from(profile.shield && profile.armour_save.is_none()));
    let parry = parries(delivery, unit) && edition.parry.improves_armour_to.is_some_and(|best| worn.value > best);
    let save = worn.plus("parry", -i32::from(parry)).no_lower_than(edition.best_armour, "as armour is no better");
    let save = match edition.strength_pierces_over {
        Some(over) => save.plus("Strength", (arms.strength - over).max(0)),
        None => save.plus("AP", arms.ap.unwrap_or(0).abs()),
    };
    save.plus(
        Rule::ArmourPiercing.name(),
        if arms.rules.has(Rule::ArmourPiercing) { edition.armour_piercing } else { 0 },
    )
}

/// The best ward that the unit has against these hits.
fn ward(delivery: Delivery, unit: &Checked) -> Option<Target> {
    let able = parries(delivery, unit) && delivery == Delivery::Attacks(Facing::Front) && !unit.rules.has(Rule::Frenzy);
    let wards = [("ward save", unit.rules.number(Rule::WardSave)), ("parry", unit.edition.parry.ward.filter(|_| able))];
    wards.into_iter().filter_map(|(name, save)| Some(Target::at_least(name, save?))).min_by_key(|ward| ward.value)
}

pub fn regeneration(arms: &Arms, unit: &Checked) -> Option<Target> {
    let save = unit.rules.number(Rule::Regeneration).filter(|_| !arms.rules.has(Rule::FlamingAttacks))?;
    Some(Target::at_least(Rule::Regeneration.name(), save).no_lower_than(2, "as a 1 always fails"))
}
