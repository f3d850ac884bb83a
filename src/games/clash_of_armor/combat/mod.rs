//! The rules of fire that procedures share, and the two kinds of clash.

pub mod close_assault;
pub mod fire_table;
pub mod penetration;
pub mod vehicle_melee;
