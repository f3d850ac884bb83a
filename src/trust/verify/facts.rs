//! Compares what a record says with what its replay gives.

use serde_json::{Map, Value};

use crate::input::{describe, pointer};
use crate::trust::receipts::Objection;

const MOST_MISMATCHES: usize = 20;
/// Two builds may each be 1e-9 from a true probability.
const TOLERANCE: f64 = 2e-9;

#[derive(Default)]
pub struct Comparison {
    /// Whether to pass over the fields that only the replay has, which a later release may have added.
    pub allows_additions: bool,
    /// Whether the trail's lines without dice, and the reasons for its re-rolls, count as wording and not as facts.
    pub allows_rewording: bool,
    pub mismatches: Vec<Objection>,
}

impl Comparison {
    /// Key order, `1.0` for `1` and `null` for an absent key are how other programs store JSON, not changes.
    pub fn values(&mut self, claimed: &Value, replayed: &Value, at: &str) {
        if self.mismatches.len() == MOST_MISMATCHES || claimed == replayed {
            return;
        }
        match (claimed, replayed) {
            (Value::Object(a), Value::Object(b)) => {
                for key in b.keys().chain(a.keys().filter(|key| !b.contains_key(*key))) {
                    if !self.allows_additions || a.contains_key(key) {
                        self.values(&claimed[key], &replayed[key], &pointer(at, key));
                    }
                }
            }
            (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
                a.iter().zip(b).enumerate().for_each(|(index, (a, b))| self.values(a, b, &pointer(at, index)));
            }
            _ if claimed.as_f64().zip(replayed.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE) => {}
            _ => self.mismatch(at, describe(claimed), describe(replayed)),
        }
    }

    pub fn trails(&mut self, mut claimed: Vec<Value>, mut replayed: Vec<Value>) {
        // A record from before dice were marked as failed has the same digest, and no such mark.
        if dice_of(&mut claimed).all(|die| !die.contains_key("failed")) {
            dice_of(&mut replayed).for_each(|die| drop(die.shift_remove("failed")));
        }
        let (claimed, replayed) = (self.facts(claimed), self.facts(replayed));
        if claimed.len() != replayed.len() {
            return self.mismatch(
                "/trail",
                format!("a list of {}", claimed.len()),
                format!("a list of {}", replayed.len()),
            );
        }
        for ((index, claimed), (_, replayed)) in claimed.iter().zip(&replayed) {
            self.values(claimed, replayed, &pointer("/trail", index));
        }
    }

    /// A trail's entries without their wording, each with its place in the whole trail.
    fn facts(&self, mut trail: Vec<Value>) -> Vec<(usize, Value)> {
        for entry in trail.iter_mut().filter_map(Value::as_object_mut) {
            entry.shift_remove("text");
            if self.allows_rewording
                && let Some(Value::Array(dice)) = entry.get_mut("dice")
            {
                dice.iter_mut().filter_map(Value::as_object_mut).for_each(|die| drop(die.shift_remove("because")));
            }
        }
        trail.into_iter().enumerate().filter(|(_, entry)| !(self.allows_rewording && is_only_words(entry))).collect()
    }

    fn mismatch(&mut self, at: &str, claimed: String, replayed: String) {
        if self.mismatches.len() < MOST_MISMATCHES {
            let detail = format!("The record has {claimed}, but the replay gives {replayed}.");
            self.mismatches.push(Objection::mismatch(at, detail));
        }
    }
}

fn dice_of(trail: &mut [Value]) -> impl Iterator<Item = &mut Map<String, Value>> {
    trail
        .iter_mut()
        .filter_map(|entry| entry.get_mut("dice")?.as_array_mut())
        .flatten()
        .filter_map(Value::as_object_mut)
}

fn is_only_words(entry: &Value) -> bool {
    let is_words = |(key, value): (&String, &Value)| match key.as_str() {
        "step" | "side" => true,
        _ => value.is_null() || value.as_array().is_some_and(Vec::is_empty),
    };
    entry.as_object().is_some_and(|fields| fields.iter().all(is_words))
}
