//! Rolls a step's dice. The tally keeps only what the script goes on to read, so the solver's tables stay short.

use std::collections::BTreeSet;
use std::fmt;

use super::roll::{Gives, MOST_COUNTS, Modifier, Roll};
use super::run::{Stumble, Tried};
use crate::engine::{Dice, Die, Entry, Halt, LARGEST_POOL, Reading, Reroll, Tally, Target, d};
use crate::formula::{Eval, Slot, Val, Worked};
use crate::words::{count, list};

/// Fifty modifiers of this size still fit the engine's numbers.
const ANY: std::ops::RangeInclusive<i32> = -1_000_000..=1_000_000;

/// The most dice that the solver keeps one by one.
const MOST_HELD: usize = 50;

/// What one die adds. A part that nothing reads is 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Worth {
    face: u8,
    success: u8,
    counts: [u8; MOST_COUNTS],
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Heap {
    sum: i32,
    successes: i32,
    counts: [i32; MOST_COUNTS],
    /// How many are kept, whether they are the highest, and those so far, best first.
    kept: Option<(usize, bool, Vec<u8>)>,
    faces: Option<Vec<u8>>,
}

impl Tally<Worth> for Heap {
    fn add(mut self, Reading { value, .. }: &Reading<Worth>) -> Self {
        match &mut self.kept {
            Some((most, highest, kept)) => {
                kept.insert(kept.partition_point(|&other| (other > value.face) == *highest), value.face);
                kept.truncate(*most);
                self.sum = kept.iter().map(|&face| i32::from(face)).sum();
            }
            None => self.sum += i32::from(value.face),
        }
        self.successes += i32::from(value.success);
        self.counts.iter_mut().zip(value.counts).for_each(|(count, more)| *count += i32::from(more));
        self.faces.iter_mut().for_each(|faces| faces.push(value.face));
        self
    }
}

/// A roll with its formulas worked out.
struct Throw {
    dice: i32,
    sides: i32,
    bonuses: Vec<(&'static str, i32)>,
    /// What the bare dice need: a bonus to the roll lowers it.
    target: Option<Target>,
    /// For each face: whether it is rolled again, and what it counts towards. Empty if no formula reads `face`.
    faces: Vec<(bool, [u8; MOST_COUNTS])>,
    /// The bare rolls that always pass and always fail.
    naturals: [Option<i32>; 2],
}

impl Throw {
    /// `None` with nothing to reach.
    fn passes(&self, roll: i32) -> Option<bool> {
        let [pass, fail] = self.naturals.map(|natural| natural == Some(roll));
        self.target.as_ref().map(|target| pass || (!fail && target.passes(roll)))
    }
}

impl Roll {
    /// `live` holds the results that the solver reads. A roll has none, and gets them all.
    pub fn throw(
        &self,
        (step, side): (&'static str, &'static str),
        live: Option<&BTreeSet<Slot>>,
        eval: &mut Eval,
        dice: &mut Dice,
    ) -> Tried<()> {
        let (throw, wanted) = (self.work_out(eval)?, |slot| live.is_none_or(|live| live.contains(&slot)));
        let wants = |any: &[Gives]| self.gives.iter().any(|(gives, slot)| any.contains(gives) && wanted(*slot));
        let (each, at_least) = self.test.as_ref().map_or((false, true), |test| (test.each, test.at_least));
        let sums = wants(&[Gives::Roll, Gives::Total, Gives::Passed, Gives::Margin, Gives::Faces, Gives::Sorted]);
        let tallies = wants(&[Gives::Successes, Gives::Failures]);
        let counted: [u8; MOST_COUNTS] = std::array::from_fn(|index| wants(&[Gives::Count(index)]).into());
        let of_face = |face: i32| throw.faces.get(face as usize - 1).copied().unwrap_or_default();
        let read = |face: i32| {
            let reading = match throw.passes(face) {
                Some(passed) if each || throw.dice == 1 => Reading::test(passed, "pass", "fail"),
                _ => Reading::new("rolled", if at_least { face } else { throw.sides + 1 - face }),
            };
            reading.with(Worth {
                face: if sums { face as u8 } else { 0 },
                success: u8::from(tallies && reading.successes > 0),
                counts: std::array::from_fn(|index| of_face(face).1[index] * counted[index]),
            })
        };
        let die = d(throw.sides as u8, read).reroll(|face| of_face(face).0.then_some(Reroll::Each(self.label)));
        let keep = self.keep.as_ref().map(|(most, highest)| {
            Ok::<_, String>((eval.whole(most, 0..=LARGEST_POOL)? as usize, *highest, Vec::new()))
        });
        let start = Heap {
            kept: keep
                .transpose()?
                .filter(|_| sums)
                .or_else(|| wants(&[Gives::Sorted]).then(|| (usize::MAX, true, Vec::new()))),
            faces: wants(&[Gives::Faces]).then(Vec::new),
            ..Heap::default()
        };
        // The engine sees neither the dice that a tally holds, nor the work of weighing a die with many sides.
        let held = if start.faces.is_some() { usize::MAX } else { start.kept.as_ref().map_or(0, |kept| kept.0) }
            .min(throw.dice as usize);
        if live.is_some() && held > MOST_HELD {
            return Err(Stumble::Stop(Halt::TooMuchWork.into()));
        }
        eval.cost += held + (throw.sides * (8 + throw.sides) / 8) as usize;
        let heap = dice.pool(&die, throw.dice, start, || self.entry(&throw, step, side)).map_err(Stumble::Stop)?;
        dice.conclude(|_| self.words(&throw, &heap));

        let modifier: i32 = throw.bonuses.iter().map(|bonus| bonus.1).sum();
        let margin =
            throw.target.as_ref().map_or(0, |target| (heap.sum - target.value) * if at_least { 1 } else { -1 });
        for &(gives, slot) in self.gives.iter().filter(|(_, slot)| wanted(*slot)) {
            let value = match gives {
                Gives::Roll => Val::number(heap.sum),
                Gives::Modifier => Val::number(modifier),
                Gives::Total => Val::number(heap.sum + modifier),
                Gives::Faces => Val::List(heap.faces.iter().flatten().map(|&face| Val::number(face)).collect()),
                Gives::Sorted => {
                    let mut kept = heap.kept.as_ref().map(|kept| kept.2.clone()).unwrap_or_default();
                    kept.sort_by(|a, b| b.cmp(a));
                    Val::List(kept.into_iter().map(Val::number).collect())
                }
                Gives::Passed => Val::Flag(throw.passes(heap.sum) == Some(true)),
                Gives::Margin => Val::number(margin),
                Gives::Successes => Val::number(heap.successes),
                Gives::Failures => Val::number(throw.dice - heap.successes),
                Gives::Count(index) => Val::number(heap.counts[index]),
            };
            eval.slots.set(slot, value);
        }
        Ok(())
    }

    fn work_out(&self, eval: &mut Eval) -> Worked<Throw> {
        // Fewer than no dice is none, as when modifiers shrink a pool.
        let (dice, sides) = (eval.whole(&self.dice, ANY)?.max(0), eval.whole(&self.sides, 2..=100)?);
        let bonuses = applying(&self.add_to_roll, eval)?;
        let (mut target, mut naturals) = (None, [None; 2]);
        if let Some(test) = &self.test {
            for (natural, formula) in naturals.iter_mut().zip(&test.naturals) {
                *natural = formula.as_ref().map(|formula| eval.whole(formula, ANY)).transpose()?;
            }
            let need = eval.whole(&test.need, ANY)?;
            let base = if test.at_least { Target::at_least(test.name, need) } else { Target::at_most(test.name, need) };
            let modifiers = applying(&self.add_to_target, eval)?
                .into_iter()
                .chain(bonuses.iter().map(|&(name, value)| (name, -value)));
            target = Some(modifiers.fold(base, |target, (name, value)| target.plus(name, value)));
        }
        let mut faces = Vec::new();
        for face in (1..=sides).filter(|_| self.reroll.is_some() || !self.counts.is_empty()) {
            eval.face = face;
            let mut counts = [0; MOST_COUNTS];
            for (count, condition) in counts.iter_mut().zip(&self.counts) {
                *count = eval.flag(condition)?.into();
            }
            faces.push((self.reroll.is_some() && eval.holds(self.reroll.as_ref())?, counts));
        }
        Ok(Throw { dice, sides, bonuses, target, faces, naturals })
    }

    fn entry(&self, throw: &Throw, step: &'static str, side: &'static str) -> Entry {
        let subject = format!("{}, {}d{}", self.label, throw.dice, throw.sides);
        let mut entry = match (&throw.target, &self.test) {
            (Some(target), Some(test)) if test.each => Entry::against(step, side, subject + ", each needing", target),
            (Some(target), _) => Entry::against(step, side, subject + ", needing", target),
            (None, _) => Entry::new(step, side, subject),
        };
        let naturals = throw.naturals.iter().zip(["passes", "fails"]);
        entry.text.extend(naturals.filter_map(|(natural, fate)| Some(format!(", a natural {} {fate}", (*natural)?))));
        let again: Vec<usize> =
            (1..).zip(&throw.faces).filter_map(|(face, (again, _))| again.then_some(face)).collect();
        entry.text.extend((!again.is_empty()).then(|| format!(", re-rolling each {}", list(again))));
        entry
    }

    fn words(&self, throw: &Throw, heap: &Heap) -> String {
        let faces = heap.faces.as_deref().unwrap_or_default();
        let verb = if throw.faces.iter().any(|face| face.0) { "after any re-rolls it has" } else { "rolled" };
        let mut words = format!("{verb} {}", list(faces));
        if let Some((_, highest, kept)) = heap.kept.as_ref().filter(|_| self.keep.is_some()) {
            words += &format!(", keeping the {} {}", if *highest { "highest" } else { "lowest" }, kept.len());
        }
        if self.test.as_ref().is_some_and(|test| test.each) {
            return words + ", which is " + &count(heap.successes, "success");
        }
        if faces.len() > 1 {
            words += &format!(", which makes {}", heap.sum);
        }
        match &throw.target {
            Some(_) if throw.passes(heap.sum) == Some(true) => words + ", and passes",
            Some(target) if target.passes(heap.sum) => words + ", and fails",
            Some(target) => format!("{words}, and fails by {}", (heap.sum - target.value).abs()),
            None if throw.bonuses.is_empty() => words,
            None => {
                let total = heap.sum + throw.bonuses.iter().map(|bonus| bonus.1).sum::<i32>();
                let bonuses =
                    throw.bonuses.iter().map(|(name, value)| fmt::from_fn(move |f| write!(f, "{value:+} {name}")));
                format!("{words}; with {} it is {total}", list(bonuses))
            }
        }
    }
}

fn applying(modifiers: &[Modifier], eval: &mut Eval) -> Worked<Vec<(&'static str, i32)>> {
    let mut applying = Vec::new();
    for Modifier { name, value, when } in modifiers {
        let value = if eval.holds(when.as_ref())? { eval.whole(value, ANY)? } else { 0 };
        applying.extend((value != 0).then_some((*name, value)));
    }
    Ok(applying)
}
