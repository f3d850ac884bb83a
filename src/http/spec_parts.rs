//! The OpenAPI document in parts, each of which stands alone: one for each built-in ruleset, and one for the rest.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::input::children;
use crate::input::schema::Schemas;
use crate::rulesets::built_in;

/// The name of the part with the routes that are no one ruleset's.
pub const COMMON: &str = "common";

pub fn names() -> impl Iterator<Item = &'static str> {
    [COMMON].into_iter().chain(built_in::ids())
}

/// Each part as JSON, by its name.
pub fn split(whole: &str) -> BTreeMap<&'static str, String> {
    let mut rest: Value = serde_json::from_str(whole).expect("the document is JSON");
    let [paths, tags] = ["paths", "tags"].map(|key| rest[key].take());
    let mut schemas = Schemas::default();
    schemas.components =
        serde_json::from_value(rest["components"]["schemas"].take()).expect("its schemas are an object");
    let part = |name: &'static str| {
        let own = paths.as_object().into_iter().flatten().filter(|(path, _)| part_of(path) == name);
        let own: Map<String, Value> = own.map(|(path, item)| (path.clone(), item.clone())).collect();
        let is_used =
            |tag: &&Value| own.values().flat_map(children).any(|operation| operation["tags"][0] == tag["name"]);
        let mut part = rest.clone();
        part["tags"] = tags.as_array().into_iter().flatten().filter(is_used).cloned().collect();
        if name != COMMON {
            part["info"]["title"] =
                json!(format!("Umpire: {}", part["tags"][0]["description"].as_str().unwrap_or(name)));
        }
        part["paths"] = own.into();
        part["components"]["schemas"] = schemas.used_by(&[&part["paths"], &part["components"]["responses"]]).into();
        (name, part.to_string())
    };
    names().map(part).collect()
}

fn part_of(path: &str) -> &str {
    let ruleset = path.strip_prefix("/v1/rulesets/").and_then(|rest| rest.split('/').next());
    ruleset.filter(|id| built_in::text(id).is_some()).unwrap_or(COMMON)
}
