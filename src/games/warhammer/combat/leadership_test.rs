//! The Leadership test, which break, panic and rally tests and the advanced reactions all use.

use super::two_dice::TwoDice;
use crate::engine::{Dice, Entry, Reading, Step, Target};
use crate::games::Inches;
use crate::games::warhammer::edition::{Keep, Third};
use crate::games::warhammer::terms::{Purpose, Rule};
use crate::games::warhammer::unit::CheckedUnit;

/// A test that is ready to be taken.
pub struct LeadershipTest {
    /// The Leadership with its modifiers, before the edition's cap.
    leadership: Target,
    pub roll: TwoDice,
    /// The rule that re-rolls a failure.
    pub reroll: Option<&'static str>,
    highest: i32,
    double_six_fails: bool,
    side: &'static str,
    /// Why something that the caller gave does not help.
    notes: Vec<&'static str>,
}

impl LeadershipTest {
    /// A test on the unit's best Leadership, with all the help that it has.
    pub fn new(unit: &CheckedUnit, purpose: Purpose) -> Self {
        let profile = &unit.profile;
        let general = profile.general.as_ref();
        let in_reach = general.filter(|one| !one.fleeing && in_range(unit, one.distance, one.large_target));
        let others = [
            ("champion's Leadership", profile.champion_leadership),
            ("general's Leadership", in_reach.map(|general| general.leadership)),
        ];
        let mut best = Target::at_most("Leadership", profile.leadership.unwrap_or(0));
        for (name, leadership) in others {
            if let Some(higher) = leadership.filter(|&leadership| leadership > best.value) {
                best = Target::at_most(name, higher);
            }
        }
        let mut test = Self::aided(unit, purpose, best);
        test.notes
            .extend((general.is_some() && in_reach.is_none()).then_some("The general is fleeing or out of range"));
        test
    }

    /// A test on `leadership`, with the unit's modifier, battle standard and Cold-blooded rule.
    pub fn aided(unit: &CheckedUnit, purpose: Purpose, leadership: Target) -> Self {
        let (profile, edition) = (&unit.profile, &unit.edition);
        let mut test = Self::unaided(unit, leadership.plus("modifier", profile.leadership_modifier.unwrap_or(0)));
        let bearer = profile.battle_standard_bearer.as_ref();
        let carried = profile.carries_battle_standard && !profile.fleeing && purpose != Purpose::Rally;
        let near = bearer.is_some_and(|one| !one.fleeing && in_range(unit, one.distance, one.large_target));
        match (profile.battle_standard || carried || near, edition.battle_standard_tests.contains(&purpose)) {
            (true, true) => test.reroll = Some("battle standard"),
            (true, false) => test.notes.push("A battle standard does not help in this test"),
            (false, _) if bearer.is_some() || profile.carries_battle_standard => {
                test.notes.push("The battle standard is fleeing or out of range");
            }
            (false, _) => {}
        }
        match (unit.rules.has(Rule::ColdBlooded), edition.cold_blooded_tests.contains(&purpose)) {
            (true, true) => test.roll.third = Some((Third::DropsHighest, Rule::ColdBlooded)),
            (true, false) => test.notes.push("Cold-blooded does not help in this test"),
            (false, _) => {}
        }
        test
    }

    /// A test on `leadership` and nothing else.
    pub fn unaided(unit: &CheckedUnit, leadership: Target) -> Self {
        Self {
            leadership,
            roll: TwoDice { keep: Keep::Sum, third: None },
            reroll: None,
            highest: unit.edition.highest_leadership,
            double_six_fails: unit.edition.double_six_fails,
            side: unit.side,
            notes: Vec::new(),
        }
    }

    /// Adds a modifier that applies before the cap.
    pub fn plus(self, source: &'static str, value: i32) -> Self {
        Self { leadership: self.leadership.plus(source, value), ..self }
    }

    /// The total to roll.
    pub fn target(&self) -> Target {
        self.target_less("", 0)
    }

    /// The total to roll, once `penalty` comes off the capped Leadership.
    pub fn target_less(&self, source: &'static str, penalty: i32) -> Target {
        let capped = self.leadership.clone().no_higher_than(self.highest, "as Leadership goes no higher");
        let target = capped.plus(source, -penalty).no_lower_than(2, "as a double 1 always passes");
        if self.double_six_fails { target.no_higher_than(11, "as a double 6 always fails") } else { target }
    }

    pub fn entry(&self, step: &'static str, subject: &str, target: &Target) -> Entry {
        let notes: String = self.notes.iter().map(|note| format!("{note}. ")).collect();
        Entry::against(step, self.side, format!("{notes}{subject} needs"), target)
    }

    pub fn take(&self, step: &'static str, subject: &str, dice: &mut Dice) -> Step<bool> {
        self.take_against(&self.target(), step, subject, dice)
    }

    pub fn take_against(&self, target: &Target, step: &'static str, subject: &str, dice: &mut Dice) -> Step<bool> {
        self.roll.throw(
            dice,
            |rolled| Reading::test(target.passes(rolled.total), "pass", "fail").with(target.passes(rolled.total)),
            |passed| self.reroll.filter(|_| !passed),
            || self.entry(step, subject, target),
        )
    }
}

fn in_range(unit: &CheckedUnit, distance: Option<Inches>, large_target: bool) -> bool {
    let range = if large_target { unit.edition.large_command_range } else { unit.edition.command_range };
    distance.is_none_or(|distance| distance.0 <= range.into())
}

/// A winner's test to restrain from pursuing or overrunning.
pub fn restrain(unit: &CheckedUnit, dice: &mut Dice) -> Step<bool> {
    LeadershipTest::new(unit, Purpose::Leadership).take("restraint", "The test to stay", dice)
}
