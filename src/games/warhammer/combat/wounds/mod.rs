//! From a hit to a casualty. Attacks, impact hits, stomps, shots and spells all come this way.

mod damage;
mod hits;
mod loss;
mod rerolls;
mod saves;
mod to_hit;
mod to_wound;
mod wounding;

pub use hits::{Blow, HitsOrWounds};
pub use loss::Loss;
pub use to_hit::ToHit;
pub use wounding::Wounding;
