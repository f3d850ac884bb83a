//! The charge roll, by itself or at the start of an engagement.

use crate::engine::{Dice, Die, Entry, Reading, Reroll, Step, Target, d};
use crate::games::Inches;
use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{Action, Checked, Occasion, Regiment, Rule, SpecialRules, Stat};
use crate::input::Findings;

pub struct ChargeRoll {
    pub distance: Inches,
    /// Whether the edition forbids the charge because the regiment is broken.
    pub forbidden: bool,
    side: &'static str,
    rules: SpecialRules,
    /// The least that the die must add.
    target: Target,
    /// The rule that replaces the die with a fixed number of inches, and that number.
    fixed: Option<(&'static str, i32)>,
    inspires: bool,
}

impl ChargeRoll {
    pub fn check(
        charger: &Checked,
        side: &'static str,
        distance: Inches,
        edition: &Edition,
        findings: &mut Findings,
    ) -> Option<Self> {
        let charger = &charger.on(Occasion::alone(Action::Charge), edition, findings);
        let march =
            charger.characteristic(Stat::March, "March", findings.need(charger.profile.march, &charger.at, "march")?);
        let (rules, broken) = (charger.rules.acting_in(Action::Charge), charger.is_broken());
        // A die is whole, so it covers a fraction exactly when it covers the next whole inch.
        let target = Target::at_least("whole inches to cover", distance.0.ceil() as i32)
            .less(&march)
            .plus("broken", if broken { -edition.broken_charge_modifier } else { 0 });
        let fixed = match &rules {
            rules if rules.has(Rule::Juggernaut) => Some(("Juggernaut", 5)),
            rules if rules.has(Rule::Phalanx) && edition.phalanx_fixes_charge => Some(("Phalanx", 3)),
            _ => None,
        };
        let inspires = !rules.has(Rule::Automaton) && !charger.profile.declined_duel;
        Some(Self { distance, forbidden: broken && !edition.broken_can_charge, side, rules, target, fixed, inspires })
    }

    /// How far a failed charge moves, or `None` for a success.
    pub fn falls_short(&self, dice: &mut Dice) -> Step<Option<i32>> {
        let short = self.roll(dice)?;
        dice.tell(|| Entry::new("move", self.side, self.result(short)))?;
        Ok(short)
    }

    fn roll(&self, dice: &mut Dice) -> Step<Option<i32>> {
        self.rules.rely(dice);
        let entry =
            || Entry::against("charge", self.side, format!("A charge of {} needs", self.distance), &self.target);
        if let Some((rule, inches)) = self.fixed {
            dice.tell(|| Entry { text: format!("{}; {rule} gives {inches} with no die", entry().text), ..entry() })?;
            return Ok((!self.target.passes(inches)).then_some(0));
        }
        let again = self.rules.first_of(&[Rule::Unstoppable, Rule::StandardBearer]);
        let die = d(6, |face| Reading::test(self.target.passes(face), "success", "fail").with(face))
            .reroll(|face| again.filter(|_| !self.target.passes(face)).map(Reroll::Each));
        let face = dice.one(&die, || {
            let note = again.map(|rule| format!(", re-rolling a failure ({rule})"));
            Entry { text: entry().text + &note.unwrap_or_default(), ..entry() }
        })?;
        dice.conclude(|_| format!("rolled {}", face.value));
        Ok((face.successes == 0).then_some(face.value))
    }

    pub fn result(&self, short: Option<i32>) -> String {
        match short {
            None if self.inspires => format!("The charge succeeds: it moves {} and is Inspired", self.distance),
            None => format!("The charge succeeds: it moves {}", self.distance),
            Some(inches) => format!("The charge fails: it moves {inches}\" and its activation ends"),
        }
    }

    /// The charger after a success.
    pub fn arrived(&self, charger: &Regiment) -> Regiment {
        Regiment { charged: true, inspired: self.inspires, ..charger.clone() }
    }
}
