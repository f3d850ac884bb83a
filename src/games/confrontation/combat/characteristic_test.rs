//! The test behind every roll but damage: a d6 plus a characteristic, where a 1 fails and a 6 may be rolled on.

use super::characteristic::Characteristic;
use crate::engine::{Dice, Entry, Flow, Reading, Step, Tally, Target, d};
use crate::games::confrontation::charts::Charts;
use crate::games::confrontation::fighter::Fighter;
use crate::words::count;

/// `None` is an outright failure, which ranks below any total.
pub type Total = Option<i32>;

#[derive(Clone, Copy)]
pub enum Goal {
    /// A 6 is rolled on for as long as the total is short of this.
    Difficulty(i32),
    /// No difficulty: a 6 is rolled on up to `limit` times. `chosen` says that the limit is the player's, not the
    /// ruleset's default.
    Highest { limit: i32, chosen: bool },
}

impl Goal {
    pub fn highest(fighter: &Fighter, charts: &Charts) -> Self {
        let choice = fighter.tactics.sixes_rolled_on;
        Self::Highest { limit: choice.unwrap_or(charts.sixes_rolled_on), chosen: choice.is_some() }
    }
}

#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub step: &'static str,
    pub side: &'static str,
    pub who: &'a str,
    pub characteristic: Characteristic,
    pub dice: i32,
    pub goal: Goal,
}

/// The highest face of a pool, and how many 6s it has.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Best {
    face: i32,
    sixes: i32,
}

impl Tally<i32> for Best {
    fn add(self, die: &Reading<i32>) -> Self {
        Self { face: self.face.max(die.value), sixes: self.sixes + i32::from(die.value == 6) }
    }
}

impl Test<'_> {
    pub fn passes(&self, total: Total) -> bool {
        match self.goal {
            Goal::Difficulty(difficulty) => total >= Some(difficulty),
            Goal::Highest { .. } => total.is_some(),
        }
    }

    pub fn roll(&self, dice: &mut Dice) -> Step<Total> {
        self.characteristic.rely(dice);
        let (mut total, mut pool, mut rolled_on) = (self.characteristic.value(), self.dice, 0);
        loop {
            let six_goes_on = match self.goal {
                Goal::Difficulty(difficulty) => total + 6 < difficulty,
                Goal::Highest { limit, .. } => rolled_on < limit,
            };
            let die = d(6, move |face| self.read(total, face, six_goes_on).with(face));
            let best = dice.pool(&die, pool, Best::default(), || self.entry(total, pool, rolled_on > 0))?;
            if best.face == 1 {
                dice.conclude(|_| format!("{}, an outright failure", if pool == 1 { "a 1" } else { "all 1s" }));
                return Ok(None);
            }
            if let (6, Goal::Highest { chosen: false, .. }) = (best.face, self.goal) {
                dice.relies_on("sixes_rolled_on");
            }
            let goes_on = best.face == 6 && six_goes_on;
            dice.conclude(|_| {
                let verdict = match self.goal {
                    _ if goes_on => " so far",
                    Goal::Difficulty(_) if self.passes(Some(total + best.face)) => ", a pass",
                    Goal::Difficulty(_) => ", a failure",
                    Goal::Highest { .. } => "",
                };
                let die = if pool == 1 { "die" } else { "best die" };
                format!("{total} + {die} {} = {}{verdict}", best.face, total + best.face)
            });
            total += best.face;
            if !goes_on {
                return Ok(Some(total));
            }
            (pool, rolled_on) = (best.sixes, rolled_on + 1);
        }
    }

    fn read(&self, total: i32, face: i32, six_goes_on: bool) -> Reading {
        match (face, self.goal) {
            (1, _) => Reading::failure("fails"),
            (_, Goal::Highest { .. }) => Reading::new(if face == 6 && six_goes_on { "rolls_on" } else { "scores" }, 1),
            (6, _) if six_goes_on => Reading::new("rolls_on", 0),
            _ => Reading::test(self.passes(Some(total + face)), "passes", "short"),
        }
    }

    fn entry(&self, total: i32, pool: i32, rolling_on: bool) -> Entry {
        let Self { who, characteristic, .. } = self;
        let text = match self.goal {
            _ if rolling_on && pool == 1 => format!("{who} rolls on after the 6"),
            _ if rolling_on => format!("{who} rolls on after {pool} sixes, and keeps one"),
            Goal::Highest { .. } => format!("{who} rolls {characteristic}"),
            Goal::Difficulty(difficulty) if pool == 1 => {
                format!("{who} tests {characteristic} at difficulty {difficulty}")
            }
            Goal::Difficulty(difficulty) => {
                format!("{who} tests {characteristic} at difficulty {difficulty} with {}", count(pool, "die"))
            }
        };
        let target = match self.goal {
            Goal::Highest { .. } => None,
            Goal::Difficulty(difficulty) if rolling_on => {
                Some(Target::at_least("difficulty", difficulty).plus("total so far", -total))
            }
            Goal::Difficulty(difficulty) => Some(characteristic.target(difficulty)),
        };
        let target = target.map(|target| target.no_lower_than(2, "a 1 always fails"));
        Entry { target, ..Entry::new(self.step, self.side, text) }
    }
}

/// Rolls both tests until their totals differ, and gives the last pair.
pub fn opposed<'r, 'a>(flow: Flow<'r, 'a, ()>, tests: [Test; 2]) -> Flow<'r, 'a, [Total; 2]> {
    let tied = |totals: &[Total; 2]| totals[0] == totals[1];
    let start = flow.step(|(), dice| {
        dice.relies_on("opposed_test");
        Ok([None; 2])
    });
    start.repeat(tied, |flow| {
        let roll = |side: usize, flow: Flow<'r, 'a, ()>| flow.step(|(), dice| tests[side].roll(dice));
        flow.map(|_| ())
            .call(|()| 0, |&side, flow| roll(side, flow), |(), &total| total)
            .call(|_| 1, |&side, flow| roll(side, flow), |&first, &second| [first, second])
            .tell(|totals| {
                let [first, second] = [0, 1].map(|side| match totals[side] {
                    Some(total) => format!("{} has {total}", tests[side].who),
                    None => format!("{} fails", tests[side].who),
                });
                let won = tests[winner(totals)];
                let verdict = if tied(totals) { "both roll again".into() } else { format!("{} wins", won.who) };
                let side = if tied(totals) { tests[0].side } else { won.side };
                Entry::new("opposed_test", side, format!("{first} and {second}, so {verdict}"))
            })
    })
}

pub fn winner(totals: &[Total; 2]) -> usize {
    usize::from(totals[1] > totals[0])
}
