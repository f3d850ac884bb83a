//! The impact attacks that follow a successful charge.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::{Column, Flow, Procedure};
use crate::games::conquest::combat::{AttackAction, MeleeInput, SEVERAL_TARGETS};
use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{Action, REGIMENT_LAYOUTS};
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Side};
use crate::input::{Findings, Layout};

pub struct Impact(AttackAction);

impl Definition for Impact {
    type Charts = Edition;
    type Input = MeleeInput;

    const NAME: &str = "impact";
    const SUMMARY: &str = "A regiment that has charged makes its impact attacks";
    const OUTCOME: &[Column] = &SEVERAL_TARGETS;
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["total_wounds", "stands_lost", "broken", "destroyed", "hits"];
    const LAYOUTS: &[Layout] = REGIMENT_LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {
                "stands": 3, "type": "cavalry", "clash": 3, "attacks": 4, "wounds": 4, "resolve": 3, "defence": 3,
                "special_rules": ["Impact (4)", "Brutal Impact (2)"],
            },
            "defender": {"stands": 3, "clash": 2, "attacks": 4, "wounds": 4, "resolve": 2, "defence": 2, "special_rules": ["Shield"]},
        })
    }

    fn check(input: &mut MeleeInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        // Only a charge gives impact attacks, so the input need not say that there was one.
        input.attacker.charged = true;
        input.check(Action::Impact, edition, findings).map(Self)
    }
}

impl Procedure for Impact {
    fn run(&self, flow: Flow<()>) {
        self.0.run(flow);
    }
}
