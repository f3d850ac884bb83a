//! How a unit's models stand in ranks and files, and its front, flank and rear.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::games::warhammer::terms::Troops;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Facing {
    Front,
    Flank,
    Rear,
}

/// A block of models: full ranks of `width`, and any left over in a last rank.
#[derive(Clone, Copy)]
pub struct Formation {
    pub models: i32,
    pub width: i32,
}

impl Formation {
    pub fn new(models: i32, width: i32) -> Self {
        Self { models: models.max(0), width: width.min(models).max(1) }
    }

    /// The formation once `slain` models are removed from its rear.
    pub fn less(self, slain: i32) -> Self {
        Self::new(self.models - slain, self.width)
    }

    /// The models in a rank. The front one is 0.
    pub fn rank(self, rank: i32) -> i32 {
        (self.models - rank * self.width).clamp(0, self.width)
    }

    pub fn depth(self) -> i32 {
        (self.models + self.width - 1) / self.width
    }

    /// Whether it has more ranks than files.
    pub fn is_deep(self) -> bool {
        self.depth() > self.width
    }

    /// The models along one side.
    pub fn edge(self, facing: Facing) -> i32 {
        if facing == Facing::Flank { self.depth() } else { self.rank(0) }
    }

    pub fn complete_ranks(self, troops: &Troops) -> i32 {
        if self.width < troops.models_a_rank { 0 } else { self.models / self.width }
    }

    /// The ranks that have enough models to count, the front one included.
    pub fn ranks(self, troops: &Troops) -> i32 {
        self.complete_ranks(troops) + i32::from(self.models % self.width >= troops.models_a_rank)
    }
}
