//! The rules that procedures are built from: charges and reactions, fighting and shooting, and Leadership tests.

pub mod attack_group;
pub mod break_test;
pub mod challenge;
pub mod charge_roll;
pub mod combat_result;
pub mod damage;
pub mod declared_reaction;
pub mod fight;
pub mod fighting_ranks;
pub mod hits;
pub mod leadership_test;
pub mod loss;
pub mod panic_and_rally;
pub mod refusal;
pub mod saves;
pub mod stand_and_shoot;
pub mod to_hit;
pub mod to_wound;
pub mod two_dice;
pub mod wounding;
