//! A number of dice or of automatic hits, with the sum that gives it.

use crate::engine::Entry;
use crate::words::count;

#[derive(Clone)]
pub struct Count {
    pub total: i32,
    /// What is counted, such as "strike".
    pub noun: &'static str,
    step: &'static str,
    sum: String,
}

impl Count {
    /// `step` names its entry in the trail.
    pub fn of(noun: &'static str, step: &'static str) -> Self {
        Self { total: 0, noun, step, sum: String::with_capacity(128) }
    }

    /// A term of 0 is left out.
    pub fn plus(self, term: i32, account: impl FnOnce() -> String) -> Self {
        if term == 0 { self } else { self.term(term, &account()) }
    }

    pub fn term(mut self, term: i32, account: &str) -> Self {
        if !self.sum.is_empty() {
            self.sum += if term < 0 { " − " } else { " + " };
        }
        self.sum += account;
        self.total += term;
        self
    }

    pub fn entry(&self, side: &'static str, heading: &str) -> Entry {
        let sum = if self.sum.is_empty() { "No stand attacks it" } else { &self.sum };
        Entry::new(self.step, side, format!("{heading}{sum}: {}", count(self.total, self.noun)))
    }
}
