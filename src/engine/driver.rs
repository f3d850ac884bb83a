//! What a step sees of its driver, and the ways to run a procedure.

use std::cell::RefCell;

use serde_json::Value;

use super::roller::{Rolled, Roller};
use super::solver::{Rows, Solver};
use super::{Budget, Die, Distribution, Entry, Faces, Flow, Halt, LARGEST_POOL, Reading, Step, Tables, Tally, Watch};
use crate::input::Findings;

/// Rolling a die and writing it in the trail takes about as long as this many of the solver's units.
const WORK_A_DIE: usize = 32;

/// A checked request, ready for its dice.
pub trait Procedure: Send + Sync {
    fn run(&self, flow: Flow<()>);
}

pub(super) enum Driver<'a> {
    Roller(Roller<'a>),
    Solver(Solver<'a>),
}

/// A step's way to the dice and the trail. Whatever only the trail needs is a closure, which the solver never calls.
pub struct Dice<'a> {
    pub(super) driver: Driver<'a>,
    pub(super) halt: Option<Halt>,
    /// How many `call`s deep the run is.
    pub(super) calls: usize,
    relied_on: Vec<&'static str>,
}

/// Notes that only the roller keeps, for an outcome's lists. They stay out of the state, so they split no states.
pub struct Log<T>(RefCell<Vec<T>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    /// For `Flow::show` and `Flow::summarise`. In a step it would be empty under the solver.
    pub fn entries(&self) -> std::cell::Ref<'_, Vec<T>> {
        self.0.borrow()
    }
}

impl Dice<'_> {
    /// Rolls `count` dice into `start`. Pools in one step multiply the solver's work, so give a large one its own.
    pub fn pool<D: Die, T: Tally<D::Value>>(
        &mut self,
        die: &D,
        count: i32,
        start: T,
        describe: impl FnOnce() -> Entry,
    ) -> Step<T> {
        if count > LARGEST_POOL {
            let Entry { step, side, .. } = describe();
            return Err(Halt::PoolTooLarge { step, side, count }.into());
        }
        match &mut self.driver {
            Driver::Roller(roller) => Ok(roller.pool(die, count, start, describe)?),
            Driver::Solver(solver) => solver.pool(die, count, start),
        }
    }

    /// Whether this is an estimate, whose pools are rolled and have no tables.
    pub fn is_sampling(&self) -> bool {
        matches!(&self.driver, Driver::Solver(solver) if solver.sampler.is_some())
    }

    /// Rolls one die.
    pub fn one<D: Die>(&mut self, die: &D, describe: impl FnOnce() -> Entry) -> Step<Reading<D::Value>> {
        Ok(self.pool(die, 1, None, describe)?.expect("a pool of one die has a last die"))
    }

    /// Ends the last pool's text with what came of it, given its successes.
    pub fn conclude(&mut self, text: impl FnOnce(i32) -> String) {
        if let Driver::Roller(roller) = &mut self.driver {
            roller.conclude(text);
        }
    }

    /// Ends the text of a roll of one die with "rolled 4, " and what came of it. The solver is spared the face.
    pub fn conclude_die(&mut self, text: impl FnOnce(i32) -> String) {
        if let Driver::Roller(roller) = &mut self.driver
            && let Some(face) = roller.last_face()
        {
            roller.conclude(|successes| format!("rolled {face}, {}", text(successes)));
        }
    }

    /// Marks the dice of the last pool as failed, where they are judged only once they are added up.
    pub fn fail_together(&mut self) {
        if let Driver::Roller(roller) = &mut self.driver {
            roller.last_pool().for_each(|die| die.failed = true);
        }
    }

    /// Marks as `dropped` the dice of the last pool, but for one of each of these faces.
    pub fn drop_all_but(&mut self, kept: &[i32]) {
        let Driver::Roller(roller) = &mut self.driver else { return };
        let mut kept = kept.to_vec();
        for die in roller.last_pool() {
            match kept.iter().position(|&face| face == i32::from(die.face)) {
                Some(place) => drop(kept.swap_remove(place)),
                None => die.set_aside("dropped"),
            }
        }
    }

    /// Writes a step without dice into the trail.
    pub fn tell(&mut self, describe: impl FnOnce() -> Entry) -> Step<()> {
        if let Driver::Roller(roller) = &mut self.driver {
            roller.tell(describe())?;
        }
        Ok(())
    }

    /// Charges the solver for a step whose own arithmetic grows with the input.
    pub fn charge(&mut self, units: usize) -> Step<()> {
        if let Driver::Solver(solver) = &mut self.driver {
            solver.charge::<()>(units)?;
        }
        Ok(())
    }

    /// Charges for a script's own work. Nothing else bounds a script, so a roll pays too.
    pub fn spend(&mut self, units: usize) -> Step<()> {
        match &mut self.driver {
            Driver::Roller(roller) => Ok(roller.budget.spend_dice(units.div_ceil(WORK_A_DIE))?),
            Driver::Solver(_) => self.charge(units),
        }
    }

    /// Pays for special rules that were applied in the middle of a run, and halts if one of them could not be.
    pub fn pay_for_rules(&mut self, findings: &Findings) -> Step<()> {
        match findings.faults.first() {
            Some(fault) => Err(Halt::Script { step: "special_rules", why: fault.detail.clone() }.into()),
            None => self.spend(findings.rule_work),
        }
    }

    pub fn log<T>(&mut self, log: &Log<T>, note: impl FnOnce() -> T) {
        if let Driver::Roller(_) = self.driver {
            log.0.borrow_mut().push(note());
        }
    }

    /// Names a rule or chart that decided the result, so that the answer can say if it is a stand-in.
    pub fn relies_on(&mut self, rule: &'static str) {
        if !self.relied_on.contains(&rule) {
            self.relied_on.push(rule);
        }
    }
}

/// A run's result, and the rules that it named with [`Dice::relies_on`].
pub(super) type Ran<T> = Result<(T, Vec<&'static str>), Halt>;

fn run<'a>(
    procedure: &dyn Procedure,
    driver: Driver<'a>,
    weight: f64,
    relied_on: Vec<&'static str>,
) -> Ran<Driver<'a>> {
    let dice = RefCell::new(Dice { driver, halt: None, calls: 0, relied_on });
    procedure.run(Flow::start(&dice, weight));
    let Dice { driver, halt, relied_on, .. } = dice.into_inner();
    halt.map_or(Ok((driver, relied_on)), Err)
}

pub fn roll(procedure: &dyn Procedure, faces: Faces, budget: &mut Budget) -> Ran<Rolled> {
    match run(procedure, Driver::Roller(Roller::new(faces, budget)), 1.0, Vec::new())? {
        (Driver::Roller(roller), relied_on) => Ok((roller.rolled, relied_on)),
        (Driver::Solver(_), _) => unreachable!("a run keeps its driver"),
    }
}

/// The distribution of each of `fields`, in order.
pub fn solve(procedure: &dyn Procedure, fields: &[&'static str], budget: &mut Budget) -> Ran<Vec<Distribution>> {
    solve_watching(procedure, fields, &mut (), &mut Tables::new(), budget)
}

/// The same, while `watch` learns the fields that it awaits. `tables` may be those of earlier solves, which saves work and
/// changes no result.
pub fn solve_watching(
    procedure: &dyn Procedure,
    fields: &[&'static str],
    watch: &mut dyn Watch,
    tables: &mut Tables,
    budget: &mut Budget,
) -> Ran<Vec<Distribution>> {
    let mut run = |fields, watch: &mut dyn Watch, relied_on| {
        let ran = weigh(procedure, Solver::new(fields, watch, None, tables, budget), 1.0, relied_on);
        tables.end_solve(ran.is_err());
        ran
    };
    let (found, mut relied_on) = run(fields, watch, Vec::new())?;
    while watch.has_more() {
        relied_on = run(&[], watch, relied_on)?.1;
    }
    let odds = found.into_iter().map(|rows| Distribution::new(rows.into_iter(), 1.0));
    Ok((odds.collect::<Result<_, _>>()?, relied_on))
}

/// How `weight` is shared among the values of each field that the solver wants. `relied_on` are the rules that
/// earlier runs have named.
pub(super) fn weigh(
    procedure: &dyn Procedure,
    solver: Solver,
    weight: f64,
    relied_on: Vec<&'static str>,
) -> Ran<Vec<Rows>> {
    solver.watch.start(weight, solver.budget)?;
    let (Driver::Solver(solver), relied_on) = run(procedure, Driver::Solver(solver), weight, relied_on)? else {
        unreachable!("a run keeps its driver")
    };
    solver.watch.finish(solver.budget)?;
    let rows = solver.wanted.into_iter().map(|(_, rows)| rows.unwrap_or_else(|| vec![(Value::Null, weight)]));
    Ok((rows.collect(), relied_on))
}
