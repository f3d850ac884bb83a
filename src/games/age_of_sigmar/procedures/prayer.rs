//! A priest chants a prayer, and either has it answered or banks the roll as ritual points.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, d};
use crate::games::age_of_sigmar::edition::Edition;
use crate::games::datasheet::{roll_amount, terms_of};
use crate::games::{Amount, Definition, Side};
use crate::input::Findings;
use crate::words::count;

const SIDE: &str = "priest";
/// The `maximum` of `ritual_points`.
const MOST_POINTS: i32 = 100;
const ANSWERED: Field<bool> = Field::scalar("answered", "Whether the prayer is answered.");
const POINTS_AFTER: Field<i32> = Field::scalar("ritual_points_after", "The ritual points that the priest now has.");

#[derive(Deserialize, Serialize, ToSchema)]
pub struct PrayerInput {
    /// Every prayer but Sacred Rites needs one.
    #[schema(minimum = 1, maximum = 30)]
    #[serde(skip_serializing_if = "Option::is_none")]
    chanting_value: Option<i32>,
    /// Those that the priest has banked.
    #[schema(minimum = 0, maximum = 100, default = 0)]
    ritual_points: i32,
    /// Added to the chanting roll.
    #[schema(minimum = -12, maximum = 12, default = 0)]
    modifier: i32,
    /// Whether it is chanted in the enemy's turn, by that command.
    #[schema(default = false)]
    magical_intervention: bool,
    /// Whether the priest banks the roll even if the prayer could be answered.
    #[schema(default = false)]
    banks: bool,
    /// Whether the prayer is Sacred Rites, which banks the natural roll and risks less.
    #[schema(default = false)]
    sacred_rites: bool,
}

pub struct Prayer {
    /// `None` if the roll is banked whatever it is.
    chanting_value: Option<i32>,
    points: i32,
    modifiers: Vec<(String, i32)>,
    /// The ritual points that a 1 costs.
    risk: Amount,
}

impl Definition for Prayer {
    type Charts = Edition;
    type Input = PrayerInput;

    const NAME: &str = "prayer";
    const SUMMARY: &str = "A priest chants a prayer, or banks ritual points";
    const OUTCOME: &[Column] = &[ANSWERED.column, POINTS_AFTER.column];
    const SIDES: &[Side] = &[Side::acting(SIDE).without_unit()];
    const HEADLINE: &[&str] = &["answered", "ritual_points_after"];

    fn example() -> Value {
        json!({"chanting_value": 7, "ritual_points": 3})
    }

    fn check(input: &mut PrayerInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let (points, magic) = (input.ritual_points, &edition.magic);
        if input.sacred_rites {
            let risk = Amount::fixed(magic.ritual_points_lost_in_sacred_rites);
            return Some(Self { chanting_value: None, points, modifiers: Vec::new(), risk });
        }
        let chanting_value =
            Some(findings.need(input.chanting_value, "/input", "chanting_value")?).filter(|_| !input.banks);
        let given = (input.modifier != 0).then(|| ("given".into(), input.modifier));
        let modifiers = given.into_iter().chain(edition.commands.intervention(input.magical_intervention)).collect();
        Some(Self { chanting_value, points, modifiers, risk: magic.ritual_points_lost() })
    }
}

impl Procedure for Prayer {
    fn run(&self, flow: Flow<()>) {
        flow.step(|(), dice| self.chant(dice))
            .report(ANSWERED, |&(answered, _)| answered)
            .report(POINTS_AFTER, |&(_, points)| points)
            .summarise(|&(answered, points), _| {
                let result = match self.chanting_value {
                    _ if answered => "The prayer is answered, and the",
                    Some(_) => "The prayer is not answered, and the",
                    None => "The",
                };
                format!("{result} priest now has {}", count(points, "ritual point"))
            });
    }
}

impl Prayer {
    /// Gives whether the prayer is answered, and the priest's ritual points.
    fn chant(&self, dice: &mut Dice) -> Step<(bool, i32)> {
        let modifier: i32 = self.modifiers.iter().map(|(_, by)| by).sum();
        let die =
            d(
                6,
                |face| {
                    if face == 1 { Reading::failure("fail") } else { Reading::new("rolled", (face + modifier).max(1)) }
                },
            );
        let describe = || Entry::new("chanting", SIDE, format!("A chanting roll on a D6{}", terms_of(&self.modifiers)));
        let roll = dice.pool(&die, 1, 0, describe)?;
        if roll == 0 {
            dice.conclude(|_| "a natural 1, which fails".into());
            let text = |risk| format!("That costs {risk} of the priest's ritual points");
            let lost = roll_amount(self.risk, ("ritual_points", SIDE), text, dice)?;
            return Ok((false, (self.points - lost).max(0)));
        }
        let total = self.points + roll;
        let reached = self.chanting_value.filter(|&value| total >= value);
        dice.conclude(|_| match reached {
            Some(value) => format!(
                "{roll}, which with {} reaches the chanting value of {value}",
                count(self.points, "ritual point")
            ),
            None => format!("{roll}, which is banked"),
        });
        Ok(if reached.is_some() { (true, 0) } else { (false, total.min(MOST_POINTS)) })
    }
}
