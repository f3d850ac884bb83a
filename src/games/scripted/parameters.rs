//! A script's parameters. Their kinds come from the values that it gives them, and bind whatever replaces those.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::chart::BOUNDS;
use super::loader::Loader;
use crate::formula::{Fixed, Kind, Val};
use crate::input::{number, pointer};

const LARGEST: i32 = 1_000_000;
const MOST_ROWS: usize = 200;

pub struct Parameters {
    pub kinds: Vec<(&'static str, Kind)>,
}

impl Parameters {
    pub fn infer(written: &Map<String, Value>, at: &str, loader: &mut Loader) -> Self {
        let infer = |(name, value): (&String, &Value)| {
            let at = pointer(at, name);
            // One text by itself does not show what else it might be.
            let kind = if is_text(value) { Kind::Text } else { kind(value, &at, loader) };
            (loader.name(name, &at), kind)
        };
        Self { kinds: written.iter().map(infer).collect() }
    }

    /// A list of names may hold any of those that are `declared` in a `one_of`.
    pub fn schema(&self, declared: &Kind) -> Value {
        schema(&Kind::Group(self.kinds.iter().map(|(name, kind)| ((*name).into(), kind.clone())).collect()), declared)
    }

    /// In the order of `kinds`.
    pub fn values(&self, read: &Value) -> Vec<Fixed> {
        self.kinds
            .iter()
            .map(|&(name, _)| Fixed { value: Ok(read.get(name).map_or(Val::None, Val::from)), relies_on: vec![name] })
            .collect()
    }
}

/// A number in quotes is still a number.
fn is_text(value: &Value) -> bool {
    value.is_string() && number(value).is_none()
}

fn kind(value: &Value, at: &str, loader: &mut Loader) -> Kind {
    match value {
        Value::Null => Kind::Any,
        Value::Bool(_) => Kind::Flag,
        Value::Number(number) => {
            if number.is_f64() {
                Kind::Number
            } else {
                Kind::Whole
            }
        }
        Value::String(digits) if !is_text(value) => {
            if digits.trim().parse::<i64>().is_ok() {
                Kind::Whole
            } else {
                Kind::Number
            }
        }
        Value::String(name) => Kind::Name(vec![name.as_str().into()]),
        Value::Array(items) => {
            let mut all = Kind::Any;
            for (index, item) in items.iter().enumerate() {
                let (at, kind) = (pointer(at, index), kind(item, &pointer(at, index), loader));
                match all.join(&kind) {
                    Some(both) => all = both,
                    None => loader.fault(&at, "", "This is not the same kind as those before it. Make them alike."),
                }
            }
            if let Kind::Group(columns) = &all {
                check_columns(items, columns, at, loader);
            }
            Kind::List(Box::new(all))
        }
        Value::Object(table) => {
            let mut parts: Vec<(Arc<str>, Kind)> =
                table.iter().map(|(key, part)| (key.as_str().into(), kind(part, &pointer(at, key), loader))).collect();
            // In a table of nothing but names, any entry may be any of them.
            if table.values().all(is_text) {
                let all = parts.iter().fold(Kind::Any, |all, (_, kind)| all.join(kind).unwrap_or(all));
                parts.iter_mut().for_each(|(_, kind)| *kind = all.clone());
            }
            Kind::Group(parts)
        }
    }
}

/// A misspelt column would otherwise be a new one, and leave its row without the real one.
fn check_columns(rows: &[Value], columns: &[(Arc<str>, Kind)], at: &str, loader: &mut Loader) {
    let having = |column: &str| rows.iter().filter(|row| row.get(column).is_some()).count();
    for (column, kind) in columns.iter().filter(|(column, _)| !BOUNDS.contains(&&**column)) {
        let others = columns
            .iter()
            .map(|(other, _)| &**other)
            .filter(|other| *other != &**column && having(other) >= having(column));
        let near = others.chain(BOUNDS).find(|other| strsim::osa_distance(other, column) == 1);
        let place =
            |has: bool| pointer(at, rows.iter().position(|row| row.get(&**column).is_some() == has).unwrap_or(0));
        let (place, detail) = match near {
            _ if having(column) == rows.len() => continue,
            Some(near) => (place(true), format!("Other rows have no `{column}`. Did you mean `{near}`?")),
            None if matches!(kind, Kind::Flag) => continue,
            None => {
                (place(false), format!("This row has no `{column}`, as another does. Give each row the same columns."))
            }
        };
        return loader.fault(&place, "", detail);
    }
}

fn schema(kind: &Kind, declared: &Kind) -> Value {
    match kind {
        Kind::Any => json!({}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::Whole => json!({"type": "integer", "minimum": -LARGEST, "maximum": LARGEST}),
        Kind::Number => json!({"type": "number", "minimum": -LARGEST, "maximum": LARGEST}),
        Kind::Text => json!({"type": "string", "maxLength": 200}),
        Kind::Name(names) => json!({"enum": names}),
        Kind::List(item) => {
            let (least, items) = match &**item {
                Kind::Group(columns) => (1, row_schema(columns, declared)),
                Kind::Any | Kind::Name(_) => (0, schema(&item.join(declared).unwrap_or(Kind::Any), declared)),
                other => (0, schema(other, declared)),
            };
            json!({"type": "array", "items": items, "minItems": least, "maxItems": MOST_ROWS})
        }
        Kind::Group(parts) => {
            let properties: Map<_, _> =
                parts.iter().map(|(name, kind)| (name.to_string(), schema(kind, declared))).collect();
            json!({"type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties})
        }
    }
}

/// A row may leave out its flags, and a chart's row any of its bounds.
fn row_schema(parts: &[(Arc<str>, Kind)], declared: &Kind) -> Value {
    let (bounds, columns): (Vec<_>, Vec<_>) = parts.iter().cloned().partition(|(name, _)| BOUNDS.contains(&&**name));
    let mut row = schema(&Kind::Group(columns.clone()), declared);
    for (flag, _) in columns.iter().filter(|(_, kind)| matches!(kind, Kind::Flag)) {
        row["properties"][&**flag]["default"] = false.into();
    }
    for bound in BOUNDS.iter().filter(|_| !bounds.is_empty()) {
        row["properties"][bound] = schema(&Kind::Whole, declared);
    }
    row
}
