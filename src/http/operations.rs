//! A typed OpenAPI operation for each built-in ruleset and resolution, made by narrowing the generic ones.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::matchups;
use super::openapi::ROLL;
use crate::engine::Budget;
use crate::games::{ANY_DICE, Resolution};
use crate::input::schema::{Schemas, reference};
use crate::request::{Body, Job, Mode};
use crate::rulesets::{Found, Ruleset};
use crate::words::pascal;

const MODES: [(Mode, &str); 2] = [(Mode::Roll, ""), (Mode::Odds, "/odds")];

/// The ruleset's paths. `generic` holds the untyped ones; the schemas that these need go into `shared`.
pub fn typed(ruleset: &Arc<Ruleset>, generic: &Value, shared: &mut Schemas) -> Map<String, Value> {
    let id = &ruleset.stamp.id;
    let mut schemas = ruleset.rules.game.schemas();
    let (mut paths, mut inputs) = (Map::new(), Vec::new());
    for resolution in ruleset.own_resolutions() {
        let parts = Parts::add(resolution, &mut schemas);
        for (mode, suffix) in MODES {
            let mut operation = generic[format!("{ROLL}{suffix}")]["post"].clone();
            let (verb, note) = if mode == Mode::Odds { ("odds", " (exact odds)") } else { ("roll", "") };
            name(&mut operation, id, resolution, verb, note);
            set_bodies(&mut operation, parts.narrow(mode, shared, &mut schemas), ruleset, resolution, mode);
            paths.insert(format!("/v1/rulesets/{id}/{}{suffix}", resolution.name), json!({"post": operation}));
        }
        if let Some((request, answer)) = matchups::narrow(&parts, resolution, shared, &mut schemas) {
            let mut operation = generic[matchups::PATH]["post"].clone();
            name(&mut operation, id, resolution, "matchups", " (a table of matchups)");
            let (mut sent, mut answered) = (json!({"schema": request}), json!({"schema": answer}));
            if let Some(example) = matchups::example(resolution) {
                answered["example"] = matchups::example_answer(ruleset, resolution, &example);
                sent["example"] = example;
            }
            operation["requestBody"]["content"]["application/json"] = sent;
            operation["responses"]["200"]["content"]["application/json"] = answered;
            paths.insert(format!("/v1/rulesets/{id}/{}/matchups", resolution.name), json!({"post": operation}));
            inputs.push(request);
        }
        inputs.push(parts.input);
    }
    ruleset.resolutions().iter().for_each(|resolution| resolution.mark_lines(&mut schemas));
    inputs.iter().for_each(|input| schemas.admit_lines(input));
    shared.components.extend(schemas.components);
    paths
}

/// The paths of the `dice` that all rulesets share. `ruleset` gives their examples.
pub fn any_dice(ruleset: &Arc<Ruleset>, generic: &Value, shared: &mut Schemas) -> Map<String, Value> {
    let (mut paths, mut schemas) = (Map::new(), Schemas::default());
    let parts = Parts::add(&ANY_DICE, &mut schemas);
    for (mode, suffix) in MODES {
        let mut operation = generic[format!("{ROLL}{suffix}")]["post"].clone();
        let (id, summary) = match mode {
            Mode::Roll => ("roll_dice", "Roll any dice"),
            Mode::Odds => ("odds_dice", "Get exact odds for any dice"),
        };
        (operation["operationId"], operation["summary"]) = (id.into(), summary.into());
        operation["description"] = "Every ruleset has this resolution, unless its file has a `dice` of its own.".into();
        operation["parameters"] = json!([operation["parameters"][0]]);
        set_bodies(&mut operation, parts.narrow(mode, shared, &mut schemas), ruleset, &ANY_DICE, mode);
        paths.insert(format!("/v1/rulesets/{{ruleset}}/{}{suffix}", ANY_DICE.name), json!({"post": operation}));
    }
    shared.components.extend(schemas.components);
    paths
}

fn set_bodies(
    operation: &mut Value,
    (request, answer): (Value, Value),
    ruleset: &Arc<Ruleset>,
    resolution: &Arc<Resolution>,
    mode: Mode,
) {
    operation["requestBody"]["content"]["application/json"] =
        json!({"schema": request, "example": resolution.example()});
    operation["responses"]["200"]["content"]["application/json"] =
        json!({"schema": answer, "example": example_answer(ruleset, resolution, mode)});
}

/// References to the schemas that are one resolution's own.
pub struct Parts {
    pub name: String,
    pub input: Value,
    outcome: Value,
    pub distributions: Value,
    pub odds_field: Value,
}

impl Parts {
    fn add(resolution: &Resolution, schemas: &mut Schemas) -> Self {
        let (name, (input, outcome)) = (pascal(resolution.name), resolution.schemas(schemas));
        let distributions: Value = resolution.fields().map(|field| (field, reference("Distribution"))).collect();
        let fields: Vec<_> = resolution.fields().collect();
        let mut add = |part: &str, schema| schemas.add(&format!("{name}{part}"), schema);
        Self {
            input,
            outcome: add("Outcome", outcome),
            distributions: add("Distributions", json!({"type": "object", "properties": distributions})),
            odds_field: add("OddsField", json!({"type": "string", "enum": fields})),
            name,
        }
    }

    /// Adds copies of the untyped request and answer that hold these parts, and gives references to them.
    fn narrow(&self, mode: Mode, untyped: &Schemas, schemas: &mut Schemas) -> (Value, Value) {
        let mut copy = |base: &str, more: Option<(&str, &Value)>| {
            let mut narrowed = untyped.components[base].clone();
            for (field, schema) in [("input", &self.input)].into_iter().chain(more) {
                narrowed["properties"][field] = schema.clone();
            }
            if let Some(item) = narrowed.pointer_mut("/properties/fields/items") {
                *item = self.odds_field.clone();
            }
            schemas.add(&format!("{}{base}", self.name), narrowed)
        };
        match mode {
            Mode::Roll => (copy("RollRequest", None), copy("Record", Some(("outcome", &self.outcome)))),
            Mode::Odds => (copy("OddsRequest", None), copy("Odds", Some(("odds", &self.distributions)))),
        }
    }
}

/// The tag of a ruleset's operations. Generators name a module after it, so it must not start with a digit.
pub fn tag(id: &str) -> String {
    if id.starts_with(|c: char| c.is_ascii_digit()) { format!("ruleset-{id}") } else { id.into() }
}

/// Makes a copy of an untyped operation that of one resolution of the ruleset `id`.
fn name(operation: &mut Value, id: &str, resolution: &Resolution, verb: &str, note: &str) {
    if let Some(parts) = operation.as_object_mut() {
        parts.retain(|key, _| key != "parameters" && key != "description");
    }
    operation["tags"] = json!([tag(id)]);
    operation["operationId"] = format!("{verb}_{id}_{}", resolution.name).replace('-', "_").into();
    operation["summary"] = format!("{}{note}", resolution.outline.summary).into();
}

/// The service's real answer to the resolution's example. Odds are rounded, as their last digits vary by platform.
fn example_answer(ruleset: &Arc<Ruleset>, resolution: &Arc<Resolution>, mode: Mode) -> Value {
    let found = Found::fresh(Arc::clone(ruleset));
    let mut body = Body { input: resolution.example()["input"].take(), ..Body::default() };
    match mode {
        Mode::Roll => body.seed = Some("example".into()),
        Mode::Odds => {
            body.fields =
                Some(resolution.fields().filter(|&field| field != "allowed").take(2).map(String::from).collect())
        }
    }
    let answer = Job::prepare(&found, resolution, mode, body).and_then(|job| job.run(&mut Budget::REQUEST.clone()));
    let mut answer = json!(answer.expect("a resolution's example works"));
    if let Some(odds) = answer.get_mut("odds") {
        round(odds);
    }
    answer
}

pub fn round(value: &mut Value) {
    match value {
        Value::Object(parts) => parts.values_mut().for_each(round),
        Value::Array(items) => items.iter_mut().for_each(round),
        Value::Number(number) if number.is_f64() => *value = number.as_f64().map(|p| (p * 1e9).round() / 1e9).into(),
        _ => {}
    }
}
