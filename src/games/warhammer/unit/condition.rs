//! What a procedure can change about a unit. It is small, so that the solver can carry it from round to round.

use super::profile::Unit;
use crate::games::Inches;
use crate::games::warhammer::terms::Stance;

pub const MOST_CHARACTERS: usize = 3;

/// The Wounds that a unit has lost, counting any `wounds_taken` that it was sent with.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Lost {
    pub troops: i16,
    pub characters: [i8; MOST_CHARACTERS],
}

/// Each field is that of [`Unit`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Status {
    pub charged: bool,
    pub charge_distance: Option<Inches>,
    pub counter_charged: bool,
    pub followed_up: bool,
    pub frenzied: bool,
    pub stance: Option<Stance>,
    pub shooting_wounds: Option<i32>,
    pub in_combat: bool,
    pub fleeing: bool,
    pub tested_for_panic: bool,
    pub stubborn_used: bool,
    /// A bit for each of the unit's `spendable` rules that it has spent since it was sent.
    pub spent: u32,
    /// Whether anything has struck at it. Its `starting_models` are then written down.
    pub struck: bool,
    /// The width that it has in close order, if it was a lance that has been blunted.
    pub blunted: Option<u8>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Condition {
    pub lost: Lost,
    pub status: Status,
}

impl Status {
    pub fn of(unit: &Unit) -> Self {
        let Unit { charged, charge_distance, counter_charged, followed_up, frenzied, stance, shooting_wounds, .. } =
            *unit;
        let Unit { in_combat, fleeing, tested_for_panic, stubborn_used, .. } = *unit;
        Self {
            charged,
            charge_distance,
            counter_charged,
            followed_up,
            frenzied,
            stance,
            shooting_wounds,
            in_combat,
            fleeing,
            tested_for_panic,
            stubborn_used,
            spent: 0,
            struck: false,
            blunted: None,
        }
    }

    /// Out of combat, with nothing left of a charge or a reaction.
    pub fn disengaged(self) -> Self {
        let (charged, charge_distance, stance, shooting_wounds, followed_up) = Default::default();
        Self { in_combat: false, charged, charge_distance, stance, shooting_wounds, followed_up, ..self }
    }

    /// In contact after a charge of this length.
    pub fn charged_home(self, moved: Inches) -> Self {
        Self { in_combat: true, charged: true, charge_distance: Some(moved), ..self }
    }
}

impl Condition {
    pub fn with(self, change: impl FnOnce(Status) -> Status) -> Self {
        Self { status: change(self.status), ..self }
    }

    pub fn wounded(self, lost: Lost) -> Self {
        Self { lost, status: Status { struck: true, ..self.status } }
    }
}
