//! A unit: its input, how that is checked, and the checked form that the rules read.

mod amount;
mod checked;
mod commanders;
mod equipment;
mod formation;
mod profile;
mod special_rules;

pub use amount::Amount;
pub use checked::{CheckedUnit, IN_THIS_RULESET, notice_ignored, troop_row};
pub use equipment::{Armour, MissileWeapon, Weapon};
pub use formation::{Facing, Formation};
pub use profile::Unit;
pub use special_rules::SpecialRules;
