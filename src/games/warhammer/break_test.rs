//! The test that the loser of a combat takes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::checked::Checked;
use super::edition::Edition;
use super::leadership::{MoraleResult, Purpose, Test};
use super::reaction::Stance;
use super::roll::Thrown;
use super::rule_table::Rule;
use super::troops::Block;
use super::unit::Unit;
use crate::engine::{Dice, Entry, Reading, Step};
use crate::words::{count, spaced};

const STEP: &str = "break_test";

/// The best result that a battle standard re-rolls.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BreakReroll {
    Never,
    Breaks,
    FallsBack,
}

/// All that the test reads of the combat.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Defeat {
    pub lost_by: i32,
    pub steadfast: bool,
    pub overwhelmed: bool,
}

/// What the loser and the winners have left: ranks where units can be steadfast, else Unit Strength.
#[derive(Clone, Copy)]
pub struct Weight {
    pub loser: i32,
    pub winner: i32,
}

impl Weight {
    /// The weight of `unit` as it stands in `block`.
    pub fn of(unit: &Checked, block: Block) -> i32 {
        match unit.edition.giving_ground {
            Some(_) => unit.unit_strength(block.models),
            None if unit.stands(Stance::SquareFailed) => 0,
            None => block.ranks(&unit.troops),
        }
    }

    pub fn defeat(self, lost_by: i32, edition: &Edition) -> Defeat {
        let steadfast = edition.giving_ground.is_none() && self.loser > self.winner;
        let overwhelmed = edition.giving_ground.is_some_and(|rule| self.winner > rule.overwhelming_odds * self.loser);
        Defeat { lost_by, steadfast, overwhelmed }
    }

    pub fn entry(self, loser: &Checked) -> Entry {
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

pub fn take(unit: &Checked, defeat: Defeat, dice: &mut Dice) -> Step<MoraleResult> {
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

    let test = Test::new(unit, Purpose::Break);
    let steadfast = !gives_ground && (defeat.steadfast || stubborn);
    let target = test.target_less("for losing the combat", if steadfast { 0 } else { defeat.lost_by });
    let natural = Some(test.target()).filter(|_| gives_ground && !defeat.overwhelmed);
    let read = |Thrown { total, .. }| {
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

/// `profile` once its unit has had this result.
pub fn after(unit: &Checked, profile: Unit, result: MoraleResult) -> Unit {
    let spent = unit.edition.giving_ground.is_some() && unit.rules.has(Rule::Stubborn);
    let profile = Unit { stubborn_used: profile.stubborn_used || spent, ..profile };
    match result {
        MoraleResult::Breaks => profile.fled(),
        MoraleResult::FallsBack => profile.disengaged(),
        _ => profile,
    }
}

/// What a unit does, to follow "it".
pub fn words(result: MoraleResult, edition: &Edition) -> String {
    match result {
        MoraleResult::GivesGround => format!("gives ground {}\"", edition.giving_ground.map_or(0, |rule| rule.inches)),
        MoraleResult::FallsBack => "falls back in good order".into(),
        MoraleResult::Breaks => "breaks and flees".into(),
        MoraleResult::WipedOut => "is wiped out".into(),
        other => spaced(other),
    }
}
