//! What the service answers with: a roll's record, odds, a problem, and the Discord message that may go with them.

mod estimate;
pub mod matchups;
pub mod message;
mod problem;
mod record;
mod units;

pub use estimate::{Estimate, EventOdds};
pub use problem::{Answer, Code, Problem};
pub use record::{Echo, Odds, Record, RulesetStamp, Source, Turn};
pub use units::{Enrolled, NextRoll, UsedUnit};
