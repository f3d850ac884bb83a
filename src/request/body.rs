//! The body of a roll or of odds, before its ruleset reads the input.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{Events, Ticket};
use crate::answer::{Answer, Code, Problem};
use crate::input::{Findings, Parsed, Shape, parse};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Roll,
    Odds,
}

impl Mode {
    /// The fields of a [`Body`] that belong to the other mode.
    pub fn refuses(self) -> &'static [&'static str] {
        match self {
            Self::Roll => &["fields", "events", "estimate"],
            Self::Odds => &["seed", "dice", "match"],
        }
    }
}

#[derive(Clone, Default, Deserialize, ToSchema)]
pub struct Body {
    /// As the resolution's `input_schema` describes it.
    #[schema(value_type = Value)]
    pub input: Value,
    /// One seed always gives the same dice, so use it for one roll. Without it or `dice`, the service draws one.
    #[schema(min_length = 1, max_length = 1000)]
    pub seed: Option<String>,
    /// The faces of real dice, in the order rolled. With too few, the error says what to roll next.
    pub dice: Option<Vec<Face>>,
    #[serde(rename = "match")]
    pub ticket: Option<Ticket>,
    /// The outcome fields to give odds for. By default all that have odds.
    #[schema(min_items = 1, max_items = 100)]
    pub fields: Option<Vec<String>>,
    pub events: Option<Events>,
    /// Whether odds that are too much work may be sampled. The answer then has an `estimate`.
    #[serde(default)]
    pub estimate: bool,
    /// A JSON Merge Patch on the ruleset's `parameters`.
    #[schema(value_type = Option<Object>)]
    pub house_rules: Option<Map<String, Value>>,
    /// Free text, which comes back in the answer.
    #[schema(max_length = 200)]
    pub label: Option<String>,
    /// Whether an unknown special rule is an error, not a notice.
    #[serde(default)]
    pub strict: bool,
    /// Fields to add to the answer. Only `discord` adds to odds.
    #[schema(max_items = 10)]
    #[serde(default)]
    pub include: Vec<Include>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[schema(minimum = 1, maximum = 100)]
pub struct Face(pub u8);

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Include {
    Luck,
    Receipt,
    Discord,
    Next,
}

static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<Body>(&[]));

impl Body {
    pub fn parse(bytes: &[u8]) -> Answer<Self> {
        parse_as(&SHAPE, bytes)
    }

    /// The JSON of a body that is still to be added to.
    pub fn json(bytes: &[u8]) -> Answer<Value> {
        let Parsed { value, repeated } = json(bytes)?;
        if repeated.is_empty() { Ok(value) } else { Err(Problem::invalid(repeated)) }
    }

    pub fn read(value: Value) -> Answer<Self> {
        read(&SHAPE, &value, Findings::default())
    }

    /// Odds keep theirs, to be refused.
    pub fn take_ticket(&mut self, mode: Mode) -> Option<Ticket> {
        self.ticket.take_if(|_| mode == Mode::Roll)
    }

    pub fn solves(&self, mode: Mode) -> bool {
        mode == Mode::Odds || self.include.contains(&Include::Luck)
    }
}

pub fn json(bytes: &[u8]) -> Answer<Parsed> {
    parse(bytes).map_err(|detail| Problem::at(Code::MalformedJson, "", detail))
}

pub fn parse_as<T: DeserializeOwned>(shape: &Shape, bytes: &[u8]) -> Answer<T> {
    let Parsed { value, repeated } = json(bytes)?;
    read(shape, &value, Findings::with(repeated))
}

/// Reads a whole body, or a whole item of one.
pub fn read<T: DeserializeOwned>(shape: &Shape, value: &Value, mut findings: Findings) -> Answer<T> {
    Problem::unless(shape.read(value, "", &mut findings), &mut findings)
}
