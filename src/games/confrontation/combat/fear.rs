//! The test of courage that an enemy with FEAR calls for.

use super::characteristic::Characteristic;
use super::characteristic_test::{Goal, Test, Total};
use crate::engine::{Dice, Entry, Step};
use crate::games::confrontation::fighter::Fighter;
use crate::input::{Findings, NoticeCode};

/// 0 for a fighter that frightens nobody.
fn fear_of(fighter: &Fighter) -> i32 {
    fighter.fear.unwrap_or(0)
}

/// The FEAR that counts among several enemies.
pub fn highest_fear<'a>(enemies: impl IntoIterator<Item = &'a Fighter>) -> i32 {
    enemies.into_iter().filter(|enemy| enemy.is_alive()).map(fear_of).max().unwrap_or(0)
}

/// What a fighter tests its courage with: its own FEAR if it has any.
pub fn courage(fighter: &Fighter, at: &str, findings: &mut Findings) -> Option<Characteristic> {
    if fear_of(fighter) == 0 {
        return findings.need(fighter.courage, at, "courage").map(|courage| Characteristic::plain("COU", courage));
    }
    if fighter.courage.is_some_and(|courage| courage > 0) {
        findings.notice(NoticeCode::NotApplied, "A fighter with `fear` tests that, so its `courage` is not read.");
    }
    Some(Characteristic::plain("FEAR", fear_of(fighter)))
}

/// A fighter that may have to test against FEAR.
pub struct Morale {
    pub who: String,
    pub fighter: Fighter,
    /// Absent if none of its enemies can frighten it.
    courage: Option<Characteristic>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TestResult {
    pub total: Total,
    pub passed: bool,
}

impl Morale {
    /// `worst` is the highest FEAR that it may meet. It needs `courage` only if that calls for a test.
    pub fn check(fighter: &Fighter, who: String, worst: i32, at: &str, findings: &mut Findings) -> Self {
        let tests = fighter.is_alive() && exemption(fighter, worst).is_none();
        Self { who, fighter: fighter.clone(), courage: tests.then(|| courage(fighter, at, findings)).flatten() }
    }

    /// Tests against `fear`, or says why there is no test.
    pub fn test_fear(&self, fear: i32, side: &'static str, dice: &mut Dice) -> Step<Option<TestResult>> {
        let who = &self.who;
        let (None, Some(characteristic)) = (exemption(&self.fighter, fear), self.courage) else {
            let why = exemption(&self.fighter, fear).unwrap_or("it is out of play");
            return self.skip_test(fear, why, side, dice).map(|()| None);
        };
        dice.relies_on("fear");
        let test = Test { step: "fear", side, who, characteristic, dice: 1, goal: Goal::Difficulty(fear) };
        let total = test.roll(dice)?;
        let passed = test.passes(total);
        dice.tell(|| Entry::new("fear_result", side, self.result(fear, passed)))?;
        Ok(Some(TestResult { total, passed }))
    }

    /// Writes in the trail `why` it takes no test against `fear`.
    pub fn skip_test(&self, fear: i32, why: &str, side: &'static str, dice: &mut Dice) -> Step<()> {
        dice.relies_on("fear");
        dice.tell(|| {
            let against = if fear > 0 { format!(" against FEAR {fear}") } else { String::new() };
            Entry::new("no_fear_test", side, format!("{} takes no test{against}: {why}", self.who))
        })
    }

    pub fn result(&self, fear: i32, passed: bool) -> String {
        if passed {
            format!("{} holds, and ignores FEAR {fear} and lower for the rest of the game", self.who)
        } else {
            format!("{} is routed by FEAR {fear}", self.who)
        }
    }

    /// The fighter after meeting `fear`: either `routed`, or immune to that much FEAR from now on.
    pub fn after(&self, fear: i32, routed: bool) -> Fighter {
        let mut fighter = self.fighter.clone();
        if routed {
            fighter.routed = true;
        } else if exemption(&fighter, fear).is_none() {
            fighter.fear_overcome = fear;
        }
        fighter
    }
}

fn exemption(fighter: &Fighter, fear: i32) -> Option<&'static str> {
    let reasons = [
        (fear == 0, "no enemy has FEAR"),
        (fighter.routed, "it is already routed"),
        (fear <= fear_of(fighter), "its own FEAR is as high"),
        (fear <= fighter.fear_overcome, "it has overcome one as high"),
    ];
    reasons.into_iter().find_map(|(applies, why)| applies.then_some(why))
}
