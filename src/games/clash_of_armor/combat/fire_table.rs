//! The roll on the Fire Results Table, which all fire makes.

use crate::engine::{Dice, Entry, Reading, Step, d};
use crate::games::clash_of_armor::charts::FireResultsTable;
use crate::input::Findings;
use crate::words::list;

/// One fire value's row of the Fire Results Table.
pub struct Firepower {
    pub value: i32,
    effects: [i32; 10],
    /// The stand-in formula's multiplier and divisor, where it made the row.
    formula: Option<(i32, i32)>,
}

impl Firepower {
    /// `at` points to where the value came from.
    pub fn check(value: i32, table: &FireResultsTable, at: &str, findings: &mut Findings) -> Option<Self> {
        if table.rows.is_empty() {
            let effects = std::array::from_fn(|face| table.multiplier * value / (table.divisor * (face as i32 + 1)));
            return Some(Self { value, effects, formula: Some((table.multiplier, table.divisor)) });
        }
        let Some(row) = table.rows.iter().find(|row| row.fire_value == value) else {
            let known = list(table.rows.iter().map(|row| row.fire_value));
            findings.fault(
                at,
                format!("The `fire_results_table` has no row for {value}. Add one, or use one of: {known}."),
            );
            return None;
        };
        Some(Self { value, effects: std::array::from_fn(|face| row.effects[face].0), formula: None })
    }

    /// Rolls on the table and gives the effect. `hits` turns an effect into hits, and `describe` says who fires.
    pub fn roll(
        &self,
        side: &'static str,
        hits: impl Fn(i32) -> i32,
        describe: impl FnOnce() -> String,
        dice: &mut Dice,
    ) -> Step<i32> {
        if self.formula.is_some() {
            dice.relies_on("fire_results_table");
        }
        let read = |face: i32| {
            let effect = self.effects[face as usize - 1];
            if hits(effect) > 0 { Reading::new("hit", hits(effect)) } else { Reading::failure("no_hit") }
                .with((face, effect))
        };
        let (face, effect) = dice.one(&d(10, read), || Entry::new("fire", side, describe()))?.value;
        dice.conclude_die(|_| {
            let how =
                self.formula.map(|(times, over)| format!(" (stand-in: {times} × {} ÷ ({over} × {face}))", self.value));
            format!("for an effect of {effect}{}", how.unwrap_or_default())
        });
        Ok(effect)
    }
}
