//! Units from one roll to the next: what a game says of keeping one, where a resolution takes one and hands it back,
//! and what comes next.

mod kind;
mod next;
mod slots;

pub use kind::{ALONE, Kept, UnitKind, flags};
pub use next::{Next, NextRolls};
pub use slots::Slot;
