//! One file for each resolution, named for it.

pub mod activation;
pub mod activation_roll;
pub mod charge_test;
pub mod clash;
pub mod damage;
pub mod disengage;
pub mod morale_check;
