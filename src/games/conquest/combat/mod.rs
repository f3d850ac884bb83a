//! What the procedures share. From the smallest part to the largest: single rolls such as `to_hit` and `defence`, the
//! `attack_sequence` against one target, an `attack_action` against all targets, and `opponents` that act in turn.

pub mod attack_action;
pub mod attack_sequence;
pub mod casualties;
pub mod charge_roll;
pub mod contact;
pub mod damage;
pub mod decay_roll;
pub mod defence;
pub mod hits_back;
pub mod matchup;
pub mod melee_input;
pub mod morale;
pub mod opponents;
pub mod refusal;
pub mod round;
pub mod shots;
pub mod strikes;
pub mod sum;
pub mod to_hit;
