//! Rally and Combat Rally: a regiment tries to stop being broken.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Die, Entry, Field, Flow, Procedure, Reading, Step, Target, d};
use crate::games::conquest::combat::{declined_duel_reroll, need_resolve, resolve_target};
use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{
    Action, Occasion, REGIMENT_AFTER, REGIMENT_LAYOUT, Regiment, Rule, SpecialRules,
};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::{Definition, Side};
use crate::input::{Findings, Layout};

const SIDE: &str = "regiment";
const RALLIED: Field<bool> = Field::scalar("rallied", "Whether it is no longer broken.");

#[derive(Deserialize, Serialize, ToSchema)]
pub struct RallyInput {
    /// Needs `resolve` where there is a test.
    regiment: Regiment,
    /// Whether it is in contact, which makes this a Combat Rally. By default, whether `enemy` is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    in_combat: Option<bool>,
    /// An enemy in contact. Only its Fearsome is read.
    #[serde(skip_serializing_if = "Option::is_none")]
    enemy: Option<Regiment>,
}

#[derive(Clone, PartialEq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
enum RallyRefusal {
    #[strum(to_string = "the regiment is destroyed")]
    Destroyed,
    #[strum(to_string = "the regiment is not broken")]
    NotBroken,
}

pub struct Rally {
    regiment: Regiment,
    refusals: Vec<RallyRefusal>,
    action: &'static str,
    /// Each Resolve test that it must pass: the rule that calls for it, and that rule's name in the ruleset's basis.
    tests: Vec<(&'static str, &'static str)>,
    /// Its Resolve, or the reason why it passes every test.
    resolve: Result<Target, &'static str>,
    /// The rule by which it ignores Fearsome.
    ignores_fearsome: Option<&'static str>,
    rules: SpecialRules,
}

impl Definition for Rally {
    type Charts = Edition;
    type Input = RallyInput;

    const NAME: &str = "rally";
    const SUMMARY: &str = "A broken regiment rallies, in combat or out of it";
    const OUTCOME: &[Column] =
        &[ALLOWED.column, reasons::<RallyRefusal>().column, RALLIED.column, REGIMENT_AFTER.column];
    const SIDES: &[Side] = &[Side::acting("regiment"), Side::opposing("enemy")];
    const HEADLINE: &[&str] = &["rallied"];
    const LAYOUTS: &[Layout] = &[REGIMENT_LAYOUT];

    fn example() -> Value {
        json!({"regiment": {"stands": 3, "resolve": 3, "broken": true}, "enemy": {"special_rules": ["Fearsome"]}})
    }

    fn check(input: &mut RallyInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let regiment = input.regiment.check("/input/regiment", edition, findings);
        let enemy = input.enemy.as_mut().map(|enemy| enemy.check("/input/enemy", edition, findings));
        let in_combat = *input.in_combat.get_or_insert(enemy.is_some());
        if enemy.is_some() && !in_combat {
            findings.fault("/input/in_combat", "An `enemy` is one in contact. Make this true, or leave the enemy out.");
        }
        let occasion = Occasion { enemy: enemy.as_ref(), ..Occasion::alone(Action::Rally) };
        let regiment = regiment.on(occasion, edition, findings).into_owned();
        let rules = regiment.rules.acting_in(Action::Rally);
        let fearsome = enemy.is_some_and(|enemy| enemy.rules.has(Rule::Fearsome));
        let ignores_fearsome = rules.first_of(&[Rule::Fearless, Rule::Bravery]).filter(|_| fearsome);
        let tests = among([
            (fearsome && ignores_fearsome.is_none(), ("Fearsome", "Fearsome")),
            (in_combat && edition.combat_rally_test, ("Combat Rally", "combat_rally_test")),
        ]);
        let resolve = if tests.is_empty() { Err("No test") } else { need_resolve(&regiment, findings)? };
        let destroyed = regiment.is_destroyed();
        let refusals = among([
            (destroyed, RallyRefusal::Destroyed),
            (!destroyed && !regiment.is_broken(), RallyRefusal::NotBroken),
        ]);
        let action = if in_combat { "Combat Rally" } else { "Rally" };
        Some(Self { regiment: regiment.profile, refusals, action, tests, resolve, ignores_fearsome, rules })
    }
}

impl Rally {
    fn attempt(&self, dice: &mut Dice) -> Step<bool> {
        self.rules.rely(dice);
        if let Some(rule) = self.ignores_fearsome {
            dice.tell(|| Entry::new("resolve_test", SIDE, format!("{rule} ignores Fearsome")))?;
        }
        let mut rallied = true;
        for &(rule, basis) in &self.tests {
            dice.relies_on(basis);
            rallied = rallied && self.test(rule, dice)?;
        }
        dice.tell(|| Entry::new("rally", SIDE, self.result(rallied)))?;
        Ok(rallied)
    }

    /// A broken regiment has no bonus for its size.
    fn test(&self, rule: &str, dice: &mut Dice) -> Step<bool> {
        let target = match &self.resolve {
            Ok(resolve) => resolve_target(resolve.clone()),
            Err(why) => {
                let text = || format!("{rule} calls for a Resolve test, and the regiment passes every test ({why})");
                return dice.tell(|| Entry::new("resolve_test", SIDE, text())).map(|()| true);
            }
        };
        let die = d(6, |face| Reading::test(target.passes(face), "pass", "fail"))
            .reroll(|face| declined_duel_reroll(self.regiment.declined_duel, face));
        let subject = || format!("{rule} calls for a Resolve test, needing");
        let reading = dice.one(&die, || Entry::against("resolve_test", SIDE, subject(), &target))?;
        dice.conclude(|passes| if passes > 0 { "passed" } else { "failed" }.into());
        Ok(reading.successes > 0)
    }

    fn result(&self, rallied: bool) -> String {
        match rallied {
            _ if !self.refusals.is_empty() => refusal(&self.refusals),
            true => format!("{}: it is no longer broken, and counts its losses afresh", self.action),
            false => format!("{} fails: it stays broken", self.action),
        }
    }
}

impl Procedure for Rally {
    fn run(&self, flow: Flow<()>) {
        let before = &self.regiment;
        judge(flow, SIDE, &self.refusals)
            .step(|(), dice| if self.refusals.is_empty() { self.attempt(dice) } else { Ok(false) })
            .report(RALLIED, |&rallied| rallied)
            .show(REGIMENT_AFTER, |&rallied| match rallied {
                true => Regiment {
                    broken: false,
                    stands_when_broken: None,
                    stands_at_round_start: before.stands,
                    ..before.clone()
                },
                false => before.clone(),
            })
            .summarise(|&rallied, _| self.result(rallied));
    }
}
