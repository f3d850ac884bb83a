//! A match's units in an input: `"@raiders"`, or `{"unit": "@raiders", "charged": true}`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::answer::{Answer, Enrolled, Problem, UsedUnit};
use crate::games::{Resolution, Slot};
use crate::input::{Findings, Notice, NoticeCode, Shape, children, find, fold, pointer, same, suggest};
use crate::rulesets::Rules;
use crate::words::{list, quote};

/// The key beside which a turn gives a unit other values.
const UNIT: &str = "unit";
const NAME: &str = "name";
/// The field of a unit that holds the rules which act just now: its own, and any that it has been lent.
pub const ACTIVE_RULES: &str = "active_rules";
/// A unit stands no deeper in an input than this.
const DEEPEST: usize = 4;
/// More than any resolution takes.
const MOST_NAMES: usize = 200;

/// A match's units, as they stood at one moment.
#[derive(Default)]
pub struct Roster {
    /// Each one's name and player.
    pub listed: Vec<(String, String)>,
    /// Those that were asked for.
    pub read: Vec<(String, Enrolled)>,
}

/// A unit of a turn, with what is needed to store it afterwards.
#[derive(Clone, Deserialize, Serialize)]
pub struct Use {
    pub used: UsedUnit,
    /// As the match kept it.
    pub before: Option<Enrolled>,
    /// Its pointer in the outcome.
    after: Option<String>,
    /// Where it may leave its list: the length of that, and the name that tells it from the others.
    among: Option<(usize, Value)>,
    /// The fields that the turn gave for this roll alone.
    pub passing: Vec<String>,
    /// The states that the turn gave it.
    #[serde(skip)]
    states: Vec<String>,
}

/// What may be the names of units in an input.
pub fn names_in(input: &Value) -> Vec<String> {
    let (mut level, mut names) = (vec![input], Vec::new());
    for _ in 0..=DEEPEST {
        names.extend(level.iter().filter_map(|value| name_in(value)).take(MOST_NAMES - names.len()).map(String::from));
        level = level.into_iter().flat_map(children).collect();
    }
    names
}

fn name_in(value: &Value) -> Option<&str> {
    value.as_str()?.trim().strip_prefix('@')
}

fn member<'a>(object: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    object.as_object_mut()?.iter_mut().find(|(key, _)| same(key, name)).map(|(_, value)| value)
}

impl Roster {
    /// Puts each named unit into the input, and gives all the units of that. In a match that has none, it gives none.
    pub fn expand(&self, input: &mut Value, resolution: &Resolution, rules: &Rules) -> Answer<Vec<Use>> {
        let (mut uses, mut findings) = (Vec::<Use>::new(), Findings::default());
        for slot in resolution.slots(&rules.game) {
            let given = if slot.is_the_input() { Some(&mut *input) } else { member(input, &slot.field) };
            let Some(given) = given.filter(|given| !given.is_null()) else { continue };
            if slot.is_list && slot.inner.is_none() && self.reference(given).is_some() {
                *given = json!([given.take()]);
            }
            let mut put = |unit: &mut Value, index| self.put(unit, (slot, index), resolution, rules, &mut findings);
            match (given, &slot.inner) {
                (given, _) if !slot.is_list => uses.push(put(given, None)),
                (Value::Array(items), Some(inner)) => uses.extend(
                    items
                        .iter_mut()
                        .enumerate()
                        .filter_map(|(index, item)| Some(put(member(item, inner)?, Some(index)))),
                ),
                (Value::Array(units), None) => {
                    let mut own: Vec<Use> =
                        units.iter_mut().enumerate().map(|(index, unit)| put(unit, Some(index))).collect();
                    if slot.kind.is_some_and(|kind| rules.game.units[kind].leaves_its_list) {
                        tell_apart(&mut own, units);
                    }
                    uses.extend(own);
                }
                _ => {}
            }
        }
        let kept = || {
            uses.iter()
                .filter(|one| one.after.is_some())
                .filter_map(|one| Some((one.used.name.as_ref()?, &one.used.at)))
        };
        if let Some((_, (name, at))) =
            kept().enumerate().find(|(place, (name, _))| kept().take(*place).any(|other| other.0 == *name))
        {
            findings.fault(
                &format!("/input{at}"),
                format!("{} stands here a second time. Name another unit.", quote(name)),
            );
        }
        uses.retain(|_| !self.listed.is_empty());
        Problem::unless(Some(uses), &mut findings)
    }

    /// The name that a value gives, and the fields beside it.
    pub(super) fn reference(&self, value: &Value) -> Option<(String, Map<String, Value>)> {
        let mut fields = value
            .as_object()
            .filter(|fields| fields.iter().any(|(key, name)| same(key, UNIT) && name_in(name).is_some()))
            .cloned()
            .unwrap_or_default();
        let key = fields.keys().find(|key| same(key, UNIT)).cloned();
        let named = key.and_then(|key| fields.shift_remove(&key));
        // A line may start with any name, and always has a figure.
        let is_a_line =
            |name: &&str| self.listed.is_empty() && named.is_none() && name.contains(|c: char| c.is_ascii_digit());
        Some((name_in(named.as_ref().unwrap_or(value)).filter(|name| !is_a_line(name))?.into(), fields))
    }

    /// `at` points to where it is named.
    pub fn find(&self, name: &str, at: &str, findings: &mut Findings) -> Option<&(String, Enrolled)> {
        let found = find(name, self.read.iter(), |(name, _)| name);
        if found.is_none() {
            let cure = match self.listed.is_empty() {
                true => "Enrol it first.".into(),
                false => suggest(name, self.listed.iter().map(|(name, _)| name.as_str())),
            };
            findings.fault(at, format!("The match has no unit {}. {cure}", quote(name)));
        }
        found
    }

    fn put(
        &self,
        unit: &mut Value,
        (slot, index): (&Slot, Option<usize>),
        resolution: &Resolution,
        rules: &Rules,
        findings: &mut Findings,
    ) -> Use {
        let (shape, kind) = (slot.shape(resolution), slot.kind.map(|kind| &rules.game.units[kind]));
        let (at, after) = (slot.at(index), slot.after(index));
        let place = format!("/input{at}");
        let used = UsedUnit { at, name: None, changed: Vec::new() };
        let mut own = Use { used, before: None, after, among: None, passing: Vec::new(), states: Vec::new() };
        let Some((written, given)) = self.reference(unit) else { return own };
        let Some((name, enrolled)) = self.find(&written, &place, findings) else { return own };
        if enrolled.out_of_play {
            findings.fault(&place, format!("{} is out of play. To bring it back, enrol it again.", quote(name)));
        }
        let (mut whole, mut differing) = with_fields(&enrolled.unit, given, shape, &place, findings);
        if let Some(kind) = kind.filter(|_| !differing.is_empty()) {
            kind.reconcile(&mut whole, &differing, &rules.parameters);
            let is_in = |fields: &[&str], field: &String| fields.contains(&field.as_str());
            own.passing = differing
                .iter()
                .filter(|field| is_in(kind.circumstances, field) || is_in(kind.bonuses, field))
                .cloned()
                .collect();
            own.states = differing.iter().filter(|field| is_in(kind.states, field)).cloned().collect();
            // Where the unit is the input itself, the roll's own fields stand beside its.
            differing.retain(|field| {
                let is_free =
                    is_in(kind.states, field) && (field != ACTIVE_RULES || are_its_own(&whole[field], &enrolled.unit));
                kind.shape.field(field).is_some() && !is_free && !is_in(kind.circumstances, field)
            });
        }
        (*unit, own.used.name, own.used.changed) = (whole, Some(name.clone()), differing);
        Use { before: Some(Enrolled { kind: kind.map(|kind| kind.title.to_string()), ..enrolled.clone() }), ..own }
    }
}

/// A stored unit with the fields that a caller gave beside its name, and those of them that differ from its own.
pub(super) fn with_fields(
    stored: &Value,
    given: Map<String, Value>,
    shape: Option<&Shape>,
    at: &str,
    findings: &mut Findings,
) -> (Value, Vec<String>) {
    let (mut unit, mut differing, keys) = (stored.clone(), Vec::new(), Vec::from_iter(given.keys().cloned()));
    let given = match shape {
        Some(shape) if !given.is_empty() => shape.read_patch(given.into(), at, findings),
        _ => Some(given.into()),
    };
    let Some(Value::Object(given)) = given else { return (unit, differing) };
    for (field, mut value) in given {
        // A layout gathers keys such as `cleave: 2` into a list. They add to the unit's own, and take nothing away.
        if let Value::Array(items) = &mut value
            && !keys.iter().any(|key| same(key, &field))
        {
            if items.is_empty() {
                continue;
            }
            items.splice(..0, stored[&field].as_array().cloned().unwrap_or_default());
        }
        if stored[&field] != value && !(stored[&field].is_null() && value == false) {
            differing.push(field.clone());
        }
        unit[field] = value;
    }
    (unit, differing)
}

/// Whether each of the rules is written somewhere in the unit, perhaps with an X after it.
fn are_its_own(rules: &Value, unit: &Value) -> bool {
    fn holds(value: &Value, rule: &str) -> bool {
        value.as_str().is_some_and(|text| fold(text).starts_with(rule)) || children(value).any(|part| holds(part, rule))
    }
    children(rules).filter_map(Value::as_str).all(|rule| holds(unit, &fold(rule)))
}

/// Where an outcome's list lacks the units that have left play, those that stay must be known by their names.
fn tell_apart(uses: &mut [Use], units: &mut [Value]) {
    let names: Vec<Value> = units.iter().map(|unit| unit[NAME].clone()).collect();
    for (own, unit) in uses.iter_mut().zip(units) {
        let Some(enrolled) = own.used.name.as_ref().filter(|_| own.after.is_some()) else { continue };
        if names.iter().filter(|name| **name == unit[NAME]).count() > 1 {
            unit[NAME] = enrolled.as_str().into();
            own.passing.push(NAME.into());
        }
        own.among = Some((names.len(), unit[NAME].clone()));
    }
}

impl Use {
    /// Counts its new states as changes, unless it is `player`'s own. They outlast the roll, and were not its player's choice.
    pub fn set_by(&mut self, player: &str) {
        if self.before.as_ref().is_some_and(|before| before.player != player) {
            self.states.retain(|state| !self.used.changed.contains(state));
            self.used.changed.append(&mut self.states);
        }
    }

    /// The enrolled unit as the outcome leaves it, if that hands it back.
    pub(super) fn after(&self, outcome: &Value, rules: &Rules) -> Option<(String, Enrolled)> {
        let (name, before, at) = (self.used.name.clone()?, self.before.clone()?, self.after.as_ref()?);
        let unit = match &self.among {
            Some((length, called)) => {
                let all = outcome.pointer(at.rsplit_once('/')?.0)?.as_array()?;
                if all.len() == *length { outcome.pointer(at) } else { all.iter().find(|unit| unit[NAME] == *called) }
            }
            None => Some(outcome.pointer(at)?),
        };
        let Some(mut unit) = unit.and_then(Value::as_object).cloned() else {
            return Some((name, Enrolled { out_of_play: true, summary: "out of play".into(), ..before }));
        };
        for field in &self.passing {
            match before.unit.get(field) {
                Some(value) => unit.insert(field.clone(), value.clone()),
                None => unit.shift_remove(field),
            };
        }
        let (mut unit, kind) = (Value::Object(unit), rules.game.kind(before.kind.as_deref())?);
        if !self.passing.is_empty() {
            kind.reconcile(&mut unit, &[], &rules.parameters);
        }
        Some((name, Enrolled { summary: kind.summary(&unit), unit, ..before }))
    }

    pub(super) fn notice(&self) -> Option<Notice> {
        let rules = self.before.as_ref().map(|before| before.not_applied.clone()).filter(|rules| !rules.is_empty())?;
        let detail = format!(
            "The list of {} has abilities that are not applied: {}.",
            quote(self.used.name.as_ref()?),
            list(&rules)
        );
        Some(Notice { rules, ..Notice::new(NoticeCode::NotApplied, detail) })
    }

    /// Whether it is the unit, or one of the units, that this field of the input holds.
    pub fn is_in(&self, field: &str) -> bool {
        let at = if field.is_empty() { String::new() } else { pointer("", field) };
        self.used.at == at || (!at.is_empty() && self.used.at.starts_with(&format!("{at}/")))
    }
}
