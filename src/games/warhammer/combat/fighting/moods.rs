//! The tests that a unit takes as a round starts, for Fear and for fury.

use crate::engine::{Dice, Step};
use crate::games::rules::Changes;
use crate::games::warhammer::combat::Rolled;
use crate::games::warhammer::combat::morale::{Footing, LeadershipTest};
use crate::games::warhammer::terms::{Cause, Purpose, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Mood, Status, View};
use crate::input::Findings;

const BITS: usize = 3;

/// The mood of each unit in a combat, packed so that the solver's states stay small.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Moods(u32);

impl Moods {
    pub fn of(self, unit: usize) -> Mood {
        let [afraid, fury, rage] = [0, 1, 2].map(|bit| self.0 >> (unit * BITS + bit) & 1 == 1);
        Mood { afraid, fury, rage }
    }

    pub fn with(self, unit: usize, Mood { afraid, fury, rage }: Mood) -> Self {
        let bits = u32::from(afraid) | u32::from(fury) << 1 | u32::from(rage) << 2;
        Self(self.0 & !(7 << (unit * BITS)) | bits << (unit * BITS))
    }
}

pub struct MoodTests {
    /// With the places of the enemies that it fears.
    pub fear: Option<(LeadershipTest, Vec<usize>)>,
    /// With the rule that calls for it.
    fury: Option<(LeadershipTest, String)>,
    rages: bool,
}

impl MoodTests {
    /// `changes` are the unit's for the round, and `pairs` has it and each enemy that it touches.
    pub fn new(
        unit: &CheckedUnit,
        changes: &Changes,
        pairs: &[(View, View)],
        (feared, first_round): (Vec<usize>, bool),
        findings: &mut Findings,
    ) -> Self {
        let mut test = |purpose, cause| {
            unit.need_leadership(findings);
            LeadershipTest::new(unit, (purpose, Some(cause)), pairs, findings)
        };
        // Where Fear can stop a charge, a charger has passed its one test of the turn. A pursuer, who charges in a
        // later round, has taken none, and nor has a unit that moves at random.
        let Status { charged, counter_charged, .. } = unit.now.status;
        let is_random = unit.model.values.movement.is_some_and(|movement| movement.dice > 0);
        let has_declared = charged && !counter_charged && first_round && !is_random;
        let has_passed = unit.edition.fear.is_some_and(|fear| fear.stops_a_charge) && has_declared;
        let fear = (!feared.is_empty() && !has_passed).then(|| (test(Purpose::Fear, Cause::Fear), feared));
        let fury = changes.rule(Stat::TestsForFury).map(|rule| (test(Purpose::Leadership, Cause::Fury), rule.into()));
        Self {
            fear: fear.filter(|(test, _)| !test.changes.has(Stat::PassesTest)),
            fury,
            rages: changes.has(Stat::RagesOnADouble),
        }
    }

    /// Every mood that the tests can give.
    pub fn moods(&self) -> Vec<Mood> {
        let furies = [(false, false), (true, false), (true, true)];
        let furies = &furies[..if self.fury.is_some() { 2 + usize::from(self.rages) } else { 1 }];
        let fears = &[false, true][..1 + usize::from(self.fear.is_some())];
        fears.iter().flat_map(|&afraid| furies.iter().map(move |&(fury, rage)| Mood { afraid, fury, rage })).collect()
    }

    /// `is_daunted` is whether an enemy that it fears is now strong enough to call for the test.
    pub fn take(&self, footing: Footing, is_daunted: bool, dice: &mut Dice) -> Step<Mood> {
        let mut mood = Mood::default();
        if let Some((test, _)) = self.fear.as_ref().filter(|_| is_daunted) {
            mood.afraid = !test.take(footing, "fear_test", "The Fear test", dice)?;
        }
        if let Some((test, rule)) = &self.fury {
            let (target, subject) = (test.target(footing), format!("The test for {rule}"));
            let is_a_rage = |rolled: Rolled| self.rages && rolled.double && target.passes(rolled.total);
            (mood.fury, mood.rage) = test.take_reading(&target, "fury_test", &subject, is_a_rage, dice)?;
        }
        Ok(mood)
    }
}
