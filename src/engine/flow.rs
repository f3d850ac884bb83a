//! States with their chances, and the steps that carry them forward. The roller's flow holds one state.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::driver::Driver;
use super::merged::Merged;
use super::{Dice, Die, Distribution, Entry, Field, Halt, LARGEST_POOL, NEGLIGIBLE, Outcome, State, Step, Stop, Tally};
use crate::json::Written;

/// Once a run halts its flows are empty, so the steps that remain do nothing.
pub struct Flow<'r, 'a, S> {
    dice: &'r RefCell<Dice<'a>>,
    states: Vec<(S, f64)>,
}

/// The results of a smaller procedure, by key. See [`Flow::recall`].
pub struct Solved<K, R>(RefCell<FxHashMap<K, Vec<(R, f64)>>>);

impl<K, R> Solved<K, R> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }
}

impl<'r, 'a> Flow<'r, 'a, ()> {
    pub(super) fn start(dice: &'r RefCell<Dice<'a>>) -> Self {
        Self { dice, states: vec![((), 1.0)] }
    }
}

impl<'r, 'a, S: State> Flow<'r, 'a, S> {
    /// The flow that follows this one, or an empty one if the run has halted.
    fn next<T>(&self, states: Result<Vec<(T, f64)>, Halt>) -> Flow<'r, 'a, T> {
        let halt = &mut self.dice.borrow_mut().halt;
        let states = match states {
            Ok(states) if halt.is_none() => states,
            Ok(_) => Vec::new(),
            Err(why) => {
                halt.get_or_insert(why);
                Vec::new()
            }
        };
        Flow { dice: self.dice, states }
    }

    /// Takes each state through `step` and merges the equal results. The solver runs it many times, so it must be pure.
    pub fn step<T: State>(self, step: impl Fn(&S, &mut Dice) -> Step<T>) -> Flow<'r, 'a, T> {
        let after = walk(&self.states, &mut self.dice.borrow_mut(), step);
        self.next(after)
    }

    /// A step without dice.
    pub fn map<T: State>(self, change: impl Fn(&S) -> T) -> Flow<'r, 'a, T> {
        self.step(|state, _| Ok(change(state)))
    }

    /// A step that only writes in the trail.
    pub fn tell(self, describe: impl Fn(&S) -> Entry) -> Self {
        if self.is_rolling() { self.visit(|state, dice| dice.tell(|| describe(state))) } else { self }
    }

    /// A step that rolls nothing and changes no state.
    pub fn visit(mut self, visit: impl Fn(&S, &mut Dice) -> Step<()>) -> Self {
        let visited = walk(&self.states, &mut self.dice.borrow_mut(), visit);
        let states = std::mem::take(&mut self.states);
        self.next(visited.map(|_| states))
    }

    /// A step that is one pool, whose tally is the next state. `pool` gives the count and the starting tally.
    /// The solver merges after each die, which is far cheaper where many states roll the same die.
    pub fn pour<D: Die, T: Tally<D::Value>>(
        self,
        die: &D,
        pool: impl Fn(&S) -> (i32, T),
        describe: impl Fn(&S) -> Entry,
        conclude: impl Fn(&S, i32) -> String,
    ) -> Flow<'r, 'a, T> {
        let pools = self.states.iter().map(|(state, chance)| (pool(state), *chance));
        let pools: Vec<_> = pools.map(|((count, start), chance)| (count, start, chance)).collect();
        let poured = match &mut self.dice.borrow_mut().driver {
            Driver::Solver(solver) if pools.iter().all(|pool| pool.0 <= LARGEST_POOL) => Some(solver.pour(die, pools)),
            _ => None,
        };
        match poured {
            Some(poured) => self.next(poured),
            None => self.step(|state, dice| {
                let (count, start) = pool(state);
                let tally = dice.pool(die, count, start, || describe(state))?;
                dice.conclude(|successes| conclude(state, successes));
                Ok(tally)
            }),
        }
    }

    /// Takes each state through `round` for as long as `again` holds. Endless ties end by becoming negligible.
    pub fn repeat(mut self, again: impl Fn(&S) -> bool, round: impl Fn(Self) -> Self) -> Self {
        let mut done = Merged::new(self.states.len());
        loop {
            for (state, chance) in self.states.extract_if(.., |(state, _)| !again(state)) {
                done.add(state, chance);
            }
            let room = done.fits();
            if self.states.is_empty() || room.is_err() {
                return self.next(room.map(|()| done.states));
            }
            self = round(self);
        }
    }

    /// Runs a smaller procedure once for each distinct `key`, and joins each state with each of its results.
    /// What it reports is dropped.
    pub fn call<K: State, R: State, T: State>(
        self,
        key: impl Fn(&S) -> K,
        procedure: impl Fn(&K, Flow<'r, 'a, ()>) -> Flow<'r, 'a, R>,
        join: impl Fn(&S, &R) -> T,
    ) -> Flow<'r, 'a, T> {
        self.call_into(None, key, procedure, join)
    }

    /// As `call`, but a roll adds what the smaller procedure reports to the list `parts`, as one object.
    pub fn call_into<K: State, R: State, T: State>(
        self,
        parts: impl Into<Option<Field<Vec<Value>>>>,
        key: impl Fn(&S) -> K,
        procedure: impl Fn(&K, Flow<'r, 'a, ()>) -> Flow<'r, 'a, R>,
        join: impl Fn(&S, &R) -> T,
    ) -> Flow<'r, 'a, T> {
        self.join(parts.into(), &Solved::new(), key, procedure, join)
    }

    /// As `call`, but the solver keeps the results in `solved` for later calls, so `key` must hold all that they
    /// depend on.
    pub fn recall<K: State, R: State, T: State>(
        self,
        solved: &Solved<K, R>,
        key: impl Fn(&S) -> K,
        procedure: impl Fn(&K, Flow<'r, 'a, ()>) -> Flow<'r, 'a, R>,
        join: impl Fn(&S, &R) -> T,
    ) -> Flow<'r, 'a, T> {
        if self.is_rolling() { self.call(key, procedure, join) } else { self.join(None, solved, key, procedure, join) }
    }

    fn join<K: State, R: State, T: State>(
        self,
        parts: Option<Field<Vec<Value>>>,
        solved: &Solved<K, R>,
        key: impl Fn(&S) -> K,
        procedure: impl Fn(&K, Flow<'r, 'a, ()>) -> Flow<'r, 'a, R>,
        join: impl Fn(&S, &R) -> T,
    ) -> Flow<'r, 'a, T> {
        let (mut solved, mut after) = (solved.0.borrow_mut(), Merged::new(self.states.len()));
        let joined = self.states.iter().try_for_each(|(state, chance)| {
            let results =
                solved.entry(key(state)).or_insert_with_key(|key| self.apart(parts, |flow| procedure(key, flow)));
            let likely = results.iter().take_while(|(_, p)| chance * p >= NEGLIGIBLE);
            let joins = likely.map(|(result, p)| after.add(join(state, result), chance * p)).count();
            if let Driver::Solver(solver) = &mut self.dice.borrow_mut().driver {
                solver.charge::<T>(1 + joins)?;
            }
            after.fits()
        });
        self.next(joined.map(|()| after.states))
    }

    /// Runs `procedure` with an outcome of its own, and gives its results, likeliest first.
    fn apart<R>(
        &self,
        parts: Option<Field<Vec<Value>>>,
        procedure: impl FnOnce(Flow<'r, 'a, ()>) -> Flow<'r, 'a, R>,
    ) -> Vec<(R, f64)> {
        let mut outer = None;
        self.with_outcome(|outcome| outer = Some(std::mem::take(outcome)));
        self.dice.borrow_mut().calls += 1;
        let mut results = procedure(self.next(Ok(vec![((), 1.0)]))).states;
        self.dice.borrow_mut().calls -= 1;
        self.with_outcome(|outcome| {
            let part = std::mem::replace(outcome, outer.unwrap_or_default());
            if let Some(parts) = parts {
                outcome.add_part(parts.column.name, &part);
            }
        });
        results.sort_by(|a, b| b.1.total_cmp(&a.1));
        results
    }

    /// Gives an outcome field its value, and so its odds. Report a field once, outside `repeat`.
    pub fn report<V: State + Serialize, O: Into<Option<V>>>(
        mut self,
        field: Field<V>,
        value: impl Fn(&S) -> O,
    ) -> Self {
        if self.is_rolling() {
            return self.show(field, value);
        }
        if self.states.is_empty() || !self.wants(field) {
            return self;
        }
        let mut chances: Merged<Option<V>> = Merged::new(self.states.len().min(64));
        for (state, chance) in &self.states {
            chances.add(value(state).into(), *chance);
        }
        let Dice { driver, halt, .. } = &mut *self.dice.borrow_mut();
        let Driver::Solver(solver) = driver else { return self };
        let rows = chances.states.into_iter().map(|(value, chance)| (json!(value), chance));
        match solver.charge::<V>(self.states.len() / 2).and_then(|()| Distribution::new(rows)) {
            Ok(found) => {
                if let Some((_, slot)) = solver.wanted.iter_mut().find(|(name, _)| *name == field.column.name) {
                    *slot = Some(found);
                }
            }
            Err(why) => *halt = Some(why),
        }
        // With every wanted field known, the steps that remain are wasted work.
        if halt.is_some() || solver.wanted.iter().all(|(_, found)| found.is_some()) {
            self.states.clear();
        }
        self
    }

    /// Gives a list or an object its value. These have no odds, so only the roller asks.
    pub fn show<V: Serialize, O: Into<Option<V>>>(self, field: Field<V>, value: impl Fn(&S) -> O) -> Self {
        self.with_outcome(|outcome| {
            if let Some(value) = self.states.first().and_then(|(state, _)| value(state).into()) {
                outcome.set(field.column.name, Written::of(&value));
            }
        });
        self
    }

    /// Whether anyone will read `field`. Leave out of the state whatever only an unwanted field needs.
    pub fn wants<V>(&self, field: Field<V>) -> bool {
        let dice = self.dice.borrow();
        match &dice.driver {
            Driver::Roller(_) => true,
            Driver::Solver(solver) => {
                dice.calls == 0 && solver.wanted.iter().any(|(name, _)| *name == field.column.name)
            }
        }
    }

    /// How many dice `side` has re-rolled `because` of a rule. Only the roller knows, so use it only in `show`.
    pub fn rerolls(&self, side: &str, because: &str) -> usize {
        let Driver::Roller(roller) = &self.dice.borrow().driver else { return 0 };
        let dice = roller.rolled.trail.iter().filter(|entry| entry.side == side).flat_map(|entry| &entry.dice);
        dice.filter(|die| die.because == Some(because)).count()
    }

    /// Ends a procedure with its result in one line.
    pub fn summarise(self, summary: impl FnOnce(&S, &Outcome) -> String) {
        if let (Driver::Roller(roller), Some((state, _))) = (&mut self.dice.borrow_mut().driver, self.states.first()) {
            roller.rolled.summary = summary(state, &roller.rolled.outcome);
        }
    }

    fn is_rolling(&self) -> bool {
        matches!(self.dice.borrow().driver, Driver::Roller(_))
    }

    fn with_outcome(&self, change: impl FnOnce(&mut Outcome)) {
        if let Driver::Roller(roller) = &mut self.dice.borrow_mut().driver {
            change(&mut roller.rolled.outcome);
        }
    }
}

fn walk<S, T: State>(
    states: &[(S, f64)],
    dice: &mut Dice,
    step: impl Fn(&S, &mut Dice) -> Step<T>,
) -> Result<Vec<(T, f64)>, Halt> {
    let mut after = Merged::new(states.len().min(512));
    for (state, chance) in states {
        loop {
            if let Driver::Solver(solver) = &mut dice.driver {
                solver.begin(*chance);
            }
            let result = step(state, dice);
            let (chance, more) = match &mut dice.driver {
                Driver::Roller(_) => (1.0, false),
                Driver::Solver(solver) => {
                    solver.charge::<T>(1)?;
                    (solver.chance(), solver.advance())
                }
            };
            match result {
                Ok(next) => after.add(next, chance),
                Err(Stop::Negligible) => {}
                Err(Stop::Halt(why)) => return Err(*why),
            }
            after.fits()?;
            if !more {
                break;
            }
        }
    }
    Ok(after.states)
}
