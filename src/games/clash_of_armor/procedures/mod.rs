//! One file for each resolution: its outcome and its steps.

pub mod activation_roll;
pub mod clash;
pub mod fire;
pub mod formation_morale;
pub mod morale_check;
pub mod overrun;
pub mod rally;
pub mod recovery;
