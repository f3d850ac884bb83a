//! Where a model stands, and what part of it a profile describes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Facing {
    Front,
    Flank,
    Rear,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FormationKind {
    CloseOrder,
    OpenOrder,
    Skirmish,
    Lance,
}

/// A `mount` is also a chariot's beast, or a monster that carries a crew. A `handler` walks beside a monster. A row
/// that is `other` is left out.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Trooper,
    Champion,
    Mount,
    Crew,
    Handler,
    Chariot,
    Machine,
    Other,
}
