//! A step's dice: what it declares, and what a script can then read of them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::format::{self, Written};
use super::reading::Reading;
use crate::formula::{Formula, Kind, Results, Scope, Slot};
use crate::input::pointer;
use crate::words::{capital, spaced};

pub const MOST_COUNTS: usize = 4;

pub struct Roll {
    pub label: &'static str,
    pub dice: Formula,
    pub sides: Formula,
    pub reroll: Option<Formula>,
    /// How many are kept, and whether they are the highest.
    pub keep: Option<(Formula, bool)>,
    pub test: Option<Test>,
    pub add_to_roll: Vec<Modifier>,
    pub add_to_target: Vec<Modifier>,
    pub counts: Vec<Formula>,
    pub gives: Vec<(Gives, Slot)>,
}

pub struct Test {
    /// What the trail calls the number needed.
    pub name: &'static str,
    pub need: Formula,
    pub at_least: bool,
    /// Whether each die is tested, and not their total.
    pub each: bool,
    /// The bare rolls that always pass and always fail.
    pub naturals: [Option<Formula>; 2],
}

pub struct Modifier {
    pub name: &'static str,
    pub value: Formula,
    pub when: Option<Formula>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    Roll,
    Modifier,
    Total,
    Faces,
    Sorted,
    Passed,
    Margin,
    Successes,
    Failures,
    Count(usize),
}

impl Roll {
    /// `None` if the step rolls nothing. What the roll gives is added to `results`.
    pub fn compile(
        written: &format::Dice,
        step: &str,
        at: &str,
        results: &mut Results,
        scope: &mut Scope,
        reading: &mut Reading,
    ) -> Option<Self> {
        let (dice, sides) = size(written, at, scope, reading)?;
        let mut whole = |key, written: &Option<Written>| {
            written.as_ref().map(|written| (key, reading.formula(&written.0, &Kind::Whole, at, key, scope)))
        };
        let keeps = [whole("keep_highest", &written.keep_highest), whole("keep_lowest", &written.keep_lowest)];
        let tests = [
            whole("at_least", &written.at_least),
            whole("at_most", &written.at_most),
            whole("each_at_least", &written.each_at_least),
            whole("each_at_most", &written.each_at_most),
        ];
        let naturals = [whole("natural_pass", &written.natural_pass), whole("natural_fail", &written.natural_fail)];
        let has_naturals = naturals.iter().any(Option::is_some);
        let keep = only(keeps, at, reading).map(|(key, count)| (count, key == "keep_highest"));
        let test = only(tests, at, reading).map(|(key, need)| {
            let is_a_word = need.source.chars().all(|c| c.is_ascii_lowercase() || "_.".contains(c));
            let name = if is_a_word { reading.keep(&need.source.replace(['_', '.'], " "), at) } else { "target" };
            Test {
                name,
                need,
                at_least: key.ends_with("least"),
                each: key.starts_with("each"),
                naturals: naturals.map(|natural| Some(natural?.1)),
            }
        });
        let each = test.as_ref().map(|test| test.each);
        let faults = [
            (
                each.is_none() && !written.add_to_target.is_empty(),
                "add_to_target",
                "There is no target. Give `at_least` or `at_most`, or use `add_to_roll`.",
            ),
            (
                keep.is_some() && each == Some(true),
                "",
                "Keeping dice is for a total, so it cannot go with a test of each die. Remove one.",
            ),
            (
                each.is_none() && has_naturals,
                "",
                "There is nothing to pass or fail. Give `at_least`, `each_at_least` or their like.",
            ),
            (written.count.len() > MOST_COUNTS, "count", "A roll has up to 4 counts. Remove the rest."),
        ];
        faults.into_iter().filter(|fault| fault.0).for_each(|(_, key, detail)| reading.fault(at, key, detail));
        let add_to_roll = modifiers(&written.add_to_roll, &pointer(at, "add_to_roll"), scope, reading);
        let add_to_target = modifiers(&written.add_to_target, &pointer(at, "add_to_target"), scope, reading);

        scope.has_face = true;
        let reroll =
            written.reroll.as_ref().map(|written| reading.formula(&written.0, &Kind::Flag, at, "reroll", scope));
        let counted = || written.count.iter().take(MOST_COUNTS);
        let counts = counted()
            .map(|(name, count)| reading.formula(count, &Kind::Flag, &pointer(at, "count"), name, scope))
            .collect();
        scope.has_face = false;

        let mut offered = vec![
            ("roll", Gives::Roll),
            ("modifier", Gives::Modifier),
            ("faces", Gives::Faces),
            ("sorted", Gives::Sorted),
        ];
        offered.extend(match each {
            None => &[("total", Gives::Total)][..],
            Some(false) => &[("total", Gives::Total), ("passed", Gives::Passed), ("margin", Gives::Margin)],
            Some(true) => &[("successes", Gives::Successes), ("failures", Gives::Failures)],
        });
        for (index, (name, _)) in counted().enumerate() {
            if offered.iter().any(|(taken, _)| taken == name) {
                reading.fault(
                    &pointer(at, "count"),
                    name,
                    format!("A roll already has `{name}`. Choose another name."),
                );
            }
            offered.push((reading.name(name, &pointer(&pointer(at, "count"), name)), Gives::Count(index)));
        }
        let gives = offered.into_iter().map(|(name, gives)| {
            let kind = match gives {
                Gives::Faces | Gives::Sorted => Kind::List(Box::new(Kind::Whole)),
                Gives::Passed => Kind::Flag,
                _ => Kind::Whole,
            };
            let slot = scope.slot();
            results.push((name.into(), slot, kind));
            (gives, slot)
        });
        let gives = gives.collect();
        let label = written.label.clone().unwrap_or_else(|| capital(&spaced(step)));
        Some(Self {
            label: reading.keep(&label, at),
            dice,
            sides,
            reroll,
            keep,
            test,
            add_to_roll,
            add_to_target,
            counts,
            gives,
        })
    }

    pub fn reads(&self, live: &mut BTreeSet<Slot>) {
        let modifiers = self.add_to_roll.iter().chain(&self.add_to_target);
        let modifiers = modifiers.flat_map(|modifier| modifier.when.iter().chain([&modifier.value]));
        let options =
            [self.reroll.as_ref(), self.keep.as_ref().map(|keep| &keep.0), self.test.as_ref().map(|test| &test.need)];
        let all = [&self.dice, &self.sides]
            .into_iter()
            .chain(&self.counts)
            .chain(modifiers)
            .chain(options.into_iter().flatten());
        let naturals = self.test.iter().flat_map(|test| test.naturals.iter().flatten());
        all.chain(naturals).for_each(|formula| formula.reads(live));
    }
}

/// The number of dice and their sides.
fn size(written: &format::Dice, at: &str, scope: &Scope, reading: &mut Reading) -> Option<(Formula, Formula)> {
    let mut formula = |key, written: &Option<Written>| {
        written.as_ref().map(|written| reading.formula(&written.0, &Kind::Whole, at, key, scope))
    };
    let (dice, sides) = (formula("dice", &written.dice), formula("sides", &written.sides));
    let notation = written.roll.as_ref().map(|roll| {
        let (count, sides) = roll.trim().split_once(['d', 'D'])?;
        let count = if count.is_empty() {
            None
        } else {
            Some(count.trim().parse().ok().filter(|count| (1..=1000).contains(count))?)
        };
        Some((count, sides.parse().ok().filter(|sides| (2..=100).contains(sides))?))
    });
    let (key, detail) = match (notation, dice, sides) {
        (Some(Some((_, 66))), ..) => {
            ("roll", "For tens and units, roll a d6 in each of two steps, and use `10 * tens.roll + units.roll`.")
        }
        (None, dice, Some(sides)) => return Some((dice.unwrap_or(Formula::constant(1)), sides)),
        (Some(Some((None, sides))), Some(dice), None) => return Some((dice, Formula::constant(sides))),
        (Some(Some((count, sides))), None, None) => {
            return Some((Formula::constant(count.unwrap_or(1)), Formula::constant(sides)));
        }
        (Some(None), ..) => (
            "roll",
            "Write it as `d6` or `2d6`: up to 1000 dice of 2 to 100 sides. A bonus goes in `add_to_roll`, and a formula in `dice`.",
        ),
        (Some(_), ..) => ("roll", "This says the same thing as `dice` or `sides`. Keep one."),
        (None, ..) if serde_json::json!(written) == serde_json::json!(format::Dice::default()) => {
            return None;
        }
        (None, ..) => ("", "This step speaks of dice but rolls none. Add `roll = \"d6\"`, or `sides`."),
    };
    reading.fault(at, key, detail);
    Some((Formula::broken(), Formula::broken()))
}

/// The one that is given.
fn only<const N: usize>(
    options: [Option<(&'static str, Formula)>; N],
    at: &str,
    reading: &mut Reading,
) -> Option<(&'static str, Formula)> {
    let mut given = options.into_iter().flatten();
    let first = given.next()?;
    given.for_each(|(key, _)| reading.fault(at, key, format!("This cannot go with `{}`. Keep one.", first.0)));
    Some(first)
}

fn modifiers(written: &[format::Modifier], at: &str, scope: &Scope, reading: &mut Reading) -> Vec<Modifier> {
    let compile = |(index, modifier): (usize, &format::Modifier)| {
        let at = pointer(at, index);
        let mut formula = |key, written: &Value, kind| reading.formula(written, &kind, &at, key, scope);
        let value = formula("value", &modifier.value.0, Kind::Whole);
        let when = modifier.when.as_ref().map(|when| formula("when", &when.0, Kind::Flag));
        Modifier { name: reading.keep(&modifier.name, &at), value, when }
    };
    written.iter().enumerate().map(compile).collect()
}
