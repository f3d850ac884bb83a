//! The tactical roll, which opens a round and settles the order of the cards.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Entry, Field, Flow, Procedure};
use crate::games::confrontation::charts::Charts;
use crate::games::confrontation::combat::{Characteristic, Goal, REASONS, Refusal, Test, Verdict, opposed, winner};
use crate::games::confrontation::fighter::{FIGHTER_LAYOUT, Fighter};
use crate::games::verdict::ALLOWED;
use crate::games::{Definition, Side};
use crate::input::{Findings, Layout};
use crate::words::list;

const WINNER: Field<Player> =
    Field::scalar("winner", "Who picks the first player, splits the melees and picks the first combat.").optional();
const PLAYS_FIRST: Field<Player> = Field::scalar("plays_first", "Who plays the first card.").optional();
const SIDE_A_TOTAL: Field<i32> =
    Field::scalar("side_a_total", "Its deciding total, unless it failed on a 1.").optional();
const SIDE_B_TOTAL: Field<i32> =
    Field::scalar("side_b_total", "Its deciding total, unless it failed on a 1.").optional();
const CARD_ORDER: Field<Vec<Player>> =
    Field::<Player>::list("card_order", "With `cards`: whose top card is played at each turn.").optional();
const SIDE_A_AFTER: Field<Fighter> = Field::object("side_a_after", "The fighter, without the last round's marks.");
const SIDE_B_AFTER: Field<Fighter> = Field::object("side_b_after", "The fighter, without the last round's marks.");
const OTHERS_AFTER: Field<Vec<Fighter>> =
    Field::<Fighter>::list("others_after", "The other fighters, without the last round's marks.");

const PLAYERS: [Player; 2] = [Player::SideA, Player::SideB];
const NAMES: [&str; 2] = ["Side A", "Side B"];

#[derive(Clone, Deserialize, Serialize, ToSchema)]
pub struct ActivationRollInput {
    /// The fighter who rolls for one side. It needs `discipline`.
    side_a: Fighter,
    side_b: Fighter,
    /// Each side that, if it wins, lets the other play first.
    #[schema(max_items = 2)]
    #[serde(default)]
    plays_second_if_winner: Vec<Player>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cards: Option<Decks>,
    /// Any other fighters, of either side, to be made ready for the new round.
    #[schema(max_items = 100)]
    #[serde(default)]
    others: Vec<Fighter>,
}

/// How many cards each side has to play.
#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
struct Decks {
    #[schema(minimum = 0, maximum = 100)]
    side_a: usize,
    #[schema(minimum = 0, maximum = 100)]
    side_b: usize,
}

impl Decks {
    /// The cards alternate, and the longer deck finishes alone.
    fn order(self, first: usize) -> Vec<usize> {
        let cards = [self.side_a, self.side_b];
        let turn = |turn| [first, 1 - first].into_iter().filter(move |&side| turn < cards[side]);
        (0..self.side_a.max(self.side_b)).flat_map(turn).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Player {
    SideA,
    SideB,
}

pub struct ActivationRoll {
    input: ActivationRollInput,
    rollers: [(String, Characteristic, Goal); 2],
    verdict: Verdict,
}

impl Definition for ActivationRoll {
    type Charts = Charts;
    type Input = ActivationRollInput;

    const NAME: &str = "activation-roll";
    const SUMMARY: &str = "The tactical roll: an opposed Discipline test that opens the round";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        REASONS,
        WINNER.column,
        PLAYS_FIRST.column,
        SIDE_A_TOTAL.column,
        SIDE_B_TOTAL.column,
        CARD_ORDER.column,
        SIDE_A_AFTER.column,
        SIDE_B_AFTER.column,
        OTHERS_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("side_a"), Side::opposing("side_b")];
    const HEADLINE: &[&str] = &["winner"];
    const LAYOUTS: &[Layout] = &[FIGHTER_LAYOUT];

    fn example() -> Value {
        json!({
            "side_a": {"name": "Captain", "discipline": 6},
            "side_b": {"name": "Chieftain", "discipline": 4},
            "cards": {"side_a": 4, "side_b": 2},
        })
    }

    fn check(input: &mut ActivationRollInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let mut verdict = Verdict::default();
        verdict.rely("tactical_roll");
        let [a, b] =
            [(0, &input.side_a, "/input/side_a"), (1, &input.side_b, "/input/side_b")].map(|(i, fighter, at)| {
                verdict.refuse_if(!fighter.is_alive(), Refusal::Killed);
                let discipline = findings.need(fighter.discipline, at, "discipline")?;
                Some((
                    fighter.called(NAMES[i]),
                    Characteristic::plain("DIS", discipline),
                    Goal::highest(fighter, charts),
                ))
            });
        Some(Self { input: input.clone(), rollers: [a?, b?], verdict })
    }
}

impl ActivationRoll {
    fn first(&self, winner: usize) -> usize {
        let chosen = if self.input.plays_second_if_winner.contains(&PLAYERS[winner]) { 1 - winner } else { winner };
        self.input.cards.and_then(|cards| cards.order(chosen).first().copied()).unwrap_or(chosen)
    }

    fn result(&self, winner: usize) -> String {
        let first = self.first(winner);
        let start = if first == winner { "plays first".into() } else { format!("{} plays first", NAMES[first]) };
        format!("{} wins the tactical roll, and {start}", NAMES[winner])
    }

    fn after(&self, fighter: &Fighter) -> Fighter {
        if self.verdict.allows() { fighter.in_new_round() } else { fighter.clone() }
    }
}

impl Procedure for ActivationRoll {
    fn run(&self, flow: Flow<()>) {
        let flow = self.verdict.judge(flow, Player::SideA.into());
        let tests = [0, 1].map(|side| {
            let (who, characteristic, goal) = &self.rollers[side];
            Test {
                step: "tactical_roll",
                side: PLAYERS[side].into(),
                who,
                characteristic: *characteristic,
                dice: 1,
                goal: *goal,
            }
        });
        let order = |winner| self.input.cards.map(|cards| cards.order(self.first(winner)));
        let flow = if self.verdict.allows() {
            let explain = |won: usize| {
                let cards = order(won).filter(|order| !order.is_empty());
                let cards = cards.map(|order| format!(". The cards go: {}", list(order.iter().map(|&i| NAMES[i]))));
                let rights = "also splits the melees and picks the first combat";
                let text = format!("{}. {} {rights}{}", self.result(won), NAMES[won], cards.unwrap_or_default());
                Entry::new("order_of_play", PLAYERS[won].into(), text)
            };
            opposed(flow, tests).tell(|totals| explain(winner(totals))).map(|totals| (Some(winner(totals)), *totals))
        } else {
            flow.map(|()| (None, [None; 2]))
        };
        flow.report(WINNER, |(won, _)| won.map(|won| PLAYERS[won]))
            .report(PLAYS_FIRST, |(won, _)| won.map(|won| PLAYERS[self.first(won)]))
            .report(SIDE_A_TOTAL, |(_, totals)| totals[0])
            .report(SIDE_B_TOTAL, |(_, totals)| totals[1])
            .show(CARD_ORDER, |(won, _)| Some(order((*won)?)?.into_iter().map(|side| PLAYERS[side]).collect()))
            .show(SIDE_A_AFTER, |_| self.after(&self.input.side_a))
            .show(SIDE_B_AFTER, |_| self.after(&self.input.side_b))
            .show(OTHERS_AFTER, |_| self.input.others.iter().map(|other| self.after(other)).collect::<Vec<_>>())
            .summarise(|(won, _), _| self.verdict.summary(|| won.map(|won| self.result(won)).unwrap_or_default()));
    }
}
