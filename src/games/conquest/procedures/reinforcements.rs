//! The Reinforcement roll: which of a player's waiting regiments arrive this round.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, Target, d};
use crate::games::conquest::edition::{Arrival, Arrivals, Edition};
use crate::games::{Definition, Side};
use crate::input::Findings;
use crate::words::count;

const SIDE: &str = "player";
const CLASSES: [(&str, &str); 3] = [("light", "Light"), ("medium", "Medium"), ("heavy", "Heavy")];

const ARRIVING: [Field<i32>; 3] = [
    Field::scalar("light", "Light regiments that arrive. Their owner chooses which."),
    Field::scalar("medium", "Medium regiments that arrive."),
    Field::scalar("heavy", "Heavy regiments that arrive."),
];
const TOTAL: Field<i32> = Field::scalar("total", "All that arrive.");
const WAITING_AFTER: Field<Waiting> = Field::object("waiting_after", "Those that still wait.");

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ReinforcementsInput {
    #[schema(minimum = 1, maximum = 100)]
    round: usize,
    waiting: Waiting,
}

/// The regiments in reserve, without any that have Flank or that the player brings on with no die.
#[derive(Deserialize, Serialize, ToSchema)]
struct Waiting {
    #[schema(minimum = 0, maximum = 40, default = 0)]
    light: i32,
    #[schema(minimum = 0, maximum = 40, default = 0)]
    medium: i32,
    #[schema(minimum = 0, maximum = 40, default = 0)]
    heavy: i32,
}

pub struct Reinforcements {
    round: usize,
    waiting: [i32; 3],
    edition: Arc<Edition>,
}

impl Definition for Reinforcements {
    type Charts = Edition;
    type Input = ReinforcementsInput;

    const NAME: &str = "reinforcements";
    const SUMMARY: &str = "A player rolls for the regiments that wait to arrive";
    const OUTCOME: &[Column] =
        &[ARRIVING[0].column, ARRIVING[1].column, ARRIVING[2].column, TOTAL.column, WAITING_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("player").without_unit()];
    const HEADLINE: &[&str] = &["total"];

    fn example() -> Value {
        json!({"round": 2, "waiting": {"light": 2, "medium": 3, "heavy": 1}})
    }

    fn check(input: &mut ReinforcementsInput, edition: &Arc<Edition>, _: &mut Findings) -> Option<Self> {
        let Waiting { light, medium, heavy } = input.waiting;
        Some(Self { round: input.round, waiting: [light, medium, heavy], edition: Arc::clone(edition) })
    }
}

impl Reinforcements {
    fn roll(&self, class: usize, dice: &mut Dice) -> Step<i32> {
        let chart = &self.edition.reinforcements;
        // The chart's last row holds for every later round.
        let Arrivals { light, medium, heavy } = chart.rounds[self.round.min(chart.rounds.len()) - 1];
        let ((step, name), waiting) = (CLASSES[class], self.waiting[class]);
        let subject = || format!("Round {}, {} waiting", self.round, count(waiting, &format!("{name} regiment")));
        let mut settled =
            |arrive, why| dice.tell(|| Entry::new(step, SIDE, format!("{}: {why}", subject()))).map(|()| arrive);
        let need = match [light, medium, heavy][class] {
            _ if waiting == 0 => return settled(0, "nothing to roll"),
            Arrival::None => return settled(0, "none may arrive yet"),
            Arrival::All => return settled(waiting, "all arrive with no dice"),
            Arrival::Likely => chart.likely,
            Arrival::Unlikely => chart.unlikely,
        };
        let target = if chart.roll_high { Target::at_least("chart", need) } else { Target::at_most("chart", need) };
        let die = d(6, |face| Reading::test(target.passes(face), "arrives", "waits"));
        let arrive =
            dice.pool(&die, waiting, 0, || Entry::against(step, SIDE, subject() + ", each needing", &target))?;
        dice.conclude(|arrive| count(arrive, "arrival"));
        Ok(arrive)
    }
}

impl Procedure for Reinforcements {
    fn run(&self, flow: Flow<()>) {
        let flow = (0..CLASSES.len()).fold(flow.map(|()| [0; 3]), |flow, class| {
            flow.step(|&(mut arriving), dice| {
                arriving[class] = self.roll(class, dice)?;
                Ok(arriving)
            })
            .report(ARRIVING[class], |arriving| arriving[class])
        });
        flow.report(TOTAL, |arriving| arriving.iter().sum::<i32>())
            .show(WAITING_AFTER, |arriving| {
                let [light, medium, heavy] = [0, 1, 2].map(|class| self.waiting[class] - arriving[class]);
                Waiting { light, medium, heavy }
            })
            .summarise(|[light, medium, heavy], _| format!("{light} Light, {medium} Medium and {heavy} Heavy arrive"));
    }
}
