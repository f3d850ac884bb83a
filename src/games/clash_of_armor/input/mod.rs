//! What a caller sends: elements, stands, and an element's activation.

mod activation;
mod element;
mod stand;

pub use activation::{ActivationRefusal, ActivationRollInput};
pub use element::{Action, ELEMENT_AFTER, Element, SIDE, Status};
pub use stand::{ATTACKERS_AFTER, Armament, ArmourException, DEFENDERS_AFTER, Stand, StandType, target_of};
