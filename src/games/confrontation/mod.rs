//! Confrontation. Every die is a d6, high is good, and distances are centimetres.
//!
//! Imports run one way: `procedures` to `combat` to `charts` to `wound_chart` to `fighter`.

mod charts;
mod combat;
mod fighter;
mod procedures;
mod wound_chart;

use super::{Game, Resolution};

pub fn game() -> Game {
    let resolutions = vec![
        Resolution::of::<procedures::activation_roll::ActivationRoll>(),
        Resolution::of::<procedures::activation::Activation>(),
        Resolution::of::<procedures::charge_test::ChargeTest>(),
        Resolution::of::<procedures::disengage::Disengage>(),
        Resolution::of::<procedures::morale_check::MoraleCheck>(),
        Resolution::of::<procedures::clash::Clash>(),
        Resolution::of::<procedures::damage::Damage>(),
    ];
    Game::new::<charts::Charts>("confrontation", 1, resolutions).with_failures(&["fails", "short"])
}
