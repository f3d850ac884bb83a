//! States with their chances, in which equal states are one. The solver spends much of its time here.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Halt, NEGLIGIBLE, State};

/// This bounds the memory of a solve's states, as the budget bounds its time.
const MOST_BYTES: usize = 20 << 20;
/// Up to this many are searched one by one, so a roll, which has one state, never hashes.
const FEW: usize = 3;
const VACANT: u32 = u32::MAX;

/// States stay in the order in which they came, so sums are taken in the same order on every run.
pub struct Merged<S> {
    pub states: Vec<(S, f64)>,
    /// Places in `states`, by hash. At most half are taken, and a collision moves on to the next.
    index: Vec<u32>,
}

impl<S: State> Merged<S> {
    /// `expected` is a guess at how many there will be.
    pub fn new(expected: usize) -> Self {
        Self { states: Vec::with_capacity(expected), index: Vec::new() }
    }

    #[inline(always)]
    pub fn add(&mut self, state: S, chance: f64) {
        let place = self.place(state);
        self.states[place].1 += chance;
    }

    /// Adds what `join` makes of each of `results` that is not negligible after `chance`, and gives their number.
    /// `results` come likeliest first.
    pub fn add_likely<R>(&mut self, chance: f64, results: &[(R, f64)], join: impl Fn(&R) -> S) -> usize {
        let likely = results.iter().take_while(|(_, p)| chance * p >= NEGLIGIBLE);
        likely.map(|(result, p)| self.add(join(result), chance * p)).count()
    }

    /// Where `state` stands in `states`. A new one joins with no chance.
    #[inline(always)]
    pub fn place(&mut self, state: S) -> usize {
        let next = self.states.len();
        if next <= FEW {
            if let Some(place) = self.states.iter().position(|(known, _)| *known == state) {
                return place;
            }
        } else {
            if 2 * next >= self.index.len() {
                self.reindex();
            }
            let slot = slot(&self.index, &state, |place| self.states[place].0 == state);
            match self.index[slot] {
                VACANT => self.index[slot] = next as u32,
                place => return place as usize,
            }
        }
        self.states.push((state, 0.0));
        next
    }

    #[cold]
    fn reindex(&mut self) {
        // Small ones grow in long strides, which saves more time than it costs memory.
        let room = if self.states.len() < 1024 { 16 * self.states.len() } else { 2 * self.states.len() };
        self.index = vec![VACANT; (2 * room).next_power_of_two()];
        self.states.reserve_exact(self.index.len() / 2 - self.states.len());
        for (place, (state, _)) in self.states.iter().enumerate() {
            let slot = slot(&self.index, state, |_| false);
            self.index[slot] = place as u32;
        }
    }

    #[inline]
    pub fn fits(&self) -> Result<(), Halt> {
        fits::<S>(self.states.len())
    }
}

/// The first slot from the hash of `state` that is vacant, or that holds a place for which `is_it`.
#[inline]
fn slot<S: State>(index: &[u32], state: &S, is_it: impl Fn(usize) -> bool) -> usize {
    // States are small counts, whose plain hashes fall into runs.
    let hash = FxBuildHasher.hash_one(state).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    let mut slot = hash as usize & (index.len() - 1);
    while index[slot] != VACANT && !is_it(index[slot] as usize) {
        slot = (slot + 1) & (index.len() - 1);
    }
    slot
}

#[inline]
pub fn fits<S>(states: usize) -> Result<(), Halt> {
    if states * size_of::<(S, f64)>() > MOST_BYTES { Err(Halt::TooMuchWork) } else { Ok(()) }
}
