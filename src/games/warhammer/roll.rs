//! The roll of 2D6 in all its forms: the sum or one die, and perhaps a third die.

use serde::Deserialize;
use utoipa::ToSchema;

use super::checked::Checked;
use super::rule_table::Rule;
use crate::engine::{Dice, Entry, Reading, State, Step, Throw};
use crate::words::{list, spaced};

/// What counts of two dice.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    Sum,
    Higher,
    Lower,
}

/// What a third die does.
#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Third {
    DropsLowest,
    DropsHighest,
    IsAdded,
}

impl Third {
    pub fn is_a_choice(self) -> bool {
        self == Self::IsAdded
    }
}

#[derive(Clone, Copy)]
pub struct Roll {
    pub keep: Keep,
    /// With the rule that gives it.
    pub third: Option<(Third, Rule)>,
}

#[derive(Clone, Copy)]
pub struct Thrown {
    pub total: i32,
    pub highest: i32,
}

impl Roll {
    /// A roll for the distance that `unit` moves.
    pub fn to_move(unit: &Checked, keep: Keep) -> Self {
        let third = unit.edition.swiftstride;
        let swift = unit.rules.has(Rule::Swiftstride) && !(unit.profile.declines_swiftstride && third.is_a_choice());
        Self { keep, third: swift.then_some((third, Rule::Swiftstride)) }
    }

    /// Rolls, and reads the dice with `read`. `again` names the rule, if any, that re-rolls them all.
    pub fn throw<V: State>(
        self,
        dice: &mut Dice,
        read: impl Fn(Thrown) -> Reading<V>,
        again: impl Fn(&V) -> Option<&'static str>,
        describe: impl FnOnce() -> Entry,
    ) -> Step<V> {
        let reading = dice.throw(&Judged { roll: self, read, again }, || {
            let entry = describe();
            Entry { text: format!("{} on {}", entry.text, self.name()), ..entry }
        })?;
        Ok(reading.value)
    }

    /// Rolls for a number of inches that nothing is measured against.
    pub fn inches(self, dice: &mut Dice, describe: impl FnOnce() -> Entry) -> Step<i32> {
        self.throw(dice, |thrown| Reading::new("rolled", 0).with(thrown.total), |_| None, describe)
    }

    fn name(self) -> String {
        let two = match self.third {
            Some((Third::DropsLowest, rule)) => format!("the highest two of 3D6 ({})", rule.name()),
            Some((Third::DropsHighest, rule)) => format!("the lowest two of 3D6 ({})", rule.name()),
            _ => "2D6".into(),
        };
        let kept = match self.keep {
            Keep::Sum => two,
            Keep::Higher => format!("the higher die of {two}"),
            Keep::Lower => format!("the lower die of {two}"),
        };
        match self.third {
            Some((Third::IsAdded, rule)) => format!("{kept}, plus a D6 ({})", rule.name()),
            _ => kept,
        }
    }

    /// Which dice count. Of equal dice, the last is dropped.
    fn kept(self, faces: &[i32]) -> [bool; 3] {
        const LOWEST: i32 = -1;
        const HIGHEST: i32 = 1;
        let mut kept = [true, true, faces.len() == 3];
        let mut drop = |among: usize, sign: i32| {
            if let Some(place) = (0..among).filter(|&place| kept[place]).max_by_key(|&place| sign * faces[place]) {
                kept[place] = false;
            }
        };
        let third = self.third.map(|(third, _)| third);
        match third {
            Some(Third::DropsLowest) => drop(3, LOWEST),
            Some(Third::DropsHighest) => drop(3, HIGHEST),
            Some(Third::IsAdded) | None => {}
        }
        let among = if third == Some(Third::IsAdded) { 2 } else { faces.len() };
        match self.keep {
            Keep::Higher => drop(among, LOWEST),
            Keep::Lower => drop(among, HIGHEST),
            Keep::Sum => {}
        }
        kept
    }

    /// The faces that are kept, or those that are not.
    fn part(self, faces: &[i32], kept: bool) -> impl Iterator<Item = i32> {
        faces.iter().zip(self.kept(faces)).filter(move |&(_, is)| is == kept).map(|(&face, _)| face)
    }
}

/// A roll with the rules that read it and re-roll it.
struct Judged<R, A> {
    roll: Roll,
    read: R,
    again: A,
}

impl<V: State, R: Fn(Thrown) -> Reading<V>, A: Fn(&V) -> Option<&'static str>> Throw for Judged<R, A> {
    type Value = V;

    fn count(&self) -> usize {
        2 + usize::from(self.roll.third.is_some())
    }

    fn read(&self, faces: &[i32]) -> Reading<V> {
        let highest = faces.iter().copied().max().unwrap_or(0);
        (self.read)(Thrown { total: self.roll.part(faces, true).sum(), highest })
    }

    fn keeps(&self, faces: &[i32], place: usize) -> bool {
        self.roll.kept(faces)[place]
    }

    fn words(&self, faces: &[i32]) -> String {
        let kept: Vec<String> = self.roll.part(faces, true).map(|face| face.to_string()).collect();
        let mut words = kept.join(" + ");
        if kept.len() > 1 {
            words += &format!(" = {}", self.roll.part(faces, true).sum::<i32>());
        }
        if kept.len() < faces.len() {
            words += &format!(" (dropping {})", list(self.roll.part(faces, false)));
        }
        match self.read(faces).word {
            "rolled" => words,
            word => format!("{words}, {}", spaced(word)),
        }
    }

    fn again(&self, first: &Reading<V>) -> Option<&'static str> {
        (self.again)(&first.value)
    }
}
