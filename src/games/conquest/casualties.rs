//! Wounds into lost stands, and lost stands into a broken or shattered regiment.

use super::edition::Edition;
use crate::engine::{Entry, Field, Flow, State};
use crate::words::count;

pub const STANDS_LOST: Field<i32> = Field::scalar("stands_lost", "Stands removed. A destroyed regiment loses all.");
pub const BROKEN: Field<bool> = Field::scalar("broken", "Whether the regiment is now broken. A destroyed one is too.");
pub const DESTROYED: Field<bool> = Field::scalar("destroyed", "Whether it has no stands left, or has shattered.");

/// A regiment's power to take wounds, before this procedure's.
#[derive(Clone, Copy)]
pub struct Strength {
    pub stands: i32,
    /// The wounds that remove one stand.
    pub holds: i32,
    pub wounds_taken: i32,
    /// It is broken with this many stands or fewer, and shatters at half of it. `None` for Dauntless.
    pub break_point: Option<i32>,
    /// Whether it is a character in a duel, whom the trail speaks of without stands.
    pub duelling: bool,
}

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
        let stands = self.unwounded_by(wounds);
        let break_point = self.break_point.unwrap_or(0);
        if shatters(stands, break_point) {
            return Condition { stands: 0, wounds_taken: 0, broken: true, destroyed: true };
        }
        let wounds_taken = (self.wounds_taken + wounds) % self.holds;
        Condition { stands, wounds_taken, broken: stands <= break_point, destroyed: false }
    }

    /// The stands that the wounds themselves leave.
    fn unwounded_by(self, wounds: i32) -> i32 {
        (self.stands - (self.wounds_taken + wounds) / self.holds).max(0)
    }

    pub fn wounds_left(self) -> i32 {
        (self.stands * self.holds - self.wounds_taken).max(0)
    }

    pub fn report<'r, 'a, S: State>(self, flow: Flow<'r, 'a, S>, wounds: impl Fn(&S) -> i32) -> Flow<'r, 'a, S> {
        flow.report(STANDS_LOST, |state| self.stands - self.after(wounds(state)).stands)
            .report(BROKEN, |state| self.after(wounds(state)).broken)
            .report(DESTROYED, |state| self.after(wounds(state)).destroyed)
    }

    /// The trail's account of taking `wounds`, when the procedure has already dealt `earlier` ones.
    pub fn entry(self, step: &'static str, side: &'static str, earlier: i32, wounds: i32) -> Entry {
        if self.duelling {
            let lost = self.wounds_taken + earlier + wounds;
            let fate = if lost >= self.holds { ". Slain" } else { "" };
            return Entry::new(
                step,
                side,
                format!("{}: {lost} of {} Wounds lost{fate}", count(wounds, "wound"), self.holds),
            );
        }
        let (before, left) = (self.unwounded_by(earlier), self.unwounded_by(earlier + wounds));
        let carried = match (self.wounds_taken + earlier) % self.holds {
            0 => String::new(),
            carried => format!(" and {carried} already taken"),
        };
        let after = self.after(earlier + wounds);
        let rest = match after.wounds_taken {
            0 => String::new(),
            rest => format!(", one with {}", count(rest, "wound")),
        };
        let state = match self.break_point {
            _ if left == 0 => "Destroyed".into(),
            Some(point) if after.destroyed => {
                format!(
                    "Shattered, so destroyed (broken at {}, it shatters at {} or fewer)",
                    count(point, "stand"),
                    point / 2
                )
            }
            Some(1) if after.broken => "Broken (at 1 stand)".into(),
            Some(point) if after.broken => {
                format!("Broken (at {} or fewer; it shatters at {})", count(point, "stand"), point / 2)
            }
            Some(0) => "Not broken".into(),
            Some(point) => format!("Not broken (it breaks at {} or fewer)", count(point, "stand")),
            None => "Dauntless, so not broken".into(),
        };
        let (wounds, lost) = (count(wounds, "wound"), count(before - left, "stand"));
        let text = format!("{wounds}{carried}, at {} a stand: {lost} removed, {left} left{rest}. {state}", self.holds);
        Entry::new(step, side, text)
    }

    /// "1 stand lost, broken".
    pub fn summary(self, wounds: i32) -> String {
        match self.after(wounds) {
            Condition { destroyed: true, .. } => "destroyed".into(),
            Condition { stands, broken, .. } => {
                format!("{} lost{}", count(self.stands - stands, "stand"), if broken { ", broken" } else { "" })
            }
        }
    }
}
