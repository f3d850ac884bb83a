//! A rule is a list of steps over a [`Flow`]. The roller runs it on real dice and writes the trail; the solver runs
//! the same steps over every way that the dice can fall.

mod budget;
mod call;
mod chain;
mod countdown;
mod die;
mod driver;
mod faces;
mod field;
mod flow;
mod growth;
mod merged;
mod odds;
mod outcome;
mod report;
mod roller;
mod sampler;
mod sheet;
mod solver;
mod table;
mod tag;
mod tallies;
#[cfg(test)]
mod tests;
mod throw;
mod trail;
mod weights;

pub use budget::{Budget, LARGEST_POOL};
pub use call::Solved;
pub use countdown::{Countdown, Hits};
pub use die::{Die, Reading, Reroll, Tally, d};
pub use driver::{Dice, Log, Procedure, roll, solve, solve_watching};
pub use faces::{Faces, draw_seed};
pub use field::{Column, Field, columns, outcome_schema};
pub use flow::Flow;
pub use odds::{Chance, Distribution, LARGEST_LOSS, Luck};
pub use outcome::Outcome;
pub use roller::Needed;
pub use sampler::{Sampled, sample};
pub use table::Tables;
pub use tag::{Known, Watch};
pub use tallies::Tallies;
pub use throw::{EACH_FACE, Throw};
pub use trail::{Entry, RolledDie, Target};

/// What a rule carries from step to step. Equal states merge, so keep in it only what later steps read.
pub trait State: Clone + Eq + std::hash::Hash + 'static {}
impl<T: Clone + Eq + std::hash::Hash + 'static> State for T {}

/// What a step gives. Pass the error on with `?`.
pub type Step<T> = Result<T, Stop>;

pub enum Stop {
    /// This way for the dice to fall is too unlikely to follow.
    Negligible,
    Halt(Box<Halt>),
}

/// Why a run has no answer.
#[derive(Debug)]
pub enum Halt {
    MoreDice {
        needed: Box<Needed>,
        trail: Vec<Entry>,
    },
    NoSuchFace {
        index: usize,
        face: u8,
        sides: u8,
    },
    PoolTooLarge {
        step: &'static str,
        side: &'static str,
        count: i32,
    },
    /// A script's formula cannot be worked out for this input.
    Script {
        step: &'static str,
        why: String,
    },
    TooManyDice,
    TooMuchWork,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(Box::new(halt))
    }
}

/// Paths below this chance are dropped. At 1e-12 the losses add up past the promised 1e-9.
const NEGLIGIBLE: f64 = 1e-18;
