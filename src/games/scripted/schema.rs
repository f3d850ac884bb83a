//! The JSON Schema of a script's parts, for editors.

use serde_json::{Value, json};

use super::format::{Input, Output, Resolution, Step};
use crate::input::schema::{Schemas, reference};

/// Adds the parts to `schemas`, and gives a reference to a resolution. The reader takes nested parts one at a time,
/// so their types do not name each other, and they are tied together here.
pub fn add_to_schema(schemas: &mut Schemas) -> Value {
    let [resolution, step, input, output] =
        [Schemas::of::<Resolution>, Schemas::of::<Step>, Schemas::of::<Input>, Schemas::of::<Output>]
            .map(|add| add(schemas));
    let written = reference("Written");
    let ties = [
        ("Resolution", "inputs", "additionalProperties", &input),
        ("Resolution", "define", "additionalProperties", &written),
        ("Resolution", "outcome", "additionalProperties", &output),
        ("Resolution", "step", "items", &step),
        ("Step", "then", "items", &step),
        ("Step", "set", "additionalProperties", &written),
        ("Step", "count", "additionalProperties", &written),
        ("Input", "fields", "additionalProperties", &input),
    ];
    for (part, key, how, inner) in ties {
        schemas.components[part]["properties"][key][how] = inner.clone();
    }
    for part in ["Resolution", "Step", "Input", "Output"] {
        let part = &mut schemas.components[part];
        part["properties"]["like"] =
            json!({"type": "string", "description": "A table in `shared`, whose keys this one takes."});
        // What is required may come from the shared table.
        let required = part.as_object_mut().and_then(|part| part.shift_remove("required")).unwrap_or(json!([]));
        part["anyOf"] = json!([{"required": ["like"]}, {"required": required}]);
    }
    // These two are only ever flattened into others.
    schemas.components.retain(|name, _| name != "Typed" && name != "Dice");
    resolution
}
