//! The chances of a pool, as it grows die by die.
//!
//! Tallies are numbered as they are met, and a rule's `Tally::add` runs once for each tally and way. After that, one
//! more die is only arithmetic.

use super::merged::{Merged, fits};
use super::weights::Weights;
use super::{Budget, Halt, NEGLIGIBLE, State, Tally};

/// Bounds the memory of a solve's tallies and tables.
pub const MOST_ENTRIES: usize = 1_500_000;
/// The tallies that an ordinary pool stays within.
const USUAL: usize = 48;
const UNKNOWN: u32 = u32::MAX;

/// Tallies with their chances, each tally by its number.
pub type Spread = Vec<(u32, f64)>;

pub struct Growth<V, T> {
    die: Weights<V>,
    /// Each tally so far, with whether the single re-roll is spent. Its place is its number.
    tallies: Merged<(T, bool)>,
    graph: Graph,
}

/// Where one more die leads from each numbered tally.
struct Graph {
    /// The chance of each way, before the single re-roll is spent and after.
    chances: [Vec<f64>; 2],
    /// For each tally: where its run in `leads` starts, if it has one yet, and whether the re-roll is spent.
    runs: Vec<(u32, bool)>,
    leads: Vec<u32>,
    /// For each tally, its chance in the spread that is being made. All 0 between two dice.
    sums: Vec<f64>,
    /// The tallies in that spread. It has a place for each, and one to spare.
    reached: Vec<u32>,
}

impl<V: State, T: Tally<V>> Growth<V, T> {
    pub fn new(die: Weights<V>) -> Self {
        let chances = [0, 1].map(|spent| die.ways[spent].iter().map(|way| die.chance(way)).collect());
        let (runs, leads) = (Vec::with_capacity(USUAL), Vec::with_capacity(2 * USUAL));
        let graph = Graph { chances, runs, leads, sums: Vec::new(), reached: Vec::new() };
        Self { die, tallies: Merged::new(USUAL), graph }
    }

    /// Rolls many pools at once, die by die: each joins when as many dice are left as it has to roll.
    pub fn pour(mut self, mut pools: Vec<(i32, T, f64)>, budget: &mut Budget) -> Result<Vec<(T, f64)>, Halt> {
        pools.sort_by_key(|&(count, ..)| count);
        let (mut spread, mut joining) = (Spread::new(), Spread::new());
        for left in (0..=pools.last().map_or(0, |&(count, ..)| count.max(0))).rev() {
            joining.clear();
            while let Some((_, start, chance)) = pools.pop_if(|(count, ..)| (*count).max(0) == left) {
                joining.push((self.number(start, false), chance));
            }
            spread = self.grow(&spread, &joining, budget)?;
            if self.tallies.states.len() > MOST_ENTRIES {
                return Err(Halt::TooMuchWork);
            }
        }
        Ok(self.spell(&spread))
    }

    pub fn number(&mut self, tally: T, spent: bool) -> u32 {
        let number = self.tallies.place((tally, spent));
        if number == self.graph.runs.len() {
            self.graph.runs.push((UNKNOWN, spent));
        }
        number as u32
    }

    pub fn spell(&self, spread: &Spread) -> Vec<(T, f64)> {
        spread.iter().map(|&(number, chance)| (self.tallies.states[number as usize].0.0.clone(), chance)).collect()
    }

    /// `spread` after one more die, with those `joining` it then.
    pub fn grow(&mut self, spread: &Spread, joining: &[(u32, f64)], budget: &mut Budget) -> Result<Spread, Halt> {
        let ways = self.die.ways[0].len();
        // Half a unit follows a way, and the other half first finds where it leads.
        budget.spend_work(usize::from(!spread.is_empty()) + spread.len() * ways / 2)?;
        let known = self.tallies.states.len();
        for &(number, chance) in spread {
            if self.graph.runs[number as usize].0 == UNKNOWN && chance >= NEGLIGIBLE {
                budget.spend_work(ways / 2)?;
                self.explore(number as usize);
                fits::<T>(self.tallies.states.len() - known)?;
            }
        }
        let next = self.graph.follow(spread, joining);
        fits::<T>(next.len()).map(|()| next)
    }

    fn explore(&mut self, number: usize) {
        let (tally, spent) = self.tallies.states[number].0.clone();
        self.graph.runs[number].0 = self.graph.leads.len() as u32;
        for way in 0..self.die.ways[usize::from(spent)].len() {
            let way = &self.die.ways[usize::from(spent)][way];
            let lead = self.number(tally.clone().add(&way.reading), way.spent);
            self.graph.leads.push(lead);
        }
    }
}

impl Graph {
    fn follow(&mut self, spread: &Spread, joining: &[(u32, f64)]) -> Spread {
        let Self { chances, runs, leads, sums, reached } = self;
        if sums.len() <= runs.len() {
            (*sums, *reached) = (vec![0.0; runs.capacity() + 1], vec![0; runs.capacity() + 1]);
        }
        let (sums, reached, mut count) = (&mut sums[..], &mut reached[..], 0);
        let mut add = |number: u32, chance: f64| {
            let sum = &mut sums[number as usize];
            // It is written each time and kept only the first, since a branch here would be hard to predict.
            reached[count] = number;
            count += usize::from(sum.to_bits() == 0);
            *sum += chance;
        };
        for &(number, chance) in spread.iter().filter(|(_, chance)| *chance >= NEGLIGIBLE) {
            let (run, spent) = runs[number as usize];
            let ways = leads[run as usize..].iter().zip(&chances[usize::from(spent)]);
            ways.for_each(|(&lead, way)| add(lead, chance * way));
        }
        joining.iter().filter(|(_, chance)| *chance > 0.0).for_each(|&(number, chance)| add(number, chance));
        reached[..count].iter().map(|&number| (number, std::mem::take(&mut sums[number as usize]))).collect()
    }
}
