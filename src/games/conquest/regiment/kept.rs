//! A regiment from one roll to the next.

use std::sync::Arc;

use super::checked::Checked;
use super::layouts::REGIMENT_LAYOUTS;
use super::profile::Regiment;
use super::strength::Condition;
use crate::games::conquest::edition::Edition;
use crate::games::units::{ALONE, Kept, flags};
use crate::input::{Findings, Layout};
use crate::words::count;

impl Checked {
    /// The regiment at the start of the next round.
    pub fn begin_a_round(self, edition: &Edition) -> Regiment {
        let next = self.profile.clone().in_a_new_round().without_active(|_| true);
        let Some(stands) = next.all_stands() else { return next };
        let condition = match self.is_destroyed() {
            true => Condition::DESTROYED,
            false => {
                Condition { stands, wounds_taken: next.wounds_taken, broken: self.is_broken(), ..Condition::default() }
            }
        };
        let break_point = condition.next_break_point(self.break_point, edition);
        Self { profile: next, break_point, ..self }.after(condition)
    }
}

impl Kept for Regiment {
    type Charts = Edition;

    const LAYOUTS: &[Layout] = REGIMENT_LAYOUTS;
    const STATES: &[&str] = &["active_rules", "inspired", "charged", "hindered", "flanked", "declined_duel"];
    const CIRCUMSTANCES: &[&str] = &["engaged_stands"];
    const BONUSES: &[&str] = &["extra_strikes"];
    const DERIVED: &[&str] = &["engaged_stands", "starting_stands", "stands_at_round_start", "stands_when_broken"];

    fn check_alone(&mut self, edition: &Arc<Edition>, findings: &mut Findings) {
        self.check(ALONE, edition, findings);
    }

    fn in_the_next_round(mut self, edition: &Arc<Edition>) -> Self {
        self.check(ALONE, edition, &mut Findings::default()).begin_a_round(edition)
    }

    fn standing(&self) -> Vec<String> {
        if self.destroyed {
            return vec!["destroyed".into()];
        }
        let counts = [
            self.all_stands().map(|stands| count(stands, "stand")),
            (self.wounds_taken > 0).then(|| format!("{} taken", count(self.wounds_taken, "wound"))),
        ];
        let states = [
            (self.broken, "broken"),
            (self.charged, "charged"),
            (self.inspired, "inspired"),
            (self.flanked, "flanked"),
        ];
        counts.into_iter().flatten().chain(flags(states)).collect()
    }
}
