//! What a message calls the sides of a roll.

use serde_json::Value;

use super::text::escape;
use crate::answer::Echo;
use crate::games::{Outline, Side, SideRole};
use crate::words::{capital, series, spaced};

const LONGEST_NAME: usize = 100;

/// The sides whose units have names, each with those.
pub(super) struct Names(Vec<(Side, String)>);

impl Names {
    pub fn of(echo: &Echo, outline: &Outline) -> Self {
        let name = |side: &Side| {
            let held = match side.unit {
                // A side may have several units in the place of one, or its unit in a field of the side's own name.
                Some(field) => {
                    [field, &format!("{field}s"), side.name].into_iter().find_map(|field| echo.input.get(field))?
                }
                None => Some(&echo.input).filter(|_| side.role == SideRole::Acting)?,
            };
            let units = held.as_array().map_or(std::slice::from_ref(held), Vec::as_slice);
            let names = units.iter().filter_map(|unit| unit.get("name").and_then(Value::as_str)).map(str::trim);
            Some((*side, series(names.filter(|name| !name.is_empty())))).filter(|(_, names)| !names.is_empty())
        };
        Self(outline.sides.iter().filter_map(name).collect())
    }

    /// "Raiders against Spears: ", or nothing. It is Markdown.
    pub fn heading(&self) -> String {
        let of = |role| self.0.iter().find(|(side, _)| side.role == role).map(|(_, name)| escape(name, LONGEST_NAME));
        match (of(SideRole::Acting), of(SideRole::Opposing)) {
            (Some(one), Some(other)) => format!("{one} against {other}: "),
            (Some(one), None) => format!("{one}: "),
            (None, Some(other)) => format!("Against {other}: "),
            (None, None) => String::new(),
        }
    }

    /// What to call a side of the trail. It is Markdown.
    pub fn side(&self, side: &str) -> String {
        let role = capital(&spaced(side));
        let called = match self.0.iter().find(|(own, _)| own.name == side) {
            Some((_, name)) if self.0.iter().filter(|(_, other)| other == name).count() > 1 => format!("{role} {name}"),
            Some((_, name)) => name.clone(),
            None => role,
        };
        escape(&called, LONGEST_NAME)
    }
}
