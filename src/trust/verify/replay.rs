//! Replay: a record is run again, and each fact that differs is a mismatch.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::facts::Comparison;
use crate::answer::{Answer, Code, Problem, RulesetStamp, Source, Turn};
use crate::engine::Budget;
use crate::input::{Findings, pointer};
use crate::request::{Body, Face, Include, Job, Mode, Resolved};
use crate::rulesets::Found;
use crate::trust::matches::Failure;
use crate::trust::receipts::Objection;

/// A record as it was answered, or a match's failed turn, which has `error` in place of its dice.
#[derive(Deserialize, ToSchema)]
pub struct Claim {
    pub ruleset: RulesetStamp,
    resolution: String,
    #[schema(value_type = Value)]
    input: Value,
    #[schema(value_type = Option<Object>)]
    house_rules: Option<Map<String, Value>>,
    pub source: Source,
    #[schema(max_length = 1000)]
    pub seed: Option<String>,
    #[serde(rename = "match")]
    pub turn: Option<Turn>,
    dice: Option<Vec<Face>>,
    trail: Option<Vec<Value>>,
    outcome: Option<Value>,
    error: Option<Failure>,
    pub luck: Option<Value>,
    pub receipt: Option<String>,
    // These are no facts, but a record may have them, and the reader refuses a field that it does not know.
    #[serde(rename = "label")]
    _label: Option<String>,
    #[serde(rename = "summary")]
    _summary: Option<String>,
    #[serde(rename = "notices")]
    _notices: Option<Value>,
    #[serde(rename = "next")]
    _next: Option<Value>,
    #[serde(rename = "discord")]
    _discord: Option<Value>,
}

impl Claim {
    /// What is wrong with it under any rules.
    pub fn contradiction(&self) -> Option<Objection> {
        let drawn = |seed: &str| seed.len() == 32 && seed.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f'));
        match (self.source, &self.seed) {
            (Source::Supplied, Some(_)) => {
                Some(Objection::mismatch("/source", "Supplied dice have no seed, but this record has one."))
            }
            (Source::Random | Source::Seed | Source::Match, None) => {
                Some(Objection::mismatch("/seed", "This source has a seed, but the record has none."))
            }
            (Source::Random, Some(seed)) if !drawn(seed) => {
                Some(Objection::mismatch("/source", "The service draws no seed of this form."))
            }
            _ => None,
        }
    }

    /// Runs it under today's rules, which need not be those that it was made under.
    pub fn replay(self, found: &Found, budget: &mut Budget) -> Answer<Vec<Objection>> {
        let is_old = self.ruleset.digest != found.ruleset.stamp.digest;
        let Self { resolution, input, house_rules, source, seed, dice, trail, outcome, error, luck, .. } = self;
        let prepare = |body| Job::prepare(found, found.ruleset.resolution(&resolution)?, Mode::Roll, body);
        let body = Body { input, house_rules, ..Body::default() };
        if let Some(error) = error {
            let lone = source == Source::Match && dice.is_none() && trail.is_none() && outcome.is_none();
            let fails = match seed.filter(|_| lone && luck.is_none()) {
                Some(seed) => prepare(body)?.for_turn(&seed).run(budget).is_err_and(|got| got.code == error.code),
                None => false,
            };
            return Ok(Vec::from_iter((!fails).then(|| Objection::mismatch("/error", "The replay does not fail so."))));
        }

        let mut findings = Findings::default();
        for (field, lacking) in [("dice", dice.is_none()), ("trail", trail.is_none()), ("outcome", outcome.is_none())] {
            if lacking {
                let detail = format!("`{field}` is required. Give the record as it was answered.");
                findings.fault(&pointer("", field), detail);
            }
        }
        let ((dice, trail), outcome) = Problem::unless(dice.zip(trail).zip(outcome), &mut findings)?;
        let faces: Value = dice.iter().map(|face| face.0).collect();
        let include = if luck.is_some() { vec![Include::Luck] } else { Vec::new() };
        let job = prepare(Body { dice: seed.is_none().then_some(dice), seed, include, ..body })?;
        let record = match job.run(budget).map(Resolved::into_record) {
            Ok(record) => record,
            Err(problem) if problem.code == Code::TooMuchWork => return Err(problem),
            Err(problem) => {
                let detail = format!("The dice do not fit the input. {}", problem.detail);
                return Ok(vec![Objection::mismatch("/dice", detail)]);
            }
        };

        // A script's digest leaves out its `say` and `label`, so they may differ though the digest is today's.
        let allows_rewording = is_old || found.ruleset.is_scripted();
        let mut comparison = Comparison { allows_additions: is_old, allows_rewording, mismatches: Vec::new() };
        comparison.values(&faces, &json!(record.dice), "/dice");
        comparison.values(&outcome, &record.outcome.0.into(), "/outcome");
        comparison.trails(trail, record.trail.iter().map(|entry| json!(entry)).collect());
        match (luck, record.luck) {
            (Some(claimed), Some(replayed)) => comparison.values(&claimed, &json!(replayed), "/luck"),
            (Some(_), None) => {
                let detail = "Its `luck` is too much work to check. Verify fewer records at once.";
                comparison.mismatches.push(Objection::new(Code::TooMuchWork.into(), "/luck", detail));
            }
            (None, _) => {}
        }
        Ok(comparison.mismatches)
    }
}
