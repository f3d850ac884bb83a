//! A regiment attacks one enemy or several, and some of those hit back.

use serde_json::Value;

use super::action::SIDES;
use super::attack::{ATTACK, Attack};
use super::checked::Checked;
use super::damage::TOTAL_WOUNDS;
use super::defence::Wounded;
use super::hits_back::HitsBack;
use super::refusal::AttackRefusal;
use super::regiment::Regiment;
use super::rule_table::Rule;
use crate::engine::{Column, Entry, Field, Flow, Outcome, columns};
use crate::games::verdict::{ALLOWED, judge, reasons, refusal};
use crate::words::count;

const SIDE: &str = SIDES[0];

const OTHER_TARGETS: Field<Vec<Value>> =
    Field::parts("other_targets", "The outcome for each of the input's `other_targets`.", &ATTACK).optional();
const COMBINED_WOUNDS: Field<i32> =
    Field::scalar("combined_wounds", "With `other_targets`: `total_wounds` over all targets.").optional();
pub const ATTACKER_AFTER: Field<Regiment> = Field::object("attacker_after", "The attacker as it now stands.");

pub const VERDICT: [Column; 2] = [ALLOWED.column, reasons::<AttackRefusal>().column];
pub const ONE_TARGET: [Column; 13] = columns(&[&VERDICT, &ATTACK, &[ATTACKER_AFTER.column]]);
pub const SEVERAL_TARGETS: [Column; 15] = columns(&[&ONE_TARGET, &[OTHER_TARGETS.column, COMBINED_WOUNDS.column]]);

pub struct Assault {
    pub attacker: Checked,
    pub refusals: Vec<AttackRefusal>,
    /// What the trail says before the attacks are counted.
    pub opening: Option<Entry>,
    /// The rules of the edition, beside special rules, that shaped these attacks.
    pub relies_on: Vec<&'static str>,
    /// On `defender`, then on each other target.
    pub attacks: Vec<Attack>,
    pub hits_back: Option<HitsBack>,
}

impl Assault {
    pub fn run(&self, flow: Flow<()>) {
        let flow = judge(flow, SIDE, &self.refusals);
        if !self.refusals.is_empty() {
            let flow = self.attacks[0].forgo(flow).show(ATTACKER_AFTER, |()| self.attacker.profile.clone());
            return flow.summarise(|(), _| refusal(&self.refusals));
        }
        let hits_back = self.hits_back.as_ref().filter(|_| flow.wants(ATTACKER_AFTER));
        let several = self.attacks.len() > 1;
        let heading = |index: usize| {
            if several { format!("Target {} of {}. ", index + 1, self.attacks.len()) } else { String::new() }
        };
        let flow = flow.step(|(), dice| {
            self.relies_on.iter().for_each(|rule| dice.relies_on(rule));
            self.opening.iter().try_for_each(|entry| dice.tell(|| entry.clone()))
        });
        let mut flow = self.attacks[0].resolve(flow, &heading(0), hits_back.is_some());
        for (index, attack) in self.attacks.iter().enumerate().skip(1) {
            flow = flow.call_into(
                OTHER_TARGETS,
                |_| (),
                |(), flow| attack.resolve(flow, &heading(index), hits_back.is_some()),
                |sum, more| Wounded { wounds: sum.wounds + more.wounds, back: sum.back + more.back },
            );
        }
        let flow = flow.report(COMBINED_WOUNDS, |sum| several.then_some(sum.wounds));
        let blessed = flow.rerolls(SIDE, Rule::Blessed.row().name) > 0;
        let flow = match hits_back {
            Some(hits_back) => hits_back.roll(flow.map(|sum| sum.back)),
            None => flow.map(|_| 0),
        };
        flow.show(ATTACKER_AFTER, |&wounds| self.attacker_after(wounds).having_used(blessed))
            .summarise(|&wounds, outcome| self.summary(wounds, outcome));
    }

    fn attacker_after(&self, wounds: i32) -> Regiment {
        match &self.hits_back {
            Some(back) if wounds > 0 => self.attacker.after(back.strength.after(wounds)),
            _ => self.attacker.profile.clone(),
        }
    }

    fn summary(&self, wounds_back: i32, outcome: &Outcome) -> String {
        let mut summary = self.attacks[0].summary(outcome);
        if self.attacks.len() > 1 {
            let others = outcome.get(COMBINED_WOUNDS) - outcome.get(TOTAL_WOUNDS);
            summary += &format!("; {} on other targets", count(others, "wound"));
        }
        if let Some(HitsBack { strength, .. }) = self.hits_back.as_ref().filter(|_| wounds_back > 0) {
            summary +=
                &format!("; the attacker takes {}: {}", count(wounds_back, "wound"), strength.summary(wounds_back));
        }
        summary
    }
}
