//! A fighter from one roll to the next.

use std::sync::Arc;

use super::charts::Charts;
use super::fighter::{FIGHTER_LAYOUT, Fighter};
use crate::games::units::{Kept, flags};
use crate::input::Layout;

impl Kept for Fighter {
    type Charts = Charts;

    const LAYOUTS: &[Layout] = &[FIGHTER_LAYOUT];
    const STATES: &[&str] = &["enemies_in_contact", "this_round"];
    const CIRCUMSTANCES: &[&str] = &["tactics"];
    const BONUSES: &[&str] = &[];

    fn in_the_next_round(self, _: &Arc<Charts>) -> Self {
        self.in_new_round()
    }

    fn standing(&self) -> Vec<String> {
        flags([(true, self.wound.words()), (self.routed, "routed"), (self.is_engaged(), "engaged")]).collect()
    }
}
