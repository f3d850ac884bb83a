//! The audit trail: what a player needs to check a result against the rulebook.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

/// The name of a number or of its cause: fixed words, or the name of a rule that is data.
type Label = Cow<'static, str>;

/// One step of a procedure, with its dice if it has any.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = TrailEntry)]
pub struct Entry {
    /// A stable name for the step, such as `to_hit`.
    pub step: &'static str,
    /// Whose step it is, and whose dice.
    pub side: &'static str,
    /// The step in words. Wording may improve; replay does not compare it.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// The first roll of each die, then the re-rolls.
    pub dice: Vec<RolledDie>,
    /// What the dice were worth to `side`. A die that gives two hits counts twice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successes: Option<i32>,
    /// The mean of `successes` for this pool, re-rolls included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<f64>,
    /// The variance of `successes` for this pool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variance: Option<f64>,
    /// What a player with real dice must know of how to give them.
    #[serde(skip)]
    pub hint: Option<String>,
}

impl Entry {
    pub fn new(step: &'static str, side: &'static str, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            step,
            side,
            text,
            target: None,
            dice: Vec::new(),
            successes: None,
            expected: None,
            variance: None,
            hint: None,
        }
    }

    /// A roll against a number. The text reads "`subject` 3 or less (Clash 2, +1 Inspired)".
    pub fn against(step: &'static str, side: &'static str, subject: impl fmt::Display, target: &Target) -> Self {
        Self { target: Some(target.clone()), ..Self::new(step, side, format!("{subject} {target}")) }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RolledDie {
    /// Its place in the record's `dice`.
    pub index: usize,
    pub sides: u8,
    pub face: u8,
    /// What the face meant, or `rerolled`.
    pub result: &'static str,
    /// Present where it went against its side: a miss, a failed save or test, or a bad result on a chart. Dice that
    /// are read together fail together.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub failed: bool,
    /// The `index` of the die that this one replaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reroll_of: Option<usize>,
    /// The rule that called for the re-roll.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
}

impl RolledDie {
    /// For one that does not count: `rerolled` or `dropped`.
    pub(super) fn set_aside(&mut self, result: &'static str) {
        (self.result, self.failed) = (result, false);
    }
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compare {
    AtMost,
    AtLeast,
}

/// The number to roll. `base` and the modifiers always add up to `value`.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Target {
    pub compare: Compare,
    /// What the rulebook calls `base`.
    #[serde(skip)]
    name: Label,
    pub base: i32,
    pub modifiers: Vec<Modifier>,
    pub value: i32,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Modifier {
    #[schema(value_type = String)]
    pub source: Label,
    pub value: i32,
    /// Whether the rulebook adds it to the roll, and so gives it the other sign.
    #[serde(skip)]
    is_on_the_roll: bool,
}

impl Target {
    pub fn at_most(name: impl Into<Label>, base: i32) -> Self {
        Self { compare: Compare::AtMost, name: name.into(), base, modifiers: Vec::new(), value: base }
    }

    pub fn at_least(name: impl Into<Label>, base: i32) -> Self {
        Self { compare: Compare::AtLeast, ..Self::at_most(name, base) }
    }

    /// A modifier of 0 is left out.
    pub fn plus(self, source: impl Into<Label>, value: i32) -> Self {
        self.with(Modifier { source: source.into(), value, is_on_the_roll: false })
    }

    /// Adding to a roll takes as much off the number that it needs.
    pub fn plus_on_the_roll(self, source: impl Into<Label>, value: i32) -> Self {
        self.with(Modifier { source: source.into(), value: -value, is_on_the_roll: true })
    }

    fn with(mut self, modifier: Modifier) -> Self {
        if modifier.value != 0 {
            self.value += modifier.value;
            self.modifiers.push(modifier);
        }
        self
    }

    /// Adds another number, keeping its base and each of its modifiers apart.
    pub fn more(self, other: &Self) -> Self {
        self.with_parts(other, 1)
    }

    pub fn less(self, other: &Self) -> Self {
        self.with_parts(other, -1)
    }

    fn with_parts(self, other: &Self, sign: i32) -> Self {
        let whole = self.plus(other.name.clone(), sign * other.base);
        other.modifiers.iter().fold(whole, |whole, modifier| whole.plus(modifier.source.clone(), sign * modifier.value))
    }

    pub fn no_lower_than(self, floor: i32, why: impl Into<Label>) -> Self {
        let raise = (floor - self.value).max(0);
        self.plus(why, raise)
    }

    pub fn no_higher_than(self, ceiling: i32, why: impl Into<Label>) -> Self {
        let cut = (ceiling - self.value).min(0);
        self.plus(why, cut)
    }

    pub fn passes(&self, roll: i32) -> bool {
        match self.compare {
            Compare::AtMost => roll <= self.value,
            Compare::AtLeast => roll >= self.value,
        }
    }

    /// "3 or less".
    pub fn need(&self) -> impl fmt::Display {
        let direction = match self.compare {
            Compare::AtMost => "less",
            Compare::AtLeast => "more",
        };
        fmt::from_fn(move |f| write!(f, "{} or {direction}", self.value))
    }

    /// "Clash 2, +1 Inspired", or "Hit 4; to the roll -1 cover".
    pub fn working(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            write!(f, "{} {}", self.name, self.base)?;
            let mut was_on_the_roll = false;
            self.modifiers.iter().try_for_each(|&Modifier { ref source, value, is_on_the_roll }| {
                let lead = match (std::mem::replace(&mut was_on_the_roll, is_on_the_roll), is_on_the_roll) {
                    (false, true) => "; to the roll ",
                    (true, false) => "; to the need ",
                    _ => ", ",
                };
                write!(f, "{lead}{:+} {source}", if is_on_the_roll { -value } else { value })
            })
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.need(), self.working())
    }
}
