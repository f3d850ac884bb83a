//! Ruleset documents, and their lookup through memory, then Redis, then the source.

mod basis;
pub mod built_in;
pub mod chain;
mod document;
mod file;
mod folder;
mod loader;
mod lookup;
mod mistake;
mod rules;
mod ruleset;
mod shared;
mod source;
mod text;
mod web;
mod weighed;

pub use basis::{Bases, Words};
pub use document::schema;
pub use file::File;
pub use lookup::{Found, Rulesets, Summary};
pub use mistake::Mistake;
pub use rules::Rules;
pub use ruleset::Ruleset;
