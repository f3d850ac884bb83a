//! Warhammer. What differs between 8th edition and The Old World is in [`edition::Edition`], and in their rules' rows.
//!
//! Imports run one way: `procedures`, `combat`, `unit`, `edition`, `terms`.

mod combat;
mod edition;
mod next;
mod procedures;
mod showing;
mod terms;
mod unit;

use super::{Game, Rulebook, UnitKind};

pub fn game() -> Game {
    let rows = toml::from_str(include_str!("rules.toml")).expect("the game's own rules are TOML");
    Game::new::<edition::Edition>("warhammer", 2, procedures::all())
        .with_rules(Rulebook::of_game(terms::vocabulary(), [], &rows))
        .with_showing(showing::SHOWING)
        .with_units(vec![UnitKind::of::<unit::Unit>()])
        .with_next(next::after)
        .with_failures(&["miss", "fail", "unsaved", "lost", "falls_short", "breaks", "misfire", "miscast"])
}
