//! From unsaved wounds to Wounds lost: Killing Blow, Multiple Wounds and Regeneration.
//!
//! Killing and cleaving blows are applied first, and one model is slain before the next is wounded.

use super::hits::{Blow, HitsOrWounds, SixToWound};
use super::loss::Loss;
use super::saves::regeneration;
use crate::engine::{Countdown, Dice, Die, Entry, Flow, Reading, Step, Tally, Target, d};
use crate::games::Amount;
use crate::games::rules::Changes;
use crate::games::warhammer::edition::Regeneration;
use crate::games::warhammer::terms::Stat;
use crate::games::warhammer::unit::CheckedUnit;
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
    /// Added to each roll of that, to no less than 1, with the rule that adds it.
    eased: Option<(String, i32)>,
    six: SixToWound,
    /// Regeneration, where it is rolled for each Wound lost.
    regeneration: Option<Target>,
    striker: &'static str,
    struck: &'static str,
}

impl Damage {
    pub fn new(blow: &Blow, six: SixToWound, unit: &CheckedUnit, defences: &Changes) -> Self {
        let eased = defences.amounts(Stat::MultipleWoundsTaken).next();
        let multiple = blow.changes.best(Stat::MultipleWounds).map(|(_, x)| Amount {
            dice: x.dice.min(1),
            plus: x.plus.clamp(1 - x.dice.min(1), 20),
            ..x
        });
        Self {
            limits: WoundLimits { wounds: unit.wounds(), most: unit.everything().troops.into(), overkill: false },
            multiple,
            eased: eased
                .filter(|_| multiple.is_some())
                .map(|(rule, _)| (rule.into(), defences.total(Stat::MultipleWoundsTaken))),
            six,
            regeneration: regeneration(defences).filter(|_| unit.edition.regeneration == Regeneration::EachWoundLost),
            striker: blow.side,
            struck: unit.side,
        }
    }

    /// Whether the damage depends on the Wounds that the next model to be hit has already lost.
    pub fn reads_next_model(&self) -> bool {
        self.six == SixToWound::KillingBlow || self.multiple.is_some()
    }

    /// Applies unsaved wounds to a unit that has already lost `lost` Wounds.
    pub fn deal<'r, 'a>(&self, unsaved: Flow<'r, 'a, HitsOrWounds>, lost: i32) -> Flow<'r, 'a, Loss> {
        let flow = if self.six == SixToWound::CleavingBlow {
            let cleave =
                |&sixes: &i32, flow: Flow<'r, 'a, ()>| self.wound(flow.map(|()| (sixes, Loss::new(lost, 0))), None);
            unsaved.call(|unsaved| unsaved.sixes, cleave, |unsaved, &loss| (unsaved.plain, loss))
        } else {
            unsaved.step(|unsaved, dice| Ok((unsaved.plain, Loss::new(self.kill(lost, unsaved.sixes, dice)?, 0))))
        };
        self.wound(flow, self.regeneration.as_ref())
    }

    /// The Wounds that one unsaved wound is worth, given what its X came to.
    fn worth(&self, x: i32) -> i32 {
        (x + self.eased.as_ref().map_or(0, |(_, by)| *by)).max(1)
    }

    /// Adds a number of unsaved wounds to a loss.
    fn wound<'r, 'a>(&self, flow: Flow<'r, 'a, (i32, Loss)>, regeneration: Option<&Target>) -> Flow<'r, 'a, Loss> {
        let limits = self.limits;
        let flow = match (self.multiple.filter(|_| limits.wounds > 1 || limits.overkill), regeneration) {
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
                Ok((0..wounds).fold(loss, |loss, _| loss.add(&Reading::new("", 0).with((limits, self.worth(x.plus))))))
            }),
            (Some(x), None) => flow.pour(
                &d(6, |face| {
                    Reading::new("wounds", self.worth(x.read(face) + x.plus))
                        .with((limits, self.worth(x.read(face) + x.plus)))
                }),
                |&pool| pool,
                |&(wounds, _)| self.multiple_entry(wounds, x),
                |_, total| format!("{} before any excess", count(total, "Wound")),
            ),
            (multiple, Some(regeneration)) => flow.count_down(&OneByOne { damage: self, multiple, regeneration }),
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

    fn multiple_entry(&self, wounds: i32, x: Amount) -> Entry {
        let excess = if self.limits.overkill { "" } else { ", and a model's excess is lost" };
        let eased = self.eased.as_ref().map(|(rule, by)| format!(", {by:+} {rule}")).unwrap_or_default();
        let text = format!("{}, each worth {x}{}{eased}{excess}", count(wounds, "unsaved wound"), x.note());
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

/// Rolls Multiple Wounds and Regeneration for one wound at a time, since what a model regains decides how much of the
/// next wound it can take. Overkill is never regained, and counts only if the model is slain.
struct OneByOne<'d> {
    damage: &'d Damage,
    multiple: Option<Amount>,
    regeneration: &'d Target,
}

impl Countdown for OneByOne<'_> {
    type State = Loss;
    /// The Wounds that the model can lose to one wound.
    type Key = i32;
    type Result = Loss;

    fn key(&self, _: usize, loss: &Loss) -> i32 {
        self.damage.limits.left(loss.lost()).min(self.damage.worth(self.multiple.map_or(1, Amount::most)))
    }

    fn roll(&self, &wounds_left: &i32, dice: &mut Dice) -> Step<Loss> {
        let (Self { damage, multiple, regeneration }, x) = (self, self.multiple.unwrap_or(Amount::fixed(1)));
        let wounds = damage.worth(x.roll(1, "wounds", dice, || damage.multiple_entry(1, x))?);
        if x.dice == 0 && multiple.is_some() {
            dice.tell(|| damage.multiple_entry(1, x))?;
        }
        let lost = wounds.min(wounds_left);
        dice.conclude(|_| match count(wounds, "Wound") {
            all if lost < wounds => format!("{all}, but the model has only {lost} left"),
            all => all,
        });
        let describe = || damage.regeneration_entry(lost, regeneration);
        let loss = dice.pool(&regeneration_die(regeneration), lost, Loss::default(), describe)?;
        dice.conclude(|regained| format!("{regained} regained"));
        let slain = loss.lost() == wounds_left;
        Ok(if damage.limits.overkill && slain { Loss::new(wounds, 0) } else { loss })
    }

    fn land(&self, loss: &Loss, _: &i32, more: &Loss) -> (Loss, i32) {
        (loss.plus(*more), 0)
    }
}

fn regeneration_die(target: &Target) -> impl Die<Value = Loss> {
    d(6, |face| match target.passes(face) {
        true => Reading::new("regained", 1).with(Loss::new(0, 1)),
        false => Reading::failure("lost").with(Loss::new(1, 0)),
    })
}
