//! The input: a unit and its weapons, the other forms that it may be sent in, its checking, and what it has lost.

mod check;
mod kept;
mod layouts;
mod profile;
mod scene;
mod view;

pub use check::{Checked, CheckedWeapon};
pub use layouts::UNIT_LAYOUTS;
pub use profile::{Crit, Modifiers, RallyChoice, Roll, UNIT_AFTER, Unit};
pub use scene::{Occasion, Setting};
pub use view::{Carried, View};
