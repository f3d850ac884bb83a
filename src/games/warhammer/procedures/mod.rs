//! One file for each resolution: its input, its outcome and its steps.

mod charge_reaction;
mod charge_test;
mod clash;
mod engagement;
mod morale_check;
mod overrun;
mod pursuit;
mod shoot;
mod spell;

use crate::games::Resolution;

/// In the catalogue's order.
pub fn all() -> Vec<Resolution> {
    vec![
        Resolution::of::<clash::Clash>(),
        Resolution::of::<charge_test::ChargeTest>(),
        Resolution::of::<charge_reaction::ChargeReaction>(),
        Resolution::of::<morale_check::MoraleCheck>(),
        Resolution::of::<pursuit::Pursuit>(),
        Resolution::of::<overrun::Overrun>(),
        Resolution::of::<shoot::Shoot>(),
        Resolution::of::<spell::Spell>(),
        Resolution::of::<engagement::Engagement>(),
    ]
}
