//! A few six-sided dice that are read together and re-rolled together, such as a test on 2D6.

use super::driver::Driver;
use super::roller::Roller;
use super::trail::RolledDie;
use super::weights::Weights;
use super::{Dice, Die, Entry, Halt, Reading, Reroll, State, Step, d};

/// With more, the ways to fall would not fit in a die's `sides`.
const MOST_DICE: usize = 3;

pub const EACH_FACE: &str = "Give the face of each die, and not their total.";

pub trait Throw {
    type Value: State;

    /// From one to three.
    fn count(&self) -> usize;

    /// Each die that is kept takes this reading's word.
    fn read(&self, faces: &[i32]) -> Reading<Self::Value>;

    fn keeps(&self, faces: &[i32], place: usize) -> bool;

    /// The faces and what came of them, for the trail.
    fn words(&self, faces: &[i32]) -> String;

    /// The rule by which all the dice are rolled once more.
    fn again(&self, first: &Reading<Self::Value>) -> Option<&str>;
}

/// A throw as one die, with a side for each way that it can fall.
struct Whole<'t, T>(&'t T);

impl<T: Throw> Die for Whole<'_, T> {
    type Value = T::Value;

    fn sides(&self) -> u8 {
        6_u8.pow(self.0.count() as u32)
    }

    fn read(&self, side: i32) -> Reading<T::Value> {
        let faces: [i32; MOST_DICE] = [1, 6, 36].map(|place| (side - 1) / place % 6 + 1);
        self.0.read(&faces[..self.0.count()])
    }

    fn again(&self, side: i32) -> Option<Reroll<'_>> {
        self.0.again(&self.read(side)).map(Reroll::Each)
    }
}

impl Dice<'_> {
    /// Makes a throw. Its entry's `successes` are those of the whole throw.
    pub fn throw<T: Throw>(&mut self, throw: &T, describe: impl FnOnce() -> Entry) -> Step<Reading<T::Value>> {
        if let Driver::Roller(roller) = &mut self.driver {
            return Ok(roller.throw(throw, describe())?);
        }
        // Weighing so many sides is work that a plain die does not have.
        if !self.is_sampling() {
            self.charge(Whole(throw).sides().into())?;
        }
        self.one(&Whole(throw), describe)
    }
}

impl Roller<'_> {
    fn throw<T: Throw>(&mut self, throw: &T, mut entry: Entry) -> Result<Reading<T::Value>, Halt> {
        entry.hint = entry.hint.or_else(|| (throw.count() > 1).then(|| EACH_FACE.into()));
        let faces = self.draw_all(throw, &mut entry, None)?;
        entry.text = format!("{}: rolled {}", entry.text, throw.words(&faces));
        let mut reading = throw.read(&faces);
        if let Some(because) = throw.again(&reading) {
            entry.dice.iter_mut().for_each(|die| die.set_aside("rerolled"));
            let faces = self.draw_all(throw, &mut entry, Some(because))?;
            entry.text = format!("{}; re-rolled ({because}) {}", entry.text, throw.words(&faces));
            reading = throw.read(&faces);
        }
        let (expected, variance) = Weights::of(&Whole(throw)).moments(1);
        let successes = Some(reading.successes);
        self.tell(Entry { successes, expected: Some(expected), variance: Some(variance), ..entry })?;
        Ok(reading)
    }

    fn draw_all(&mut self, throw: &impl Throw, entry: &mut Entry, because: Option<&str>) -> Result<Vec<i32>, Halt> {
        let (count, first) = (throw.count(), entry.dice.len());
        for place in 0..count {
            let rolled = self.draw(&d(6, |_| Reading::new("rolled", 0)), entry, count - place, because)?;
            entry.dice.push(RolledDie { reroll_of: because.map(|_| entry.dice[place].index), ..rolled });
        }
        let faces: Vec<i32> = entry.dice[first..].iter().map(|die| die.face.into()).collect();
        let Reading { word, failed, .. } = throw.read(&faces);
        for (place, die) in entry.dice[first..].iter_mut().enumerate() {
            (die.result, die.failed) = if throw.keeps(&faces, place) { (word, failed) } else { ("dropped", false) };
        }
        Ok(faces)
    }
}
