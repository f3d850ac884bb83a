//! JSON Schemas from Rust types. One schema documents an input and also drives its reader.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::children;

const COMPONENTS: &str = "#/components/schemas/";
/// The key of an object's schema that says that it may be written as one line, and gives an example.
pub const LINE: &str = "x-line";

/// Named schemas that refer to each other, as OpenAPI's `components` holds them.
#[derive(Default)]
pub struct Schemas {
    /// Put before each name, so that two games can both have a `Facing`.
    prefix: String,
    pub components: Map<String, Value>,
}

impl Schemas {
    pub fn prefixed(prefix: String) -> Self {
        Self { prefix, components: Map::new() }
    }

    /// The schema of `T` with nothing left to look up.
    pub fn standalone<T: ToSchema>() -> Value {
        let mut schemas = Self::default();
        let schema = schemas.of::<T>();
        schemas.inline(&schema)
    }

    /// Adds `T` and all that it uses. Gives a reference to it, or the schema itself for a plain number or flag.
    pub fn of<T: ToSchema>(&mut self) -> Value {
        let mut schema = json!(T::schema());
        // A struct with no fields would otherwise pass for an object that takes any.
        if schema["type"] == "object" && schema.get("properties").or(schema.get("additionalProperties")).is_none() {
            schema["properties"] = json!({});
        }
        if ["properties", "enum", "allOf"].iter().all(|key| schema.get(key).is_none()) {
            return schema;
        }
        let mut used = Vec::new();
        T::schemas(&mut used);
        let mut all: Map<String, Value> = used.into_iter().map(|(name, schema)| (name, json!(schema))).collect();
        all.insert(T::name().into_owned(), schema);
        for (name, schema) in &all {
            let mut schema = flatten(schema, &all);
            self.tidy(&mut schema);
            self.add(name, schema);
        }
        reference(&format!("{}{}", self.prefix, T::name()))
    }

    /// Adds one schema under a name, and gives a reference to it.
    pub fn add(&mut self, name: &str, schema: Value) -> Value {
        let name = format!("{}{name}", self.prefix);
        let before = self.components.insert(name.clone(), schema);
        assert!(before.is_none_or(|before| before == self.components[&name]), "two types are both called {name}");
        reference(&name)
    }

    /// The schemas that references lead to from these documents.
    pub fn used_by(&self, documents: &[&Value]) -> Map<String, Value> {
        let (mut waiting, mut used) = (documents.to_vec(), BTreeSet::new());
        while let Some(value) = waiting.pop() {
            waiting.extend(children(value));
            waiting.extend(
                referred(value).filter(|&name| used.insert(name.to_owned())).map(|name| &self.components[name]),
            );
        }
        let kept = self.components.iter().filter(|(name, _)| used.contains(*name));
        kept.map(|(name, schema)| (name.clone(), schema.clone())).collect()
    }

    /// What a reference names, or else the schema itself.
    pub fn resolve<'s>(&'s self, schema: &'s Value) -> &'s Value {
        referred(schema).map_or(schema, |name| &self.components[name])
    }

    /// Says that the object called `title` may be written as one line, like `example`.
    pub fn mark_line(&mut self, title: &str, example: &str) {
        if let Some(schema) = self.components.get_mut(&format!("{}{title}", self.prefix)) {
            schema[LINE] = example.into();
        }
    }

    /// Lets a line stand for each marked object within the schema that `reference` names.
    pub fn admit_lines(&mut self, reference: &Value) {
        if let Some(name) = referred(reference).filter(|name| self.components.contains_key(*name)) {
            let mut schema = self.components[name].clone();
            self.widen(&mut schema);
            self.components[name] = schema;
        }
    }

    /// The schema of the line that may stand for what `reference` names, if that is marked.
    fn line(&self, reference: &Value) -> Option<Value> {
        let example = self.components.get(referred(reference)?)?.get(LINE)?;
        Some(
            json!({"type": "string", "description": "The same as one line.", "maxLength": 1000, "examples": [example]}),
        )
    }

    /// Turns each reference to a marked object into a choice between the object and its line.
    fn widen(&mut self, schema: &mut Value) {
        if let Some(line) = self.line(schema) {
            self.admit_lines(schema);
            let object = schema.as_object_mut().and_then(|parts| parts.shift_remove("$ref"));
            schema["oneOf"] = json!([{"$ref": object}, line]);
        } else if let Some(choices) = schema.get_mut("oneOf").and_then(Value::as_array_mut) {
            let line = choices.iter().find_map(|choice| self.line(choice));
            choices.iter().for_each(|choice| self.admit_lines(choice));
            choices.extend(line.filter(|line| !choices.contains(line)));
        } else {
            self.admit_lines(schema);
            if let Some(item) = schema.get_mut("items") {
                self.widen(item);
            }
            if let Some(Value::Object(fields)) = schema.get_mut("properties") {
                fields.values_mut().for_each(|field| self.widen(field));
            }
        }
    }

    /// `schema` with each reference replaced by its target, which keeps its name as `title`.
    pub fn inline(&self, schema: &Value) -> Value {
        match schema {
            Value::Object(object) => {
                let mut whole = Map::new();
                if let Some(name) = referred(schema) {
                    whole.insert("title".into(), name.strip_prefix(&self.prefix).into());
                    whole.extend(self.inline(&self.components[name]).as_object().cloned().unwrap_or_default());
                }
                let rest = object.iter().filter(|(key, _)| *key != "$ref");
                whole.extend(rest.map(|(key, value)| (key.clone(), self.inline(value))));
                whole.into()
            }
            Value::Array(items) => items.iter().map(|item| self.inline(item)).collect(),
            other => other.clone(),
        }
    }

    /// Prefixes references, and stops requiring a field that has a default: the reader fills it in.
    fn tidy(&self, schema: &mut Value) {
        if let Some(name) = referred(schema) {
            schema["$ref"] = format!("{COMPONENTS}{}{name}", self.prefix).into();
        }
        if let Some(Value::Array(required)) = schema.get("required") {
            let needed = |name: &&Value| schema["properties"][name.as_str().unwrap_or("")].get("default").is_none();
            schema["required"] = required.iter().filter(needed).cloned().collect();
        }
        match schema {
            Value::Object(object) => object.values_mut().for_each(|value| self.tidy(value)),
            Value::Array(items) => items.iter_mut().for_each(|value| self.tidy(value)),
            _ => {}
        }
    }
}

pub fn reference(name: &str) -> Value {
    json!({ "$ref": format!("{COMPONENTS}{name}") })
}

pub fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| (name.as_str(), schema))
}

/// A schema without its choice of `null`.
pub fn present(schema: &Value) -> &Value {
    schema["oneOf"].as_array().and_then(|all| all.iter().find(|one| one["type"] != "null")).unwrap_or(schema)
}

/// The schema of the object that this is, or is a list of.
pub fn object_in(schema: &Value) -> Option<&Value> {
    [present(schema), &present(schema)["items"]].into_iter().find(|schema| schema["properties"].is_object())
}

pub fn is_a_list(schema: &Value) -> bool {
    present(schema).get("items").is_some()
}

fn referred(schema: &Value) -> Option<&str> {
    schema.get("$ref")?.as_str()?.strip_prefix(COMPONENTS)
}

/// `#[serde(flatten)]` gives an `allOf`; a caller sees one object, so make it one.
fn flatten(schema: &Value, all: &Map<String, Value>) -> Value {
    let Some(Value::Array(parts)) = schema.get("allOf") else { return schema.clone() };
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for part in parts {
        let part = flatten(referred(part).map_or(part, |name| &all[name]), all);
        properties.extend(part["properties"].as_object().cloned().unwrap_or_default());
        required.extend(part["required"].as_array().cloned().unwrap_or_default());
    }
    let mut object = json!({"type": "object", "required": required, "properties": properties});
    if let Some(description) = schema.get("description") {
        object["description"] = description.clone();
    }
    object
}
