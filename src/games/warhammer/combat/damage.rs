//! From unsaved wounds to Wounds lost: Killing Blow, Multiple Wounds and Regeneration.
//!
//! Killing blows are applied first, and one model is slain before the next is wounded.

use super::hits::{HitStats, HitsOrWounds};
use super::loss::Loss;
use super::saves::regeneration;
use crate::engine::{Dice, Die, Entry, Flow, Reading, Step, Tally, Target, d};
use crate::games::warhammer::edition::Regeneration;
use crate::games::warhammer::terms::Rule;
use crate::games::warhammer::unit::{Amount, CheckedUnit};
use crate::words::count;

const MULTIPLY: &str = "multiple_wounds";

/// A Regeneration die.
impl Tally<Loss> for Loss {
    fn add(self, die: &Reading<Loss>) -> Self {
        self.plus(die.value)
    }
}

/// A die of Multiple Wounds.
impl Tally<(WoundLimits, i32)> for Loss {
    fn add(self, Reading { value: (limits, x), .. }: &Reading<(WoundLimits, i32)>) -> Self {
        Self::new((self.lost() + limits.takes(self.lost(), *x)).min(limits.most), self.regained())
    }
}

/// How many Wounds a unit can lose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WoundLimits {
    /// Of one model.
    pub wounds: i32,
    /// Of the whole unit, with any overkill that counts.
    pub most: i32,
    /// Whether Wounds past a model's last one count, as in a challenge.
    pub overkill: bool,
}

impl WoundLimits {
    /// How many of `x` Wounds the next model can lose.
    fn takes(self, lost: i32, x: i32) -> i32 {
        if self.overkill { x } else { x.min(self.left(lost)) }
    }

    /// The Wounds that the next model has left. A challenge has only the one model.
    fn left(self, lost: i32) -> i32 {
        if self.overkill { (self.wounds - lost).max(0) } else { self.wounds - lost % self.wounds }
    }
}

pub struct Damage {
    pub limits: WoundLimits,
    multiple: Option<Amount>,
    kills: bool,
    /// Regeneration, where it is rolled for each Wound lost.
    regeneration: Option<Target>,
    striker: &'static str,
    struck: &'static str,
}

impl Damage {
    pub fn new(stats: &HitStats, unit: &CheckedUnit) -> Self {
        Self {
            limits: WoundLimits {
                wounds: unit.wounds(),
                most: unit.formation().models * unit.wounds(),
                overkill: false,
            },
            multiple: stats.rules.amount(Rule::MultipleWounds),
            kills: stats.rules.has(Rule::KillingBlow),
            regeneration: regeneration(stats, unit)
                .filter(|_| unit.edition.regeneration == Regeneration::EachWoundLost),
            striker: stats.side,
            struck: unit.side,
        }
    }

    pub fn regenerates(&self) -> bool {
        self.regeneration.is_some()
    }

    /// Whether the damage depends on the Wounds that the next model to be hit has already lost.
    pub fn reads_next_model(&self) -> bool {
        self.kills || self.multiple.is_some()
    }

    /// Applies unsaved wounds to a unit that has already lost `lost` Wounds. `most` is the most that there can be.
    pub fn deal<'r, 'a>(&self, unsaved: Flow<'r, 'a, HitsOrWounds>, most: i32, lost: i32) -> Flow<'r, 'a, Loss> {
        let limits = self.limits;
        let flow =
            unsaved.step(|unsaved, dice| Ok((unsaved.plain, Loss::new(self.kill(lost, unsaved.sixes, dice)?, 0))));
        let flow = match (self.multiple.filter(|_| limits.wounds > 1 || limits.overkill), &self.regeneration) {
            (None, None) => flow.map(|&(wounds, loss)| loss.plus(Loss::new(wounds, 0))),
            (None, Some(target)) if !limits.overkill => flow.pour(
                &regeneration_die(target),
                |&pool| pool,
                |&(wounds, _)| self.regeneration_entry(wounds, target),
                |_, regained| format!("{regained} regained"),
            ),
            (Some(x), None) if x.dice == 0 => flow.step(|&(wounds, loss), dice| {
                if wounds > 0 {
                    dice.tell(|| self.multiple_entry(wounds, x))?;
                }
                dice.charge(wounds as usize / 16)?;
                Ok((0..wounds).fold(loss, |loss, _| loss.add(&Reading::new("", 0).with((limits, x.plus)))))
            }),
            (Some(x), None) => flow.pour(
                &d(6, |face| Reading::new("wounds", x.read(face) + x.plus).with((limits, x.read(face) + x.plus))),
                |&pool| pool,
                |&(wounds, _)| self.multiple_entry(wounds, x),
                |_, total| format!("{} before any excess", count(total, "Wound")),
            ),
            (x, Some(target)) => self.one_by_one(flow, most, x, target),
        };
        flow.map(|loss| Loss::new(loss.lost().min(limits.most), loss.regained()))
    }

    /// The Wounds lost once `kills` models are slain, the wounded one first.
    fn kill(&self, lost: i32, kills: i32, dice: &mut Dice) -> Step<i32> {
        if kills == 0 {
            return Ok(lost);
        }
        let text = || format!("{}, each taking all that a model has left", count(kills, "unsaved killing blow"));
        dice.tell(|| Entry::new("killing_blow", self.striker, text()))?;
        Ok(((lost / self.limits.wounds + kills) * self.limits.wounds).min(self.limits.most))
    }

    /// Rolls Multiple Wounds and Regeneration for one wound at a time, since what a model regains decides how much of
    /// the next wound it can take. Overkill is never regained, and counts only if the model is slain.
    fn one_by_one<'r, 'a>(
        &self,
        mut flow: Flow<'r, 'a, (i32, Loss)>,
        most: i32,
        multiple: Option<Amount>,
        target: &Target,
    ) -> Flow<'r, 'a, Loss> {
        let x = multiple.unwrap_or(Amount::fixed(1));
        let one = |wounds_left: i32, dice: &mut Dice| {
            let die = d(6, |face| Reading::new("wounds", x.read(face)));
            let wounds = x.plus + dice.pool(&die, x.dice, 0, || self.multiple_entry(1, x))?;
            if x.dice == 0 && multiple.is_some() {
                dice.tell(|| self.multiple_entry(1, x))?;
            }
            let lost = wounds.min(wounds_left);
            dice.conclude(|_| match count(wounds, "Wound") {
                all if lost < wounds => format!("{all}, but the model has only {lost} left"),
                all => all,
            });
            let loss =
                dice.pool(&regeneration_die(target), lost, Loss::default(), || self.regeneration_entry(lost, target))?;
            dice.conclude(|regained| format!("{regained} regained"));
            let slain = loss.lost() == wounds_left;
            Ok(if self.limits.overkill && slain { Loss::new(wounds, 0) } else { loss })
        };
        // Counting down, a state rolls only once `left` reaches its own number of wounds. It then merges with the
        // states that began with more and have as many still to roll.
        for left in (1..=most).rev() {
            flow = flow.call(
                |&(wounds, loss)| (wounds == left).then(|| self.limits.left(loss.lost()).min(x.most())),
                |&wounds_left, flow| {
                    flow.step(|(), dice| wounds_left.map_or(Ok(Loss::default()), |wounds_left| one(wounds_left, dice)))
                },
                |&(wounds, loss), more| (wounds.min(left - 1), loss.plus(*more)),
            );
        }
        flow.map(|&(_, loss)| loss)
    }

    fn multiple_entry(&self, wounds: i32, x: Amount) -> Entry {
        let excess = if self.limits.overkill { "" } else { ", and a model's excess is lost" };
        let text = format!("{}, each worth {x}{}{excess}", count(wounds, "unsaved wound"), x.note());
        Entry::new(MULTIPLY, self.striker, text)
    }

    fn regeneration_entry(&self, wounds: i32, target: &Target) -> Entry {
        Entry::against(
            "regeneration",
            self.struck,
            format!("{} lost, each regained on", count(wounds, "Wound")),
            target,
        )
    }
}

fn regeneration_die(target: &Target) -> impl Die<Value = Loss> {
    d(6, |face| match target.passes(face) {
        true => Reading::new("regained", 1).with(Loss::new(0, 1)),
        false => Reading::new("lost", 0).with(Loss::new(1, 0)),
    })
}
