//! A game is a table of resolutions, written in Rust or in a script. Its numbers and charts come from a ruleset.

mod age_of_sigmar;
mod amount;
mod any_dice;
mod basis;
mod clash_of_armor;
mod confrontation;
mod conquest;
mod datasheet;
mod definition;
mod inches;
mod line;
mod points;
mod rules;
pub mod scripted;
mod showing;
mod side;
mod units;
mod verdict;
mod warhammer;
mod warhammer_40k;

use std::sync::{Arc, LazyLock};

pub use amount::Amount;
pub use any_dice::ANY_DICE;
pub use basis::Basis;
use definition::{Charts, Definition};
pub use definition::{Example, Game, Outline, Parameters, Resolution};
use inches::{Inches, write_distance};
use points::{ATTACKER_POINTS_LOST, POINTS_LOST, Points};
pub use rules::{RowKind, Rulebook, name_key};
pub use showing::Figure;
use side::ATTACKER_AND_DEFENDER;
pub use side::{Side, SideRole};
pub use units::{ALONE, Next, Slot, UnitKind};
pub use verdict::{ALLOWED, Forbidden};

pub static GAMES: LazyLock<[Arc<Game>; 6]> = LazyLock::new(|| {
    [
        conquest::game(),
        warhammer::game(),
        warhammer_40k::game(),
        age_of_sigmar::game(),
        confrontation::game(),
        clash_of_armor::game(),
    ]
    .map(Arc::new)
});
