//! A unit's shots, in its own turn or at a charger.

mod aftermath;
mod aim;
mod artillery;
mod salvo;
mod volley;

pub use aftermath::{AFTERMATH, Harm, Victim};
pub use aim::{Aim, Cover, Template};
pub use artillery::{Discharge, Misfire};
pub use volley::{Tally, Volley};
