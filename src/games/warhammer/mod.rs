//! Warhammer. What differs between 8th edition and The Old World is in [`edition::Edition`].

mod amount;
mod attacks;
mod break_test;
mod charge;
mod charge_reaction;
mod charge_test;
mod checked;
mod clash;
mod clash_input;
mod damage;
mod edition;
mod fight;
mod group;
mod kit;
mod leadership;
mod morale_check;
mod overrun;
mod panic;
mod pursuit;
mod reaction;
mod reaction_input;
mod refusal;
mod roll;
mod rule_table;
mod saves;
mod score;
mod shooting;
mod special_rules;
mod strike;
mod to_hit;
mod to_wound;
mod troops;
mod unit;

use super::{Game, Resolution};

pub fn game() -> Game {
    let resolutions = vec![
        Resolution::of::<clash::Clash>(),
        Resolution::of::<charge_test::ChargeTest>(),
        Resolution::of::<charge_reaction::ChargeReaction>(),
        Resolution::of::<morale_check::MoraleCheck>(),
        Resolution::of::<pursuit::Pursuit>(),
        Resolution::of::<overrun::Overrun>(),
    ];
    Game::new::<edition::Edition>("warhammer", 1, resolutions)
        .with_special_rules(rule_table::catalogue())
        .with_failures(&["miss", "fail", "unsaved", "falls_short", "breaks"])
}
