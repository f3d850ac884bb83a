//! A beaten unit's retreat, and the winner's move after it.

use crate::engine::{Dice, Entry, Reading, Step, Target};
use crate::games::Inches;
use crate::games::rules::Changes;
use crate::games::warhammer::combat::morale::{Footing, LeadershipTest};
use crate::games::warhammer::combat::{Rolled, TwoDice};
use crate::games::warhammer::edition::Keep;
use crate::games::warhammer::terms::{Cause, During, MoraleResult, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Condition, Occasion, Status};
use crate::input::Findings;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Chase {
    pub pursued: bool,
    pub loser_moved: i32,
    pub winner_moved: i32,
    pub caught: bool,
}

/// A winner, ready to pursue or to overrun.
pub struct Pursuer {
    side: &'static str,
    pub roll: TwoDice,
    pub changes: Changes,
    /// Its test to stay, if it would and may take one.
    restraint: Option<(LeadershipTest, Footing)>,
}

impl Pursuer {
    pub fn new(unit: &CheckedUnit, restrain: bool, findings: &mut Findings) -> Self {
        let changes = unit.view().changes(None, Occasion::new(During::Pursuit), findings);
        let restraint = (restrain && !changes.has(Stat::CannotRestrain)).then(|| {
            unit.need_leadership(findings);
            (LeadershipTest::caused_by(unit, Cause::Restraint, findings), Footing::of(unit, unit.now.lost))
        });
        Self { side: unit.side, roll: TwoDice::to_move(unit, &changes, Keep::Sum), changes, restraint }
    }

    /// Whether it stays where it is. Any unit can follow up, which is what `rolls` being false means.
    pub fn stays(&self, rolls: bool, dice: &mut Dice) -> Step<bool> {
        let (barred, forced) =
            (self.changes.rule(Stat::CannotCharge).filter(|_| rolls), self.changes.rule(Stat::CannotRestrain));
        let mut tell =
            |text: &str, rule: &str| dice.tell(|| Entry::new("restraint", self.side, format!("{text} ({rule})")));
        match (barred, forced, &self.restraint) {
            (Some(rule), ..) => tell("It cannot pursue", rule).map(|()| true),
            (None, Some(rule), _) => tell("It cannot restrain", rule).map(|()| false),
            (None, None, Some((test, footing))) => test.take(*footing, "restraint", "The test to stay", dice),
            (None, None, None) => Ok(false),
        }
    }
}

/// A loser, ready to retreat.
pub struct Retreat {
    side: &'static str,
    flight: TwoDice,
    /// The inches that it gives ground, in an edition that has that.
    gives_ground: Option<i32>,
}

impl Retreat {
    pub fn new(unit: &CheckedUnit, findings: &mut Findings) -> Self {
        let flight =
            TwoDice::to_move(unit, &unit.view().changes(None, Occasion::new(During::Flight), findings), Keep::Sum);
        Self { side: unit.side, flight, gives_ground: unit.edition.giving_ground.map(|rule| rule.inches) }
    }

    /// The winner's choice, the loser's move, and then the winner's.
    pub fn roll(&self, result: MoraleResult, winner: Option<&Pursuer>, dice: &mut Dice) -> Step<Chase> {
        let gives_ground = self.gives_ground.filter(|_| result == MoraleResult::GivesGround);
        let pursued = match winner {
            Some(winner) => !winner.stays(gives_ground.is_none(), dice)?,
            None => false,
        };
        let loser_moved = match (gives_ground, result) {
            (Some(inches), _) => dice
                .tell(|| Entry::new("give_ground", self.side, format!("It gives ground {inches}\"")))
                .map(|()| inches)?,
            (None, MoraleResult::FallsBack) => {
                let mut roll = self.flight.clone();
                roll.keep = Keep::Higher;
                roll.inches(dice, || Entry::new("fall_back", self.side, "It falls back"))?
            }
            (None, _) => self.flight.inches(dice, || Entry::new("flee", self.side, "It flees"))?,
        };
        let chase = Chase { pursued, loser_moved, ..Chase::default() };
        let Some(winner) = winner.filter(|_| pursued) else { return Ok(chase) };
        if gives_ground.is_some() {
            dice.tell(|| Entry::new("follow_up", winner.side, format!("It follows up {loser_moved}\"")))?;
            return Ok(Chase { caught: true, winner_moved: loser_moved, ..chase });
        }
        let target = Target::at_least("the loser's roll", loser_moved);
        let read = |Rolled { total, .. }| {
            let caught = target.passes(total);
            let winner_moved = if caught && !result.flees() { loser_moved } else { total };
            Reading::test(caught, "catches", "falls_short").with(Chase { caught, winner_moved, ..chase })
        };
        winner.roll.throw(dice, read, |_| None, || Entry::against("pursue", winner.side, "The pursuit needs", &target))
    }
}

impl Chase {
    pub fn loser_after(self, loser: &CheckedUnit, now: Condition, result: MoraleResult) -> Condition {
        match (result.flees(), self.caught) {
            (true, true) => loser.destroyed(now),
            (true, false) => loser.fled(now),
            (false, caught) => now.with(|status| Status { in_combat: caught, fleeing: false, ..status.disengaged() }),
        }
    }

    /// `notes_follow_up` is whether any of the winner's rules asks if it has followed up.
    pub fn winner_after(self, now: Condition, result: MoraleResult, notes_follow_up: bool) -> Condition {
        now.with(|status| match (result, self.caught) {
            (MoraleResult::FallsBack, true) => status.charged_home(Inches(self.winner_moved.into())),
            (MoraleResult::GivesGround, true) => {
                Status { in_combat: true, followed_up: notes_follow_up, ..status.disengaged() }
            }
            _ => status.disengaged(),
        })
    }
}
