//! The input: a regiment's profile, the other forms that it may be sent in, its special rules, and its checking.

mod action;
mod check;
mod checked;
mod choices;
mod effects;
mod joined;
mod kept;
mod keys;
mod layouts;
mod line;
mod profile;
mod roster;
mod rule_list;
mod rule_table;
mod rule_text;
mod scene;
mod special_rules;
mod stored_rule;
mod strength;
mod vocabulary;

pub use action::Action;
pub use checked::Checked;
pub use layouts::REGIMENT_LAYOUTS;
pub use profile::{ATTACKER_AFTER, Class, DEFENDER_AFTER, Facing, REGIMENT_AFTER, Regiment, Type};
pub use roster::OWN;
pub use rule_table::{RULEBOOK, Rule};
pub use scene::{Occasion, Reach};
pub use special_rules::SpecialRules;
pub use strength::{Condition, Strength};
pub use vocabulary::Stat;
