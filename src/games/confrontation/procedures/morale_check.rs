//! A test of courage: against a frightening enemy, or to rally from a rout.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Step};
use crate::games::confrontation::charts::Charts;
use crate::games::confrontation::combat::{
    Characteristic, Goal, Morale, REASONS, Refusal, Test, TestResult, Verdict, courage, highest_fear,
};
use crate::games::confrontation::fighter::{Action, FIGHTER_AFTER, FIGHTER_LAYOUT, Fighter};
use crate::games::verdict::ALLOWED;
use crate::games::{Definition, Side};
use crate::input::{Findings, Layout, NoticeCode};

const TESTED: Field<bool> = Field::scalar("tested", "Whether a test was due.");
const DIFFICULTY: Field<i32> = Field::scalar("difficulty", "The total to reach, if it was.").optional();
const TOTAL: Field<i32> = Field::scalar("total", "The test's total, unless it failed on a 1.").optional();
const PASSED: Field<bool> = Field::scalar("passed", "Whether it passed, if it tested.").optional();
const ROUTED: Field<bool> = Field::scalar("routed", "Whether the fighter is now in rout.");
const MOVES_IN: Field<bool> = Field::scalar("moves_in", "With `moving_in`: whether it makes its move.").optional();

const SIDE: &str = "fighter";
const AT: &str = "/input/fighter";

#[derive(Deserialize, Serialize, ToSchema)]
pub struct MoraleCheckInput {
    #[schema(default = "fear")]
    kind: MoraleKind,
    /// It needs `courage` or `fear`.
    fighter: Fighter,
    /// For fear: those whom it charges or engages, or who charge or engage it.
    #[schema(max_items = 20)]
    #[serde(default)]
    enemies: Vec<Fighter>,
    /// For fear: whether the fighter is the one that charges or engages.
    #[schema(default = false)]
    moving_in: bool,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum MoraleKind {
    Fear,
    Rally,
}

pub struct MoraleCheck {
    morale: Morale,
    /// What it tests with, if this is a rally.
    rally: Option<Characteristic>,
    difficulty: i32,
    moving_in: bool,
    verdict: Verdict,
}

impl Definition for MoraleCheck {
    type Charts = Charts;
    type Input = MoraleCheckInput;

    const NAME: &str = "morale-check";
    const SUMMARY: &str = "A fighter tests Courage against Fear, or to rally";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        REASONS,
        TESTED.column,
        DIFFICULTY.column,
        TOTAL.column,
        PASSED.column,
        ROUTED.column,
        MOVES_IN.column,
        FIGHTER_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("fighter"), Side::opposing("enemy").in_field("enemies")];
    const HEADLINE: &[&str] = &["passed", "routed"];
    const LAYOUTS: &[Layout] = &[FIGHTER_LAYOUT];

    fn example() -> Value {
        json!({"fighter": {"name": "Guard", "courage": 3}, "enemies": [{"name": "Ghoul", "fear": 7}]})
    }

    fn check(input: &mut MoraleCheckInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let MoraleCheckInput { kind, fighter, enemies, moving_in } = &*input;
        let mut verdict = Verdict::default();
        verdict.refuse_if(!fighter.is_alive(), Refusal::Killed);
        let (rally, fear, difficulty) = match kind {
            MoraleKind::Fear => {
                if enemies.is_empty() {
                    let detail = "A test of fear needs an enemy. List those that it meets, or send `kind: rally`.";
                    findings.fault("/input/enemies", detail);
                }
                verdict.refuse_if(!enemies.iter().any(Fighter::is_alive), Refusal::Killed);
                if *moving_in {
                    // Whatever forbids an engagement also forbids a charge, so this covers both.
                    Action::Engagement.check(fighter, charts, &mut verdict);
                }
                (None, highest_fear(enemies), highest_fear(enemies))
            }
            MoraleKind::Rally => {
                if *moving_in || !enemies.is_empty() {
                    findings.notice(NoticeCode::NotApplied, "A rally reads neither `enemies` nor `moving_in`.");
                }
                verdict.rely("rally");
                verdict.refuse_if(!fighter.routed, Refusal::NotRouted);
                verdict.refuse_if(fighter.this_round.rally_tried, Refusal::AlreadyTried);
                (Some(courage(fighter, AT, findings)?), 0, charts.rally_difficulty)
            }
        };
        let morale = Morale::check(fighter, fighter.called("Fighter"), fear, AT, findings);
        findings.passed(Self { morale, rally, difficulty, moving_in: *moving_in && rally.is_none(), verdict })
    }
}

impl MoraleCheck {
    fn test(&self, dice: &mut Dice) -> Step<Option<TestResult>> {
        if !self.verdict.allows() {
            return Ok(None);
        }
        let Some(characteristic) = self.rally else {
            let tested = self.morale.test_fear(self.difficulty, SIDE, dice)?;
            if self.moving_in && self.routed(tested) {
                dice.tell(|| Entry::new("move", SIDE, format!("{} does not move", self.morale.who)))?;
            }
            return Ok(tested);
        };
        dice.relies_on("rally_difficulty");
        let goal = Goal::Difficulty(self.difficulty);
        let test = Test { step: "rally", side: SIDE, who: &self.morale.who, characteristic, dice: 1, goal };
        let total = test.roll(dice)?;
        let tested = Some(TestResult { total, passed: test.passes(total) });
        dice.tell(|| Entry::new("rally_result", SIDE, self.result(tested)))?;
        Ok(tested)
    }

    fn routed(&self, tested: Option<TestResult>) -> bool {
        tested.map_or(self.morale.fighter.routed, |tested| !tested.passed)
    }

    fn result(&self, tested: Option<TestResult>) -> String {
        let who = &self.morale.who;
        match (tested, self.rally) {
            (None, _) => format!("{who} takes no test"),
            (Some(tested), None) => self.morale.result(self.difficulty, tested.passed),
            (Some(tested), Some(_)) => format!("{who} {}", if tested.passed { "rallies" } else { "stays in rout" }),
        }
    }

    fn after(&self, tested: Option<TestResult>) -> Fighter {
        let mut fighter = self.morale.fighter.clone();
        match (tested, self.rally) {
            (None, _) => {}
            (Some(tested), None) => {
                fighter = self.morale.after(self.difficulty, !tested.passed);
                fighter.this_round.moved_in |= self.moving_in && !tested.passed;
            }
            (Some(tested), Some(_)) => (fighter.routed, fighter.this_round.rally_tried) = (!tested.passed, true),
        }
        fighter
    }
}

impl Procedure for MoraleCheck {
    fn run(&self, flow: Flow<()>) {
        self.verdict
            .judge(flow, SIDE)
            .step(|(), dice| self.test(dice))
            .report(TESTED, |tested| tested.is_some())
            .report(DIFFICULTY, |tested| tested.map(|_| self.difficulty))
            .report(TOTAL, |tested| tested.and_then(|tested| tested.total))
            .report(PASSED, |tested| tested.map(|tested| tested.passed))
            .report(ROUTED, |&tested| self.routed(tested))
            .report(MOVES_IN, |&tested| self.moving_in.then(|| self.verdict.allows() && !self.routed(tested)))
            .show(FIGHTER_AFTER, |&tested| self.after(tested))
            .summarise(|&tested, _| self.verdict.summary(|| self.result(tested)));
    }
}
