//! Warhammer Age of Sigmar. The numbers that each General's Handbook reissues are in [`edition::Edition`].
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
    Game::new::<edition::Edition>("age-of-sigmar", 1, procedures::all())
        .with_rules(terms::RULEBOOK.clone())
        .with_showing(showing::SHOWING)
        .with_units(vec![UnitKind::of::<unit::Unit>()])
        .with_next(after_a_fight)
        .with_failures(&["miss", "fail", "unsaved", "unwarded"])
        .without(&[(
            "morale-check",
            "The game has no morale test. To heal a unit or bring back its models, use `rally`.",
        )])
}
