//! Evidence that a result is real: signed receipts, matches with their logs, and the checking of both.

pub mod matches;
pub mod receipts;
pub mod verify;
