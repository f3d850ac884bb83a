//! The morale test, in a clash or alone.

use std::sync::Arc;

use crate::engine::{Dice, Die, Entry, Field, Reading, Reroll, Step, Target, d};
use crate::games::conquest::edition::{Edition, Exposure};
use crate::games::conquest::regiment::{Action, Checked, Condition, Facing, Rule, SpecialRules, Stat};
use crate::input::{Findings, NoticeCode};
use crate::words::{count, spaced};

pub const MORALE_WOUNDS: Field<i32> = Field::scalar("morale_wounds", "Wounds from failed morale tests.");

pub struct Morale {
    edition: Arc<Edition>,
    side: &'static str,
    /// Its Resolve, or the reason why it passes every test.
    resolve: Result<Target, &'static str>,
    facing: Facing,
    exposure: Exposure,
    phalanx: i32,
    terrifying: i32,
    /// The rule by which it ignores the enemy's Terrifying, if the enemy has any.
    ignores_terrifying: Option<&'static str>,
    iron_discipline: bool,
    indomitable: i32,
    oblivious: bool,
    duelling: bool,
    declined_duel: bool,
    rules: SpecialRules,
}

/// What makes a morale test harder: where the regiment was struck, and the enemy's Terrifying.
pub struct Threat {
    pub facing: Facing,
    pub terrifying: i32,
}

/// The regiment's Resolve, or else why it passes every test.
pub fn need_resolve(regiment: &Checked, findings: &mut Findings) -> Option<Result<Target, &'static str>> {
    let resolve = match regiment.rules.first_of(&[Rule::AnimateVessel, Rule::Automaton]) {
        Some(rule) => Err(rule),
        None => findings.need(regiment.profile.resolve, &regiment.at, "resolve")?.ok_or("No Resolve"),
    };
    if resolve == Ok(0) {
        let at = &regiment.at;
        let detail = format!("Resolve 0 in {at} is read as a number. If the profile prints a dash, send null.");
        findings.notice(NoticeCode::Unconfirmed, detail);
    }
    Some(resolve.map(|resolve| regiment.characteristic(Stat::Resolve, "Resolve", resolve)))
}

/// Limits a Resolve test's target, since a 1 always passes and a 6 always fails.
pub fn resolve_target(resolve: Target) -> Target {
    resolve.no_lower_than(1, "as a 1 always passes").no_higher_than(5, "as a 6 always fails")
}

/// A regiment whose character declined a duel re-rolls 1s in Resolve tests.
pub fn declined_duel_reroll(declined_duel: bool, face: i32) -> Option<Reroll<'static>> {
    (declined_duel && face == 1).then_some(Reroll::Each("Declined duel"))
}

impl Morale {
    pub fn check(
        regiment: &Checked,
        side: &'static str,
        Threat { facing, terrifying }: Threat,
        edition: &Arc<Edition>,
        findings: &mut Findings,
    ) -> Option<Self> {
        let (rules, resolve) = (regiment.rules.acting_in(Action::Morale), need_resolve(regiment, findings)?);
        let exposure = match facing {
            Facing::Front => Exposure::NoEffect,
            Facing::Flank => edition.flank_morale,
            Facing::Rear => edition.rear_morale,
        };
        let iron_discipline = exposure != Exposure::NoEffect && rules.has(Rule::IronDiscipline);
        let ignores_terrifying = rules.first_of(&[Rule::Fearless, Rule::Bravery]).filter(|_| terrifying > 0);
        Some(Self {
            edition: Arc::clone(edition),
            side,
            resolve,
            facing,
            exposure: if iron_discipline { Exposure::NoEffect } else { exposure },
            phalanx: if facing == Facing::Front && !regiment.duelling { rules.x(Rule::Phalanx) } else { 0 },
            terrifying: if ignores_terrifying.is_some() { 0 } else { terrifying },
            ignores_terrifying,
            iron_discipline,
            indomitable: rules.x(Rule::Indomitable),
            oblivious: rules.has(Rule::Oblivious),
            duelling: regiment.duelling,
            declined_duel: regiment.profile.declined_duel,
            rules,
        })
    }

    /// The number to roll for a regiment that its casualties have left in `condition`.
    pub fn target(&self, condition: Condition) -> Target {
        let size = self.edition.size_bonus.iter().rfind(|row| row.stands <= condition.stands);
        let resolve = self
            .resolve
            .clone()
            .unwrap_or_else(|_| Target::at_most("Resolve", 0))
            .plus("Phalanx", self.phalanx)
            .plus("regiment size", size.filter(|_| !condition.broken && !self.duelling).map_or(0, |row| row.resolve))
            .plus("Terrifying", -self.terrifying);
        resolve_target(resolve)
    }

    /// Tests once for each of `wounds`, and gives the morale wounds. `need` is the value of [`Self::target`].
    pub fn test(&self, condition: Condition, need: i32, wounds: i32, dice: &mut Dice) -> Step<i32> {
        self.rules.rely(dice);
        let entry = |text: String| Entry::new("morale", self.side, text);
        let mut skip = |why: &str| dice.tell(|| entry(format!("No morale test: {why}"))).map(|()| 0);
        match self.resolve {
            _ if wounds == 0 => return skip("no wounds"),
            _ if condition.destroyed && self.duelling => return skip("the character is slain"),
            _ if condition.destroyed => return skip("the regiment is destroyed"),
            Err(rule) => return skip(&format!("it passes every test ({rule})")),
            Ok(_) => {}
        }
        if self.exposure == Exposure::AllFail {
            dice.tell(|| {
                entry(format!("Struck in the {}: {} fail with no dice", spaced(self.facing), count(wounds, "test")))
            })?;
            return self.reduce_failures(wounds, dice);
        }
        let because = if self.facing == Facing::Rear { "Rear attack" } else { "Flank attack" };
        let rerolls = self.exposure == Exposure::RerollPasses;
        let die = d(6, |face| Reading::test(face <= need, "pass", "fail")).reroll(|face| {
            (rerolls && face <= need)
                .then_some(Reroll::Each(because))
                .or(declined_duel_reroll(self.declined_duel, face))
        });
        let passes = dice.pool(&die, wounds, 0, || {
            let subject = count(wounds, "morale test") + ", needing";
            let mut entry = Entry::against("morale", self.side, subject, &self.target(condition));
            let notes = [
                condition.broken.then(|| ", no size bonus while broken".into()),
                self.ignores_terrifying.map(|rule| format!(", {rule} ignores Terrifying")),
                self.iron_discipline.then(|| format!(", Iron Discipline ignores the {}", spaced(self.facing))),
                rerolls.then(|| format!(", re-rolling passes ({because})")),
                (self.declined_duel && !rerolls).then(|| ", re-rolling 1s (Declined duel)".into()),
            ];
            entry.text.extend(notes.into_iter().flatten());
            entry
        })?;
        dice.conclude(|passes| format!("{passes} passed, {} failed", wounds - passes));
        self.reduce_failures(wounds - passes, dice)
    }

    fn reduce_failures(&self, failures: i32, dice: &mut Dice) -> Step<i32> {
        let left = (failures - self.indomitable).max(0);
        if left < failures {
            let text = || format!("Indomitable ({}) leaves {left} of {}", self.indomitable, count(failures, "failure"));
            dice.tell(|| Entry::new("indomitable", self.side, text()))?;
        }
        if !self.oblivious || left == 0 {
            return Ok(left);
        }
        let halved = (left + 1) / 2;
        let text = || format!("Oblivious halves {}, rounded up: {}", count(left, "failure"), count(halved, "wound"));
        dice.tell(|| Entry::new("oblivious", self.side, text()))?;
        Ok(halved)
    }
}
