//! Conquest: The Last Argument of Kings.
//!
//! Imports run one way: `procedures` to `combat` to `regiment` to `edition`, which holds what differs between editions.

mod combat;
mod edition;
mod next;
mod procedures;
mod regiment;
mod showing;

use super::{Game, UnitKind};

pub fn game() -> Game {
    Game::new::<edition::Edition>("conquest", 2, procedures::all())
        .with_rules(regiment::RULEBOOK.clone())
        .with_showing(showing::SHOWING)
        .with_units(vec![UnitKind::of::<regiment::Regiment>()])
        .with_next(next::after)
        .with_failures(&["miss", "fail", "wound", "two_wounds", "waits"])
}
