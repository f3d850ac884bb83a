//! The resolution `dice`, which every ruleset has: whatever a game calls for that no procedure rolls.

mod notation;
mod rolling;
mod tokens;

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::definition::{Prepared, Reading};
use super::{Example, Outline, Parameters, Resolution, Side};
use crate::engine::outcome_schema;
use crate::input::schema::Schemas;
use crate::input::{Findings, Shape, typed};
use notation::Roll;
use rolling::{OUTCOME, SIDE};

pub static ANY_DICE: LazyLock<Arc<Resolution>> = LazyLock::new(|| {
    let outline = Outline {
        summary: "Any dice, such as 2d6+1 or 10d6>=4".into(),
        sides: vec![Side::acting(SIDE).without_unit()],
        headline: vec!["successes", "misfire", "total", "scatter"],
    };
    let fields = OUTCOME.iter().map(|column| column.name).collect();
    let examples = vec![Example { input: json!({"roll": "2d6+1"}), ..Example::default() }];
    let schemas = |schemas: &mut Schemas| (schemas.of::<DiceInput>(), outcome_schema(OUTCOME, schemas));
    Arc::new(Resolution::new(
        "dice",
        outline,
        fields,
        examples,
        schemas,
        Arc::new(Notation(Shape::of::<DiceInput>(&[]))),
    ))
});

#[derive(Deserialize, Serialize, ToSchema)]
struct DiceInput {
    /// Such as `2d6+1`, `10d6>=4`, `3d6 keep lowest 2`, `8d6>=3 reroll 1s`, `d66` or `scatter + artillery`.
    #[schema(min_length = 1, max_length = 200)]
    roll: String,
}

/// It reads no parameters, so it suits every game.
struct Notation(Shape);

impl Reading for Notation {
    fn shape(&self) -> &Shape {
        &self.0
    }

    fn check(&self, input: &Value, _: &Parameters, findings: &mut Findings) -> Option<Prepared> {
        let input: DiceInput = typed(input, "/input", findings)?;
        let roll = Roll::parse(&input.roll).map_err(|detail| findings.fault("/input/roll", detail)).ok()?;
        findings.passed(Prepared { input: Box::new(move || json!(input)), procedure: Box::new(roll) })
    }
}

impl Resolution {
    /// Whether it is the `dice` that all rulesets share, and not one of a ruleset's own.
    pub fn is_any_dice(&self) -> bool {
        std::ptr::eq(self, &**ANY_DICE)
    }
}
