//! What reading a request turns up: faults that refuse it, and notices that go with its answer.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use serde::Serialize;
use utoipa::ToSchema;

use super::Memo;
use crate::words::quote;

/// More than this helps nobody, and a large body could hold thousands.
pub(super) const MOST_FAULTS: usize = 20;
const MOST_UNKNOWN_RULES: usize = 100;
const MOST_SUGGESTIONS: usize = 10;
/// Finding that a rule is unknown takes about this many operations, and finding the nearest name ten times as many.
const WORK_A_SEARCH: usize = 500;
/// The operations that one request's special rules may take. The largest real combats take about a hundredth of it.
const MOST_RULE_WORK: usize = 1_000_000;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Fault {
    /// A JSON Pointer to the place in the request, such as `/input/attacker/clash`.
    pub pointer: String,
    /// What is wrong there, and the cure.
    pub detail: String,
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pointer.as_str() {
            "" => f.write_str(&self.detail),
            at => write!(f, "{at}: {}", self.detail),
        }
    }
}

/// Something that the caller should know about an answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
pub struct Notice {
    pub code: NoticeCode,
    pub detail: String,
    /// With `stand_in` and `unconfirmed`: each chart or rule that is meant, by its name in the ruleset's `basis` or
    /// `special_rules`. One that is also in its `parameters` can be replaced in `house_rules`. On an army's unit, a
    /// `not_applied` has the ability that it is about, if that is all that it says.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    pub rules: Vec<String>,
    /// With `unknown_rule`: the rule as it was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<String>,
    /// With `unknown_rule`: the known name that is nearest, if any is near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// With `stand_in`: what it stands in for, in words.
    #[serde(skip)]
    pub stand_in: Option<String>,
}

impl Notice {
    pub fn new(code: NoticeCode, detail: impl Into<String>) -> Self {
        Self { code, detail: detail.into(), rules: Vec::new(), written: None, suggestion: None, stand_in: None }
    }

    /// `words` are what a player calls the `rule`, as in "the wound chart".
    pub fn stand_in(rule: &str, words: String) -> Self {
        let detail = format!("Umpire uses a stand-in for {words}. Replace it from your rulebook.");
        Self { rules: vec![rule.into()], stand_in: Some(words), ..Self::new(NoticeCode::StandIn, detail) }
    }

    /// A stand-in for what a player would choose, which no rulebook settles. `cure` says how to make the choice.
    pub fn choice(rule: &str, words: &str, cure: &str) -> Self {
        Self { detail: format!("Umpire makes {words}. {cure}"), ..Self::stand_in(rule, words.into()) }
    }

    /// Each rule comes with its words.
    pub fn unconfirmed(rules: &[(&str, String)]) -> Self {
        let words: Vec<&str> = rules.iter().map(|(_, words)| words.as_str()).collect();
        let detail = format!("No source confirms {}.", words.join(", nor "));
        let rules = rules.iter().map(|&(rule, _)| rule.into()).collect();
        Self { rules, ..Self::new(NoticeCode::Unconfirmed, detail) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoticeCode {
    UnknownRule,
    NotApplied,
    StandIn,
    Unconfirmed,
    StaleRuleset,
    LuckUnavailable,
    TemporaryKey,
    InMemory,
    Interpreted,
    TokensWithheld,
}

/// Pointers go in as the canonical input has them, and come out as the caller wrote them.
#[derive(Default)]
pub struct Findings {
    pub faults: Vec<Fault>,
    pub notices: Vec<Notice>,
    /// Whether an unknown rule is a fault.
    pub strict: bool,
    unknown_rules: usize,
    /// Those that `strict` has made faults.
    pub refused_rules: Vec<String>,
    /// The operations that applying special rules has taken.
    pub rule_work: usize,
    /// For the units that have been checked in earlier cells of a table.
    pub memos: Vec<Memo>,
    /// Canonical pointers, each with the place that the caller used.
    moves: BTreeMap<String, String>,
    /// Where the caller wrote an object as one line, which has no places inside it.
    lines: BTreeSet<String>,
}

impl Findings {
    pub fn with(mut faults: Vec<Fault>) -> Self {
        faults.truncate(MOST_FAULTS);
        Self { faults, ..Self::default() }
    }

    pub fn strict(strict: bool) -> Self {
        Self { strict, ..Self::default() }
    }

    pub fn fault(&mut self, at: &str, detail: impl Into<String>) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.push(self.as_written(at, detail.into()));
        }
    }

    /// A fault of the canonical input, at the place where the caller wrote it.
    pub fn as_written(&self, at: &str, mut detail: String) -> Fault {
        let mut pointer = self.origin(at);
        if let Some((end, _)) = pointer.rmatch_indices('/').find(|&(end, _)| self.lines.contains(&pointer[..end])) {
            let field = pointer[end + 1..].split('/').next().unwrap_or_default();
            detail = format!("In this line's `{field}`: {detail}");
            pointer.truncate(end);
        }
        Fault { pointer, detail }
    }

    /// A field that the schema leaves optional, but that this procedure reads.
    pub fn need<T>(&mut self, value: Option<T>, at: &str, field: &str) -> Option<T> {
        if value.is_none() {
            self.fault(&pointer(at, field), format!("This procedure reads `{field}`. Give it a value."));
        }
        value
    }

    pub fn notice(&mut self, code: NoticeCode, detail: impl Into<String>) {
        self.add(Notice::new(code, detail));
    }

    pub fn add(&mut self, notice: Notice) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Finding the `nearest` name is slow, so it is asked only for the first few.
    pub fn unknown_rule<'n>(&mut self, at: &str, rule: &str, nearest: impl FnOnce() -> Option<&'n str>) {
        self.unknown_rules += 1;
        if self.unknown_rules > MOST_UNKNOWN_RULES {
            return self
                .fault(at, format!("A request may have {MOST_UNKNOWN_RULES} unknown special rules. Remove the rest."));
        }
        let nearest = (self.unknown_rules <= MOST_SUGGESTIONS).then(nearest).flatten();
        let cure = match nearest {
            Some(name) => format!("Did you mean `{name}`?"),
            None => "The ruleset's `special_rules` lists those that are.".into(),
        };
        let detail = format!("The special rule {} is not known, so it has no effect. {cure}", quote(rule));
        if !self.strict {
            let (written, suggestion) = (Some(rule.into()), nearest.map(String::from));
            return self.add(Notice { written, suggestion, ..Notice::new(NoticeCode::UnknownRule, detail) });
        }
        if self.faults.len() < MOST_FAULTS {
            self.refused_rules.push(rule.into());
        }
        self.fault(at, detail);
    }

    /// Counts work on special rules, and says whether more may be done.
    pub fn spend_on_rules(&mut self, operations: usize) -> bool {
        let was_within = self.rule_work <= MOST_RULE_WORK;
        self.rule_work += operations;
        if was_within && self.rule_work > MOST_RULE_WORK {
            self.fault("/input", "These special rules are too much work to apply. List fewer, or simpler ones.");
        }
        self.rule_work <= MOST_RULE_WORK
    }

    /// About what the special rules have taken, in the solver's units, with the search for those that are unknown.
    pub fn work(&self) -> usize {
        self.rule_work + WORK_A_SEARCH * (self.unknown_rules + 10 * self.unknown_rules.min(MOST_SUGGESTIONS))
    }

    /// `value`, if nothing was wrong.
    pub fn passed<T>(&self, value: T) -> Option<T> {
        self.faults.is_empty().then_some(value)
    }

    /// Notes that what now stands at `canonical` was written at `written`.
    pub(super) fn moved(&mut self, canonical: String, written: String) {
        self.moves.insert(canonical, written);
    }

    pub(super) fn one_line(&mut self, at: &str) {
        self.lines.insert(self.origin(at));
    }

    pub(super) fn origin(&self, at: &str) -> String {
        let ends = [at.len()].into_iter().chain(at.rmatch_indices('/').map(|(end, _)| end));
        let mut moved = ends.filter_map(|end| Some([self.moves.get(&at[..end])?, &at[end..]].concat()));
        moved.next().unwrap_or_else(|| at.to_owned())
    }
}

/// The JSON Pointer of a key or index below `parent`.
pub fn pointer(parent: &str, key: impl Display) -> String {
    format!("{parent}/{}", key.to_string().replace('~', "~0").replace('/', "~1"))
}

/// A place in a document that costs nothing until a fault needs its pointer.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Root(&'a str),
    Key(&'a Place<'a>, &'a str),
    Index(&'a Place<'a>, usize),
}

impl Place<'_> {
    pub fn pointer(&self) -> String {
        match self {
            Self::Root(at) => (*at).to_owned(),
            Self::Key(parent, key) => pointer(&parent.pointer(), key),
            Self::Index(parent, index) => pointer(&parent.pointer(), index),
        }
    }
}
