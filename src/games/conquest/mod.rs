//! Conquest: The Last Argument of Kings. What differs between editions is in [`edition::Edition`].

mod action;
mod assault;
mod attack;
mod aura_of_death;
mod casualties;
mod charge;
mod charge_test;
mod checked;
mod clash;
mod contact;
mod count;
mod damage;
mod decay;
mod defence;
mod duel;
mod edition;
mod engagement;
mod fight;
mod hits_back;
mod impact;
mod layouts;
mod line;
mod melee;
mod morale;
mod morale_check;
mod new_round;
mod overrun;
mod rally;
mod refusal;
mod regiment;
mod reinforcements;
mod round;
mod rule_list;
mod rule_table;
mod rule_text;
mod shots;
mod special_rules;
mod spell;
mod strikes;
mod supremacy;
mod to_hit;
mod trample;
mod volley;

use super::{Game, Resolution};

pub fn game() -> Game {
    let resolutions = vec![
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
    ];
    Game::new::<edition::Edition>("conquest", 1, resolutions)
        .with_special_rules(rule_table::catalogue())
        .with_failures(&["miss", "fail", "wound", "two_wounds", "waits"])
}
