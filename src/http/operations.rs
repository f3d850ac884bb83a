//! A typed OpenAPI operation for each built-in ruleset and resolution, made by narrowing the generic ones.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::openapi::ROLL;
use crate::engine::Budget;
use crate::games::Resolution;
use crate::rulesets::{Found, Ruleset};
use crate::schema::{Schemas, reference};
use crate::service::{Body, Job, Kind};
use crate::words::pascal;

/// The ruleset's paths. `generic` holds the untyped ones; the schemas that these need go into `shared`.
pub fn typed(ruleset: &Arc<Ruleset>, generic: &Value, shared: &mut Schemas) -> Map<String, Value> {
    let id = &ruleset.stamp.id;
    let mut schemas = ruleset.rules.game.schemas();
    let (mut paths, mut inputs) = (Map::new(), Vec::new());
    for resolution in ruleset.resolutions() {
        let name = pascal(resolution.name);
        let (input, outcome) = resolution.schemas(&mut schemas);
        let outcome = schemas.add(&format!("{name}Outcome"), outcome);
        let distributions: Value = resolution.fields().map(|field| (field, reference("Distribution"))).collect();
        let distributions =
            schemas.add(&format!("{name}Distributions"), json!({"type": "object", "properties": distributions}));
        let names: Vec<_> = resolution.fields().collect();
        let field_name = schemas.add(&format!("{name}OddsField"), json!({"type": "string", "enum": names}));

        let kinds = [
            (Kind::Roll, "", "roll", "RollRequest", "Record", ("outcome", outcome)),
            (Kind::Odds, "/odds", "odds", "OddsRequest", "Odds", ("odds", distributions)),
        ];
        for (kind, suffix, verb, request, answer, (field, schema)) in kinds {
            let mut narrow = |base: &str, more: Option<(&str, Value)>| {
                let mut narrowed = shared.components[base].clone();
                for (field, schema) in [("input", input.clone())].into_iter().chain(more) {
                    narrowed["properties"][field] = schema;
                }
                if let Some(item) = narrowed.pointer_mut("/properties/fields/items") {
                    *item = field_name.clone();
                }
                schemas.add(&format!("{name}{base}"), narrowed)
            };
            let mut operation = generic[format!("{ROLL}{suffix}")]["post"].clone();
            if let Some(parts) = operation.as_object_mut() {
                parts.retain(|key, _| key != "parameters" && key != "description");
            }
            operation["tags"] = json!([id]);
            operation["operationId"] = format!("{verb}_{id}_{}", resolution.name).replace('-', "_").into();
            operation["summary"] =
                format!("{}{}", resolution.summary, if kind == Kind::Odds { " (exact odds)" } else { "" }).into();
            operation["requestBody"]["content"]["application/json"] =
                json!({"schema": narrow(request, None), "example": resolution.example()});
            let (schema, example) = (narrow(answer, Some((field, schema))), example_answer(ruleset, resolution, kind));
            operation["responses"]["200"]["content"]["application/json"] =
                json!({"schema": schema, "example": example});
            paths.insert(format!("/v1/rulesets/{id}/{}{suffix}", resolution.name), json!({"post": operation}));
        }
        inputs.push(input);
    }
    ruleset.resolutions().iter().for_each(|resolution| resolution.mark_lines(&mut schemas));
    inputs.iter().for_each(|input| schemas.admit_lines(input));
    shared.components.extend(schemas.components);
    paths
}

/// The service's real answer to the resolution's example. Odds are rounded, as their last digits vary by platform.
fn example_answer(ruleset: &Arc<Ruleset>, resolution: &Arc<Resolution>, kind: Kind) -> Value {
    let found = Found::fresh(Arc::clone(ruleset));
    let mut body = Body { input: resolution.example()["input"].take().into(), ..Body::default() };
    match kind {
        Kind::Roll => body.seed = Some("example".into()),
        Kind::Odds => {
            body.fields =
                Some(resolution.fields().filter(|&field| field != "allowed").take(2).map(String::from).collect())
        }
    }
    let answer = Job::prepare(&found, resolution, kind, body).and_then(|job| job.run(&mut Budget::REQUEST.clone()));
    let mut answer = json!(answer.expect("a resolution's example works"));
    if let Some(odds) = answer.get_mut("odds") {
        round(odds);
    }
    answer
}

fn round(value: &mut Value) {
    match value {
        Value::Object(parts) => parts.values_mut().for_each(round),
        Value::Array(items) => items.iter_mut().for_each(round),
        Value::Number(number) if number.is_f64() => *value = number.as_f64().map(|p| (p * 1e9).round() / 1e9).into(),
        _ => {}
    }
}
