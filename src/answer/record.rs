//! What a roll and odds answer.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::answer::message::Message;
use crate::answer::{Estimate, EventOdds, NextRoll, UsedUnit};
use crate::engine::{Distribution, Entry, Luck, Outcome};
use crate::games::Forbidden;
use crate::input::Notice;

/// The rules that an answer was made under.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct RulesetStamp {
    pub id: String,
    /// Rises when a rule is corrected.
    pub version: String,
    /// Covers the resolved document and the revision of its game's code, but not `house_rules`.
    pub digest: String,
}

/// Where a record's dice came from.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Source {
    Random,
    Seed,
    Supplied,
    Match,
}

/// A roll's place in a match.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
#[schema(as = MatchTurn)]
pub struct Turn {
    pub id: String,
    #[schema(minimum = 1, maximum = 2000)]
    pub turn: u32,
    /// Whose token sent the roll.
    pub player: String,
    pub nonce: String,
    /// This turn's link of the hash chain, in hex. Hashed `turn` times, it gives `commitment`.
    pub link: String,
    pub commitment: String,
    /// The digest of the roll before, or of the match's terms.
    pub previous: String,
    #[schema(format = DateTime)]
    pub at: String,
    /// The player whose luck each side's dice count towards.
    pub sides: BTreeMap<String, String>,
    /// Absent until the match's second round begins.
    #[schema(minimum = 2, maximum = 1000000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// Each unit of the input, once the match has enrolled any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<UsedUnit>,
    /// The digest of the input as it was sent, where that named units. A retry is known by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
}

/// What an answer repeats of its request.
#[derive(Clone, Serialize, ToSchema)]
pub struct Echo {
    pub ruleset: RulesetStamp,
    pub resolution: &'static str,
    /// The input as understood: defaults filled in, spellings made canonical.
    #[schema(value_type = Object)]
    pub input: Value,
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_rules: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

/// One roll, with all that is needed to check it and to replay it.
#[derive(Serialize, ToSchema)]
pub struct Record {
    #[serde(flatten)]
    pub echo: Echo,
    pub source: Source,
    /// Absent where the caller supplied the dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
    /// Every face, in the order rolled. Each stands exactly once in the trail.
    #[schema(value_type = Vec<u32>)]
    pub dice: Vec<u8>,
    pub trail: Vec<Entry>,
    #[schema(value_type = Object)]
    pub outcome: Outcome,
    pub summary: String,
    pub notices: Vec<Notice>,
    /// With `include: ["luck"]`: for each numeric outcome field, the chance of a lower, an equal and a higher value.
    #[schema(value_type = Option<BTreeMap<String, Luck>>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luck: Option<BTreeMap<&'static str, Luck>>,
    /// With `include: ["next"]`: the rolls that may follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Vec<NextRoll>>,
    /// With `include: ["receipt"]`: a compact JWS of this record and the time. /.well-known/jwks.json has its key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
    /// With `include: ["discord"]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discord: Option<Message>,
}

/// The odds of a procedure. Without an `estimate` they are exact: each probability is within 1e-9 of the true one.
#[derive(Serialize, ToSchema)]
pub struct Odds {
    #[serde(flatten)]
    pub echo: Echo,
    pub notices: Vec<Notice>,
    /// Only where the rules forbid the attempt, whichever `fields` were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forbidden: Option<Forbidden>,
    /// A distribution for each outcome field that is a number, a flag or a name.
    #[schema(value_type = BTreeMap<String, Distribution>)]
    #[serde(serialize_with = "in_order")]
    pub odds: Vec<(&'static str, Distribution)>,
    /// Only where the request has `events`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<EventOdds>,
    /// Only where the request allows an estimate, and exact odds were too much work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Estimate>,
    /// With `include: ["discord"]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discord: Option<Message>,
}

fn in_order<S: serde::Serializer>(odds: &[(&str, Distribution)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(odds.iter().map(|(field, distribution)| (field, distribution)))
}
