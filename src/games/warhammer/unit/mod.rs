//! A unit: its input, how that is checked, and the checked form that the rules read.

pub mod amount;
pub mod checked;
pub mod commanders;
pub mod equipment;
pub mod formation;
pub mod profile;
pub mod special_rules;
