//! The rolls that may follow one, such as striking back.

use serde_json::{Value, json};

/// A game's answer to a resolution's name, its input as understood, and its outcome.
pub type NextRolls = fn(&str, &Value, &Value) -> Vec<Next>;

/// Units are named by the fields of the input that hold them, and by "" where they stand in the input itself.
pub struct Next {
    pub label: &'static str,
    pub resolution: &'static str,
    /// Each field of the next input, with the unit that goes there. The first is the one whose player chooses.
    pub units: Vec<(&'static str, &'static str)>,
    /// The rest of the next input.
    pub input: Value,
    /// Whether the units first begin a new round.
    pub is_a_new_round: bool,
}

impl Next {
    pub fn new(label: &'static str, resolution: &'static str, units: &[(&'static str, &'static str)]) -> Self {
        Self { label, resolution, units: units.into(), input: json!({}), is_a_new_round: false }
    }

    /// The attacker and the defender stay what they are.
    pub fn onward(label: &'static str, resolution: &'static str) -> Self {
        Self::new(label, resolution, &[("attacker", "attacker"), ("defender", "defender")])
    }

    /// The attacker and the defender change places.
    pub fn back(label: &'static str, resolution: &'static str) -> Self {
        Self::new(label, resolution, &[("attacker", "defender"), ("defender", "attacker")])
    }

    /// A `null` is left out.
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        if let Some(value) = Some(value.into()).filter(|value| !value.is_null()) {
            self.input[field] = value;
        }
        self
    }

    /// Keeps a field of the last input.
    pub fn keeping(self, field: &str, input: &Value) -> Self {
        self.with(field, input[field].clone())
    }

    pub fn in_a_new_round(self) -> Self {
        Self { is_a_new_round: true, ..self }
    }
}
