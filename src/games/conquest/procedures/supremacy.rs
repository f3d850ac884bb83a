//! The Supremacy roll, for who acts first in a round.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, d};
use crate::games::conquest::edition::{Edition, SupremacyRules};
use crate::games::{Definition, Side};
use crate::input::Findings;
use crate::words::spaced;

const WINNER: Field<Player> = Field::scalar("winner", "Who wins the roll.");
const GOES_FIRST: Field<Player> = Field::scalar("goes_first", "Absent where the winner chooses.").optional();

#[derive(Deserialize, Serialize, ToSchema)]
pub struct SupremacyInput {
    /// The command cards in the first player's stack.
    #[schema(minimum = 0, maximum = 100)]
    player_one_cards: i32,
    /// The command cards in the second player's stack.
    #[schema(minimum = 0, maximum = 100)]
    player_two_cards: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum Player {
    PlayerOne,
    PlayerTwo,
}

pub struct Supremacy {
    /// Who has fewer command cards.
    favoured: Option<Player>,
    rules: SupremacyRules,
}

impl Definition for Supremacy {
    type Charts = Edition;
    type Input = SupremacyInput;

    const NAME: &str = "supremacy";
    const SUMMARY: &str = "The players roll for who acts first";
    const OUTCOME: &[Column] = &[WINNER.column, GOES_FIRST.column];
    const SIDES: &[Side] = &[Side::acting("player_one").without_unit(), Side::opposing("player_two").without_unit()];
    const HEADLINE: &[&str] = &["winner"];

    fn example() -> Value {
        json!({"player_one_cards": 7, "player_two_cards": 9})
    }

    fn check(input: &mut SupremacyInput, edition: &Arc<Edition>, _: &mut Findings) -> Option<Self> {
        Some(Self { favoured: lower(input.player_one_cards, input.player_two_cards), rules: edition.supremacy })
    }
}

/// The player whose number is lower.
fn lower(one: i32, two: i32) -> Option<Player> {
    match one.cmp(&two) {
        Ordering::Less => Some(Player::PlayerOne),
        Ordering::Equal => None,
        Ordering::Greater => Some(Player::PlayerTwo),
    }
}

impl Supremacy {
    /// The rules let a player choose how to apply the modifier. This assumes that the player wants to win the roll.
    fn score(&self, player: Player, dice: &mut Dice) -> Step<i32> {
        let SupremacyRules { lowest_wins, fewer_cards_modifier, .. } = self.rules;
        let size = if self.favoured == Some(player) { fewer_cards_modifier } else { 0 };
        let modifier = if lowest_wins { -size } else { size };
        let die = d(6, |face| Reading::new("rolled", if lowest_wins { 7 - face } else { face }).with(face));
        let face =
            dice.one(&die, || Entry::new("supremacy", player.into(), format!("The roll of {}", spaced(player))))?.value;
        let score = (face + modifier).max(0);
        dice.conclude(|_| match modifier {
            0 => face.to_string(),
            _ => format!("{face}, {modifier:+} for fewer command cards, makes {score}"),
        });
        Ok(score)
    }

    fn roll_off(&self, dice: &mut Dice) -> Step<Option<Player>> {
        dice.relies_on("supremacy");
        let (one, two) = (self.score(Player::PlayerOne, dice)?, self.score(Player::PlayerTwo, dice)?);
        let winner = if self.rules.lowest_wins { lower(one, two) } else { lower(two, one) };
        dice.tell(|| Entry::new("roll_off", winner.unwrap_or(Player::PlayerOne).into(), self.result(winner)))?;
        Ok(winner)
    }

    fn result(&self, winner: Option<Player>) -> String {
        let Some(winner) = winner else { return "A tie, so both roll again".into() };
        let best = if self.rules.lowest_wins { "lowest" } else { "highest" };
        let prize = if self.rules.winner_chooses { "chooses who goes first" } else { "goes first" };
        format!("The {best} wins, so {} {prize}", spaced(winner))
    }
}

impl Procedure for Supremacy {
    fn run(&self, flow: Flow<()>) {
        flow.map(|()| None)
            .repeat(Option::is_none, |flow| flow.step(|_, dice| self.roll_off(dice)))
            .report(WINNER, |&winner| winner)
            .report(GOES_FIRST, |winner| winner.filter(|_| !self.rules.winner_chooses))
            .summarise(|&winner, _| self.result(winner));
    }
}
