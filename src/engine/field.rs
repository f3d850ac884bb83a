//! An outcome's fields. One constant gives a field its name, its type and its schema.

use std::marker::PhantomData;

use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::input::schema::Schemas;

/// A field whose values are `T`.
pub struct Field<T> {
    pub column: Column,
    value: PhantomData<T>,
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

/// A field without its Rust type, so that a procedure can list them all.
#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    pub help: &'static str,
    form: Form,
    optional: bool,
}

#[derive(Clone, Copy)]
enum Form {
    Scalar(fn(&mut Schemas) -> Value),
    Object(fn(&mut Schemas) -> Value),
    List(fn(&mut Schemas) -> Value),
    Parts(&'static [Column]),
}

impl<T> Field<T> {
    const fn new(name: &'static str, help: &'static str, form: Form) -> Self {
        Self { column: Column { name, help, form, optional: false }, value: PhantomData }
    }

    /// A script's field, whose schema the script gives.
    pub const fn named(name: &'static str) -> Self {
        Self::new(name, "", Form::Parts(&[]))
    }

    /// Marks a field that some outcomes lack.
    pub const fn optional(mut self) -> Self {
        self.column.optional = true;
        self
    }
}

impl<T: ToSchema> Field<T> {
    /// A number, a flag or a name: it has odds.
    pub const fn scalar(name: &'static str, help: &'static str) -> Self {
        Self::new(name, help, Form::Scalar(Schemas::of::<T>))
    }

    pub const fn object(name: &'static str, help: &'static str) -> Self {
        Self::new(name, help, Form::Object(Schemas::of::<T>))
    }

    pub const fn list(name: &'static str, help: &'static str) -> Field<Vec<T>> {
        Field::new(name, help, Form::List(Schemas::of::<T>))
    }
}

impl Field<Vec<Value>> {
    /// A list of the outcomes of smaller procedures. See `Flow::call_into`.
    pub const fn parts(name: &'static str, help: &'static str, columns: &'static [Column]) -> Self {
        Self::new(name, help, Form::Parts(columns))
    }
}

/// Groups of columns as one list. A wrong `N` fails the build.
pub const fn columns<const N: usize>(groups: &[&[Column]]) -> [Column; N] {
    let (mut all, mut group, mut filled) = ([groups[0][0]; N], 0, 0);
    while group < groups.len() {
        all.split_at_mut(filled).1.split_at_mut(groups[group].len()).0.copy_from_slice(groups[group]);
        filled += groups[group].len();
        group += 1;
    }
    assert!(filled == N);
    all
}

impl Column {
    /// The same columns, for a procedure in which some outcomes lack them.
    pub const fn optional<const N: usize>(mut all: [Self; N]) -> [Self; N] {
        let mut index = 0;
        while index < N {
            all[index].optional = true;
            index += 1;
        }
        all
    }

    pub fn has_odds(&self) -> bool {
        matches!(self.form, Form::Scalar(_))
    }
}

pub fn outcome_schema(columns: &[Column], schemas: &mut Schemas) -> Value {
    let mut properties = Map::new();
    for column in columns {
        let mut schema = match column.form {
            Form::Scalar(schema) | Form::Object(schema) => schema(schemas),
            Form::List(item) => json!({"type": "array", "items": item(schemas)}),
            Form::Parts(columns) => json!({"type": "array", "items": outcome_schema(columns, schemas)}),
        };
        schema["description"] = column.help.into();
        properties.insert(column.name.into(), schema);
    }
    let required: Vec<_> = columns.iter().filter(|column| !column.optional).map(|column| column.name).collect();
    json!({"type": "object", "required": required, "properties": properties})
}
