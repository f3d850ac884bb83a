//! Clash of Armor. It rolls only d10s, and wants them low. Its charts are not public: see [`charts`].

mod activation_input;
mod activation_roll;
mod charts;
mod clash;
mod close_assault;
mod element;
mod fire;
mod formation_morale;
mod morale_check;
mod overrun;
mod rally;
mod recovery;
mod shot;
mod stand;
mod vehicle_melee;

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
