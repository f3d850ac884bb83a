//! How a unit's models stand in ranks and files.

use crate::games::warhammer::terms::{Facing, FormationKind, Troops};

/// A block of models: full ranks of `width`, and any left over in a last rank. A lance's ranks have 1, 2, 3 and so on.
#[derive(Clone, Copy)]
pub struct Formation {
    pub models: i32,
    pub width: i32,
    pub kind: FormationKind,
}

impl Formation {
    pub fn new(models: i32, width: i32, kind: FormationKind) -> Self {
        Self { models: models.max(0), width: width.min(models).max(1), kind }
    }

    /// The formation once `slain` models are removed from its rear.
    pub fn less(self, slain: i32) -> Self {
        Self::new(self.models - slain, self.width, self.kind)
    }

    fn is_a_lance(self) -> bool {
        self.kind == FormationKind::Lance
    }

    /// A blunted lance is in close order, as wide as it had complete ranks.
    pub fn blunted(self) -> Self {
        let complete = (0..self.depth()).filter(|&rank| self.rank(rank) == rank + 1).count();
        Self::new(self.models, complete as i32, FormationKind::CloseOrder)
    }

    /// The models in a rank. The front one is 0.
    pub fn rank(self, rank: i32) -> i32 {
        if self.is_a_lance() {
            return (self.models - rank * (rank + 1) / 2).clamp(0, rank + 1);
        }
        (self.models - rank * self.width).clamp(0, self.width)
    }

    pub fn depth(self) -> i32 {
        if self.is_a_lance() {
            return (0..).take_while(|&rank| self.rank(rank) > 0).count() as i32;
        }
        (self.models + self.width - 1) / self.width
    }

    /// Whether it is a block with more ranks than files: a marching column.
    pub fn is_deep(self) -> bool {
        self.is_a_block() && self.depth() > self.width
    }

    pub fn is_a_block(self) -> bool {
        matches!(self.kind, FormationKind::CloseOrder | FormationKind::OpenOrder)
    }

    /// The models along one side. A lance fights with the two ends of every rank.
    pub fn edge(self, facing: Facing) -> i32 {
        match facing {
            _ if self.is_a_lance() => (0..self.depth()).map(|rank| self.rank(rank).min(2)).sum(),
            Facing::Flank => self.depth(),
            _ => self.rank(0),
        }
    }

    /// The models in a row behind that side. The side itself is row 0.
    pub fn row(self, facing: Facing, row: i32) -> i32 {
        match facing {
            _ if self.is_a_lance() => 0,
            Facing::Flank if row >= self.width => 0,
            Facing::Flank => self.models / self.width + i32::from(row < self.models % self.width),
            _ => self.rank(row),
        }
    }

    pub fn complete_ranks(self, troops: &Troops) -> i32 {
        if self.width < troops.models_a_rank || !self.is_a_block() { 0 } else { self.models / self.width }
    }

    /// The ranks that have enough models to count, the front one included. Skirmishers have none.
    pub fn ranks(self, troops: &Troops) -> i32 {
        match self.kind {
            FormationKind::Skirmish => 0,
            FormationKind::Lance => {
                (0..self.depth()).filter(|&rank| self.rank(rank) >= troops.models_a_rank).count() as i32
            }
            _ => self.complete_ranks(troops) + i32::from(self.models % self.width >= troops.models_a_rank),
        }
    }
}
