//! The names that both an edition's parameters and a unit's input use.

mod facts;
mod morale;
mod position;
mod reaction;
mod stats;
mod troop_type;

pub use facts::{During, SituationFact, UnitFact, vocabulary};
pub use morale::{BreakReroll, Cause, MoraleResult, Purpose};
pub use position::{Facing, FormationKind, Role};
pub use reaction::{Reaction, Stance};
pub use stats::Stat;
pub use troop_type::{Category, TroopType, Troops};
