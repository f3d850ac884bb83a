//! Clash of Armor. It rolls only d10s, and a low roll is usually best. We lack its charts: see [`charts`].
//!
//! Imports run one way: `procedures`, `combat`, `input`, `charts`.

mod charts;
mod combat;
mod input;
mod kept;
mod procedures;
mod showing;

use super::{Game, UnitKind};

pub fn game() -> Game {
    let units = vec![UnitKind::of::<input::Element>(), UnitKind::of::<input::Stand>()];
    Game::new::<charts::Charts>("clash-of-armor", 2, procedures::all())
        .with_showing(showing::SHOWING)
        .with_units(units)
        .with_failures(&[
            "fail",
            "no_hit",
            "stopped",
            "broken",
            "routed",
            "stays_broken",
            "no_change",
            "hit_permanent",
            "attacker_1_hit",
            "attacker_2_hits",
            "attacker_routs",
        ])
}
