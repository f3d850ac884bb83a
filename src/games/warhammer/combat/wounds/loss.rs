//! The Wounds and models that a unit has lost.

use crate::engine::Entry;
use crate::games::warhammer::unit::{CheckedUnit, Lost};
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
        Self::new(unit.now.lost.troops.into(), 0)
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

    /// What `unit` has lost in all, where this is the loss of its rank and file.
    pub fn of(self, unit: &CheckedUnit) -> Lost {
        Lost { troops: self.lost.min(unit.everything().troops), ..unit.now.lost }
    }

    pub fn slain(self, unit: &CheckedUnit) -> i32 {
        unit.troopers(unit.now.lost) - unit.troopers(self.of(unit))
    }

    /// The Wounds that count towards the enemy's combat result.
    pub fn scored(self, unit: &CheckedUnit) -> i32 {
        i32::from(self.of(unit).troops - unit.now.lost.troops) + self.regained()
    }

    pub fn entry(self, unit: &CheckedUnit) -> Entry {
        self.entry_since(unit.now.lost.troops, unit)
    }

    /// The trail's account of what `unit` has lost since it had lost `before`.
    pub fn entry_since(self, before: i16, unit: &CheckedUnit) -> Entry {
        let (now, left) = (self.of(unit), unit.troopers(self.of(unit)));
        let slain = unit.troopers(Lost { troops: before, ..now }) - left;
        let (scored, excess) = (i32::from(now.troops - before) + self.regained(), self.lost - now.troops);
        let notes = [
            (self.regained > 0).then(|| format!(" and regained {}", self.regained)),
            Some(format!(": {slain} slain, {left} left")),
            Some(self.lost() % unit.wounds())
                .filter(|&part| part > 0 && left > 0)
                .map(|part| format!(", one of them with {} of its {} Wounds", unit.wounds() - part, unit.wounds())),
            (excess > 0).then(|| format!(", and {} of overkill", excess)),
        ];
        let notes: String = notes.into_iter().flatten().collect();
        Entry::new(
            "casualties",
            unit.side,
            format!("In all, the {} has lost {}{notes}", unit.title, count(scored, "Wound")),
        )
    }
}
