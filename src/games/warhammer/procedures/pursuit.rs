//! A beaten or panicked unit retreats, and a winner may go after it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Field, Flow, Procedure};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer::combat::Refusal;
use crate::games::warhammer::combat::charges::{Chase, Pursuer, Retreat};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{MoraleResult, UnitFact};
use crate::games::warhammer::unit::{CheckedUnit, LAYOUTS, Unit};
use crate::games::{Definition, Side};
use crate::input::{Findings, Layout, NoticeCode};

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
    retreat: Retreat,
    winner: Option<(CheckedUnit, Pursuer)>,
    result: MoraleResult,
    refusals: Vec<Refusal>,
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
    const LAYOUTS: &[Layout] = &LAYOUTS;

    fn example() -> Value {
        json!({"loser": {"models": 14}, "winner": {"swiftstride": true}})
    }

    fn check(input: &mut PursuitInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        use MoraleResult::{Breaks, FallsBack, Flees, GivesGround};
        let loser = input.loser.check("loser", "/input/loser", edition, findings);
        let winner = input.winner.as_mut().map(|winner| winner.check("winner", "/input/winner", edition, findings));
        let pursuer = winner.as_ref().map(|winner| Pursuer::new(winner, input.restrain, findings));
        if input.restrain && winner.is_none() {
            findings.notice(NoticeCode::NotApplied, "`restrain` needs a `winner`.");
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
        Some(Self {
            retreat: Retreat::new(&loser, findings),
            loser,
            winner: winner.zip(pursuer),
            result: input.result,
            refusals,
        })
    }
}

impl Pursuit {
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
        let (allowed, loser, result) = (self.refusals.is_empty(), &self.loser, self.result);
        let (winner, pursuer) = self.winner.as_ref().map(|(winner, pursuer)| (winner, pursuer)).unzip();
        let winner_after = |chase: &Chase, winner: &CheckedUnit| {
            chase.winner_after(winner.now, result, winner.reads(UnitFact::FollowedUp))
        };
        judge(flow, loser.side, &self.refusals)
            .step(|(), dice| if allowed { self.retreat.roll(result, pursuer, dice) } else { Ok(Chase::default()) })
            .report(PURSUED, |chase| chase.pursued)
            .report(LOSER_MOVED, |chase| chase.loser_moved)
            .report(WINNER_MOVED, |chase| chase.winner_moved)
            .report(CAUGHT, |chase| chase.caught)
            .report(DESTROYED, |chase| chase.caught && result.flees())
            .show(LOSER_AFTER, |chase| {
                loser.after(if allowed { chase.loser_after(loser, loser.now, result) } else { loser.now })
            })
            .show(WINNER_AFTER, |chase| {
                winner.map(|winner| winner.after(if allowed { winner_after(chase, winner) } else { winner.now }))
            })
            .summarise(|chase, _| self.summary(chase));
    }
}
