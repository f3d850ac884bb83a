//! The names that both an edition's parameters and a unit's input use.

mod morale;
mod reaction;
pub mod rule_table;
mod troop_type;

pub use morale::{BreakReroll, Cause, MoraleResult, Purpose};
pub use reaction::{Reaction, Stance};
pub use rule_table::{NO_EFFECT, NOT_APPLIED, Row, Rule, TABLE, Takes};
pub use troop_type::{TroopType, Troops};
