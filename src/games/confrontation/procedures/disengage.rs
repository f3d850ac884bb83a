//! A fighter tries to leave a melee.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Step};
use crate::games::confrontation::charts::{Charts, DisengageDifficulty};
use crate::games::confrontation::combat::{Characteristic, Goal, REASONS, Refusal, Test, Total, Verdict};
use crate::games::confrontation::fighter::{Action, Centimetres, FIGHTER_AFTER, FIGHTER_LAYOUT, Fighter};
use crate::games::verdict::ALLOWED;
use crate::games::{Definition, Side};
use crate::input::{Findings, Layout, pointer};

const DIFFICULTY: Field<i32> = Field::scalar("difficulty", "The total to reach, if the attempt is allowed.").optional();
const TOTAL: Field<i32> = Field::scalar("total", "The test's total, unless it failed on a 1.").optional();
const DISENGAGED: Field<bool> = Field::scalar("disengaged", "Whether it may now move, or engage another enemy.");
const DEFENCE_COUNTER: Field<bool> =
    Field::scalar("defence_counter", "Whether it may only defend for the rest of this round.");
const ENEMIES_AFTER: Field<Vec<Fighter>> = Field::<Fighter>::list("enemies_after", "The enemies as they now stand.");

const SIDE: &str = "fighter";
const AT: &str = "/input/fighter";

#[derive(Deserialize, Serialize, ToSchema)]
pub struct DisengageInput {
    fighter: Fighter,
    /// All that are in contact with it. `{}` stands for one whose profile does not matter.
    #[schema(min_items = 1, max_items = 20)]
    enemies: Vec<Fighter>,
    /// With `strength`, the fighter and each enemy need `size`.
    #[schema(default = "initiative")]
    test: DisengageTest,
    /// Whether one edge of its base touches no enemy.
    #[schema(default = true)]
    free_edge: bool,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum DisengageTest {
    Initiative,
    Strength,
}

pub struct Disengage {
    who: String,
    fighter: Fighter,
    enemies: Vec<Fighter>,
    in_contact: i32,
    characteristic: Characteristic,
    chart: DisengageDifficulty,
    verdict: Verdict,
}

impl Definition for Disengage {
    type Charts = Charts;
    type Input = DisengageInput;

    const NAME: &str = "disengage";
    const SUMMARY: &str = "A fighter tests Initiative or Strength to leave a melee";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        REASONS,
        DIFFICULTY.column,
        TOTAL.column,
        DISENGAGED.column,
        DEFENCE_COUNTER.column,
        FIGHTER_AFTER.column,
        ENEMIES_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("fighter"), Side::opposing("enemy").in_field("enemies")];
    const HEADLINE: &[&str] = &["disengaged"];
    const LAYOUTS: &[Layout] = &[FIGHTER_LAYOUT];

    fn example() -> Value {
        json!({
            "fighter": {"name": "Scout", "movement": 12.5, "initiative": 5, "wound": "light"},
            "enemies": [{"name": "Guard"}, {"name": "Guard"}],
        })
    }

    fn check(input: &mut DisengageInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let DisengageInput { fighter, enemies, test, free_edge } = &*input;
        let living = || enemies.iter().enumerate().filter(|(_, enemy)| enemy.is_alive());
        let (in_contact, round) = (living().count() as i32, &fighter.this_round);
        if fighter.enemies_in_contact > in_contact {
            let said = fighter.enemies_in_contact;
            let detail =
                format!("The fighter's `enemies_in_contact` is {said}. List as many living ones, or lower it.");
            findings.fault("/input/enemies", detail);
        }
        let mut verdict = Verdict::default();
        verdict.refuse_if(!fighter.is_alive(), Refusal::Killed);
        verdict.refuse_if(in_contact == 0, Refusal::NotEngaged);
        verdict.refuse_if(round.charged_or_engaged || round.charge_penalty, Refusal::ChargedOrEngaged);
        verdict.refuse_if(!free_edge, Refusal::NoFreeEdge);
        verdict.refuse_if(round.disengaged || round.defence_counter, Refusal::AlreadyTried);
        verdict.refuse_if(round.moved_in, Refusal::AlreadyMoved);
        // A fighter whose card has been played cannot move again, so a pass would leave it disengaged without moving
        // away.
        verdict.refuse_if(round.actions.is_some(), Refusal::AlreadyActivated);
        let characteristic = match test {
            DisengageTest::Initiative => {
                Characteristic::initiative(findings.need(fighter.initiative, AT, "initiative")?, fighter, charts)
            }
            DisengageTest::Strength => {
                let own = findings.need(fighter.size, AT, "size");
                for (index, enemy) in living() {
                    let size = findings.need(enemy.size, &pointer("/input/enemies", index), "size");
                    verdict.refuse_if(size >= own, Refusal::NotLargest);
                }
                Characteristic::plain("STR", findings.need(fighter.strength, AT, "strength")?)
            }
        };
        let (who, chart) = (fighter.called("Fighter"), charts.disengage_difficulty);
        let (fighter, enemies) = (fighter.clone(), enemies.clone());
        findings.passed(Self { who, fighter, enemies, in_contact, characteristic, chart, verdict })
    }
}

impl Disengage {
    fn difficulty(&self) -> i32 {
        self.chart.base + self.chart.per_enemy * self.in_contact
    }

    fn attempt(&self, dice: &mut Dice) -> Step<(Total, bool)> {
        if !self.verdict.allows() {
            return Ok((None, false));
        }
        dice.relies_on("disengage_difficulty");
        dice.tell(|| {
            let DisengageDifficulty { base, per_enemy } = self.chart;
            let working = format!("{base} + {per_enemy} × {} in contact", self.in_contact);
            Entry::new("difficulty", SIDE, format!("The difficulty is {working} = {}", self.difficulty()))
        })?;
        let goal = Goal::Difficulty(self.difficulty());
        let test =
            Test { step: "disengage", side: SIDE, who: &self.who, characteristic: self.characteristic, dice: 1, goal };
        let total = test.roll(dice)?;
        dice.tell(|| Entry::new("disengage_result", SIDE, self.result(test.passes(total))))?;
        Ok((total, test.passes(total)))
    }

    fn result(&self, passed: bool) -> String {
        if !passed {
            return format!("{} stays, and may only defend", self.who);
        }
        let reach = |movement: Centimetres| Action::Engagement.reach(movement, true).distance.to_string();
        let reach = self.fighter.movement.map_or("its MOV".into(), reach);
        let options = if self.fighter.routed { "runs from the enemy" } else { "may move or engage another enemy" };
        format!("{} disengages, and {options}, up to {reach}", self.who)
    }

    fn after(&self, passed: bool) -> Fighter {
        let mut fighter = self.fighter.clone();
        if self.verdict.allows() {
            fighter.enemies_in_contact = if passed { 0 } else { self.in_contact };
            (fighter.this_round.disengaged, fighter.this_round.defence_counter) = (passed, !passed);
        }
        fighter
    }

    fn enemy_after(&self, enemy: &Fighter, passed: bool) -> Fighter {
        let mut enemy = enemy.clone();
        if self.verdict.allows() && enemy.is_alive() {
            enemy.enemies_in_contact = enemy.enemies_in_contact.max(1) - i32::from(passed);
        }
        enemy
    }
}

impl Procedure for Disengage {
    fn run(&self, flow: Flow<()>) {
        self.verdict
            .judge(flow, SIDE)
            .step(|(), dice| self.attempt(dice))
            .report(DIFFICULTY, |_| self.verdict.allows().then(|| self.difficulty()))
            .report(TOTAL, |&(total, _)| total)
            .report(DISENGAGED, |&(_, passed)| passed)
            .report(DEFENCE_COUNTER, |&(_, passed)| self.after(passed).this_round.defence_counter)
            .show(FIGHTER_AFTER, |&(_, passed)| self.after(passed))
            .show(ENEMIES_AFTER, |&(_, passed)| {
                self.enemies.iter().map(|enemy| self.enemy_after(enemy, passed)).collect::<Vec<_>>()
            })
            .summarise(|&(_, passed), _| self.verdict.summary(|| self.result(passed)));
    }
}
