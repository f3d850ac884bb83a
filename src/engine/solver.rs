//! The driver that follows every way for the dice to fall.
//!
//! A step runs once for each combination of its pools' answers. `path` is an odometer over those answers.

use std::any::{Any, TypeId};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::table::{Pools, Table};
use super::weights::Weights;
use super::{Budget, Die, Distribution, Halt, NEGLIGIBLE, Step, Stop, Tally};

/// Bounds the memory of a solve's tables.
const MOST_TABLE_ENTRIES: usize = 1_500_000;

/// Finding a table takes about as long as this many plain units.
const LOOKUP: usize = 4;

type Cache<V, T> = FxHashMap<Weights<V>, Pools<V, T>>;

/// The answer that one `pool` call of the running step gives on this run.
struct Choice {
    table: Rc<dyn Any>,
    at: usize,
    len: usize,
}

pub struct Solver<'a> {
    budget: &'a mut Budget,
    caches: FxHashMap<TypeId, Box<dyn Any>>,
    room: usize,
    path: Vec<Choice>,
    depth: usize,
    chance: f64,
    /// The fields asked for, each with its distribution once it is reported.
    pub wanted: Vec<(&'static str, Option<Distribution>)>,
}

impl<'a> Solver<'a> {
    pub fn new(fields: &[&'static str], budget: &'a mut Budget) -> Self {
        let wanted = fields.iter().map(|&field| (field, None)).collect();
        let (caches, path) = Default::default();
        Self { budget, caches, room: MOST_TABLE_ENTRIES, path, depth: 0, chance: 1.0, wanted }
    }

    /// Charges for `count` states. A large one costs more to copy and to hash.
    #[inline]
    pub fn charge<S>(&mut self, count: usize) -> Result<(), Halt> {
        self.budget.spend_work(count * (1 + size_of::<S>() / 32))
    }

    /// Starts a run of a step on a state that has this chance.
    #[inline]
    pub fn begin(&mut self, chance: f64) {
        (self.depth, self.chance) = (0, chance);
    }

    /// The chance of the state and of all answers given on this run.
    #[inline]
    pub fn chance(&self) -> f64 {
        self.chance
    }

    /// Moves to the next combination of answers, if there is one.
    #[inline]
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

    #[inline]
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
    #[inline(never)]
    fn choose<D: Die, T: Tally<D::Value>>(&mut self, die: &D, count: usize, start: T) -> Step<()> {
        self.budget.spend_work(LOOKUP)?;
        let cache = self.caches.entry(TypeId::of::<Cache<D::Value, T>>());
        let cache = cache.or_insert_with(|| Box::<Cache<D::Value, T>>::default());
        let cache: &mut Cache<D::Value, T> = cache.downcast_mut().expect("a cache is filed under its own type");
        let pools = cache.entry(Weights::of(die)).or_insert_with_key(|die| Pools::new(die.clone()));
        let table = pools.table(start, count, self.budget, &mut self.room)?;
        self.path.push(Choice { at: 0, len: table.len(), table });
        Ok(())
    }

    /// Rolls every state's pool at once. Each has a count, a starting tally and a chance.
    pub fn pour<D: Die, T: Tally<D::Value>>(&mut self, die: &D, pools: Vec<(i32, T, f64)>) -> Result<Table<T>, Halt> {
        self.charge::<T>(pools.len())?;
        Pools::new(Weights::of(die)).pour(pools, self.budget, MOST_TABLE_ENTRIES)
    }
}
