//! Checks all that records claim, and says which levels of trust hold.

mod evidence;
mod exhibit;
mod facts;
mod replay;

pub use evidence::{Evidence, RECORDS};
pub use exhibit::UNANCHORED;
pub use facts::Comparison;
use serde::Serialize;
use utoipa::ToSchema;

use crate::trust::matches::Audit;
use crate::trust::receipts::Objection;

#[derive(Serialize, ToSchema)]
pub struct Verdicts {
    /// Whether every record is valid, and the log too if one was sent.
    pub valid: bool,
    /// In the order of `records`.
    pub results: Vec<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<Audit>,
}

#[derive(Serialize, ToSchema)]
pub struct Verdict {
    /// Whether it has no problems.
    pub valid: bool,
    /// The levels of trust that hold. `replay` alone shows that the outcome follows from the dice, not who chose them.
    pub proves: Vec<Proof>,
    pub problems: Vec<Objection>,
    /// Present where the record was made under other rules than today's. `replay` then holds only if today's give the
    /// same facts, and without it the record is valid only if a receipt or a match vouches for it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub rules_changed: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Proof {
    Replay,
    Receipt,
    Match,
}

impl Verdicts {
    pub fn new(results: Vec<Verdict>, log: Option<Audit>) -> Self {
        let valid = results.iter().all(|verdict| verdict.valid) && log.as_ref().is_none_or(|log| log.valid);
        Self { valid, results, log }
    }
}
