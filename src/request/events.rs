//! The `events` of a request for odds, as they are written and as they are checked.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::openapi::schema::{AnyOfBuilder, ObjectBuilder, Type};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::formula::{Event, Fields};
use crate::games::Resolution;
use crate::input::{Findings, Shape, describe, pointer};
use crate::words::quote;

const MOST_EVENTS: usize = 32;
const LONGEST_NAME: usize = 100;

/// Each event as it was written, by its name.
#[derive(Clone, Default, Deserialize)]
pub struct Events(Map<String, Value>);

/// The chance of `event` among the outcomes in which `given` holds.
#[derive(Clone, Deserialize, ToSchema)]
struct Conditional {
    #[schema(min_length = 1, max_length = 500)]
    event: String,
    #[schema(min_length = 1, max_length = 500)]
    given: Option<String>,
}

static CONDITIONAL: LazyLock<Shape> = LazyLock::new(|| Shape::of::<Conditional>(&[]));

impl ToSchema for Events {}

impl PartialSchema for Events {
    /// The reader leaves an `anyOf` alone, so each event is read in [`Events::check`].
    fn schema() -> RefOr<Schema> {
        let formula = ObjectBuilder::new().schema_type(Type::String).min_length(Some(1)).max_length(Some(500));
        let event = AnyOfBuilder::new().item(formula).item(Conditional::schema());
        let help = "Questions about several fields at once, by names of your own. Each is a formula over the outcome's \
                    fields, such as `broken and hits >= 5`, or `{event, given}` for a conditional chance.";
        ObjectBuilder::new()
            .description(Some(help))
            .max_properties(Some(MOST_EVENTS))
            .additional_properties(Some(RefOr::T(Schema::AnyOf(event.build()))))
            .into()
    }
}

impl Events {
    pub fn is_a_name(name: &str) -> bool {
        (1..=LONGEST_NAME).contains(&name.chars().count()) && !name.contains(char::is_control)
    }

    /// Those without a fault, each with its name.
    pub(super) fn check(&self, resolution: &Resolution, findings: &mut Findings) -> Vec<(String, Event)> {
        if self.0.len() > MOST_EVENTS {
            findings.fault("/events", format!("A request may have {MOST_EVENTS} events. Ask for the rest in another."));
            return Vec::new();
        }
        let fields = Fields::new(resolution.fields().map(|field| (field, resolution.field_schema(field))));
        let checked = |(name, written): (&String, _)| Some((name.clone(), check(name, written, &fields, findings)?));
        self.0.iter().filter_map(checked).collect()
    }
}

fn check(name: &str, written: &Value, fields: &Fields, findings: &mut Findings) -> Option<Event> {
    if !Events::is_a_name(name) {
        findings.fault(
            "/events",
            format!("An event's name is one line of 1 to {LONGEST_NAME} characters. Change {}.", quote(name)),
        );
        return None;
    }
    let at = pointer("/events", name);
    let compile = |source: &str, at: &str, findings: &mut Findings| {
        fields.compile(source).map_err(|why| findings.fault(at, why)).ok()
    };
    match written {
        Value::String(source) => compile(source, &at, findings),
        Value::Object(_) => {
            let Conditional { event, given } = CONDITIONAL.read(written, &at, findings)?;
            let event = compile(&event, &pointer(&at, "event"), findings);
            let Some(given) = given else { return event };
            let given = compile(&given, &pointer(&at, "given"), findings)?;
            Some(event?.given(given))
        }
        other => {
            let cure = "Write a formula in quotes, or an object with `event` and `given`.";
            findings.fault(&at, format!("Found {}. {cure}", describe(other)));
            None
        }
    }
}
