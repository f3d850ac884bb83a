//! The Clash action: a regiment's stands strike the enemies that it is in contact with.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::{Column, Flow, Procedure};
use crate::games::conquest::combat::{AttackAction, MeleeInput, SEVERAL_TARGETS};
use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{Action, REGIMENT_LAYOUTS};
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Side};
use crate::input::{Findings, Layout};

pub struct Clash(AttackAction);

impl Definition for Clash {
    type Charts = Edition;
    type Input = MeleeInput;

    const NAME: &str = "clash";
    const SUMMARY: &str = "A regiment strikes: hits, defence, casualties and morale";
    const OUTCOME: &[Column] = &SEVERAL_TARGETS;
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["total_wounds", "stands_lost", "broken", "destroyed", "hits"];
    const LAYOUTS: &[Layout] = REGIMENT_LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {
                "stands": 6, "engaged_stands": 3, "clash": 2, "attacks": 4, "wounds": 4, "resolve": 3, "defence": 2,
                "inspired": true, "special_rules": ["Leader", "Cleave 1"],
            },
            "defender": {"stands": 5, "clash": 2, "attacks": 4, "wounds": 4, "resolve": 2, "defence": 2, "special_rules": ["Shield"]},
        })
    }

    fn check(input: &mut MeleeInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        input.check(Action::Clash, edition, findings).map(Self)
    }
}

impl Procedure for Clash {
    fn run(&self, flow: Flow<()>) {
        self.0.run(flow);
    }
}
