//! Warhammer. What differs between 8th edition and The Old World is in [`edition::Edition`].
//!
//! Imports run one way: `procedures`, `combat`, `unit`, `edition`, `terms`.

mod combat;
mod edition;
mod procedures;
mod terms;
mod unit;

use self::procedures::{charge_reaction, charge_test, clash, morale_check, overrun, pursuit};
use super::{Game, Resolution};

pub fn game() -> Game {
    let resolutions = vec![
        Resolution::of::<clash::Clash>(),
        Resolution::of::<charge_test::ChargeTest>(),
        Resolution::of::<charge_reaction::ChargeReaction>(),
        Resolution::of::<morale_check::MoraleCheck>(),
        Resolution::of::<pursuit::Pursuit>(),
        Resolution::of::<overrun::Overrun>(),
    ];
    Game::new::<edition::Edition>("warhammer", 1, resolutions)
        .with_special_rules(terms::rule_table::catalogue())
        .with_failures(&["miss", "fail", "unsaved", "lost", "falls_short", "breaks"])
}
