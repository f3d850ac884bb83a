//! Confrontation. Every die is a d6, high is good, and distances are centimetres.

mod actions;
mod activation;
mod activation_roll;
mod attack;
mod blow;
mod bout;
mod cards;
mod centimetres;
mod characteristic_test;
mod charge_input;
mod charge_test;
mod charts;
mod clash;
mod combat;
mod combatant;
mod damage;
mod disengage;
mod fear;
mod fighter;
mod initiative;
mod morale_check;
mod rating;
mod refusal;
mod wounds;

use super::{Game, Resolution};

pub fn game() -> Game {
    let resolutions = vec![
        Resolution::of::<activation_roll::ActivationRoll>(),
        Resolution::of::<activation::Activation>(),
        Resolution::of::<charge_test::ChargeTest>(),
        Resolution::of::<disengage::Disengage>(),
        Resolution::of::<morale_check::MoraleCheck>(),
        Resolution::of::<clash::Clash>(),
        Resolution::of::<damage::Damage>(),
    ];
    Game::new::<charts::Charts>("confrontation", 1, resolutions).with_failures(&["fails", "short"])
}
