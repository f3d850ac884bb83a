//! Trample: automatic hits on the enemy in front, when the regiment's activation ends.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::{Column, Flow, Procedure};
use crate::games::conquest::combat::{AttackAction, AttackRefusal, MeleeInput, SEVERAL_TARGETS};
use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{Action, Facing, REGIMENT_LAYOUTS};
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Side};
use crate::input::{Findings, Layout};

pub struct Trample(AttackAction);

impl Definition for Trample {
    type Charts = Edition;
    type Input = MeleeInput;

    const NAME: &str = "trample";
    const SUMMARY: &str = "A regiment ends its activation by trampling the enemy in front";
    const OUTCOME: &[Column] = &SEVERAL_TARGETS;
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["total_wounds", "stands_lost", "broken", "destroyed"];
    const LAYOUTS: &[Layout] = REGIMENT_LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {
                "stands": 1, "type": "monster", "clash": 2, "attacks": 8, "wounds": 14, "resolve": 4, "defence": 3,
                "special_rules": ["Trample (8)"],
            },
            "defender": {"stands": 3, "clash": 2, "attacks": 4, "wounds": 4, "resolve": 2, "defence": 2, "special_rules": ["Shield"]},
        })
    }

    fn check(input: &mut MeleeInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let mut action = input.check(Action::Trample, edition, findings)?;
        if input.contact.as_ref().is_some_and(|contact| contact.attacker_facing != Facing::Front) {
            action.refusals.push(AttackRefusal::NotInFront);
        }
        Some(Self(action))
    }
}

impl Procedure for Trample {
    fn run(&self, flow: Flow<()>) {
        self.0.run(flow);
    }
}
