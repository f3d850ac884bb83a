//! The driver that carries one state, takes real faces and writes the trail.

use serde::Serialize;
use utoipa::ToSchema;

use super::trail::RolledDie;
use super::weights::Weights;
use super::{Budget, Die, Entry, Faces, Halt, Outcome, Reading, Reroll, Tally, Target};

/// The dice to roll next.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Needed {
    /// How many more dice this step needs. Later steps may need more.
    pub count: usize,
    pub sides: u8,
    pub step: &'static str,
    pub side: &'static str,
    /// Absent where the die is looked up on a chart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// The rule that calls for these dice, if they are re-rolls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
    /// The step in words, as far as it has come.
    #[schema(required = false)]
    pub text: String,
    /// How to give the dice, where their order matters or they are read together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// All that a roll leaves behind.
#[derive(Default)]
pub struct Rolled {
    pub dice: Vec<u8>,
    pub trail: Vec<Entry>,
    pub outcome: Outcome,
    pub summary: String,
}

pub struct Roller<'a> {
    faces: Faces<'a>,
    pub budget: &'a mut Budget,
    pub rolled: Rolled,
    /// Whether the last pool had dice, and so an entry that awaits its conclusion.
    open: bool,
}

impl<'a> Roller<'a> {
    pub fn new(faces: Faces<'a>, budget: &'a mut Budget) -> Self {
        Self { faces, budget, rolled: Rolled::default(), open: false }
    }

    pub fn tell(&mut self, entry: Entry) -> Result<(), Halt> {
        self.budget.spend_dice(1 + entry.dice.len())?;
        self.open = !entry.dice.is_empty();
        self.rolled.trail.push(entry);
        Ok(())
    }

    pub fn last_face(&self) -> Option<u8> {
        Some(self.rolled.trail.last()?.dice.last()?.face)
    }

    /// Those of its dice that count.
    pub(super) fn last_pool(&mut self) -> impl Iterator<Item = &mut RolledDie> {
        let entry = self.rolled.trail.last_mut().filter(|_| self.open);
        entry.into_iter().flat_map(|entry| &mut entry.dice).filter(|die| !["rerolled", "dropped"].contains(&die.result))
    }

    pub fn conclude(&mut self, text: impl FnOnce(i32) -> String) {
        if let Some(entry) = self.rolled.trail.last_mut().filter(|_| self.open) {
            entry.text.extend([": ", &text(entry.successes.unwrap_or(0))]);
        }
    }

    /// Rolls all the dice, then their re-rolls in order.
    pub fn pool<D: Die, T: Tally<D::Value>>(
        &mut self,
        die: &D,
        count: i32,
        start: T,
        describe: impl FnOnce() -> Entry,
    ) -> Result<T, Halt> {
        self.open = false;
        if count <= 0 {
            return Ok(start);
        }
        let mut entry = describe();
        let (mut finals, mut rerolls, mut spent) = (Vec::new(), Vec::new(), false);
        for place in 0..count as usize {
            let mut rolled = self.draw(die, &mut entry, count as usize - place, None)?;
            let because = match die.again(rolled.face.into()) {
                Some(Reroll::Each(because)) => Some(because),
                Some(Reroll::One(because)) => (!std::mem::replace(&mut spent, true)).then_some(because),
                None => None,
            };
            if let Some(because) = because {
                rolled.set_aside("rerolled");
                rerolls.push((place, because));
            }
            finals.push(rolled.face);
            entry.dice.push(rolled);
        }
        for (done, &(place, because)) in rerolls.iter().enumerate() {
            let rolled = self.draw(die, &mut entry, rerolls.len() - done, Some(because))?;
            finals[place] = rolled.face;
            entry.dice.push(RolledDie { reroll_of: Some(entry.dice[place].index), ..rolled });
        }

        let readings = finals.into_iter().map(|face| die.read(face.into()));
        let (tally, successes) =
            readings.fold((start, 0), |(tally, sum), reading| (tally.add(&reading), sum + reading.successes));
        let (expected, variance) = Weights::of(die).moments(count);
        self.tell(Entry { successes: Some(successes), expected: Some(expected), variance: Some(variance), ..entry })?;
        Ok(if spent { tally.spend_reroll() } else { tally })
    }

    pub(super) fn draw(
        &mut self,
        die: &impl Die,
        entry: &mut Entry,
        count: usize,
        because: Option<&str>,
    ) -> Result<RolledDie, Halt> {
        let because = because.map(String::from);
        let (index, sides) = (self.rolled.dice.len(), die.sides());
        let Some(face) = self.faces.next(sides) else {
            let Entry { step, side, target, text, hint, .. } = entry.clone();
            let needed = Needed { count, sides, step, side, target, because, text, hint };
            let mut trail = std::mem::take(&mut self.rolled.trail);
            trail.extend((!entry.dice.is_empty()).then(|| entry.clone()));
            return Err(Halt::MoreDice { needed: Box::new(needed), trail });
        };
        if !(1..=sides).contains(&face) {
            return Err(Halt::NoSuchFace { index, face, sides });
        }
        self.rolled.dice.push(face);
        let Reading { word: result, failed, .. } = die.read(face.into());
        Ok(RolledDie { index, sides, face, result, failed, reroll_of: None, because })
    }
}
