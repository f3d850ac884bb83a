//! One file for each resolution: its input, its outcome and its steps.

pub mod charge_reaction;
pub mod charge_test;
pub mod clash;
pub mod morale_check;
pub mod overrun;
pub mod pursuit;
