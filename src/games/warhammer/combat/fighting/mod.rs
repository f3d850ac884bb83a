//! A round of close combat.
//!
//! A [`Combat`] is all that the units' rules decide before any dice. A [`Fight`] is one round of it, from the losses that
//! the units start it with, so the rounds of an engagement can share a `Combat`.

mod attack_group;
mod blows;
mod challenge;
mod combat;
mod combat_result;
mod fight;
mod fighting_ranks;
mod losses;
mod moods;
mod reckoning;
mod round;
mod rounds;
mod score;
mod setup;
mod striker;

pub use challenge::Challenge;
pub use combat::{ATTACKER, Combat, DEFENDER};
pub use combat_result::{LOST_BY, SCORES, WINNER, Winner};
pub use fight::{Fight, Memo};
pub use round::{CASUALTIES, Ending, POINTS, Round, WOUNDS};
pub use rounds::{Fought, Opponents, Pair, Rounds};
pub use setup::{contacts, first_round, need_to_fight};
