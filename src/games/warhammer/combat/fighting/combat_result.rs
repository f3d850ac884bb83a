//! The combat result: who wins, and how each loser takes its break test.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::combat::{ATTACKER, DEFENDER};
use crate::engine::Field;
use crate::games::warhammer::combat::morale::Defeat;

pub const SCORES: [Field<i32>; 2] = [
    Field::scalar("attacker_score", "The attacker's combat score."),
    Field::scalar("defender_score", "The defender's combat score."),
];
pub const WINNER: Field<Winner> = Field::scalar("winner", "Who wins the round.");
pub const LOST_BY: Field<i32> = Field::scalar("lost_by", "How far the loser's score is below the winner's.");

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Attacker,
    Defender,
    #[default]
    Draw,
}

/// How a unit would take its break test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Standing {
    /// Its `lost_by` is 0.
    pub defeat: Defeat,
    pub wiped_out: bool,
}

/// All that the outcome and the break tests need to know of a fight.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CombatResult {
    pub scores: [i16; 2],
    /// The place of the units' standings in the fight's memo.
    pub standings: u32,
    pub wiped_out: [bool; 2],
    /// Whether each side has a musician, as 1 for the attacker less 1 for the defender. This keeps the result small.
    pub(super) musicians: i8,
    pub(super) is_outflanked: bool,
}

impl CombatResult {
    pub fn plus(self, points: [i32; 2]) -> Self {
        Self { scores: [ATTACKER, DEFENDER].map(|side| self.scores[side].saturating_add(points[side] as i16)), ..self }
    }

    /// The side whose musician breaks a tie.
    pub(super) fn tie_breaker(&self) -> Option<usize> {
        let tied = self.scores[ATTACKER] == self.scores[DEFENDER] && self.wiped_out == [false; 2];
        [ATTACKER, DEFENDER].into_iter().find(|&side| tied && self.musicians == [1, -1][side])
    }

    pub fn loser(&self) -> Option<usize> {
        match self.wiped_out {
            [true, true] => None,
            [false, false] => [ATTACKER, DEFENDER].into_iter().find(|&side| self.scores[side] < self.scores[1 - side]),
            wiped_out => wiped_out.iter().position(|&is| is),
        }
    }

    pub fn winner(&self) -> Winner {
        self.loser().map_or(Winner::Draw, |loser| if loser == DEFENDER { Winner::Attacker } else { Winner::Defender })
    }

    pub fn lost_by(&self) -> i32 {
        self.loser().map_or(0, |loser| (self.scores[1 - loser] - self.scores[loser]).max(0).into())
    }
}
