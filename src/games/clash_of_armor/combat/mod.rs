//! The rules of fire that procedures share, and the two kinds of clash.

pub mod close_assault;
mod fire_table;
mod penetration;
pub mod vehicle_melee;

pub use close_assault::CloseAssault;
pub use fire_table::Firepower;
pub use penetration::{Armour, Penetration};
pub use vehicle_melee::VehicleMelee;
