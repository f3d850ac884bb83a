//! Umpire resolves the dice procedures of tabletop wargames, with an audit trail of every die and exact odds.
//!
//! Its interface is HTTP: see `openapi/openapi.json`. The library offers only the program's entry point.

// Each module imports only from those above it. All down to `receipts` is pure: no I/O, no async, no clock.
mod words;

mod json;

mod schema;

mod dice;

mod engine;

mod input;

mod games;

mod message;

mod record;

mod problem;

mod discord;

mod receipts;

mod clock;

mod settings;

mod metrics;

mod store;

mod rulesets;

mod matches;

mod service;

mod bot;

mod http;

mod cli;

#[cfg(any(fuzzing, test))]
pub mod fuzz;

pub use cli::run;
