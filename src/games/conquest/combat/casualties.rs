//! Reports casualties: the outcome's fields, the trail's entry and the summary.

use crate::engine::{Entry, Field, Flow, State};
use crate::games::conquest::regiment::{Condition, Strength};
use crate::words::count;

pub const STANDS_LOST: Field<i32> = Field::scalar("stands_lost", "Stands removed. A destroyed regiment loses all.");
pub const BROKEN: Field<bool> = Field::scalar("broken", "Whether the regiment is now broken. A destroyed one is too.");
pub const DESTROYED: Field<bool> = Field::scalar("destroyed", "Whether it has no stands left, or has shattered.");

impl Strength {
    pub fn report<'r, 'a, S: State>(self, flow: Flow<'r, 'a, S>, wounds: impl Fn(&S) -> i32) -> Flow<'r, 'a, S> {
        flow.report(STANDS_LOST, |state| self.stands - self.after(wounds(state)).stands)
            .report(BROKEN, |state| self.after(wounds(state)).broken)
            .report(DESTROYED, |state| self.after(wounds(state)).destroyed)
    }

    /// The trail's account of taking `wounds`, when the procedure has already dealt `earlier` ones.
    pub fn entry(self, step: &'static str, side: &'static str, earlier: i32, wounds: i32) -> Entry {
        if self.duelling {
            let lost = self.wounds_taken + earlier + wounds;
            let fate = if lost >= self.per_stand { ". Slain" } else { "" };
            let text = format!("{}: {lost} of {} Wounds lost{fate}", count(wounds, "wound"), self.per_stand);
            return Entry::new(step, side, text);
        }
        let (before, left) = (self.stands_after(earlier), self.stands_after(earlier + wounds));
        let carried = match (self.wounds_taken + earlier) % self.per_stand {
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
                let broke_at = count(point, "stand");
                format!("Shattered, so destroyed (broken at {broke_at}, it shatters at {} or fewer)", point / 2)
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
        let text =
            format!("{wounds}{carried}, at {} a stand: {lost} removed, {left} left{rest}. {state}", self.per_stand);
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
