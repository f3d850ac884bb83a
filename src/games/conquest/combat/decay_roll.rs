//! The Decay roll, by itself or in an engagement.

use crate::engine::{Dice, Entry, Reading, Step, Target, d};
use crate::games::conquest::regiment::{Action, Checked, Rule, SpecialRules, Strength};
use crate::input::Findings;
use crate::words::count;

pub struct DecayRoll {
    side: &'static str,
    pub strength: Strength,
    x: i32,
    rules: SpecialRules,
}

impl DecayRoll {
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
