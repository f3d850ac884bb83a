//! The one error body (RFC 9457), and the table of its stable codes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{Entry, Halt, LARGEST_POOL, Needed};
use crate::input::{Fault, Findings, pointer};
use crate::words::count;

/// The seconds of a `Retry-After`, where nothing tells how long to wait.
const USUAL_WAIT: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ProblemCode)]
pub enum Code {
    MalformedJson,
    Unauthorized,
    Forbidden,
    UnknownRuleset,
    UnknownResolution,
    UnknownMatch,
    NotFound,
    MethodNotAllowed,
    TooSlow,
    WrongTurn,
    MatchOver,
    RulesetChanged,
    TooLarge,
    InvalidInput,
    MoreDiceNeeded,
    TooMuchWork,
    RateLimited,
    Internal,
    Unavailable,
}

impl Code {
    fn row(self) -> (u16, &'static str) {
        match self {
            Self::MalformedJson => (400, "The body is not JSON"),
            Self::Unauthorized => (401, "The caller is not known"),
            Self::Forbidden => (403, "The token does not allow this"),
            Self::UnknownRuleset => (404, "No such ruleset"),
            Self::UnknownResolution => (404, "No such resolution"),
            Self::UnknownMatch => (404, "No such match"),
            Self::NotFound => (404, "No such route"),
            Self::MethodNotAllowed => (405, "Wrong method"),
            Self::TooSlow => (408, "The request came too slowly"),
            Self::WrongTurn => (409, "It is not that turn"),
            Self::MatchOver => (409, "The match is over"),
            Self::RulesetChanged => (409, "The match's rules are gone"),
            Self::TooLarge => (413, "The request is too large"),
            Self::InvalidInput => (422, "The input is not valid"),
            Self::MoreDiceNeeded => (422, "More dice are needed"),
            Self::TooMuchWork => (422, "The request is too much work"),
            Self::RateLimited => (429, "Too many requests"),
            Self::Internal => (500, "The service has a fault"),
            Self::Unavailable => (503, "The service cannot answer now"),
        }
    }
}

/// An error, as `application/problem+json`.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// One for each `code`.
    #[serde(rename = "type")]
    kind: String,
    title: &'static str,
    pub status: u16,
    pub code: Code,
    pub detail: String,
    /// Each place in the request that is at fault, up to 20.
    pub errors: Vec<Fault>,
    /// With `unknown_ruleset` and `unknown_resolution`: those that exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<Vec<String>>,
    /// With `more_dice_needed`: what to roll next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needed: Option<Needed>,
    /// With `more_dice_needed`: the trail so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    trail: Option<Vec<Entry>>,
    /// With `too_much_work`, where the cause is a pool that is too large to roll. An estimate is then no cure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pool: Option<LargePool>,
    /// With `wrong_turn`, and with a failure that spent a match's turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_turn: Option<u32>,
    /// With a 429 or a 503: the seconds of its `Retry-After`.
    #[serde(skip)]
    pub wait: u64,
    /// Where special rules that are not known are all that is wrong: each as it was written.
    #[serde(skip)]
    pub unknown_rules: Vec<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct LargePool {
    step: &'static str,
    /// Whose dice they are.
    side: &'static str,
    count: i32,
    most: i32,
}

/// A problem is large and rare, so it is boxed.
pub type Answer<T> = Result<T, Box<Problem>>;

impl Problem {
    pub fn new(code: Code, detail: impl Into<String>) -> Box<Self> {
        let ((status, title), detail) = (code.row(), detail.into());
        let kind = format!("urn:umpire:problem:{}", <&str>::from(code));
        let ((errors, known, needed, trail, pool, next_turn, unknown_rules), wait) = (Default::default(), USUAL_WAIT);
        Box::new(Self {
            kind,
            title,
            status,
            code,
            detail,
            errors,
            known,
            needed,
            trail,
            pool,
            next_turn,
            wait,
            unknown_rules,
        })
    }

    pub fn at(code: Code, pointer: &str, detail: impl Into<String>) -> Box<Self> {
        let mut problem = Self::new(code, detail);
        problem.errors.push(Fault { pointer: pointer.into(), detail: problem.detail.clone() });
        problem
    }

    pub fn invalid(errors: Vec<Fault>) -> Box<Self> {
        let first = errors.first().map(Fault::to_string).unwrap_or_default();
        let more = if errors.len() > 1 { format!(" `errors` has {} more.", errors.len() - 1) } else { String::new() };
        let mut problem = Self::new(Code::InvalidInput, first + &more);
        problem.errors = errors;
        problem
    }

    /// Input with one fault.
    pub fn refusal(pointer: &str, detail: impl Into<String>) -> Box<Self> {
        Self::invalid(vec![Fault { pointer: pointer.into(), detail: detail.into() }])
    }

    pub fn retry_after(mut self: Box<Self>, seconds: u64) -> Box<Self> {
        self.wait = seconds;
        self
    }

    pub fn before_turn(mut self: Box<Self>, next: u32) -> Box<Self> {
        self.next_turn = Some(next);
        self
    }

    /// `value` if there are no faults, and otherwise the faults as a problem.
    pub fn unless<T>(value: Option<T>, findings: &mut Findings) -> Answer<T> {
        value.filter(|_| findings.faults.is_empty()).ok_or_else(|| {
            let mut problem = Self::invalid(std::mem::take(&mut findings.faults));
            if findings.refused_rules.len() >= problem.errors.len() {
                problem.unknown_rules = std::mem::take(&mut findings.refused_rules);
            }
            problem
        })
    }

    pub fn unknown(code: Code, detail: String, known: Vec<String>) -> Box<Self> {
        let mut problem = Self::new(code, detail);
        problem.known = Some(known);
        problem
    }
}

impl From<Halt> for Box<Problem> {
    fn from(halt: Halt) -> Self {
        let too_much = |detail: &str| Problem::at(Code::TooMuchWork, "/input", detail);
        match halt {
            Halt::MoreDice { needed, trail } => {
                let detail = format!(
                    "Roll {} more d{} for `{}`, and add the faces to `dice`.",
                    needed.count, needed.sides, needed.step
                );
                let mut problem = Problem::at(Code::MoreDiceNeeded, "/dice", detail);
                (problem.needed, problem.trail) = (Some(*needed), Some(trail));
                problem
            }
            Halt::NoSuchFace { index, face, sides } => {
                let detail = format!("This die is a d{sides}, which has no {face}. Write a face from 1 to {sides}.");
                Problem::refusal(&pointer("/dice", index), detail)
            }
            Halt::PoolTooLarge { step, side, count: dice } => {
                let mut problem = too_much(&format!(
                    "`{step}` would roll {}, and a pool holds {LARGEST_POOL}. Split the request.",
                    count(dice, "die")
                ));
                problem.pool = Some(LargePool { step, side, count: dice, most: LARGEST_POOL });
                problem
            }
            Halt::Script { step, why } => {
                let detail = format!(
                    "The ruleset cannot work out `{step}` for this input: {why}. Change the input, or the ruleset."
                );
                Problem::refusal("/input", detail)
            }
            Halt::TooManyDice => too_much("This takes more dice and steps than one request may. Split it."),
            Halt::TooMuchWork => too_much(
                "Exact odds for this are past one request's budget. Send `\"estimate\": true` for sampled odds. Or use \
                 smaller forces, ask for earlier `fields`, or send fewer items at once. A roll of it still works.",
            ),
        }
    }
}
