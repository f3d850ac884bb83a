//! The reactions to a charge, and the stances that they leave a unit in.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Stat;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reaction {
    Hold,
    StandAndShoot,
    Flee,
    CounterCharge,
    FireAndFlee,
    WhitesOfTheirEyes,
    Brace,
    AtTheReady,
    FormSquare,
    FireAndFade,
}

/// What a reaction leaves for the clash. A square lasts until the combat ends, and the rest for one round.
#[derive(
    Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema, strum::IntoStaticStr, strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stance {
    Braced,
    BraceFailed,
    AtTheReady,
    ReadyFailed,
    Square,
    SquareFailed,
}

impl Stance {
    pub fn reaction(self) -> Reaction {
        match self {
            Self::Braced | Self::BraceFailed => Reaction::Brace,
            Self::AtTheReady | Self::ReadyFailed => Reaction::AtTheReady,
            Self::Square | Self::SquareFailed => Reaction::FormSquare,
        }
    }

    pub fn basis(self) -> &'static str {
        self.reaction().basis()
    }
}

impl Reaction {
    /// Its name in a ruleset's `basis`.
    pub fn basis(self) -> &'static str {
        match self {
            Self::WhitesOfTheirEyes => "whites_of_their_eyes_rulings",
            Self::Brace => "brace_rulings",
            Self::AtTheReady => "at_the_ready_rulings",
            Self::FormSquare => "form_square_rulings",
            Self::FireAndFade => "fire_and_fade_rulings",
            standard => standard.into(),
        }
    }

    /// What lets a unit skip an advanced reaction's test. A standard reaction has none.
    pub fn exemption(self) -> Option<Stat> {
        match self {
            Self::WhitesOfTheirEyes => Some(Stat::SkipsWhitesOfTheirEyes),
            Self::Brace => Some(Stat::SkipsBrace),
            Self::AtTheReady => Some(Stat::SkipsAtTheReady),
            Self::FormSquare => Some(Stat::SkipsFormSquare),
            Self::FireAndFade => Some(Stat::SkipsFireAndFade),
            _ => None,
        }
    }

    pub fn is_advanced(self) -> bool {
        self.exemption().is_some()
    }

    /// `passed` is true for a reaction that has no test.
    pub fn shoots(self, passed: bool) -> bool {
        matches!(self, Self::StandAndShoot | Self::FireAndFlee | Self::FireAndFade)
            || (self == Self::WhitesOfTheirEyes && passed)
    }

    pub fn flees(self, passed: bool) -> bool {
        matches!(self, Self::Flee | Self::FireAndFlee) || (self == Self::FireAndFade && passed)
    }

    pub fn stance(self, passed: bool) -> Option<Stance> {
        let (pass, fail) = match self {
            Self::Brace => (Stance::Braced, Stance::BraceFailed),
            Self::AtTheReady => (Stance::AtTheReady, Stance::ReadyFailed),
            Self::FormSquare => (Stance::Square, Stance::SquareFailed),
            _ => return None,
        };
        Some(if passed { pass } else { fail })
    }

    /// What the unit does, to follow "the defender".
    pub fn words(self, passed: bool) -> &'static str {
        match (self, passed) {
            (Self::Hold, _) => "holds",
            (Self::StandAndShoot, _) => "stands and shoots",
            (Self::Flee, _) => "flees",
            (Self::CounterCharge, _) => "counter charges",
            (Self::FireAndFlee, _) => "fires and flees",
            (Self::WhitesOfTheirEyes, true) => "waits and shoots at close range",
            (Self::WhitesOfTheirEyes, false) => "waits too long, and holds without shooting",
            (Self::Brace, true) => "braces",
            (Self::Brace, false) => "fails to brace, which will spoil its own attacks",
            (Self::AtTheReady, true) => "has its spears at the ready",
            (Self::AtTheReady, false) => "fails to ready its spears, which will add no rank",
            (Self::FormSquare, true) => "forms square",
            (Self::FormSquare, false) => "fails to form square, and will have no ranks for steadfast",
            (Self::FireAndFade, true) => "fires and fades",
            (Self::FireAndFade, false) => "shoots but may not flee",
        }
    }
}
