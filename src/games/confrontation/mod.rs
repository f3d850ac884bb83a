//! Confrontation. Every die is a d6, high is good, and distances are centimetres.
//!
//! Imports run one way: `procedures` to `combat` to `charts` to `wound_chart` to `fighter`.

mod charts;
mod combat;
mod fighter;
mod kept;
mod procedures;
mod showing;
mod wound_chart;

use super::{Game, UnitKind};

pub fn game() -> Game {
    Game::new::<charts::Charts>("confrontation", 1, procedures::all())
        .with_showing(showing::SHOWING)
        .with_units(vec![UnitKind::of::<fighter::Fighter>()])
        .with_failures(&["fails", "short"])
}
