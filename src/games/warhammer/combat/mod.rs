//! The rules that procedures are built from. Each folder uses only those that are named before it here.

mod refusal;
mod two_dice;

pub mod wounds;

pub mod morale;

pub mod shooting;

pub mod casting;

pub mod charges;

pub mod fighting;

pub use refusal::Refusal;
pub use two_dice::{Rolled, TwoDice};
