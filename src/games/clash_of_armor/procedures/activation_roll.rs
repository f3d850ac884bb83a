//! An element rolls to take an action, by order or on its own initiative.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Reading, Step, Target, d};
use crate::games::clash_of_armor::charts::Charts;
use crate::games::clash_of_armor::input::{
    Action, ActivationRefusal, ActivationRollInput, ELEMENT_AFTER, Element, SIDE,
};
use crate::games::verdict::{ALLOWED, judge, reasons, refusal};
use crate::games::{Definition, Side};
use crate::input::Findings;
use crate::words::{count, list, spaced};

const TARGET: Field<i32> = Field::scalar("target", "The last roll's target number.").optional();
const ACTIVATED: Field<bool> = Field::scalar("activated", "Whether the last roll passed.");
const ACTS: Field<bool> =
    Field::scalar("acts", "Whether the action happens. Return fire and a running barrage always do.");
const AUTOMATIC: Field<bool> =
    Field::scalar("automatic", "Whether a running barrage went on, with the die only for fatigue.");
const FIRE_TIMING: Field<FireTiming> =
    Field::scalar("fire_timing", "Return fire only: when it is resolved.").optional();
const ATTEMPTS: Field<i32> = Field::scalar("attempts", "Dice rolled.");
const SPAN_SPENT: Field<i32> = Field::scalar("span_spent", "The leader's span points used.");
const FATIGUE_GAINED: Field<i32> = Field::scalar("fatigue_gained", "By `element`, over all attempts.");
const PARTNER_FATIGUE_GAINED: Field<Vec<i32>> =
    Field::<i32>::list("partner_fatigue_gained", "By each of `coordinated_with`.");
const INITIATIVE_LOST: Field<bool> =
    Field::scalar("initiative_lost", "Whether it failed on its own initiative, which ends its round.");
const PARTNERS_AFTER: Field<Vec<Element>> =
    Field::<Element>::list("coordinated_with_after", "The partners as they now stand.");

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum FireTiming {
    Simultaneous,
    After,
}

pub struct ActivationRoll {
    input: ActivationRollInput,
    charts: Arc<Charts>,
    refusals: Vec<ActivationRefusal>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Attempts {
    made: i32,
    /// The attempts that rolled a 1 or a 10, each of which costs 1 fatigue.
    fatigue_rolls: i32,
    target: Option<i32>,
    activated: bool,
}

impl Definition for ActivationRoll {
    type Charts = Charts;
    type Input = ActivationRollInput;

    const NAME: &str = "activation-roll";
    const SUMMARY: &str = "An element rolls to act, by order or on its own initiative";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<ActivationRefusal>().column,
        TARGET.column,
        ACTIVATED.column,
        ACTS.column,
        AUTOMATIC.column,
        FIRE_TIMING.column,
        ATTEMPTS.column,
        SPAN_SPENT.column,
        FATIGUE_GAINED.column,
        PARTNER_FATIGUE_GAINED.column,
        INITIATIVE_LOST.column,
        ELEMENT_AFTER.column,
        PARTNERS_AFTER.column,
    ];
    const SIDES: &[Side] = &[Side::acting("element")];
    const HEADLINE: &[&str] = &["activated"];

    fn example() -> Value {
        json!({
            "element": {"activation_level": 4, "actions_taken": ["move"]},
            "action": "fire",
            "order": {"bonus": 3, "span": 3, "max_attempts": 2},
        })
    }

    fn check(input: &mut ActivationRollInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        input.check(findings);
        Some(Self { refusals: input.refusals(), input: input.clone(), charts: Arc::clone(charts) })
    }
}

impl ActivationRoll {
    fn most_attempts(&self) -> i32 {
        match &self.input.order {
            _ if !self.refusals.is_empty() => 0,
            Some(order) if !self.input.is_automatic() => order.max_attempts.min(order.span),
            _ => 1,
        }
    }

    fn adds_leader_bonus(&self) -> bool {
        self.input.coordinated_with.is_empty() || self.charts.coordinated_adds_leader_bonus
    }

    fn repeats(&self, element: &Element) -> bool {
        element.actions_taken.contains(&self.input.action)
    }

    fn fatigue_gained(&self, element: &Element, attempts: &Attempts) -> i32 {
        attempts.fatigue_rolls + if self.repeats(element) { attempts.made } else { 0 }
    }

    fn target(&self, element: &Element, attempts: &Attempts) -> Target {
        let ActivationRollInput { action, order, bystander, .. } = &self.input;

        let fatigue = element.fatigue + self.fatigue_gained(element, attempts);
        let mut target = Target::at_most("activation level", element.activation_level.unwrap_or(0))
            .plus("leader", order.as_ref().filter(|_| self.adds_leader_bonus()).map_or(0, |order| order.bonus))
            .plus("reaction", if action.is_reaction() { 2 } else { 0 })
            .plus("earlier actions", -3 * element.actions_taken.len() as i32)
            .plus("fatigue", -(fatigue - 1).max(0))
            .plus("suppressed", if element.suppressed { -self.charts.suppression_penalty.abs() } else { 0 });
        if let Some(bystander) = bystander {
            let chart = &self.charts.bystander_chart;
            target = target
                .plus("distance", -(bystander.distance.0 as i32 / chart.inches_per_point))
                .plus("other formation", if bystander.other_formation { -chart.other_formation_penalty } else { 0 });
        }
        target
    }

    fn attempt(&self, attempts: &Attempts, dice: &mut Dice) -> Step<Attempts> {
        let input = &self.input;
        dice.charge(2 * input.coordinated_with.len())?;
        let doubtful_rules = [
            ("suppression_penalty", input.elements().any(|element| element.suppressed)),
            ("bystander_chart", input.bystander.is_some()),
            ("coordinated_adds_leader_bonus", !input.coordinated_with.is_empty()),
        ];
        doubtful_rules.into_iter().filter(|&(_, applies)| applies).for_each(|(rule, _)| dice.relies_on(rule));

        let targets = || input.elements().map(|element| self.target(element, attempts));
        let target = targets().min_by_key(|target| target.value).expect("`element` always takes part");
        let die = d(10, |face| Reading::test(target.passes(face), "pass", "fail").with(face == 1 || face == 10));
        let roll = dice.one(&die, || {
            let how = match &input.order {
                Some(_) => format!("order {} (1 span)", attempts.made + 1),
                None if input.action.is_reaction() => "a reaction".into(),
                None => "its own initiative".into(),
            };
            let mut entry =
                Entry::against("activation", SIDE, format!("To {}, by {how}, needs", spaced(input.action)), &target);
            if !input.coordinated_with.is_empty() {
                entry.text += &format!(
                    ", the lowest of the coordinated elements' {}",
                    list(targets().map(|target| target.value))
                );
            }
            if !self.adds_leader_bonus() {
                entry.text += ", with no leader's bonus as it is coordinated";
            }
            if self.is_automatic() {
                entry.text += ", though a running barrage rolls only for fatigue";
            }
            entry
        })?;
        dice.conclude(|passed| if passed > 0 { "passed".into() } else { "failed".into() });
        if roll.value {
            dice.tell(|| Entry::new("fatigue", SIDE, "A natural 1 or 10: 1 fatigue for each element taking part"))?;
        }
        if input.elements().any(|element| self.repeats(element)) {
            let text =
                || format!("1 fatigue for each element that has already taken the {} action", spaced(input.action));
            dice.tell(|| Entry::new("fatigue", SIDE, text()))?;
        }
        let (made, fatigue_rolls) = (attempts.made + 1, attempts.fatigue_rolls + i32::from(roll.value));
        Ok(Attempts { made, fatigue_rolls, target: Some(target.value), activated: roll.successes > 0 })
    }

    fn is_automatic(&self) -> bool {
        self.refusals.is_empty() && self.input.is_automatic()
    }

    fn fire_timing(&self, attempts: &Attempts) -> Option<FireTiming> {
        let timing = if attempts.activated { FireTiming::Simultaneous } else { FireTiming::After };
        (self.refusals.is_empty() && self.input.action == Action::ReturnFire).then_some(timing)
    }

    fn acts(&self, attempts: &Attempts) -> bool {
        attempts.activated || self.is_automatic() || self.fire_timing(attempts).is_some()
    }

    fn initiative_lost(&self, attempts: &Attempts) -> bool {
        self.refusals.is_empty()
            && !self.acts(attempts)
            && self.input.order.is_none()
            && !self.input.action.is_reaction()
    }

    fn after(&self, element: &Element, attempts: &Attempts) -> Element {
        let mut after = element.clone().with_added_fatigue(self.fatigue_gained(element, attempts));
        after.actions_taken.extend(self.acts(attempts).then_some(self.input.action));
        after.failed_own_initiative |= self.initiative_lost(attempts);
        after
    }

    fn result(&self, attempts: &Attempts) -> String {
        let result = match self.fire_timing(attempts) {
            _ if !self.refusals.is_empty() => return refusal(&self.refusals),
            Some(FireTiming::Simultaneous) => "It returns fire at the same time as the enemy",
            Some(FireTiming::After) => "It returns fire after the enemy's",
            None if self.is_automatic() => "The barrage goes on, whatever the die",
            None if attempts.activated => "It acts",
            None if self.initiative_lost(attempts) => "It does not act, and may only react for the rest of the round",
            None => "It does not act",
        };
        format!(
            "{result}; {}, {} fatigue gained",
            count(attempts.made, "attempt"),
            self.fatigue_gained(&self.input.element, attempts)
        )
    }
}

impl Procedure for ActivationRoll {
    fn run(&self, flow: Flow<()>) {
        let ActivationRollInput { element, coordinated_with: partners, order, .. } = &self.input;
        let mut flow = judge(flow, SIDE, &self.refusals).map(|()| Attempts::default()).repeat(
            |attempts| !attempts.activated && attempts.made < self.most_attempts(),
            |flow| flow.step(|attempts, dice| self.attempt(attempts, dice)),
        );
        if self.refusals.is_empty() {
            flow = flow.tell(|attempts| Entry::new("action", SIDE, self.result(attempts)));
        }
        flow.report(TARGET, |attempts| attempts.target)
            .report(ACTIVATED, |attempts| attempts.activated)
            .report(ACTS, |attempts| self.acts(attempts))
            .report(AUTOMATIC, |_| self.is_automatic())
            .report(FIRE_TIMING, |attempts| self.fire_timing(attempts))
            .report(ATTEMPTS, |attempts| attempts.made)
            .report(SPAN_SPENT, |attempts| if order.is_some() { attempts.made } else { 0 })
            .report(FATIGUE_GAINED, |attempts| self.fatigue_gained(element, attempts))
            .show(PARTNER_FATIGUE_GAINED, |attempts| {
                partners.iter().map(|one| self.fatigue_gained(one, attempts)).collect::<Vec<_>>()
            })
            .report(INITIATIVE_LOST, |attempts| self.initiative_lost(attempts))
            .show(ELEMENT_AFTER, |attempts| self.after(element, attempts))
            .show(PARTNERS_AFTER, |attempts| partners.iter().map(|one| self.after(one, attempts)).collect::<Vec<_>>())
            .summarise(|attempts, _| self.result(attempts));
    }
}
