//! Trample: automatic hits on the enemy in front, when the regiment's activation ends.

use std::sync::Arc;

use serde_json::{Value, json};

use super::action::Action;
use super::assault::{Assault, SEVERAL_TARGETS};
use super::edition::Edition;
use super::melee::MeleeInput;
use super::refusal::AttackRefusal;
use super::regiment::Facing;
use crate::engine::{Column, Flow, Procedure};
use crate::games::definition::Definition;
use crate::games::side::{ATTACKER_AND_DEFENDER, Side};
use crate::input::{Findings, Layout};

pub struct Trample(Assault);

impl Definition for Trample {
    type Charts = Edition;
    type Input = MeleeInput;

    const NAME: &str = "trample";
    const SUMMARY: &str = "A regiment ends its activation by trampling the enemy in front";
    const OUTCOME: &[Column] = &SEVERAL_TARGETS;
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["total_wounds", "stands_lost", "broken", "destroyed"];
    const LAYOUTS: &[Layout] = super::layouts::LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {"stands": 1, "type": "monster", "special_rules": ["Trample (8)"]},
            "defender": {"stands": 3, "wounds": 4, "resolve": 2, "defence": 2, "special_rules": ["Shield"]},
        })
    }

    fn check(input: &mut MeleeInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let mut assault = input.check(Action::Trample, edition, findings)?;
        if input.contact.as_ref().is_some_and(|contact| contact.attacker_facing != Facing::Front) {
            assault.refusals.push(AttackRefusal::NotInFront);
        }
        Some(Self(assault))
    }
}

impl Procedure for Trample {
    fn run(&self, flow: Flow<()>) {
        self.0.run(flow);
    }
}
