//! The 2D6 of Leadership tests and moves: their sum or one of them, with a third die where a rule adds one.

use std::marker::PhantomData;

use crate::engine::{Dice, Die, EACH_FACE, Entry, Reading, Reroll, State, Step, Tally, Throw, d};
use crate::games::Amount;
use crate::games::rules::Changes;
use crate::games::warhammer::edition::{Keep, Third};
use crate::games::warhammer::terms::Stat;
use crate::games::warhammer::unit::CheckedUnit;
use crate::words::{list, spaced};

/// Each text names the special rule behind its field.
#[derive(Clone)]
pub struct TwoDice {
    pub keep: Keep,
    /// What a third die does.
    pub third: Option<(Third, String)>,
    /// The roll is of one die, and any third.
    single: Option<String>,
    /// Natural 1s are rolled again before any die is dropped: each of them, or with `false` only one.
    ones: Option<(String, bool)>,
    /// Added to the total, which is still at least 1.
    bonus: Vec<(String, Amount)>,
}

#[derive(Clone, Copy)]
pub struct Rolled {
    pub total: i32,
    pub highest: i32,
    /// Whether two dice count, and are equal.
    pub double: bool,
}

/// The faces of dice that are rolled as a pool, in order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Faces(Vec<i32>);

impl Tally<i32> for Faces {
    fn add(mut self, die: &Reading<i32>) -> Self {
        self.0.push(die.value);
        self
    }
}

impl TwoDice {
    pub fn new(keep: Keep) -> Self {
        Self { keep, third: None, single: None, ones: None, bonus: Vec::new() }
    }

    /// A roll for the distance that `unit` moves, under the `changes` of that move.
    pub fn to_move(unit: &CheckedUnit, changes: &Changes, keep: Keep) -> Self {
        let (third, rule) = (unit.edition.swiftstride, |stat: Stat| changes.rule(stat).map(String::from));
        let swift = rule(Stat::Swiftstride).filter(|_| !(unit.profile.declines_swiftstride && third.is_a_choice()));
        let ones = rule(Stat::RerollOnesToMove)
            .map(|rule| (rule, true))
            .or(rule(Stat::RerollAOneToMove).map(|rule| (rule, false)));
        let bonus = changes.amounts(Stat::MoveBonus).map(|(rule, amount)| (rule.into(), amount)).collect();
        Self { keep, third: swift.map(|rule| (third, rule)), single: rule(Stat::MovesOnOneDie), ones, bonus }
    }

    /// Rolls, and reads the dice with `read`. `again` names the rule, if any, that re-rolls them all.
    pub fn throw<'s, V: State>(
        &self,
        dice: &mut Dice,
        read: impl Fn(Rolled) -> Reading<V>,
        again: impl Fn(&V) -> Option<&'s str>,
        describe: impl Fn() -> Entry,
    ) -> Step<V> {
        let mut bonus = 0;
        for (rule, amount) in &self.bonus {
            let entry = || Entry::new("move_bonus", describe().side, format!("{rule} adds {amount}{}", amount.note()));
            bonus += amount.roll(1, "rolled", dice, entry)?;
        }
        let throw = TwoDiceThrow { roll: self, bonus, read, again, rule: PhantomData };
        let entry = || {
            let entry = describe();
            Entry { text: format!("{} on {}", entry.text, self.name()), hint: self.hint(), ..entry }
        };
        let Some((rule, each)) = &self.ones else { return Ok(dice.throw(&throw, entry)?.value) };

        // A throw is re-rolled only as a whole, so dice that may be re-rolled singly are a pool.
        let reroll = if *each { Reroll::Each(rule) } else { Reroll::One(rule) };
        let die = d(6, |face| Reading::new("rolled", 0).with(face)).reroll(|face| (face == 1).then_some(reroll));
        let Faces(faces) = dice.pool(&die, throw.count() as i32, Faces::default(), entry)?;
        dice.conclude(|_| throw.words(&faces));
        let first = throw.read(&faces);
        if first.failed {
            dice.fail_together();
        }
        let Some(because) = throw.again(&first) else { return Ok(first.value) };
        let once_more = || Entry { text: format!("Re-rolled ({because})"), hint: self.hint(), ..describe() };
        Ok(dice
            .throw(
                &TwoDiceThrow { roll: self, bonus, read: &throw.read, again: |_: &V| None, rule: PhantomData },
                once_more,
            )?
            .value)
    }

    /// Rolls a distance that has no target to reach.
    pub fn inches(&self, dice: &mut Dice, describe: impl Fn() -> Entry) -> Step<i32> {
        self.throw(dice, |rolled| Reading::new("rolled", 0).with(rolled.total), |_| None, describe)
    }

    /// The dice that are rolled before any third.
    fn first_dice(&self) -> usize {
        if self.single.is_some() { 1 } else { 2 }
    }

    fn hint(&self) -> Option<String> {
        match &self.third {
            Some((Third::IsAdded, rule)) => {
                Some(format!("{EACH_FACE} Roll the die for {rule} apart, and give it last."))
            }
            None if self.single.is_some() => None,
            _ => Some(EACH_FACE.into()),
        }
    }

    fn name(&self) -> String {
        let two = match (&self.third, &self.single) {
            (Some((Third::DropsLowest, rule)), None) => format!("the highest two of 3D6 ({rule})"),
            (Some((Third::DropsHighest, rule)), None) => format!("the lowest two of 3D6 ({rule})"),
            (_, Some(rule)) => format!("one die ({rule})"),
            _ => "2D6".into(),
        };
        let mut name = match self.keep {
            Keep::Higher if self.single.is_none() => format!("the higher die of {two}"),
            Keep::Lower if self.single.is_none() => format!("the lower die of {two}"),
            _ => two,
        };
        if let Some((Third::IsAdded, rule)) = &self.third {
            name += &format!(", plus a D6 ({rule})");
        }
        name.extend(
            self.bonus
                .iter()
                .map(|(rule, amount)| format!(", {}{amount} ({rule})", if amount.plus < 0 { "" } else { "+" })),
        );
        name.extend(
            self.ones
                .iter()
                .map(|(rule, each)| format!(", re-rolling {} ({rule})", if *each { "1s" } else { "one 1" })),
        );
        name
    }

    /// Which dice count. Of equal dice, the last is dropped.
    fn kept(&self, faces: &[i32]) -> [bool; 3] {
        const LOWEST: i32 = -1;
        const HIGHEST: i32 = 1;
        let mut kept = [0, 1, 2].map(|place| place < faces.len());
        let mut drop = |among: usize, sign: i32| {
            if let Some(place) = (0..among).filter(|&place| kept[place]).max_by_key(|&place| sign * faces[place]) {
                kept[place] = false;
            }
        };
        let third = self.third.as_ref().map(|(third, _)| *third);
        match third {
            Some(Third::DropsLowest) => drop(faces.len(), LOWEST),
            Some(Third::DropsHighest) => drop(faces.len(), HIGHEST),
            Some(Third::IsAdded) | None => {}
        }
        let among = if third == Some(Third::IsAdded) { 2 } else { faces.len() };
        match self.keep {
            _ if self.single.is_some() => {}
            Keep::Higher => drop(among, LOWEST),
            Keep::Lower => drop(among, HIGHEST),
            Keep::Sum => {}
        }
        kept
    }

    /// The faces that are kept, or those that are not.
    fn faces_where(&self, faces: &[i32], kept: bool) -> impl Iterator<Item = i32> {
        faces.iter().zip(self.kept(faces)).filter(move |&(_, is)| is == kept).map(|(&face, _)| face)
    }
}

/// A roll as the engine takes it, with the functions that read and re-roll it.
struct TwoDiceThrow<'t, 's, R, A> {
    roll: &'t TwoDice,
    bonus: i32,
    read: R,
    again: A,
    rule: PhantomData<&'s str>,
}

impl<'s, V: State, R: Fn(Rolled) -> Reading<V>, A: Fn(&V) -> Option<&'s str>> Throw for TwoDiceThrow<'_, 's, R, A> {
    type Value = V;

    fn count(&self) -> usize {
        self.roll.first_dice() + usize::from(self.roll.third.is_some())
    }

    fn read(&self, faces: &[i32]) -> Reading<V> {
        let highest = faces.iter().copied().max().unwrap_or(0);
        let mut kept = self.roll.faces_where(faces, true);
        let double = kept.next().is_some_and(|first| kept.next() == Some(first));
        (self.read)(Rolled {
            total: (self.roll.faces_where(faces, true).sum::<i32>() + self.bonus).max(1),
            highest,
            double,
        })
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
        if self.bonus != 0 {
            words += &format!(", {:+}", self.bonus);
        }
        if kept.len() < faces.len() {
            words += &format!(" (dropping {})", list(self.roll.faces_where(faces, false)));
        }
        match self.read(faces).word {
            "rolled" => words,
            word => format!("{words}, {}", spaced(word)),
        }
    }

    fn again(&self, first: &Reading<V>) -> Option<&str> {
        (self.again)(&first.value)
    }
}
