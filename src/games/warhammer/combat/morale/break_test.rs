//! The test that the loser of a combat takes.

use super::instability::{Instability, crumbled};
use super::leadership_test::{Footing, LeadershipTest};
use crate::engine::{Dice, Entry, Reading, Step};
use crate::games::warhammer::combat::Rolled;
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{BreakReroll, MoraleResult, Purpose, Stance, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Condition, Lost, Status, View};
use crate::input::Findings;
use crate::words::{count, spaced};

const STEP: &str = "break_test";

/// All that a break test needs to know of the lost combat.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Defeat {
    pub lost_by: i32,
    pub steadfast: bool,
    pub overwhelmed: bool,
    pub footing: Footing,
    /// It may be left out for a unit that no defeat can wound, if nothing reads the verdict's.
    pub lost: Lost,
}

/// What becomes of a unit at the end of a round.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Verdict {
    pub result: MoraleResult,
    pub lost: Lost,
    /// Whether it has used its Shieldwall.
    pub walled: bool,
}

/// What the loser and the winners have left: ranks where units can be steadfast, else Unit Strength.
#[derive(Clone, Copy)]
pub struct Remaining {
    pub loser: i32,
    pub winner: i32,
}

impl Remaining {
    /// What `unit` has left after `lost`.
    pub fn of(unit: &CheckedUnit, lost: Lost) -> i32 {
        match unit.edition.giving_ground {
            Some(_) => unit.unit_strength(lost),
            None if unit.has_stance(Stance::SquareFailed) => 0,
            None => unit.formation_after(lost).ranks(&unit.troops),
        }
    }

    pub fn defeat(self, lost_by: i32, edition: &Edition) -> Defeat {
        let steadfast = edition.giving_ground.is_none() && self.loser > self.winner;
        let overwhelmed = edition.giving_ground.is_some_and(|rule| self.winner > rule.overwhelming_odds * self.loser);
        Defeat { lost_by, steadfast, overwhelmed, ..Defeat::default() }
    }

    pub fn entry(self, loser: &CheckedUnit) -> Entry {
        let Defeat { steadfast, overwhelmed, .. } = self.defeat(0, &loser.edition);
        let not = |is: bool| if is { "" } else { "not " };
        if loser.edition.giving_ground.is_some() {
            let text = format!("Unit Strength {} against {}: {}overwhelmed", self.loser, self.winner, not(overwhelmed));
            return Entry::new("overwhelmed", loser.side, text);
        }
        let text = format!("{} against {}: {}steadfast", count(self.loser, "rank"), self.winner, not(steadfast));
        Entry::new("steadfast", loser.side, text)
    }
}

pub struct BreakTest {
    pub test: LeadershipTest,
    instability: Option<Instability>,
}

impl BreakTest {
    /// `pairs` has the unit and an enemy for each enemy in the combat, if they are known.
    pub fn new(unit: &CheckedUnit, pairs: &[(View, View)], findings: &mut Findings) -> Self {
        let test = LeadershipTest::new(unit, (Purpose::Break, None), pairs, findings);
        Self { instability: Instability::of(unit, &test.changes, findings), test }
    }

    /// Whether a defeat can cost the unit more Wounds.
    pub fn can_wound(&self) -> bool {
        self.instability.is_some() || self.test.changes.has(Stat::DestroyedIfBroken)
    }

    pub fn take(&self, unit: &CheckedUnit, defeat: Defeat, dice: &mut Dice) -> Step<Verdict> {
        let mut verdict = Verdict { lost: defeat.lost, ..Verdict::default() };
        if let Some(instability) = &self.instability {
            verdict.lost = crumbled(unit, defeat.lost, instability.roll(unit, defeat.lost_by, defeat.footing, dice)?);
            if unit.models(verdict.lost) == 0 && unit.profile.models.is_some() {
                return Ok(Verdict { result: MoraleResult::WipedOut, ..verdict });
            }
        }
        verdict.result = self.roll(unit, defeat, dice)?;
        if let Some(rule) =
            self.test.changes.rule(Stat::DestroyedIfBroken).filter(|_| verdict.result == MoraleResult::Breaks)
        {
            dice.tell(|| Entry::new(STEP, unit.side, format!("{rule}: it is destroyed as it breaks")))?;
            verdict.lost = unit.everything();
        }
        if let Some(rule) =
            self.test.changes.rule(Stat::Shieldwall).filter(|_| verdict.result == MoraleResult::FallsBack)
        {
            dice.tell(|| Entry::new(STEP, unit.side, format!("{rule}: it gives ground in place of falling back")))?;
            (verdict.result, verdict.walled) = (MoraleResult::GivesGround, true);
        }
        Ok(verdict)
    }

    fn roll(&self, unit: &CheckedUnit, defeat: Defeat, dice: &mut Dice) -> Step<MoraleResult> {
        use MoraleResult::{Breaks, FallsBack, GivesGround, Holds};
        let (test, profile, gives_ground) = (&self.test, &unit.profile, unit.edition.giving_ground.is_some());
        let best = if gives_ground { GivesGround } else { Holds };
        let stubborn = test.changes.has(Stat::Stubborn);
        if let Some(rule) = test.changes.rule(Stat::Unbreakable).or(test.changes.rule(Stat::PassesTest)) {
            dice.tell(|| Entry::new(STEP, unit.side, format!("{rule}: no dice are rolled")))?;
            return Ok(best);
        }
        if gives_ground && stubborn && !unit.now.status.stubborn_used && !profile.declines_stubborn {
            dice.tell(|| Entry::new(STEP, unit.side, "Stubborn: it falls back in place of its first break test"))?;
            return Ok(FallsBack);
        }

        let steadfast = !gives_ground && (defeat.steadfast || stubborn);
        let target =
            test.target_less(defeat.footing, "for losing the combat", if steadfast { 0 } else { defeat.lost_by });
        let natural = (gives_ground && !defeat.overwhelmed).then(|| test.target(defeat.footing));
        let read = |Rolled { total, .. }| {
            let result = match &natural {
                _ if target.passes(total) => best,
                Some(natural) if natural.passes(total) => FallsBack,
                _ => Breaks,
            };
            Reading::judged(result.into(), result != Breaks).with(result)
        };
        let reroll = test.reroll_on(defeat.footing);
        if reroll.is_some() && profile.break_reroll.is_none() {
            dice.relies_on("break_reroll");
        }
        let choice = profile.break_reroll.unwrap_or(unit.edition.break_reroll);
        let again = |result: &MoraleResult| {
            let wanted = matches!(
                (choice, result),
                (BreakReroll::FallsBack, FallsBack | Breaks) | (BreakReroll::Breaks, Breaks)
            );
            reroll.filter(|_| wanted)
        };
        test.roll.throw(dice, read, again, || {
            let subject = match &natural {
                Some(natural) => format!("The break test falls back on {natural}; to give ground it"),
                None if gives_ground => "Overwhelmed, it cannot fall back; to give ground the break test".into(),
                None if stubborn => "Stubborn, so steadfast: the break test".into(),
                None if steadfast => "Steadfast: the break test".into(),
                None => "The break test".into(),
            };
            test.entry(STEP, &subject, &target)
        })
    }

    /// The condition that a verdict leaves the unit in, which was `now` before its test.
    pub fn after(&self, unit: &CheckedUnit, now: Condition, verdict: Verdict) -> Condition {
        let changes = &self.test.changes;
        let stubborn_used =
            now.status.stubborn_used || (unit.edition.giving_ground.is_some() && changes.has(Stat::Stubborn));
        let status = unit.spend(Status { stubborn_used, frenzied: false, ..now.status }, Stat::LostOnDefeat);
        let status = if verdict.walled { unit.spend(status, Stat::Shieldwall) } else { status };
        let now = Condition { status, ..now };
        let now =
            if self.instability.is_some() && unit.profile.models.is_some() { now.wounded(verdict.lost) } else { now };
        match verdict.result {
            MoraleResult::WipedOut => unit.destroyed(now),
            MoraleResult::Breaks if changes.has(Stat::DestroyedIfBroken) => unit.destroyed(now),
            MoraleResult::Breaks => unit.fled(now),
            MoraleResult::FallsBack => now.with(Status::disengaged),
            _ => now,
        }
    }
}

/// The result in words, to follow "the unit".
pub fn result_words(result: MoraleResult, edition: &Edition) -> String {
    match result {
        MoraleResult::GivesGround => format!("gives ground {}\"", edition.giving_ground.map_or(0, |rule| rule.inches)),
        MoraleResult::FallsBack => "falls back in good order".into(),
        MoraleResult::Breaks => "breaks and flees".into(),
        MoraleResult::WipedOut => "is wiped out".into(),
        other => spaced(other),
    }
}
