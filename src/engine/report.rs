//! How a flow gives an outcome's fields: to the roller their values, and to the solver their odds.

use serde::Serialize;
use serde_json::json;

use super::driver::Driver;
use super::merged::Merged;
use super::{Dice, Distribution, Field, Flow, Outcome, State, Step};

impl<'r, 'a, S: State> Flow<'r, 'a, S> {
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
        let rows = chances.into_states().into_iter().map(|(value, chance)| (json!(value), chance));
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

    /// A step that also gives `field` its value. That spares the solver a state for each pair of value and result.
    pub fn step_reporting<T: State, V: State + Serialize>(
        self,
        field: Field<V>,
        step: impl Fn(&S, &mut Dice) -> Step<(T, V)>,
    ) -> Flow<'r, 'a, T> {
        let (mut after, mut values) = (Merged::new(self.states.len()), Merged::new(self.states.len()));
        let wanted = self.wants(field);
        let walked = self.walk(step, |(next, value), chance| {
            if wanted {
                values.add(value, chance);
            }
            after.add(next, chance);
            after.fits().and_then(|()| values.fits())
        });
        let is_over =
            self.next(walked.map(|()| values.into_states())).report(field, V::clone).states.is_empty() && wanted;
        self.next(Ok(if is_over { Vec::new() } else { after.into_states() }))
    }

    /// Gives a list or an object its value. These have no odds, so only the roller asks.
    pub fn show<V: Serialize, O: Into<Option<V>>>(self, field: Field<V>, value: impl Fn(&S) -> O) -> Self {
        self.with_outcome(|outcome| {
            if let Some(value) = self.states.first().and_then(|(state, _)| value(state).into()) {
                outcome.0.insert(field.column.name.into(), json!(value));
            }
        });
        self
    }

    /// Whether this run gives `field` its value or its odds. Leave out of the state whatever only an unwanted field needs.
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
        dice.filter(|die| die.because.as_deref() == Some(because)).count()
    }

    /// Ends a procedure with its result in one line.
    pub fn summarise(self, summary: impl FnOnce(&S, &Outcome) -> String) {
        if let (Driver::Roller(roller), Some((state, _))) = (&mut self.dice.borrow_mut().driver, self.states.first()) {
            roller.rolled.summary = summary(state, &roller.rolled.outcome);
        }
    }

    pub(super) fn with_outcome(&self, change: impl FnOnce(&mut Outcome)) {
        if let Driver::Roller(roller) = &mut self.dice.borrow_mut().driver {
            change(&mut roller.rolled.outcome);
        }
    }
}
