//! The re-rolls that special rules give to one roll.

use crate::engine::Reroll;
use crate::games::rules::Changes;
use crate::games::warhammer::terms::Stat;

/// Each field names the rule that re-rolls those dice.
#[derive(Clone, Default)]
pub struct Rerolls {
    pub failures: Option<String>,
    ones: Option<String>,
    sixes: Option<String>,
}

impl Rerolls {
    /// The flags are for failures, natural 1s and natural 6s.
    pub fn new(changes: &Changes, flags: [Option<Stat>; 3]) -> Self {
        let [failures, ones, sixes] = flags.map(|flag| changes.rule(flag?).map(String::from));
        Self { failures, ones, sixes }
    }

    pub fn of(&self, face: i32, passes: bool) -> Option<Reroll<'_>> {
        let rules = [(&self.failures, !passes), (&self.ones, face == 1), (&self.sixes, face == 6)];
        rules.into_iter().find_map(|(rule, applies)| rule.as_deref().filter(|_| applies)).map(Reroll::Each)
    }

    /// For the trail. `failures` is what this roll calls them.
    pub fn words(&self, failures: &str) -> String {
        let ones = self.ones.as_ref().filter(|_| self.failures.is_none());
        let rules = [(failures, self.failures.as_ref()), ("1s", ones), ("6s", self.sixes.as_ref())];
        rules.into_iter().filter_map(|(dice, rule)| Some(format!(", re-rolling {dice} ({})", rule?))).collect()
    }
}
