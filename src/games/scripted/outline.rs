//! A scripted resolution's sides and headline fields: as its file declares them, or else by their names.

use serde_json::Value;

use super::format;
use super::loader::Loader;
use super::plan::Plan;
use super::step::Step;
use crate::games::{Outline, Side, SideRole};
use crate::input::{pointer, suggest};
use crate::words::quote;

// What a file means if it declares nothing. Released files depend on these lists, so they never change.
const OPPOSING: &[&str] = &["defender", "target", "enemy", "loser", "counter", "player_two", "side_b"];
const ACTING: &[&str] =
    &["attacker", "charger", "caster", "winner", "regiment", "unit", "fighter", "element", "side_a"];
const HEADLINE: &[&str] = &["result", "total_wounds", "success"];

/// The names that a resolution's outline can refer to.
pub struct Names {
    /// The resolution's own `side`, then each other that a step has.
    sides: Vec<&'static str>,
    /// The inputs that are a group of values, or a list of groups.
    units: Vec<&'static str>,
    /// The outcome fields that have odds.
    fields: Vec<&'static str>,
}

impl Names {
    pub fn of(plan: &Plan, input_schema: &Value) -> Self {
        let mut sides = vec![plan.side];
        plan.steps.iter().for_each(|(step, _)| add_sides(step, &mut sides));
        let is_a_unit = |name: &&str| {
            let input = &input_schema["properties"][name];
            input.get("items").unwrap_or(input).get("properties").is_some()
        };
        let units = plan.inputs.iter().map(|input| input.name).filter(is_a_unit).collect();
        Self { sides, units, fields: plan.fields() }
    }

    /// `written` stands at `at`.
    pub fn outline(&self, written: &format::Resolution, at: &str, loader: &mut Loader) -> Outline {
        let sides = match &written.sides[..] {
            [] => self.sides_by_name(),
            declared => self.declared_sides(declared, &pointer(at, "sides"), loader),
        };
        let declared = written.headline.iter().enumerate().filter_map(|(index, name)| {
            find(name, &self.fields, "outcome field with odds", &pointer(&pointer(at, "headline"), index), loader)
        });
        let headline = match &written.headline[..] {
            [] => HEADLINE.iter().copied().filter(|field| self.fields.contains(field)).collect(),
            _ => declared.collect(),
        };
        Outline { summary: written.summary.clone(), sides, headline }
    }

    fn declared_sides(&self, written: &[format::Side], at: &str, loader: &mut Loader) -> Vec<Side> {
        let mut sides: Vec<Side> = Vec::new();
        for (index, side) in written.iter().enumerate() {
            let at = pointer(at, index);
            let name = loader.name(&side.name, &pointer(&at, "name"));
            if sides.iter().any(|earlier| earlier.name == name) {
                loader.fault(&at, "name", "This side is listed twice. Keep one.");
            }
            let unit = match &side.unit {
                Some(unit) => find(unit, &self.units, "input with `fields`", &pointer(&at, "unit"), loader),
                None => self.units.contains(&name).then_some(name),
            };
            sides.push(Side { name, role: side.role, unit });
        }
        for name in self.sides.iter().filter(|name| sides.iter().all(|side| side.name != **name)) {
            loader.fault(
                at,
                "",
                format!("The side `{name}` is used, but is not listed here. Add it, with its `role`."),
            );
        }
        sides
    }

    fn sides_by_name(&self) -> Vec<Side> {
        let role = |name| if OPPOSING.contains(&name) { SideRole::Opposing } else { SideRole::Acting };
        let mut sides: Vec<Side> = Vec::new();
        for &unit in &self.units {
            // "enemies" holds the units of "enemy".
            let singular = unit.replace("ies", "y");
            let name = OPPOSING.iter().chain(ACTING).find(|name| **name == singular.trim_end_matches('s'));
            sides.extend(name.map(|&name| Side { name, role: role(name), unit: Some(unit) }));
        }
        for &name in &self.sides {
            if sides.iter().all(|side| side.name != name) {
                sides.push(Side { name, role: role(name), unit: None });
            }
        }
        sides
    }
}

fn add_sides(step: &Step, sides: &mut Vec<&'static str>) {
    if !sides.contains(&step.side) {
        sides.push(step.side);
    }
    step.then.iter().for_each(|inner| add_sides(inner, sides));
}

fn find(name: &str, known: &[&'static str], what: &str, at: &str, loader: &mut Loader) -> Option<&'static str> {
    let found = known.iter().copied().find(|known| *known == name);
    if found.is_none() {
        let cure = if known.is_empty() { "Remove this.".into() } else { suggest(name, known.iter().copied()) };
        loader.fault(at, "", format!("There is no {what} called {}. {cure}", quote(name)));
    }
    found
}
