//! Who takes part in a resolution.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// One party to a resolution.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Side {
    /// What the trail's `side` calls it.
    pub name: &'static str,
    pub role: SideRole,
    /// The field of the input that holds its unit, or its list of units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<&'static str>,
}

/// In a match, this decides whose luck a side's dice count towards.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SideRole {
    Acting,
    Opposing,
}

/// Those of most attacks.
pub const ATTACKER_AND_DEFENDER: &[Side] = &[Side::acting("attacker"), Side::opposing("defender")];

impl Side {
    /// Its unit is the input of the same name.
    pub const fn acting(name: &'static str) -> Self {
        Self { name, role: SideRole::Acting, unit: Some(name) }
    }

    pub const fn opposing(name: &'static str) -> Self {
        Self { role: SideRole::Opposing, ..Self::acting(name) }
    }

    pub const fn in_field(self, unit: &'static str) -> Self {
        Self { unit: Some(unit), ..self }
    }

    pub const fn without_unit(self) -> Self {
        Self { unit: None, ..self }
    }
}
