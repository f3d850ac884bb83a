//! One file for each resolution, named for it.

pub mod aura_of_death;
pub mod charge_test;
pub mod clash;
pub mod decay;
pub mod duel;
pub mod engagement;
pub mod impact;
pub mod morale_check;
pub mod new_round;
pub mod overrun;
pub mod rally;
pub mod reinforcements;
pub mod spell;
pub mod supremacy;
pub mod trample;
pub mod volley;
