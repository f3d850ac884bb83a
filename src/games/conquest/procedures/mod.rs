//! One file for each resolution, named for it.

mod aura_of_death;
mod charge_test;
mod clash;
mod decay;
mod duel;
mod engagement;
mod impact;
mod morale_check;
mod new_round;
mod overrun;
mod rally;
mod reinforcements;
mod spell;
mod supremacy;
mod trample;
mod volley;

use crate::games::Resolution;

/// In the catalogue's order.
pub fn all() -> Vec<Resolution> {
    vec![
        Resolution::of::<clash::Clash>(),
        Resolution::of::<impact::Impact>(),
        Resolution::of::<overrun::Overrun>(),
        Resolution::of::<volley::Volley>(),
        Resolution::of::<charge_test::ChargeTest>(),
        Resolution::of::<morale_check::MoraleCheck>(),
        Resolution::of::<engagement::Engagement>(),
        Resolution::of::<reinforcements::Reinforcements>(),
        Resolution::of::<supremacy::Supremacy>(),
        Resolution::of::<duel::Duel>(),
        Resolution::of::<spell::Spell>(),
        Resolution::of::<rally::Rally>(),
        Resolution::of::<trample::Trample>(),
        Resolution::of::<aura_of_death::AuraOfDeath>(),
        Resolution::of::<decay::Decay>(),
        Resolution::of::<new_round::NewRound>(),
    ]
}
