//! Overrun: a charger makes its impact attacks once more, on an enemy that is broken.

use std::sync::Arc;

use serde_json::{Value, json};

use super::action::Action;
use super::assault::{Assault, SEVERAL_TARGETS};
use super::edition::Edition;
use super::melee::MeleeInput;
use super::refusal::AttackRefusal;
use super::rule_table::Rule;
use crate::engine::{Column, Flow, Procedure};
use crate::games::definition::Definition;
use crate::games::side::{ATTACKER_AND_DEFENDER, Side};
use crate::games::verdict::among;
use crate::input::{Findings, Layout};

pub struct Overrun(Assault);

impl Definition for Overrun {
    type Charts = Edition;
    type Input = MeleeInput;

    const NAME: &str = "overrun";
    const SUMMARY: &str = "A charger with Overrun repeats its impact attacks on a broken enemy";
    const OUTCOME: &[Column] = &SEVERAL_TARGETS;
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] = &["total_wounds", "stands_lost", "broken", "destroyed", "hits"];
    const LAYOUTS: &[Layout] = super::layouts::LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {"stands": 3, "type": "cavalry", "clash": 3, "special_rules": ["Impact (3)", "Overrun"]},
            "defender": {"stands": 3, "wounds": 4, "resolve": 2, "defence": 2, "broken": true},
        })
    }

    fn check(input: &mut MeleeInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        input.attacker.charged = true;
        let mut assault = input.check(Action::Impact, edition, findings)?;
        assault.refusals.extend(among([
            (!assault.attacker.rules.has(Rule::Overrun), AttackRefusal::LacksRule),
            (
                assault.attacks.iter().any(|attack| !attack.damage.defender.is_broken()),
                AttackRefusal::DefenderNotBroken,
            ),
        ]));
        Some(Self(assault))
    }
}

impl Procedure for Overrun {
    fn run(&self, flow: Flow<()>) {
        self.0.run(flow);
    }
}
