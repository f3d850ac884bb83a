//! The kinds of Leadership test, their causes and their results.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a test is for. `leadership` is any test that is none of the others.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Purpose {
    Leadership,
    Fear,
    Terror,
    Break,
    Panic,
    Rally,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MoraleResult {
    #[default]
    NoTest,
    Passes,
    Fails,
    Holds,
    GivesGround,
    FallsBack,
    Breaks,
    Flees,
    Rallies,
    WipedOut,
}

impl MoraleResult {
    pub fn flees(self) -> bool {
        matches!(self, Self::Breaks | Self::Flees)
    }
}

/// The first five cause a panic test, and the rest a Leadership test.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    HeavyCasualties,
    FriendDestroyed,
    FriendBroke,
    FriendFellBack,
    FledThrough,
    Fear,
    Terror,
    Restraint,
    Impetuous,
    Stupidity,
    Fury,
    Instability,
}

impl Cause {
    pub fn purpose(self) -> Purpose {
        match self {
            Self::Fear => Purpose::Fear,
            Self::Terror => Purpose::Terror,
            Self::Restraint | Self::Impetuous | Self::Stupidity | Self::Fury | Self::Instability => Purpose::Leadership,
            _ => Purpose::Panic,
        }
    }
}

/// The best result that a battle standard re-rolls.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BreakReroll {
    Never,
    Breaks,
    FallsBack,
}
