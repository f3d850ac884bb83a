//! The rules that the procedures are built from: tests, damage rolls, the exchanges of a combat, and what is forbidden.

pub mod action_checks;
pub mod attack;
pub mod cards;
pub mod characteristic;
pub mod characteristic_test;
pub mod charge_input;
pub mod combatant;
pub mod damage_roll;
pub mod exchanges;
pub mod fear;
pub mod initiative;
pub mod refusal;
pub mod state;
