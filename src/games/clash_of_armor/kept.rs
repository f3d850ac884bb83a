//! An element or a stand from one roll to the next.

use std::sync::Arc;

use super::charts::Charts;
use super::input::{Element, Stand};
use crate::games::units::{ALONE, Kept, flags};
use crate::input::Findings;
use crate::words::some;

impl Kept for Element {
    type Charts = Charts;

    const STATES: &[&str] = &["engaged", "actions_taken"];
    const CIRCUMSTANCES: &[&str] = &[];
    const BONUSES: &[&str] = &[];

    fn check_alone(&mut self, _: &Arc<Charts>, findings: &mut Findings) {
        self.check(ALONE, findings);
    }

    /// Its reactions in the enemy's round count against its own next one. A round in which it acted was its own.
    fn in_the_next_round(mut self, _: &Arc<Charts>) -> Self {
        if self.failed_own_initiative || self.actions_taken.iter().any(|action| !action.is_reaction()) {
            self.actions_taken.clear();
        }
        Self { failed_own_initiative: false, ..self }
    }

    fn standing(&self) -> Vec<String> {
        if self.is_eliminated() {
            return vec!["eliminated".into()];
        }
        let counts = [some(self.hits, "hit"), format!("fatigue {}", self.fatigue)];
        counts
            .into_iter()
            .chain(flags([(self.broken, "broken"), (self.suppressed, "suppressed"), (self.engaged, "engaged")]))
            .collect()
    }
}

impl Kept for Stand {
    type Charts = Charts;

    const STATES: &[&str] = &[];
    /// Its fire value and its penetration depend on the range.
    #[rustfmt::skip]
    const CIRCUMSTANCES: &[&str] = &[
        "movement_spent", "smoke", "moving", "aspect", "suppression_fire", "support_fire", "fire_value", "penetration",
    ];
    const BONUSES: &[&str] = &["casualty_modifier"];
    const LEAVES_ITS_LIST: bool = true;

    fn in_the_next_round(self, _: &Arc<Charts>) -> Self {
        self
    }

    fn standing(&self) -> Vec<String> {
        [some(self.hits, "hit")].into_iter().chain(flags([(self.suppressed, "suppressed")])).collect()
    }
}
