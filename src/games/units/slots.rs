//! The places in a resolution's input that hold units. They are read from its schemas, so none can be forgotten.

use serde_json::Value;

use crate::games::{Game, Resolution};
use crate::input::schema::{is_a_list, object_in, properties};
use crate::input::{Shape, pointer};

pub struct Slot {
    /// The field of the input. It is empty where the unit's fields stand in the input itself.
    pub field: String,
    pub is_list: bool,
    /// Where the list holds objects that each have a unit: the field of that unit.
    pub inner: Option<String>,
    /// Its place in the game's `units`. A script has none.
    pub kind: Option<usize>,
    /// The field of the outcome, or of an item of its list, that hands the unit back.
    pub handed_back: Option<String>,
}

impl Slot {
    /// In the order of the input, with the input itself last.
    pub fn all(resolution: &Resolution, game: &Game) -> Vec<Self> {
        let ((input, outcome), sides) = (resolution.standalone_schemas(), &resolution.outline.sides);
        let kind = |schema: &Value| {
            let title = &object_in(schema)?["title"];
            game.units.iter().position(|kind| *title == *kind.title)
        };
        let after = |field: &str, outcome: &Value| {
            Some(format!("{field}_after")).filter(|after| outcome["properties"][after].is_object())
        };
        let mut slots = Vec::new();
        for (field, schema) in properties(&input) {
            let slot = |inner, kind, handed_back| Self {
                field: field.into(),
                is_list: is_a_list(schema),
                inner,
                kind,
                handed_back,
            };
            let is_a_scripts = game.units.is_empty() && sides.iter().any(|side| side.unit == Some(field));
            if kind(schema).is_some() || is_a_scripts {
                slots.push(slot(None, kind(schema), after(field, &outcome).filter(|_| !is_a_scripts)));
            } else if let Some((inner, unit)) = properties(&schema["items"]).find(|(_, unit)| kind(unit).is_some()) {
                slots.push(slot(Some(inner.into()), kind(unit), after(inner, &outcome["properties"][field]["items"])));
            }
        }
        let unplaced = sides.iter().filter(|side| side.unit.is_none()).filter_map(|side| after(side.name, &outcome));
        slots.extend(unplaced.filter_map(|after| {
            let kind = Some(kind(&outcome["properties"][&after])?);
            Some(Self { field: String::new(), is_list: false, inner: None, kind, handed_back: Some(after) })
        }));
        slots
    }

    pub fn is_the_input(&self) -> bool {
        self.field.is_empty()
    }

    /// What one of its units is read by. `resolution` is its own.
    pub fn shape<'a>(&self, resolution: &'a Resolution) -> Option<&'a Shape> {
        let held = if self.is_the_input() { resolution.shape() } else { resolution.shape().field(&self.field)? };
        let item = if let Shape::List(item, _) = held { item } else { held };
        self.inner.as_ref().map_or(Some(item), |inner| item.field(inner))
    }

    /// The pointer in the input of its unit, or of the one at `index` of its list.
    pub fn at(&self, index: Option<usize>) -> String {
        let field = if self.is_the_input() { String::new() } else { pointer("", &self.field) };
        index.iter().map(usize::to_string).chain(self.inner.clone()).fold(field, |at, step| pointer(&at, step))
    }

    /// The pointer in the outcome of the same unit as it then stands, if the outcome has it.
    pub fn after(&self, index: Option<usize>) -> Option<String> {
        let after = self.handed_back.as_ref()?;
        Some(match (index, &self.inner) {
            (Some(index), Some(_)) => format!("/{}/{index}/{after}", self.field),
            (Some(index), None) => format!("/{after}/{index}"),
            (None, _) => format!("/{after}"),
        })
    }
}
