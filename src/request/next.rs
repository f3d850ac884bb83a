//! The rolls that may follow one, with its units as it left them.

use serde_json::{Value, json};

use super::Use;
use crate::answer::NextRoll;
use crate::games::{Forbidden, Next, Resolution, Slot};
use crate::input::Findings;
use crate::rulesets::Rules;

/// A roll that has been made.
pub struct Last<'a> {
    pub rules: &'a Rules,
    pub resolution: &'a Resolution,
    pub input: &'a Value,
    pub outcome: &'a Value,
    /// `None` outside a match.
    pub uses: Option<&'a [Use]>,
}

impl Last<'_> {
    pub fn next(&self) -> Vec<NextRoll> {
        if self.outcome["allowed"] == false {
            return Vec::new();
        }
        let game = &self.rules.game;
        let is_offered = |next: &Next| {
            let mut named = game.resolutions.iter().filter(|resolution| resolution.name == next.resolution);
            named.any(|resolution| resolution.under(&self.rules.parameters).is_some())
        };
        let all = (game.next)(self.resolution.name, self.input, self.outcome).into_iter().filter(is_offered);
        // In a match, one request begins the round for all units.
        let all: Vec<_> =
            all.filter(|next| !next.is_a_new_round || self.uses.is_none()).filter_map(|next| self.fill(next)).collect();
        if all.is_empty() && self.uses.is_none() { Vec::from_iter(self.again()) } else { all }
    }

    fn slots(&self) -> &[Slot] {
        self.resolution.slots(&self.rules.game)
    }

    fn fill(&self, next: Next) -> Option<NextRoll> {
        let Next { label, resolution, units, mut input, is_a_new_round } = next;
        let enrolled = |from| self.uses?.iter().find(|one| one.is_in(from) && one.before.is_some());
        for &(to, from) in &units {
            let slot = self.slots().iter().find(|slot| slot.field == from)?;
            let kind = &self.rules.game.units[slot.kind?];
            let unit = slot.after(None).and_then(|at| self.outcome.pointer(&at)).or(self.input.get(from))?;
            input[to] = match enrolled(from) {
                // The units have not moved, so they still stand as the last turn said.
                Some(one) => {
                    let held = one.passing.iter().filter(|field| kind.circumstances.contains(&field.as_str()));
                    let held = held.map(|field| (field.as_str(), unit[field].clone()));
                    [("unit", json!(format!("@{}", one.used.name.as_ref()?)))].into_iter().chain(held).collect()
                }
                None if is_a_new_round => {
                    kind.in_the_next_round(unit, &self.rules.parameters, &mut Findings::default())?
                }
                None => unit.clone(),
            };
        }
        let player = enrolled(units.first()?.1).and_then(|one| Some(one.before.as_ref()?.player.clone()));
        Some(NextRoll { label, resolution, player, input })
    }

    /// The same roll with the units as they now stand, if it has changed them and the rules allow it.
    fn again(&self) -> Option<NextRoll> {
        let mut input = self.input.clone();
        for slot in self.slots().iter().filter(|slot| slot.inner.is_none()) {
            let Some(after) = slot.after(None).and_then(|at| self.outcome.pointer(&at)) else { continue };
            if slot.is_the_input() {
                let (fields, kind) = (input.as_object_mut()?, &self.rules.game.units[slot.kind?]);
                fields.retain(|field, _| kind.shape.field(field).is_none());
                fields.extend(after.as_object()?.clone());
            } else if let Some(unit) = input.get_mut(&slot.field) {
                *unit = after.clone();
            }
        }
        let prepared = self.resolution.prepare(&input, &self.rules.parameters, &mut Findings::default())?;
        let is_of_use = input != *self.input && Forbidden::of(&*prepared.procedure).is_none();
        is_of_use.then_some(NextRoll { label: "Again", resolution: self.resolution.name, player: None, input })
    }
}
