//! A log's review.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

/// What is no fault in a log, but is for an organiser to look at.
#[derive(Default, Serialize, ToSchema)]
pub struct Review {
    /// The turns whose faces a player typed in.
    pub real_dice: Vec<u64>,
    /// The turns that failed after their first die.
    pub failed: Vec<u64>,
    /// The turns that were rolled under other rules than the turn before, or than the match opened with.
    #[schema(required = false)]
    pub rules_changed: Vec<u64>,
    /// The turns that gave an enrolled unit another profile, or other losses.
    #[schema(required = false)]
    pub changed_units: Vec<u64>,
    /// The turns that used a unit that is not enrolled, in a match that had enrolled some.
    #[schema(required = false)]
    pub unenrolled_units: Vec<u64>,
    /// The numbers of the notes that edit a unit or take one out, after the first turn.
    #[schema(required = false)]
    pub edits: Vec<u64>,
    /// The numbers of the notes that dispute.
    pub disputes: Vec<u64>,
    /// The numbers of the notes that void.
    pub voids: Vec<u64>,
    /// The numbers of the referee's rulings.
    #[schema(required = false)]
    pub rulings: Vec<u64>,
}

/// What a review needs to know of one roll.
#[derive(Default)]
pub(super) struct Marks {
    /// The digest of the rules that it was made under.
    rules: Option<String>,
    real_dice: bool,
    failed: bool,
    changed_unit: bool,
    unenrolled_unit: bool,
}

impl Marks {
    pub fn of(roll: &Value) -> Self {
        let units = || roll["match"]["units"].as_array().into_iter().flatten();
        Self {
            rules: roll["ruleset"]["digest"].as_str().map(String::from),
            real_dice: roll["source"] == "supplied",
            failed: roll["error"].is_object(),
            changed_unit: units().any(|unit| unit["changed"].is_array()),
            unenrolled_unit: units().any(|unit| unit["name"].is_null()),
        }
    }
}

impl Review {
    /// Each roll comes with its turn.
    pub(super) fn of(rolls: &[(u64, &Marks)], notes: &[Value], terms: &Value) -> Self {
        let turns =
            |is: fn(&Marks) -> bool| rolls.iter().filter(|(_, marks)| is(marks)).map(|&(turn, _)| turn).collect();
        let notes = |is: fn(&Value) -> bool| (1..).zip(notes).filter(|(_, note)| is(note)).map(|pair| pair.0).collect();
        let rules = rolls.iter().map(|(_, marks)| marks.rules.as_deref());
        let before = [terms["ruleset"]["digest"].as_str()].into_iter().chain(rules);
        let changes = rolls.iter().zip(before).filter(|((_, marks), before)| marks.rules.as_deref() != *before);
        Self {
            real_dice: turns(|marks| marks.real_dice),
            failed: turns(|marks| marks.failed),
            rules_changed: changes.map(|(&(turn, _), _)| turn).collect(),
            changed_units: turns(|marks| marks.changed_unit),
            unenrolled_units: turns(|marks| marks.unenrolled_unit),
            edits: notes(|note| note["edited"].is_array() && note["after_turn"].as_f64() > Some(0.0)),
            disputes: notes(|note| note["kind"] == "dispute"),
            voids: notes(|note| note["kind"] == "void"),
            rulings: notes(|note| note["kind"] == "ruling"),
        }
    }
}
