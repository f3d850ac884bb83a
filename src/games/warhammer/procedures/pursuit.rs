//! A beaten or panicked unit retreats, and a winner may go after it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, Target};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer::combat::{Refusal, Rolled, TwoDice, restrain};
use crate::games::warhammer::edition::{Edition, Keep};
use crate::games::warhammer::terms::MoraleResult;
use crate::games::warhammer::unit::{CheckedUnit, Unit};
use crate::games::{Definition, Inches, Side};
use crate::input::{Findings, NoticeCode};

const PURSUED: Field<bool> = Field::scalar("pursued", "Whether the winner pursues or follows up.");
const LOSER_MOVED: Field<i32> = Field::scalar("loser_moved", "The inches that the loser retreats.");
const WINNER_MOVED: Field<i32> =
    Field::scalar("winner_moved", "The inches that the winner moves. It stops at a unit that stays on the table.");
const CAUGHT: Field<bool> = Field::scalar("caught", "Whether the winner reaches the loser.");
const DESTROYED: Field<bool> = Field::scalar("destroyed", "Whether the loser is caught as it flees.");
const LOSER_AFTER: Field<Unit> = Field::object("loser_after", "The loser as it now stands.");
const WINNER_AFTER: Field<Unit> = Field::object("winner_after", "The winner, if there is one.").optional();

#[derive(Deserialize, Serialize, ToSchema)]
pub struct PursuitInput {
    loser: Unit,
    /// Leave it out where nobody can pursue, as after a panic or a failed rally.
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<Unit>,
    /// The `result` of the clash or the morale check.
    #[schema(default = "breaks")]
    result: MoraleResult,
    /// Whether the winner tries to stay. It then needs `leadership`.
    #[schema(default = false)]
    restrain: bool,
}

pub struct Pursuit {
    loser: CheckedUnit,
    winner: Option<CheckedUnit>,
    result: MoraleResult,
    restrain: bool,
    refusals: Vec<Refusal>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Chase {
    pursued: bool,
    loser_moved: i32,
    winner_moved: i32,
    caught: bool,
}

impl Definition for Pursuit {
    type Charts = Edition;
    type Input = PursuitInput;

    const NAME: &str = "pursuit";
    const SUMMARY: &str = "A unit flees or falls back, and the winner may pursue it";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        PURSUED.column,
        LOSER_MOVED.column,
        WINNER_MOVED.column,
        CAUGHT.column,
        DESTROYED.column,
        LOSER_AFTER.column,
        WINNER_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("winner"), Side::opposing("loser")];
    const HEADLINE: &[&str] = &["caught", "destroyed"];

    fn example() -> Value {
        json!({"loser": {"models": 14}, "winner": {"swiftstride": true}})
    }

    fn check(input: &mut PursuitInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        use MoraleResult::{Breaks, FallsBack, Flees, GivesGround};
        let loser = input.loser.check("loser", "/input/loser", edition, findings);
        let winner = input.winner.as_mut().map(|winner| winner.check("winner", "/input/winner", edition, findings));
        match &winner {
            Some(winner) if input.restrain => winner.need_leadership(findings),
            None if input.restrain => findings.notice(NoticeCode::NotApplied, "`restrain` needs a `winner`."),
            _ => {}
        }
        let orderly = matches!(input.result, FallsBack | GivesGround);
        let refusals = among([
            (
                [Some(&input.loser), input.winner.as_ref()].into_iter().flatten().any(Unit::is_destroyed),
                Refusal::Destroyed,
            ),
            (input.winner.as_ref().is_some_and(|winner| winner.fleeing), Refusal::Fleeing),
            (!orderly && !matches!(input.result, Breaks | Flees), Refusal::NoRetreat),
            (orderly && edition.giving_ground.is_none(), Refusal::NotInRuleset),
        ]);
        Some(Self { loser, winner, result: input.result, restrain: input.restrain, refusals })
    }
}

impl Pursuit {
    fn flees(&self) -> bool {
        matches!(self.result, MoraleResult::Breaks | MoraleResult::Flees)
    }

    fn pursues(&self, dice: &mut Dice) -> Step<bool> {
        match &self.winner {
            Some(winner) if self.restrain => Ok(!restrain(winner, dice)?),
            winner => Ok(winner.is_some()),
        }
    }

    fn retreat(&self, dice: &mut Dice) -> Step<i32> {
        let loser = &self.loser;
        match (self.result, loser.edition.giving_ground) {
            (MoraleResult::GivesGround, Some(rule)) => {
                dice.tell(|| Entry::new("give_ground", loser.side, format!("It gives ground {}\"", rule.inches)))?;
                Ok(rule.inches)
            }
            (MoraleResult::FallsBack, _) => TwoDice::to_move(loser, Keep::Higher)
                .inches(dice, || Entry::new("fall_back", loser.side, "It falls back")),
            _ => TwoDice::to_move(loser, Keep::Sum).inches(dice, || Entry::new("flee", loser.side, "It flees")),
        }
    }

    fn chase(&self, chase: Chase, dice: &mut Dice) -> Step<Chase> {
        let Some(winner) = self.winner.as_ref().filter(|_| chase.pursued) else { return Ok(chase) };
        if self.result == MoraleResult::GivesGround {
            dice.tell(|| Entry::new("follow_up", winner.side, format!("It follows up {}\"", chase.loser_moved)))?;
            return Ok(Chase { caught: true, winner_moved: chase.loser_moved, ..chase });
        }
        let target = Target::at_least("the loser's roll", chase.loser_moved);
        let read = |Rolled { total, .. }| {
            let caught = target.passes(total);
            let winner_moved = if caught && !self.flees() { chase.loser_moved } else { total };
            Reading::test(caught, "catches", "falls_short").with(Chase { caught, winner_moved, ..chase })
        };
        let describe = || Entry::against("pursue", winner.side, "The pursuit needs", &target);
        TwoDice::to_move(winner, Keep::Sum).throw(dice, read, |_| None, describe)
    }

    fn loser_after(&self, chase: &Chase) -> Unit {
        let loser = &self.loser.profile;
        match (self.flees(), chase.caught) {
            _ if !self.refusals.is_empty() => loser.clone(),
            (true, true) => loser.destroyed(),
            (true, false) => loser.fled(),
            (false, caught) => Unit { in_combat: caught, fleeing: false, ..loser.disengaged() },
        }
    }

    fn winner_after(&self, winner: &Unit, chase: &Chase) -> Unit {
        match (self.result, chase.caught) {
            _ if !self.refusals.is_empty() => winner.clone(),
            (MoraleResult::FallsBack, true) => winner.charged_home(Inches(chase.winner_moved.into())),
            (MoraleResult::GivesGround, true) => Unit { in_combat: true, ..winner.disengaged() },
            _ => winner.disengaged(),
        }
    }

    fn summary(&self, chase: &Chase) -> String {
        let (does, caught) = match self.result {
            _ if !self.refusals.is_empty() => return refusal(&self.refusals),
            MoraleResult::GivesGround => ("gives ground", "the winner follows up"),
            MoraleResult::FallsBack => ("falls back", "it is caught, and the winner counts as charging next turn"),
            _ => ("flees", "it is caught and destroyed"),
        };
        let end = match chase.pursued {
            _ if self.winner.is_none() => String::new(),
            false => "; the winner stays".into(),
            true if chase.caught => format!("; {caught}"),
            true => format!("; the winner pursues {}\" and falls short", chase.winner_moved),
        };
        format!("The loser {does} {}\"{end}", chase.loser_moved)
    }
}

impl Procedure for Pursuit {
    fn run(&self, flow: Flow<()>) {
        let mut flow = judge(flow, self.loser.side, &self.refusals).map(|()| Chase::default());
        if self.refusals.is_empty() {
            flow = flow
                .step(|&chase, dice| Ok(Chase { pursued: self.pursues(dice)?, ..chase }))
                .step(|&chase, dice| Ok(Chase { loser_moved: self.retreat(dice)?, ..chase }))
                .step(|&chase, dice| self.chase(chase, dice));
        }
        flow.report(PURSUED, |chase| chase.pursued)
            .report(LOSER_MOVED, |chase| chase.loser_moved)
            .report(WINNER_MOVED, |chase| chase.winner_moved)
            .report(CAUGHT, |chase| chase.caught)
            .report(DESTROYED, |chase| chase.caught && self.flees())
            .show(LOSER_AFTER, |chase| self.loser_after(chase))
            .show(WINNER_AFTER, |chase| self.winner.as_ref().map(|winner| self.winner_after(&winner.profile, chase)))
            .summarise(|chase, _| self.summary(chase));
    }
}
