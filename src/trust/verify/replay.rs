//! Replay: a record is run again, and each fact that differs is a mismatch.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::answer::{Answer, Code, Problem, RulesetStamp, Source, Turn};
use crate::engine::Budget;
use crate::input::{Findings, describe, pointer};
use crate::request::{Body, Face, Include, Job, Mode, Resolved};
use crate::rulesets::Found;
use crate::trust::matches::Failure;
use crate::trust::receipts::Objection;

const MOST_MISMATCHES: usize = 20;
/// Two builds may each be 1e-9 from a true probability.
const TOLERANCE: f64 = 2e-9;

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
    #[serde(rename = "discord")]
    _discord: Option<Value>,
}

impl Claim {
    pub fn replay(self, found: &Found, budget: &mut Budget) -> Answer<Vec<Objection>> {
        if let Some(objection) = self.unreplayable(&found.ruleset.stamp) {
            return Ok(vec![objection]);
        }
        let Self { resolution, input, house_rules, source, seed, dice, trail, outcome, error, luck, .. } = self;
        let prepare = |body| Job::prepare(found, found.ruleset.resolution(&resolution)?, Mode::Roll, body);
        let body = Body { input, house_rules, ..Body::default() };
        if let Some(error) = error {
            let lone = source == Source::Match && dice.is_none() && trail.is_none() && outcome.is_none();
            let fails = match seed.filter(|_| lone && luck.is_none()) {
                Some(seed) => prepare(body)?.for_turn(&seed).run(budget).is_err_and(|got| got.code == error.code),
                None => false,
            };
            return Ok(if fails {
                Vec::new()
            } else {
                vec![Objection::mismatch("/error", "The replay does not fail so.")]
            });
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

        let mut objections = Vec::new();
        compare(&faces, &json!(record.dice), "/dice", &mut objections);
        compare(&outcome, &record.outcome.0.into(), "/outcome", &mut objections);
        compare(&facts(trail.into()), &facts(json!(record.trail)), "/trail", &mut objections);
        match (luck, record.luck) {
            (Some(claimed), Some(replayed)) => compare(&claimed, &json!(replayed), "/luck", &mut objections),
            (Some(_), None) => {
                let detail = "Its `luck` is too much work to check. Verify fewer records at once.";
                objections.push(Objection::new(Code::TooMuchWork.into(), "/luck", detail));
            }
            (None, _) => {}
        }
        Ok(objections)
    }

    fn unreplayable(&self, current: &RulesetStamp) -> Option<Objection> {
        let stamps =
            [("version", &self.ruleset.version, &current.version), ("digest", &self.ruleset.digest, &current.digest)];
        if let Some((field, _, now)) = stamps.into_iter().find(|(_, then, now)| then != now) {
            let detail = format!("The ruleset's {field} is now {now}, so this record's replay cannot be judged.");
            return Some(Objection::new(Code::RulesetChanged.into(), &pointer("/ruleset", field), detail));
        }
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
}

/// A trail without its wording, which may improve.
fn facts(mut trail: Value) -> Value {
    for entry in trail.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        entry.shift_remove("text");
    }
    trail
}

/// Key order, `1.0` for `1` and `null` for an absent key are how other programs store JSON, not changes.
fn compare(claimed: &Value, replayed: &Value, at: &str, objections: &mut Vec<Objection>) {
    if objections.len() == MOST_MISMATCHES || claimed == replayed {
        return;
    }
    match (claimed, replayed) {
        (Value::Object(a), Value::Object(b)) => {
            for key in b.keys().chain(a.keys().filter(|key| !b.contains_key(*key))) {
                compare(&claimed[key], &replayed[key], &pointer(at, key), objections);
            }
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).enumerate().for_each(|(index, (a, b))| compare(a, b, &pointer(at, index), objections));
        }
        _ if claimed.as_f64().zip(replayed.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE) => {}
        _ => objections.push(Objection::mismatch(
            at,
            format!("The record has {}, but the replay gives {}.", describe(claimed), describe(replayed)),
        )),
    }
}
