//! Decay: a regiment wounds itself when its activation ends.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::action::Action;
use super::casualties::{BROKEN, DESTROYED, STANDS_LOST, Strength};
use super::checked::Checked;
use super::edition::Edition;
use super::regiment::{REGIMENT_AFTER, Regiment};
use super::rule_table::Rule;
use super::special_rules::SpecialRules;
use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, Target, d};
use crate::games::definition::Definition;
use crate::games::side::Side;
use crate::input::{Findings, Layout};
use crate::words::count;

const WOUNDS: Field<i32> = Field::scalar("wounds", "Wounds from Decay. They cause no morale test.");

/// The dice of Decay, by themselves or in an engagement.
pub struct Rot {
    side: &'static str,
    strength: Strength,
    x: i32,
    rules: SpecialRules,
}

impl Rot {
    pub fn check(regiment: &Checked, side: &'static str, findings: &mut Findings) -> Option<Self> {
        let (strength, x) = (regiment.need_strength(findings), regiment.need_count(Rule::Decay, findings));
        Some(Self { side, strength: strength?, x: x?, rules: regiment.rules.acting_in(Action::Decay) })
    }

    /// Gives the wounds.
    pub fn roll(&self, dice: &mut Dice) -> Step<i32> {
        self.rules.rely(dice);
        let (stands, target) = (self.strength.after(0).stands, Target::at_least("always", 5));
        let die = d(6, |face| Reading::test(!target.passes(face), "safe", "wound"));
        let safe = dice.pool(&die, stands * self.x, 0, || {
            let subject = format!("{} × Decay {}, each die wounding on", count(stands, "stand"), self.x);
            Entry::against("decay", self.side, subject, &target)
        })?;
        let wounds = stands * self.x - safe;
        dice.conclude(|_| count(wounds, "wound"));
        dice.tell(|| self.strength.entry("casualties", self.side, 0, wounds))?;
        Ok(wounds)
    }
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct DecayInput {
    /// Needs `stands` and `wounds`. Without Decay it rolls nothing.
    regiment: Regiment,
}

pub struct Decay {
    regiment: Checked,
    rot: Rot,
}

impl Definition for Decay {
    type Charts = Edition;
    type Input = DecayInput;

    const NAME: &str = "decay";
    const SUMMARY: &str = "A regiment ends its activation by rolling for Decay";
    const OUTCOME: &[Column] =
        &[WOUNDS.column, STANDS_LOST.column, BROKEN.column, DESTROYED.column, REGIMENT_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("regiment")];
    const HEADLINE: &[&str] = &["wounds", "stands_lost"];
    const LAYOUTS: &[Layout] = super::layouts::LAYOUTS;

    fn example() -> Value {
        json!({"regiment": {"stands": 4, "wounds": 4, "special_rules": ["Decay (3)"]}})
    }

    fn check(input: &mut DecayInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let regiment = input.regiment.check("/input/regiment", edition, findings);
        Some(Self { rot: Rot::check(&regiment, "regiment", findings)?, regiment })
    }
}

impl Procedure for Decay {
    fn run(&self, flow: Flow<()>) {
        let strength = self.rot.strength;
        let flow = flow.step(|(), dice| self.rot.roll(dice)).report(WOUNDS, |&wounds| wounds);
        strength
            .report(flow, |&wounds| wounds)
            .show(REGIMENT_AFTER, |&wounds| self.regiment.after(strength.after(wounds)))
            .summarise(|&wounds, _| format!("{}: {}", count(wounds, "wound"), strength.summary(wounds)));
    }
}
