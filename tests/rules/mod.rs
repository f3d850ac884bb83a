//! The games' rules, tested in process with no socket. src/lib.rs mounts this as a module, so that the library need
//! make nothing public for it. Run one game's with `cargo test --lib conquest`.

mod age_of_sigmar;
mod any_dice;
mod armies;
mod cases;
mod charges;
mod clash_of_armor;
mod confrontation;
mod conquest;
mod data_rules;
mod estimate;
mod events;
mod every_resolution;
mod forbidden;
mod matchups;
mod own_rules;
mod points;
mod support;
mod warhammer;
mod warhammer_40k;
