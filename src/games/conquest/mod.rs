//! Conquest: The Last Argument of Kings.
//!
//! Imports run one way: `procedures` to `combat` to `regiment` to `edition`, which holds what differs between editions.

mod combat;
mod edition;
mod procedures;
mod regiment;

use super::{Game, Resolution};

pub fn game() -> Game {
    let resolutions = vec![
        Resolution::of::<procedures::clash::Clash>(),
        Resolution::of::<procedures::impact::Impact>(),
        Resolution::of::<procedures::overrun::Overrun>(),
        Resolution::of::<procedures::volley::Volley>(),
        Resolution::of::<procedures::charge_test::ChargeTest>(),
        Resolution::of::<procedures::morale_check::MoraleCheck>(),
        Resolution::of::<procedures::engagement::Engagement>(),
        Resolution::of::<procedures::reinforcements::Reinforcements>(),
        Resolution::of::<procedures::supremacy::Supremacy>(),
        Resolution::of::<procedures::duel::Duel>(),
        Resolution::of::<procedures::spell::Spell>(),
        Resolution::of::<procedures::rally::Rally>(),
        Resolution::of::<procedures::trample::Trample>(),
        Resolution::of::<procedures::aura_of_death::AuraOfDeath>(),
        Resolution::of::<procedures::decay::Decay>(),
        Resolution::of::<procedures::new_round::NewRound>(),
    ];
    Game::new::<edition::Edition>("conquest", 1, resolutions)
        .with_special_rules(regiment::catalogue())
        .with_failures(&["miss", "fail", "wound", "two_wounds", "waits"])
}
