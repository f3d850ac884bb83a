//! The driver that follows every way for the dice to fall.
//!
//! A step runs once for each combination of its pools' answers. `path` is an odometer over those answers.

use std::any::Any;
use std::rc::Rc;

use super::growth::Growth;
use super::merged::Merged;
use super::table::{Cache, Table};
use super::weights::Weights;
use super::{Budget, Die, Distribution, Halt, NEGLIGIBLE, State, Step, Stop, Tally};

/// Finding a table takes about as long as this many plain units.
const LOOKUP: usize = 4;

/// The answer that one `pool` call of the running step gives on this run.
struct Choice {
    table: Rc<dyn Any>,
    at: usize,
    len: usize,
}

pub struct Solver<'a> {
    budget: &'a mut Budget,
    cache: Cache,
    path: Vec<Choice>,
    depth: usize,
    chance: f64,
    /// The fields asked for, each with its distribution once it is reported.
    pub wanted: Vec<(&'static str, Option<Distribution>)>,
}

impl<'a> Solver<'a> {
    pub fn new(fields: &[&'static str], budget: &'a mut Budget) -> Self {
        let wanted = fields.iter().map(|&field| (field, None)).collect();
        Self { budget, cache: Cache::new(), path: Vec::new(), depth: 0, chance: 1.0, wanted }
    }

    /// Charges for `count` states.
    pub fn charge<S>(&mut self, count: usize) -> Result<(), Halt> {
        self.budget.spend_work(count * units::<S>())
    }

    /// Starts a run of a step on a state that has this chance.
    pub fn begin(&mut self, chance: f64) {
        (self.depth, self.chance) = (0, chance);
    }

    /// The chance of the state and of all answers given on this run.
    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// Moves to the next combination of answers, if there is one.
    pub fn advance(&mut self) -> bool {
        while let Some(last) = self.path.last_mut() {
            last.at += 1;
            if last.at < last.len {
                return true;
            }
            self.path.pop();
        }
        false
    }

    pub fn pool<D: Die, T: Tally<D::Value>>(&mut self, die: &D, count: i32, start: T) -> Step<T> {
        self.budget.spend_work(1)?;
        if count <= 0 {
            return Ok(start);
        }
        if self.depth == self.path.len() {
            self.choose(die, count as usize, start)?;
        }
        let choice = &mut self.path[self.depth];
        self.depth += 1;
        let table: &Table<T> = choice.table.downcast_ref().expect("a step is pure, so it asks for the same pools");
        let (tally, chance) = &table[choice.at];
        self.chance *= chance;
        if self.chance < NEGLIGIBLE {
            choice.at = choice.len;
            return Err(Stop::Negligible);
        }
        Ok(tally.clone())
    }

    /// Adds a pool to the path, at its likeliest answer.
    fn choose<D: Die, T: Tally<D::Value>>(&mut self, die: &D, count: usize, start: T) -> Step<()> {
        self.budget.spend_work(LOOKUP)?;
        let table = self.cache.pools(die).table(start, count, self.budget)?;
        self.path.push(Choice { at: 0, len: table.len(), table });
        Ok(())
    }

    /// Joins each state with each answer of its pool.
    pub fn join<S, D: Die, T: Tally<D::Value>, N: State>(
        &mut self,
        die: &D,
        states: &[(S, f64)],
        pool: impl Fn(&S) -> (i32, T),
        join: impl Fn(&S, &T) -> N,
    ) -> Result<Vec<(N, f64)>, Halt> {
        let (mut pools, mut after) = (self.cache.pools(die), Merged::new(states.len()));
        for (state, chance) in states {
            let (count, start) = pool(state);
            let table = pools.table(start, count.max(0) as usize, self.budget)?;
            let joins = after.add_likely(*chance, &table, |tally| join(state, tally));
            self.budget.spend_work((2 + joins) * units::<N>())?;
            after.fits()?;
        }
        Ok(after.into_states())
    }

    /// Rolls every state's pool at once.
    pub fn pour<S, D: Die, T: Tally<D::Value>>(
        &mut self,
        die: &D,
        states: &[(S, f64)],
        pool: impl Fn(&S) -> (i32, T),
    ) -> Result<Table<T>, Halt> {
        self.charge::<T>(states.len())?;
        let pools = states.iter().map(|(state, chance)| (pool(state), *chance));
        Growth::new(Weights::of(die))
            .pour(pools.map(|((count, start), chance)| (count, start, chance)).collect(), self.budget)
    }
}

/// A large state costs more to copy and to hash.
const fn units<S>() -> usize {
    1 + size_of::<S>() / 32
}
