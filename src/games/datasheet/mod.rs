//! What Warhammer 40,000 and Age of Sigmar share: units whose weapons have profiles of their own, and the rolls that
//! those weapons make. A datasheet is a warscroll in Age of Sigmar.

mod abilities;
mod amount;
mod bearers;
mod dice_sum;
mod fighter;
mod line;
mod next;
mod player;
mod printed;
mod test;

pub use abilities::{Keywords, activate, is_aimed_at, read_abilities, rule_names, with_its_number_first};
pub use amount::roll_amount;
pub use bearers::{Borne, weapons_left};
pub use dice_sum::DiceSum;
pub use fighter::{FIRST, Fighter};
pub use line::Grammar;
pub use next::after_a_fight;
pub use player::{PLAYERS, Player};
pub use printed::{Cell, DiceText, Heading, members};
pub use test::{Rerolls, Test, capped, modified, terms_of};
