//! Warhammer. What differs between 8th edition and The Old World is in [`edition::Edition`].
//!
//! Imports run one way: `procedures`, `combat`, `unit`, `edition`, `terms`.

mod combat;
mod edition;
mod procedures;
mod terms;
mod unit;

use super::Game;

pub fn game() -> Game {
    Game::new::<edition::Edition>("warhammer", 1, procedures::all())
        .with_special_rules(terms::rule_table::catalogue())
        .with_failures(&["miss", "fail", "unsaved", "lost", "falls_short", "breaks"])
}
