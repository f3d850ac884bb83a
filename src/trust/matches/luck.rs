//! Whose dice were whose, and how each player's have fallen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Match;
use crate::answer::{Record, Source};
use crate::engine::Entry;
use crate::games::{Side, SideRole};

/// The players of the acting and the opposing side of one roll, where they are known.
#[derive(Clone, Deserialize, Serialize)]
pub struct Sides {
    pub acting: Option<String>,
    pub opposing: Option<String>,
}

impl Sides {
    /// The player of each side that rolled.
    pub fn of(&self, trail: &[Entry], declared: &[Side]) -> BTreeMap<String, String> {
        let is_opposing = |name| declared.iter().any(|side| side.name == name && side.role == SideRole::Opposing);
        let player = |side| if is_opposing(side) { &self.opposing } else { &self.acting };
        let rolled = trail.iter().filter(|entry| !entry.dice.is_empty());
        rolled.filter_map(|entry| Some((entry.side.to_owned(), player(entry.side).clone()?))).collect()
    }
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, ToSchema)]
pub struct Sums {
    /// All that were rolled for the player, re-rolls included.
    dice: u32,
    /// How many of them were real dice, whose faces a player typed in.
    real_dice: u32,
    successes: i64,
    expected: f64,
    variance: f64,
}

impl Sums {
    fn add(&mut self, entry: &Entry, real: bool) {
        self.dice += entry.dice.len() as u32;
        self.real_dice += if real { entry.dice.len() as u32 } else { 0 };
        if let (Some(successes), Some(expected), Some(variance)) = (entry.successes, entry.expected, entry.variance) {
            self.successes += i64::from(successes);
            self.expected += expected;
            self.variance += variance;
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct PlayerLuck {
    #[serde(flatten)]
    sums: Sums,
    /// Standard deviations above the mean. Fair dice stay within 2 of 0 in about 19 matches of 20.
    z: f64,
}

impl From<Sums> for PlayerLuck {
    fn from(sums: Sums) -> Self {
        let z = if sums.variance > 0.0 { (sums.successes as f64 - sums.expected) / sums.variance.sqrt() } else { 0.0 };
        Self { sums, z }
    }
}

impl Match {
    pub(super) fn add_luck(&mut self, record: &Record) {
        for entry in &record.trail {
            let name = record.turn.as_ref().and_then(|turn| turn.sides.get(entry.side));
            let seat = self.players().position(|player| Some(player) == name);
            if let Some(seat) = seat {
                self.state.players[seat].luck.add(entry, record.source == Source::Supplied);
            }
        }
    }
}
