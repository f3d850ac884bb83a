//! What a check holds against a signature, a record or a log.

use serde::Serialize;
use utoipa::ToSchema;

/// A reason that a record or a log is not valid.
#[derive(Serialize, ToSchema)]
pub struct Objection {
    /// `mismatch`, `ruleset_changed`, `bad_signature`, `unknown_key`, `unanchored`, or the code of the error that
    /// stopped the replay. A log's are `edited`, `dropped`, `repeated`, `reordered`, `cut_off` and `foreign`.
    pub code: &'static str,
    /// The place in the record.
    pub pointer: String,
    pub detail: String,
}

impl Objection {
    pub fn new(code: &'static str, pointer: &str, detail: impl Into<String>) -> Self {
        Self { code, pointer: pointer.into(), detail: detail.into() }
    }

    pub fn mismatch(pointer: &str, detail: impl Into<String>) -> Self {
        Self::new("mismatch", pointer, detail)
    }
}
