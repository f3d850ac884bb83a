//! The test that the loser of a combat takes.

use super::leadership_test::LeadershipTest;
use super::two_dice::Rolled;
use crate::engine::{Dice, Entry, Reading, Step};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{BreakReroll, MoraleResult, Purpose, Rule, Stance};
use crate::games::warhammer::unit::{CheckedUnit, Formation, Unit};
use crate::words::{count, spaced};

const STEP: &str = "break_test";

/// All that a break test needs to know of the lost combat.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Defeat {
    pub lost_by: i32,
    pub steadfast: bool,
    pub overwhelmed: bool,
}

/// What the loser and the winners have left: ranks where units can be steadfast, else Unit Strength.
#[derive(Clone, Copy)]
pub struct Remaining {
    pub loser: i32,
    pub winner: i32,
}

impl Remaining {
    /// What `unit` has left when it stands in `formation`.
    pub fn of(unit: &CheckedUnit, formation: Formation) -> i32 {
        match unit.edition.giving_ground {
            Some(_) => unit.unit_strength(formation.models),
            None if unit.has_stance(Stance::SquareFailed) => 0,
            None => formation.ranks(&unit.troops),
        }
    }

    pub fn defeat(self, lost_by: i32, edition: &Edition) -> Defeat {
        let steadfast = edition.giving_ground.is_none() && self.loser > self.winner;
        let overwhelmed = edition.giving_ground.is_some_and(|rule| self.winner > rule.overwhelming_odds * self.loser);
        Defeat { lost_by, steadfast, overwhelmed }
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

pub fn take(unit: &CheckedUnit, defeat: Defeat, dice: &mut Dice) -> Step<MoraleResult> {
    use MoraleResult::{Breaks, FallsBack, GivesGround, Holds};
    let (profile, gives_ground) = (&unit.profile, unit.edition.giving_ground.is_some());
    let best = if gives_ground { GivesGround } else { Holds };
    let stubborn = unit.rules.has(Rule::Stubborn);
    if unit.rules.has(Rule::Unbreakable) {
        dice.tell(|| Entry::new(STEP, unit.side, "Unbreakable: no dice are rolled"))?;
        return Ok(best);
    }
    if gives_ground && stubborn && !profile.stubborn_used && !profile.declines_stubborn {
        dice.tell(|| Entry::new(STEP, unit.side, "Stubborn: it falls back in place of its first break test"))?;
        return Ok(FallsBack);
    }

    let test = LeadershipTest::new(unit, Purpose::Break);
    let steadfast = !gives_ground && (defeat.steadfast || stubborn);
    let target = test.target_less("for losing the combat", if steadfast { 0 } else { defeat.lost_by });
    let natural = Some(test.target()).filter(|_| gives_ground && !defeat.overwhelmed);
    let read = |Rolled { total, .. }| {
        let result = match &natural {
            _ if target.passes(total) => best,
            Some(natural) if natural.passes(total) => FallsBack,
            _ => Breaks,
        };
        Reading::new(result.into(), (result != Breaks).into()).with(result)
    };
    if test.reroll.is_some() && profile.break_reroll.is_none() {
        dice.relies_on("break_reroll");
    }
    let choice = profile.break_reroll.unwrap_or(unit.edition.break_reroll);
    let again = |result: &MoraleResult| {
        let wanted =
            matches!((choice, result), (BreakReroll::FallsBack, FallsBack | Breaks) | (BreakReroll::Breaks, Breaks));
        test.reroll.filter(|_| wanted)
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

/// Applies the result of the test that `unit` took to `profile`, its state after the fight.
pub fn after(unit: &CheckedUnit, profile: Unit, result: MoraleResult) -> Unit {
    let spent = unit.edition.giving_ground.is_some() && unit.rules.has(Rule::Stubborn);
    let profile = Unit { stubborn_used: profile.stubborn_used || spent, ..profile };
    match result {
        MoraleResult::Breaks => profile.fled(),
        MoraleResult::FallsBack => profile.disengaged(),
        _ => profile,
    }
}

/// The result in words, to follow "the unit".
pub fn words(result: MoraleResult, edition: &Edition) -> String {
    match result {
        MoraleResult::GivesGround => format!("gives ground {}\"", edition.giving_ground.map_or(0, |rule| rule.inches)),
        MoraleResult::FallsBack => "falls back in good order".into(),
        MoraleResult::Breaks => "breaks and flees".into(),
        MoraleResult::WipedOut => "is wiped out".into(),
        other => spaced(other),
    }
}
