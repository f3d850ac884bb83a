//! Rolls a step's dice. The tally keeps only what the script goes on to read, so the solver's tables stay short.

use std::collections::BTreeSet;

use super::roll::{MOST_COUNTS, Modifier, Roll, RollResult};
use super::run::{StepError, StepResult};
use crate::engine::{Dice, Die, Entry, Halt, LARGEST_POOL, Reading, Reroll, Tally, Target, d};
use crate::formula::{Eval, EvalResult, Slot, Val};
use crate::words::{count, series};

/// Fifty modifiers of this size still fit the engine's numbers.
const ANY: std::ops::RangeInclusive<i32> = -1_000_000..=1_000_000;

/// The most dice that the solver keeps one by one.
const MOST_HELD: usize = 50;

/// The faces of a d2, from 1.
const COIN: [&str; 2] = ["heads", "tails"];

/// What one die adds. A part that nothing reads is 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct DieValue {
    face: u8,
    success: u8,
    counts: [u8; MOST_COUNTS],
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct RollTally {
    sum: i32,
    successes: i32,
    counts: [i32; MOST_COUNTS],
    /// How many are kept, whether they are the highest, and those so far, best first.
    kept: Option<(usize, bool, Vec<u8>)>,
    faces: Option<Vec<u8>>,
}

impl Tally<DieValue> for RollTally {
    fn add(mut self, Reading { value, .. }: &Reading<DieValue>) -> Self {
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

/// What a tally must keep for the results that are read.
struct Needs {
    sum: bool,
    successes: bool,
    faces: bool,
    sorted: bool,
    counts: [bool; MOST_COUNTS],
}

impl Needs {
    fn of(wanted: &[(RollResult, Slot)]) -> Self {
        use RollResult::*;
        let any = |results: &[RollResult]| wanted.iter().any(|(result, _)| results.contains(result));
        Self {
            sum: any(&[Roll, Total, Passed, Margin, Faces, Sorted]),
            successes: any(&[Successes, Failures]),
            faces: any(&[Faces]),
            sorted: any(&[Sorted]),
            counts: std::array::from_fn(|index| any(&[Count(index)])),
        }
    }
}

/// A roll with its formulas worked out.
struct Throw {
    dice: i32,
    sides: i32,
    /// Whether each die is tested, and not their total.
    each: bool,
    high_is_good: bool,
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

    /// The side that wins, if this is a plain toss of a coin.
    fn coin(&self) -> Option<&'static str> {
        let is_plain = self.faces.is_empty() && self.naturals == [None; 2] && !self.each;
        let target = self.target.as_ref().filter(|target| is_plain && target.modifiers.is_empty())?;
        let is_a_toss = (self.dice, self.sides) == (1, 2) && target.passes(1) != target.passes(2);
        is_a_toss.then(|| COIN[usize::from(target.passes(2))])
    }

    fn face(&self, face: i32) -> (bool, [u8; MOST_COUNTS]) {
        self.faces.get(face as usize - 1).copied().unwrap_or_default()
    }

    fn modifier(&self) -> i32 {
        self.bonuses.iter().map(|bonus| bonus.1).sum()
    }

    fn read(&self, face: i32, needs: &Needs) -> Reading<DieValue> {
        let reading = match self.passes(face) {
            Some(passed) if self.each || self.dice == 1 => Reading::test(passed, "pass", "fail"),
            _ => Reading::new("rolled", if self.high_is_good { face } else { self.sides + 1 - face }),
        };
        reading.with(DieValue {
            face: if needs.sum { face as u8 } else { 0 },
            success: u8::from(needs.successes && reading.successes > 0),
            counts: std::array::from_fn(|index| self.face(face).1[index] * u8::from(needs.counts[index])),
        })
    }

    fn result(&self, result: RollResult, tally: &RollTally) -> Val {
        match result {
            RollResult::Roll => Val::number(tally.sum),
            RollResult::Modifier => Val::number(self.modifier()),
            RollResult::Total => Val::number(tally.sum + self.modifier()),
            RollResult::Faces => Val::List(tally.faces.iter().flatten().map(|&face| Val::number(face)).collect()),
            RollResult::Sorted => {
                let mut kept = tally.kept.as_ref().map(|kept| kept.2.clone()).unwrap_or_default();
                kept.sort_by(|a, b| b.cmp(a));
                Val::List(kept.into_iter().map(Val::number).collect())
            }
            RollResult::Passed => Val::Flag(self.passes(tally.sum) == Some(true)),
            RollResult::Margin => {
                let over = self.target.as_ref().map_or(0, |target| tally.sum - target.value);
                Val::number(if self.high_is_good { over } else { -over })
            }
            RollResult::Successes => Val::number(tally.successes),
            RollResult::Failures => Val::number(self.dice - tally.successes),
            RollResult::Count(index) => Val::number(tally.counts[index]),
        }
    }
}

impl Roll {
    /// `live` holds the results that the solver reads. When `rolling`, the script gets them all.
    pub fn throw(
        &self,
        (step, side): (&'static str, &'static str),
        live: &BTreeSet<Slot>,
        rolling: bool,
        eval: &mut Eval,
        dice: &mut Dice,
    ) -> StepResult<()> {
        let throw = self.evaluate(eval)?;
        let wanted: Vec<(RollResult, Slot)> =
            self.gives.iter().copied().filter(|(_, slot)| rolling || live.contains(slot)).collect();
        let needs = Needs::of(&wanted);
        let start = self.empty_tally(&needs, eval)?;
        // The engine charges neither for the faces that a tally holds, nor for weighing a die with many sides.
        let held = if needs.faces { usize::MAX } else { start.kept.as_ref().map_or(0, |kept| kept.0) };
        let held = held.min(throw.dice as usize);
        if !rolling && !dice.is_sampling() && held > MOST_HELD {
            return Err(StepError::Stop(Halt::TooMuchWork.into()));
        }
        eval.cost += held + (throw.sides * (8 + throw.sides) / 8) as usize;

        let die = d(throw.sides as u8, |face| throw.read(face, &needs));
        let die = die.reroll(|face| throw.face(face).0.then_some(Reroll::Each(self.label)));
        let tally = dice.pool(&die, throw.dice, start, || self.entry(&throw, step, side)).map_err(StepError::Stop)?;
        dice.conclude(|_| self.words(&throw, &tally, live));
        if !throw.each && throw.dice > 1 && needs.sum && throw.passes(tally.sum) == Some(false) {
            dice.fail_together();
        }
        wanted.iter().for_each(|&(result, slot)| eval.slots.set(slot, throw.result(result, &tally)));
        Ok(())
    }

    fn empty_tally(&self, needs: &Needs, eval: &mut Eval) -> EvalResult<RollTally> {
        let keep = match &self.keep {
            Some((most, highest)) => Some((eval.whole(most, 0..=LARGEST_POOL)? as usize, *highest, Vec::new())),
            None => None,
        };
        let kept = keep.filter(|_| needs.sum).or_else(|| needs.sorted.then(|| (usize::MAX, true, Vec::new())));
        Ok(RollTally { kept, faces: needs.faces.then(Vec::new), ..RollTally::default() })
    }

    fn evaluate(&self, eval: &mut Eval) -> EvalResult<Throw> {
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
        let (each, high_is_good) = self.test.as_ref().map_or((false, true), |test| (test.each, test.at_least));
        Ok(Throw { dice, sides, each, high_is_good, bonuses, target, faces, naturals })
    }

    fn entry(&self, throw: &Throw, step: &'static str, side: &'static str) -> Entry {
        let mut text = match (throw.coin(), throw.dice) {
            (Some(call), _) => format!("{} (a coin), needing {call}", self.label),
            (None, 1) => format!("{} (d{})", self.label, throw.sides),
            (None, dice) => format!("{} ({dice}d{})", self.label, throw.sides),
        };
        if let Some(target) = throw.target.as_ref().filter(|_| throw.coin().is_none()) {
            text += if throw.each && throw.dice > 1 { ", each needing " } else { ", needing " };
            text += &if target.modifiers.is_empty() { target.need().to_string() } else { target.to_string() };
        }
        let naturals = throw.naturals.iter().zip(["passes", "fails"]);
        let naturals = series(naturals.filter_map(|(natural, fate)| Some(format!("a natural {} {fate}", (*natural)?))));
        text.extend((!naturals.is_empty()).then(|| format!(", where {naturals}")));
        let again = series((1..).zip(&throw.faces).filter_map(|(face, (again, _))| again.then_some(face)));
        text.extend((!again.is_empty()).then(|| format!(", re-rolling each {again}")));
        Entry { target: throw.target.clone(), ..Entry::new(step, side, text) }
    }

    fn words(&self, throw: &Throw, tally: &RollTally, live: &BTreeSet<Slot>) -> String {
        let faces = tally.faces.as_deref().unwrap_or_default();
        let mut words = match throw.coin() {
            Some(_) => format!("it falls {}", COIN[usize::from(tally.sum == 2)]),
            None if throw.faces.iter().any(|face| face.0) => format!("after any re-rolls it has {}", series(faces)),
            None => format!("rolled {}", series(faces)),
        };
        if let Some((_, highest, kept)) = tally.kept.as_ref().filter(|_| self.keep.is_some()) {
            words += &format!(", keeping the {} {}", if *highest { "highest" } else { "lowest" }, kept.len());
        }
        if throw.each {
            return words + ", for " + &count(tally.successes, "success");
        }
        // Where there is a number to reach, the bonuses are already in it.
        if throw.target.is_none() && !throw.bonuses.is_empty() {
            let bonuses: String = throw.bonuses.iter().map(|(name, value)| format!(", {value:+} {name}")).collect();
            let (total, dice) = (tally.sum + throw.modifier(), if faces.len() == 1 { "die" } else { "dice" });
            return format!("{words}, for a total of {total} ({} on the {dice}{bonuses})", tally.sum);
        }
        // Dice that are read one by one have no total worth telling.
        let is_a_sum = |result| matches!(result, RollResult::Roll | RollResult::Total);
        let sum_counts = self.gives.iter().any(|(result, slot)| is_a_sum(*result) && live.contains(slot));
        if faces.len() > 1 && (sum_counts || throw.target.is_some()) {
            words += &format!(", for a total of {}", tally.sum);
        }
        match &throw.target {
            None => words,
            Some(_) if throw.coin().is_some() => words,
            Some(_) if throw.passes(tally.sum) == Some(true) => words + ", and passes",
            Some(target) if target.passes(tally.sum) => words + ", and fails",
            Some(target) => format!("{words}, and fails by {}", (tally.sum - target.value).abs()),
        }
    }
}

fn applying(modifiers: &[Modifier], eval: &mut Eval) -> EvalResult<Vec<(&'static str, i32)>> {
    let mut applying = Vec::new();
    for Modifier { name, value, when } in modifiers {
        let value = if eval.holds(when.as_ref())? { eval.whole(value, ANY)? } else { 0 };
        applying.extend((value != 0).then_some((*name, value)));
    }
    Ok(applying)
}
