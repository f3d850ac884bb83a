//! The 2D6 of Leadership tests and moves: their sum or one of them, with a third die where a rule adds one.

use crate::engine::{Dice, Entry, Reading, State, Step, Throw};
use crate::games::warhammer::edition::{Keep, Third};
use crate::games::warhammer::terms::Rule;
use crate::games::warhammer::unit::CheckedUnit;
use crate::words::{list, spaced};

#[derive(Clone, Copy)]
pub struct TwoDice {
    pub keep: Keep,
    /// What a third die does, and the special rule that adds it.
    pub third: Option<(Third, Rule)>,
}

#[derive(Clone, Copy)]
pub struct Rolled {
    pub total: i32,
    pub highest: i32,
}

impl TwoDice {
    /// A roll for the distance that `unit` moves.
    pub fn to_move(unit: &CheckedUnit, keep: Keep) -> Self {
        let third = unit.edition.swiftstride;
        let swift = unit.rules.has(Rule::Swiftstride) && !(unit.profile.declines_swiftstride && third.is_a_choice());
        Self { keep, third: swift.then_some((third, Rule::Swiftstride)) }
    }

    /// Rolls, and reads the dice with `read`. `again` names the rule, if any, that re-rolls them all.
    pub fn throw<V: State>(
        self,
        dice: &mut Dice,
        read: impl Fn(Rolled) -> Reading<V>,
        again: impl Fn(&V) -> Option<&'static str>,
        describe: impl FnOnce() -> Entry,
    ) -> Step<V> {
        let reading = dice.throw(&TwoDiceThrow { roll: self, read, again }, || {
            let entry = describe();
            Entry { text: format!("{} on {}", entry.text, self.name()), ..entry }
        })?;
        Ok(reading.value)
    }

    /// Rolls a distance that has no target to reach.
    pub fn inches(self, dice: &mut Dice, describe: impl FnOnce() -> Entry) -> Step<i32> {
        self.throw(dice, |rolled| Reading::new("rolled", 0).with(rolled.total), |_| None, describe)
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
    fn faces_where(self, faces: &[i32], kept: bool) -> impl Iterator<Item = i32> {
        faces.iter().zip(self.kept(faces)).filter(move |&(_, is)| is == kept).map(|(&face, _)| face)
    }
}

/// A roll as the engine takes it, with the functions that read and re-roll it.
struct TwoDiceThrow<R, A> {
    roll: TwoDice,
    read: R,
    again: A,
}

impl<V: State, R: Fn(Rolled) -> Reading<V>, A: Fn(&V) -> Option<&'static str>> Throw for TwoDiceThrow<R, A> {
    type Value = V;

    fn count(&self) -> usize {
        2 + usize::from(self.roll.third.is_some())
    }

    fn read(&self, faces: &[i32]) -> Reading<V> {
        let highest = faces.iter().copied().max().unwrap_or(0);
        (self.read)(Rolled { total: self.roll.faces_where(faces, true).sum(), highest })
    }

    fn keeps(&self, faces: &[i32], place: usize) -> bool {
        self.roll.kept(faces)[place]
    }

    fn words(&self, faces: &[i32]) -> String {
        let kept: Vec<String> = self.roll.faces_where(faces, true).map(|face| face.to_string()).collect();
        let mut words = kept.join(" + ");
        if kept.len() > 1 {
            words += &format!(" = {}", self.roll.faces_where(faces, true).sum::<i32>());
        }
        if kept.len() < faces.len() {
            words += &format!(" (dropping {})", list(self.roll.faces_where(faces, false)));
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
