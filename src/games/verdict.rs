//! Whether the rules allow an attempt. A forbidden one is an outcome, not an error.

use std::fmt::Display;

use serde::Serialize;
use utoipa::ToSchema;

use crate::engine::{Entry, Field, Flow};
use crate::words::list;

pub const ALLOWED: Field<bool> =
    Field::scalar("allowed", "Whether the rules allow the attempt. If not, nothing is rolled and `reasons` says why.");

pub const REASONS_HELP: &str = "Each rule that forbids the attempt. Empty if it is allowed.";

/// The `reasons` field, with a procedure's own codes.
pub const fn reasons<R: ToSchema>() -> Field<Vec<R>> {
    Field::<R>::list("reasons", REASONS_HELP)
}

/// The reasons whose condition holds, each once.
pub fn among<R: PartialEq>(conditions: impl IntoIterator<Item = (bool, R)>) -> Vec<R> {
    let mut found = Vec::new();
    for (holds, reason) in conditions {
        if holds && !found.contains(&reason) {
            found.push(reason);
        }
    }
    found
}

/// Reports `allowed` and `reasons`. Each reason's `Display` is its explanation.
pub fn judge<'r, 'a, R>(flow: Flow<'r, 'a, ()>, side: &'static str, against: &[R]) -> Flow<'r, 'a, ()>
where
    R: ToSchema + Serialize + Clone + Display,
{
    let flow = flow.report(ALLOWED, |()| against.is_empty()).show(reasons::<R>(), |()| against.to_vec());
    if against.is_empty() { flow } else { flow.tell(|()| Entry::new("refused", side, refusal(against))) }
}

/// The summary of a forbidden attempt.
pub fn refusal(against: &[impl Display]) -> String {
    format!("Not allowed: {}", list(against))
}
