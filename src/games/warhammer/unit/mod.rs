//! A unit: its input and the other forms that it may be sent in, its checking, and the checked form that the rules read.

mod after;
mod arms;
mod check;
mod checked;
mod commanders;
mod condition;
mod effects;
mod equipment;
mod facts;
mod formation;
mod kept;
mod layouts;
mod line;
mod model;
mod muster;
mod profile;
mod roles;
mod rows;
mod rule_list;
mod scene;

pub use check::{IN_THIS_RULESET, notice_ignored, troop_row};
pub use checked::CheckedUnit;
pub use condition::{Condition, Lost, MOST_CHARACTERS, Status};
pub use equipment::Armour;
pub use formation::Formation;
pub use layouts::{LAYOUTS, unit_layout};
pub use profile::Unit;
pub use rule_list::read_list;
pub use scene::{Hit, Mood, Occasion, View};
