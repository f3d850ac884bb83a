//! Clash of Armor. It rolls only d10s, and a low roll is usually best. Its charts are not public: see [`charts`].
//!
//! Imports run one way: `procedures`, `combat`, `input`, `charts`.

mod charts;
mod combat;
mod input;
mod procedures;

use self::procedures::{activation_roll, clash, fire, formation_morale, morale_check, overrun, rally, recovery};
use super::{Game, Resolution};

pub fn game() -> Game {
    let resolutions = vec![
        Resolution::of::<activation_roll::ActivationRoll>(),
        Resolution::of::<overrun::Overrun>(),
        Resolution::of::<clash::Clash>(),
        Resolution::of::<morale_check::MoraleCheck>(),
        Resolution::of::<fire::Fire>(),
        Resolution::of::<rally::Rally>(),
        Resolution::of::<recovery::Recovery>(),
        Resolution::of::<formation_morale::FormationMorale>(),
    ];
    Game::new::<charts::Charts>("clash-of-armor", 1, resolutions).with_failures(&[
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
