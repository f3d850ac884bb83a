//! JSON on the way in and out. `serde_json::Value` hashes and allocates every key, which took most of a roll's time, so
//! a request is held as [`Json`] and the parts of an answer as [`Written`]. Everything slower still uses `Value`.

mod from_tree;
mod tree;
mod writer;
mod written;

pub use tree::{Json, Members, Text};
pub use writer::write;
pub use written::Written;
