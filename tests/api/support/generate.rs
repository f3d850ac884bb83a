//! Seeded inputs for any resolution, made from its schema and its example.

use rand::rngs::ChaCha20Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{Offer, items};

pub struct Generator<'a> {
    pub rng: ChaCha20Rng,
    offer: &'a Offer,
    /// The chance that a number or a list is at one of its limits.
    extreme: f64,
}

impl<'a> Generator<'a> {
    pub fn new(offer: &'a Offer, seed: u64, extreme: f64) -> Self {
        Self { rng: ChaCha20Rng::seed_from_u64(seed), offer, extreme }
    }

    /// A body like `like`, whose input fits the schema, though its values may contradict each other.
    pub fn body(&mut self, like: &Value) -> Value {
        let mut body = like.clone();
        body["input"] = self.value(&self.offer.described["input_schema"], like.get("input"));
        body
    }

    fn value(&mut self, schema: &Value, like: Option<&Value>) -> Value {
        if let Some(choices) = schema["oneOf"].as_array() {
            return self.value(choices.iter().find(|choice| choice["type"] != "null").unwrap(), like);
        }
        let kind = schema["type"].as_str().or(schema["type"][0].as_str()).unwrap();
        match (kind, like) {
            ("object", _) => {
                let mut object = json!({});
                for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
                    let like = like.and_then(|like| like.get(name));
                    let required = schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
                    if like.is_some() || required || self.rng.random_bool(0.08) {
                        object[name] = self.value(inner, like);
                    }
                }
                object
            }
            ("array", _) => {
                let least = schema["minItems"].as_i64().unwrap_or(0);
                let most = schema["maxItems"].as_i64().expect("every list of an input has a limit");
                let like = like.map_or(&[][..], items);
                let item = |this: &mut Self| {
                    let like = like.choose(&mut this.rng);
                    this.value(&schema["items"], like)
                };
                (0..self.whole(least, most, 3)).map(|_| item(self)).collect()
            }
            (_, Some(like)) if self.rng.random_bool(0.6) => like.clone(),
            ("string", Some(_)) if self.offer.resolution == "dice" => self.notation().into(),
            ("boolean", _) => self.rng.random_bool(0.5).into(),
            ("integer", _) => {
                self.whole(schema["minimum"].as_i64().unwrap(), schema["maximum"].as_i64().unwrap(), 7).into()
            }
            ("number", _) => {
                let [least, most] = ["minimum", "maximum"].map(|limit| schema[limit].as_i64().unwrap());
                let quarters = self.whole(4 * least, 4 * most, 50);
                (quarters as f64 / 4.0).into()
            }
            _ => match schema["enum"].as_array() {
                Some(names) => names.choose(&mut self.rng).unwrap().clone(),
                None => self.special_rule(),
            },
        }
    }

    fn whole(&mut self, least: i64, most: i64, usual: i64) -> i64 {
        if self.rng.random_bool(self.extreme) {
            *[least, most, most].choose(&mut self.rng).unwrap()
        } else {
            self.rng.random_range(least.max(-2)..=most.min(usual))
        }
    }

    /// Dice, with parts that may not go together.
    fn notation(&mut self) -> String {
        let parts: [&[&str]; 5] = [
            &["", "2", "3", "12", "1000"],
            &["d6", "d6", "d3", "d10", "d100", "d66", " artillery", " scatter"],
            &["", "", "", "kh2", "dl", "r1", "r<3", "*1000"],
            &["", "", "+1", "-d4", "+1000000"],
            &["", "", ">=3", "<2 reroll failed", " total=7"],
        ];
        parts.map(|choices| *choices.choose(&mut self.rng).unwrap()).concat()
    }

    fn special_rule(&mut self) -> Value {
        let applied: Vec<&Value> =
            items(&self.offer.document["special_rules"]).iter().filter(|rule| rule["status"] == "applied").collect();
        match applied.choose(&mut self.rng) {
            Some(rule) if rule["takes_number"] == true => {
                format!("{} ({})", rule["name"].as_str().unwrap(), self.whole(0, 100, 3)).into()
            }
            Some(rule) => rule["name"].clone(),
            None => "a name".into(),
        }
    }

    /// Puts something that does not belong at a random place in `value`.
    pub fn spoil(&mut self, value: &mut Value) {
        let inner: Vec<&mut Value> = match value {
            Value::Object(parts) => parts.values_mut().collect(),
            Value::Array(parts) => parts.iter_mut().collect(),
            _ => Vec::new(),
        };
        if !inner.is_empty() && self.rng.random_bool(0.92) {
            let at = self.rng.random_range(0..inner.len());
            return self.spoil(inner.into_iter().nth(at).unwrap());
        }
        let junk = json!([
            null, true, -1, 0, 1, 14, 100, 1000, 2.5, 1e308, -1e308, i32::MAX, i64::MIN, u64::MAX, "", "-", "NaN", "inf", "1e999",
            "३", "\u{0}", "é".repeat(300), "Cleave (", "Cleave (99999999999)", "Cleave -1", ")(", "−", "Barrage (1) [é, (], ((", "[Chant]",
            [], [[]], [null], {}, {"": {}}, {"name": 3}, {"name": "Cleave", "x": 1e300}, {"stats": {"stats": 1}}
        ]);
        *value = items(&junk).choose(&mut self.rng).unwrap().clone();
    }
}
