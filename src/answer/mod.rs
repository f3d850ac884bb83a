//! What the service answers with: a roll's record, odds, a problem, and the Discord message that may go with them.

pub mod message;
mod problem;
mod record;

pub use problem::{Answer, Code, Problem};
pub use record::{Echo, Odds, Record, RulesetStamp, Source, Turn};
