//! How a rule reads a die, and how a pool of them adds up.

use std::marker::PhantomData;

use super::State;

/// What a face means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reading<V = ()> {
    /// What the face is worth to the side that rolled it.
    pub successes: i32,
    pub value: V,
    /// The die's `result` in the trail.
    pub word: &'static str,
    /// Whether the face went against the side that rolled it. One that is only added to others does neither.
    pub failed: bool,
}

impl Reading {
    pub const fn new(word: &'static str, successes: i32) -> Self {
        Self { word, successes, value: (), failed: false }
    }

    pub const fn failure(word: &'static str) -> Self {
        Self { failed: true, ..Self::new(word, 0) }
    }

    /// One success or a failure, under a name that the caller has chosen already.
    pub const fn judged(word: &'static str, passed: bool) -> Self {
        Self::test(passed, word, word)
    }

    /// One success called `pass`, or none called `fail`.
    pub const fn test(passed: bool, pass: &'static str, fail: &'static str) -> Self {
        if passed { Self::new(pass, 1) } else { Self::failure(fail) }
    }

    pub const fn with<V>(self, value: V) -> Reading<V> {
        Reading { word: self.word, successes: self.successes, value, failed: self.failed }
    }
}

/// A pool answers with a fold of its dice and never with faces, so the solver walks a short table.
pub trait Tally<V>: State {
    fn add(self, die: &Reading<V>) -> Self;

    /// Learns that the pool's [`Reroll::One`] has been used, for a rule whose re-roll serves several pools.
    fn spend_reroll(self) -> Self {
        self
    }
}

/// The number of successes.
impl Tally<()> for i32 {
    fn add(self, die: &Reading) -> Self {
        self + die.successes
    }
}

/// The last die.
impl<V: State> Tally<V> for Option<Reading<V>> {
    fn add(self, die: &Reading<V>) -> Self {
        Some(die.clone())
    }
}

/// Why a face is rolled again. No die is re-rolled twice.
#[derive(Clone, Copy)]
pub enum Reroll<'r> {
    Each(&'r str),
    /// Only the first such die of the pool.
    One(&'r str),
}

/// A die and the rule that reads it.
pub trait Die {
    type Value: State;

    fn sides(&self) -> u8;

    fn read(&self, face: i32) -> Reading<Self::Value>;

    fn again(&self, _face: i32) -> Option<Reroll<'_>> {
        None
    }

    fn reroll<'r>(self, again: impl Fn(i32) -> Option<Reroll<'r>>) -> impl Die<Value = Self::Value>
    where
        Self: Sized,
    {
        Rerolled { die: self, again, rule: PhantomData }
    }
}

/// A die of `sides` sides. It costs nothing to make, so a step may make it each time.
pub fn d<V: State>(sides: u8, read: impl Fn(i32) -> Reading<V>) -> impl Die<Value = V> {
    Plain { sides, read }
}

struct Plain<F> {
    sides: u8,
    read: F,
}

impl<V: State, F: Fn(i32) -> Reading<V>> Die for Plain<F> {
    type Value = V;

    fn sides(&self) -> u8 {
        self.sides
    }

    fn read(&self, face: i32) -> Reading<V> {
        (self.read)(face)
    }
}

struct Rerolled<'r, D, F> {
    die: D,
    again: F,
    rule: PhantomData<&'r str>,
}

impl<'r, D: Die, F: Fn(i32) -> Option<Reroll<'r>>> Die for Rerolled<'r, D, F> {
    type Value = D::Value;

    fn sides(&self) -> u8 {
        self.die.sides()
    }

    fn read(&self, face: i32) -> Reading<D::Value> {
        self.die.read(face)
    }

    fn again(&self, face: i32) -> Option<Reroll<'_>> {
        (self.again)(face)
    }
}
