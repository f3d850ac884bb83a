//! The Wounds and models that a unit has lost.

use crate::engine::Entry;
use crate::games::warhammer::unit::CheckedUnit;
use crate::words::count;

/// The Wounds that one unit has lost. The fields are 16 bits wide because the solver holds every pair of losses, and
/// its budget counts their size.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Loss {
    /// In all, counting the `wounds_taken` that it began with.
    lost: i16,
    /// Wounds regained by Regeneration. They count in the combat result, but slay nothing.
    regained: i16,
}

impl Loss {
    pub fn new(lost: i32, regained: i32) -> Self {
        let narrow = |wide: i32| wide.min(i16::MAX.into()) as i16;
        Self { lost: narrow(lost), regained: narrow(regained) }
    }

    pub fn before(unit: &CheckedUnit) -> Self {
        Self::new(unit.wounds_taken(), 0)
    }

    pub fn lost(self) -> i32 {
        self.lost.into()
    }

    pub fn regained(self) -> i32 {
        self.regained.into()
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.lost() + other.lost(), self.regained() + other.regained())
    }

    pub fn slain(self, unit: &CheckedUnit) -> i32 {
        (self.lost() / unit.wounds()).min(unit.formation().models)
    }

    /// The Wounds beyond all that the unit had, which only a challenge counts.
    pub fn excess(self, unit: &CheckedUnit) -> i32 {
        (self.lost() - unit.formation().models * unit.wounds()).max(0)
    }

    /// The Wounds that count towards the enemy's combat result.
    pub fn scored(self, unit: &CheckedUnit) -> i32 {
        self.lost() - self.excess(unit) - unit.wounds_taken() + self.regained()
    }

    pub fn entry(self, unit: &CheckedUnit) -> Entry {
        let (slain, scored) = (self.slain(unit), self.scored(unit));
        let left = unit.formation().models - slain;
        let notes = [
            (self.regained > 0).then(|| format!(" and regained {}", self.regained)),
            Some(format!(": {slain} slain, {left} left")),
            Some(self.lost() % unit.wounds())
                .filter(|&part| part > 0 && left > 0)
                .map(|part| format!(", one of them with {} of its {} Wounds", unit.wounds() - part, unit.wounds())),
            (self.excess(unit) > 0).then(|| format!(", and {} of overkill", self.excess(unit))),
        ];
        let notes: String = notes.into_iter().flatten().collect();
        Entry::new(
            "casualties",
            unit.side,
            format!("In all, the {} has lost {}{notes}", unit.side, count(scored, "Wound")),
        )
    }
}
