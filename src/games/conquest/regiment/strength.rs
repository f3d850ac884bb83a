//! How wounds remove stands, and when lost stands break or shatter a regiment.

use crate::games::conquest::edition::Edition;

/// How many wounds a regiment can take, as of the start of a procedure.
#[derive(Clone, Copy)]
pub struct Strength {
    pub stands: i32,
    /// The wounds that remove one stand.
    pub per_stand: i32,
    pub wounds_taken: i32,
    /// It is broken with this many stands or fewer, and shatters at half of it. `None` for Dauntless.
    pub break_point: Option<i32>,
    /// Whether it is a character in a duel, whose trail does not mention stands.
    pub duelling: bool,
}

/// The state that wounds leave a regiment in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Condition {
    pub stands: i32,
    pub wounds_taken: i32,
    pub broken: bool,
    pub destroyed: bool,
}

/// Whether a regiment has lost half of the stands that it broke with.
pub fn shatters(stands: i32, break_point: i32) -> bool {
    stands <= break_point / 2
}

impl Condition {
    /// The break point with which it begins the next round, given this round's.
    pub fn next_break_point(self, break_point: i32, edition: &Edition) -> i32 {
        match self.broken {
            false => self.stands / 2,
            true if edition.shattering_counts_each_round => self.stands,
            true => break_point,
        }
    }
}

impl Strength {
    /// The thresholds apply stand by stand, so one clash can both break and shatter.
    pub fn after(self, wounds: i32) -> Condition {
        let stands = self.stands_after(wounds);
        let break_point = self.break_point.unwrap_or(0);
        if shatters(stands, break_point) {
            return Condition { stands: 0, wounds_taken: 0, broken: true, destroyed: true };
        }
        let wounds_taken = (self.wounds_taken + wounds) % self.per_stand;
        Condition { stands, wounds_taken, broken: stands <= break_point, destroyed: false }
    }

    /// The stands left after `wounds`, before any shattering.
    pub fn stands_after(self, wounds: i32) -> i32 {
        (self.stands - (self.wounds_taken + wounds) / self.per_stand).max(0)
    }

    pub fn wounds_left(self) -> i32 {
        (self.stands * self.per_stand - self.wounds_taken).max(0)
    }
}
