//! The input: a regiment's profile, the other forms that it may be sent in, its special rules, and its checking.

mod action;
mod check;
mod checked;
mod effects;
mod layouts;
mod line;
mod profile;
mod rule_list;
mod rule_table;
mod rule_text;
mod special_rules;
mod strength;
mod vocabulary;

pub use action::Action;
pub use checked::Checked;
pub use effects::Occasion;
pub use layouts::REGIMENT_LAYOUT;
pub use profile::{ATTACKER_AFTER, Class, DEFENDER_AFTER, Facing, REGIMENT_AFTER, Regiment, Type};
pub use rule_table::{RULEBOOK, Rule};
pub use special_rules::SpecialRules;
pub use strength::{Condition, Strength};
pub use vocabulary::Stat;
