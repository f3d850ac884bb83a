//! The names under which the parts of a match are stored. Every later build must read them, so they never change.

pub const OPENING: &str = "opening";
pub const STATE: &str = "state";
/// The operator's ruleset files.
pub const DOCUMENTS: &str = "documents";

pub fn roll(turn: u32) -> String {
    format!("roll:{turn}")
}

/// Turn 0 has the digest of the terms.
pub fn digest(turn: u32) -> String {
    format!("digest:{turn}")
}

pub fn unit(name: &str) -> String {
    format!("unit:{name}")
}

/// The number of the turn that its caller gave this name.
pub fn once(name: &str) -> String {
    format!("once:{name}")
}

pub fn note(number: u32) -> String {
    format!("note:{number}")
}
