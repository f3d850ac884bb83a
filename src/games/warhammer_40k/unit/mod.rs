//! The input: a unit and its weapons, the other forms that it may be sent in, its checking, and what it has lost.

mod after;
mod check;
mod checked;
mod kept;
mod layouts;
mod profile;
mod rolls;
mod scene;

pub use checked::{Checked, CheckedGroup, CheckedWeapon, Lost};
pub use layouts::UNIT_LAYOUTS;
pub use profile::{Modifiers, Roll, UNIT_AFTER, Unit};
pub use rolls::UnitRoll;
pub use scene::{Occasion, Setting, View};
