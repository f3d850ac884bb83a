//! The moves that dice decide: a charge with its reaction, and a retreat with its pursuit.

mod charge_roll;
mod declared_reaction;
mod pursuit;
mod whole_charge;

pub use charge_roll::{AFRAID, CHARGER_AFTER, Charge, ChargeMove, MOVED, SUCCESS, TargetMove};
pub use declared_reaction::Command;
pub use pursuit::{Chase, Pursuer, Retreat};
pub use whole_charge::{Declaration, Progress, WholeCharge};
