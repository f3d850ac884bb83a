//! Warhammer 40,000. What differs between its editions is in [`edition::Edition`], and in their rules' rows.
//!
//! Imports run one way: `procedures`, `combat`, `unit`, `edition`, `terms`.

mod combat;
mod edition;
mod procedures;
mod showing;
mod terms;
mod unit;

use super::datasheet::after_a_fight;
use super::{Game, UnitKind};

pub fn game() -> Game {
    Game::new::<edition::Edition>("warhammer-40k", 1, procedures::all())
        .with_rules(terms::RULEBOOK.clone())
        .with_showing(showing::SHOWING)
        .with_units(vec![UnitKind::of::<unit::Unit>()])
        .with_next(after_a_fight)
        .with_failures(&["miss", "fail", "unsaved", "lost"])
}
