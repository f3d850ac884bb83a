//! An edition's rules for casting and dispelling.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::input::{Findings, pointer};

#[derive(Deserialize, ToSchema)]
pub struct Magic {
    /// A wizard adds 1 to its rolls for each this many levels, rounded up.
    #[schema(minimum = 1, maximum = 10)]
    pub levels_a_point: i32,
    #[schema(min_items = 1, max_items = 11)]
    pub miscasts: Vec<MiscastRow>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
pub struct MiscastRow {
    /// The highest roll of 2D6 that gives it.
    #[schema(minimum = 2, maximum = 12)]
    pub up_to: i32,
    pub result: Miscast,
    /// Of the hit on the wizard, if it suffers one.
    #[schema(minimum = 1, maximum = 10)]
    pub strength: Option<i32>,
    #[schema(minimum = -6, maximum = 6, default = 0)]
    pub ap: i32,
    /// The inches across the template that hits those near the wizard too.
    #[schema(minimum = 1, maximum = 20)]
    pub blast: Option<i32>,
}

/// With `barely_controlled_power` the spell is cast at its value, and with `power_drain` it cannot be dispelled. Either
/// ends that turn's casting.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Miscast {
    DimensionalCascade,
    CalamitousDetonation,
    CarelessConjuration,
    BarelyControlledPower,
    PowerDrain,
}

impl Magic {
    pub(super) fn check(&self, at: &str, findings: &mut Findings) {
        let rises = self.miscasts.is_sorted_by(|a, b| a.up_to < b.up_to);
        if !rises || self.miscasts.last().is_none_or(|row| row.up_to < 12) {
            findings.fault(&pointer(at, "miscasts"), "List the rows by rising `up_to`, and end with 12.");
        }
    }
}
