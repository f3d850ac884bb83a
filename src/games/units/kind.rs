//! What a game declares of its units, so that a match can keep them.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::games::{Charts, Parameters};
use crate::input::{Findings, Layout, Shape, pointer};
use crate::words::list;

/// The pointer of a unit that is checked by itself.
pub const ALONE: &str = "/input/unit";

pub trait Kept: DeserializeOwned + Serialize + ToSchema + 'static {
    type Charts: Charts;

    const LAYOUTS: &[Layout] = &[];
    /// The fields that the table or a player's choice decides, and that hold until something changes them.
    const STATES: &[&str];
    /// The same, for those that hold for one roll.
    const CIRCUMSTANCES: &[&str];
    /// The fields by which a spell or a friend changes its profile for one roll.
    const BONUSES: &[&str];
    /// The fields that a roll fills in from its size, and that another size may contradict.
    const DERIVED: &[&str] = &[];
    /// Whether an outcome's list leaves it out once it is out of play.
    const LEAVES_ITS_LIST: bool = false;

    /// Finds what is wrong with it in any resolution. Its pointer is [`ALONE`].
    fn check_alone(&mut self, _charts: &Arc<Self::Charts>, _findings: &mut Findings) {}

    /// Without what lasted only for the round that has ended. It has been through `check_alone`.
    fn in_the_next_round(self, charts: &Arc<Self::Charts>) -> Self;

    /// How it stands, in a few words each: "4 stands", "broken".
    fn standing(&self) -> Vec<String>;
}

/// The words of the flags that are set.
pub fn flags<const N: usize>(all: [(bool, &str); N]) -> impl Iterator<Item = String> {
    all.into_iter().filter(|(is_set, _)| *is_set).map(|(_, words)| words.into())
}

/// A [`Kept`] without its type.
pub struct UnitKind {
    /// The title of its schema.
    pub title: Cow<'static, str>,
    pub shape: LazyLock<Shape>,
    pub states: &'static [&'static str],
    pub circumstances: &'static [&'static str],
    pub bonuses: &'static [&'static str],
    pub leaves_its_list: bool,
    derived: &'static [&'static str],
    read: fn(&Shape, &Value, &Parameters, bool, &mut Findings) -> Option<Value>,
    standing: fn(&Shape, &Value) -> Option<Vec<String>>,
}

impl UnitKind {
    pub fn of<U: Kept>() -> Self {
        Self {
            title: U::name(),
            shape: LazyLock::new(|| Shape::of::<U>(U::LAYOUTS)),
            states: U::STATES,
            circumstances: U::CIRCUMSTANCES,
            bonuses: U::BONUSES,
            leaves_its_list: U::LEAVES_ITS_LIST,
            derived: U::DERIVED,
            read: |shape, unit, parameters, starts_a_round, findings| {
                let charts = Arc::clone(parameters).downcast().expect("a ruleset's parameters are its own game's");
                let mut unit: U = shape.read(unit, ALONE, findings)?;
                unit.check_alone(&charts, findings);
                let unit = findings.passed(unit)?;
                Some(json!(if starts_a_round { unit.in_the_next_round(&charts) } else { unit }))
            },
            standing: |shape, unit| shape.read(unit, ALONE, &mut Findings::default()).as_ref().map(U::standing),
        }
    }

    /// The unit in its usual form. With `None`, the faults are in `findings`, below [`ALONE`].
    pub fn check(&self, unit: &Value, parameters: &Parameters, findings: &mut Findings) -> Option<Value> {
        (self.read)(&self.shape, unit, parameters, false, findings)
    }

    /// As `check`, and then without what lasted only for the round that has ended.
    pub fn in_the_next_round(&self, unit: &Value, parameters: &Parameters, findings: &mut Findings) -> Option<Value> {
        (self.read)(&self.shape, unit, parameters, true, findings)
    }

    /// Takes out each field that an earlier roll filled in and that no longer fits, unless it is among those `given`.
    pub fn reconcile(&self, unit: &mut Value, given: &[String], parameters: &Parameters) {
        if self.derived.is_empty() {
            return;
        }
        // The unit may stand among the fields of a roll's input.
        let own = unit.as_object().into_iter().flatten().filter(|(field, _)| self.shape.field(field).is_some());
        let (own, mut findings) =
            (own.map(|(field, value)| (field.clone(), value.clone())).collect(), Findings::default());
        self.check(&own, parameters, &mut findings);
        let is_at_fault = |field: &str| findings.faults.iter().any(|fault| fault.pointer == pointer(ALONE, field));
        if let Some(fields) = unit.as_object_mut() {
            fields.retain(|field, _| {
                !self.derived.contains(&field.as_str()) || given.contains(field) || !is_at_fault(field)
            });
        }
    }

    /// "4 stands, 1 wound taken, broken".
    pub fn summary(&self, unit: &Value) -> String {
        list((self.standing)(&self.shape, unit).unwrap_or_default())
    }
}
