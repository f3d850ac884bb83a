//! The names that both an edition's parameters and a unit's input use.

pub mod morale;
pub mod reaction;
pub mod rule_table;
pub mod troop_type;
