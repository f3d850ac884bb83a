//! What one side has lost so far in a round.

/// The most places in which one side can be struck: each contact between two units, and each character that is
/// singled out. It keeps the solver's states small.
pub const MOST_SLOTS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Losses {
    /// The Wounds lost in each such place.
    pub lost: [u16; MOST_SLOTS],
    /// Wounds regained by Regeneration. They count in the combat result, but slay nothing.
    pub regained: u16,
}

impl Losses {
    /// The Wounds that the enemy scores.
    pub fn scored(self) -> i32 {
        self.lost.iter().map(|&lost| i32::from(lost)).sum::<i32>() + i32::from(self.regained)
    }
}

/// The solver hashes millions of these, and one word is far quicker to hash than a slice.
impl std::hash::Hash for Losses {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(
            self.lost.iter().rev().fold(u64::from(self.regained), |word, &lost| word.rotate_left(13) ^ u64::from(lost)),
        );
    }
}
