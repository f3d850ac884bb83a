//! Overrun: a charger makes its impact attacks once more, on an enemy that is broken.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::{Column, Flow, Procedure};
use crate::games::conquest::combat::{AttackAction, AttackRefusal, MeleeInput, SEVERAL_TARGETS};
use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{Action, REGIMENT_LAYOUTS, Rule};
use crate::games::verdict::among;
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Side};
use crate::input::{Findings, Layout};

pub struct Overrun(AttackAction);

impl Definition for Overrun {
    type Charts = Edition;
    type Input = MeleeInput;

    const NAME: &str = "overrun";
    const SUMMARY: &str = "A charger with Overrun repeats its impact attacks on a broken enemy";
    const OUTCOME: &[Column] = &SEVERAL_TARGETS;
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["total_wounds", "stands_lost", "broken", "destroyed", "hits"];
    const LAYOUTS: &[Layout] = REGIMENT_LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {
                "stands": 3, "type": "cavalry", "clash": 3, "attacks": 4, "wounds": 4, "resolve": 3, "defence": 3,
                "special_rules": ["Impact (3)", "Overrun"],
            },
            "defender": {"stands": 3, "clash": 2, "attacks": 4, "wounds": 4, "resolve": 2, "defence": 2, "broken": true},
        })
    }

    fn check(input: &mut MeleeInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        input.attacker.charged = true;
        let mut action = input.check(Action::Impact, edition, findings)?;
        action.refusals.extend(among([
            (!action.attacker.rules.has(Rule::Overrun), AttackRefusal::LacksRule),
            (action.attacks.iter().any(|attack| !attack.damage.defender.is_broken()), AttackRefusal::DefenderNotBroken),
        ]));
        Some(Self(action))
    }
}

impl Procedure for Overrun {
    fn run(&self, flow: Flow<()>) {
        self.0.run(flow);
    }
}
