//! One unit, read by itself.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::answer::{Answer, Problem};
use crate::games::{ALONE, UnitKind};
use crate::input::{Fault, Findings, Notice};
use crate::rulesets::Ruleset;

#[derive(Deserialize, ToSchema)]
pub struct UnitRequest {
    #[schema(max_length = 200)]
    pub ruleset: String,
    /// An object, or one line.
    #[schema(value_type = Value)]
    unit: Value,
    /// A JSON Merge Patch on the ruleset's `parameters`, for rules of your own.
    #[schema(value_type = Option<Object>)]
    house_rules: Option<Map<String, Value>>,
}

#[derive(Serialize, ToSchema)]
pub struct ReadUnit {
    /// With its fields in their usual spelling. What a roll works out from them is not filled in.
    #[schema(value_type = Object)]
    unit: Value,
    /// How it stands, in words.
    summary: String,
    /// What any roll would refuse, such as values that contradict each other.
    errors: Vec<Fault>,
    notices: Vec<Notice>,
}

impl UnitRequest {
    pub fn read(self, ruleset: &Ruleset) -> Answer<ReadUnit> {
        let mut findings = Findings::default();
        let rules =
            Problem::unless(ruleset.rules.with_house_rules(self.house_rules.as_ref(), &mut findings), &mut findings)?;
        let attempt = |kind: &UnitKind| {
            let mut findings = Findings::default();
            kind.check(&self.unit, &rules.parameters, &mut findings);
            let place = |fault: Fault| Fault { pointer: fault.pointer.replacen(ALONE, "/unit", 1), ..fault };
            let errors: Vec<Fault> = findings.faults.into_iter().map(place).collect();
            match kind.shape.canonical(&self.unit, ALONE, &mut Findings::default()) {
                Some(unit) => Ok(ReadUnit { summary: kind.summary(&unit), unit, errors, notices: findings.notices }),
                None => Err(Problem::invalid(errors)),
            }
        };
        let best = rules
            .game
            .units
            .iter()
            .map(attempt)
            .min_by_key(|read| read.as_ref().err().map(|problem| problem.errors.len()));
        best.unwrap_or_else(|| {
            Err(Problem::refusal("/ruleset", "A script's units are read only in a roll. Send it there."))
        })
    }
}
