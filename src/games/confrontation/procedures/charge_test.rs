//! Charges and engagements: who makes contact, who has the charge penalty, and who is routed by fear. Only the tests of
//! fear roll dice.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Entry, Field, Flow, Procedure, Step};
use crate::games::confrontation::charts::Charts;
use crate::games::confrontation::combat::{
    ChargeTarget, ChargeTestInput, Charger, Force, MOVE_LAYOUT, REASONS, Verdict, highest_fear,
};
use crate::games::confrontation::fighter::{Action, Centimetres, FIGHTER_LAYOUT, Fighter, MOST_FORCE, MOST_IN_CONTACT};
use crate::games::verdict::ALLOWED;
use crate::games::{Definition, Side};
use crate::input::{Findings, Layout};
use crate::words::{count, list};

const CONTACT: Field<bool> = Field::scalar("contact", "Whether any charger makes contact.");
const CHARGERS_IN_CONTACT: Field<i32> = Field::scalar("chargers_in_contact", "How many do.");
const CHARGERS_ROUTED: Field<i32> = Field::scalar("chargers_routed", "How many fail a test of fear, and do not move.");
const TARGETS_PENALISED: Field<i32> =
    Field::scalar("targets_penalised", "How many targets are charged with enough Force for the penalty.");
const TARGETS_ROUTED: Field<i32> = Field::scalar("targets_routed", "How many targets fail a test of fear.");
const RESULTS: Field<Vec<MoveOutcome>> = Field::<MoveOutcome>::list("results", "What came of each move.");
const CHARGERS_AFTER: Field<Vec<Fighter>> = Field::<Fighter>::list("chargers_after", "The chargers as they now stand.");
const TARGETS_AFTER: Field<Vec<Fighter>> = Field::<Fighter>::list("targets_after", "The targets as they now stand.");

#[derive(Serialize, ToSchema)]
struct MoveOutcome {
    /// The farthest that it could move, in centimetres.
    #[schema(value_type = f64)]
    reach: Centimetres,
    result: MoveResult,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum MoveResult {
    Contact,
    FallsShort,
    Routed,
}

/// A set of indexes into a list of up to eight fighters, with one bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct FighterSet(u8);

impl FighterSet {
    fn with(self, index: usize, is_in: bool) -> Self {
        Self(self.0 | u8::from(is_in) << index)
    }

    fn has(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    fn size(self) -> i32 {
        self.0.count_ones() as i32
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct ChargeState {
    in_contact: FighterSet,
    chargers_routed: FighterSet,
    penalised: FighterSet,
    targets_routed: FighterSet,
}

pub struct ChargeTest {
    chargers: Vec<Charger>,
    targets: Vec<ChargeTarget>,
    charts: Arc<Charts>,
    verdict: Verdict,
}

impl Definition for ChargeTest {
    type Charts = Charts;
    type Input = ChargeTestInput;

    const NAME: &str = "charge-test";
    const SUMMARY: &str = "Fighters charge or engage: reach, Force, the charge penalty and any tests of fear";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        REASONS,
        CONTACT.column,
        CHARGERS_IN_CONTACT.column,
        CHARGERS_ROUTED.column,
        TARGETS_PENALISED.column,
        TARGETS_ROUTED.column,
        RESULTS.column,
        CHARGERS_AFTER.column,
        TARGETS_AFTER.column,
    ];
    const SIDES: &[Side] =
        &[Side::acting("charger").in_field("chargers"), Side::opposing("target").in_field("targets")];
    const HEADLINE: &[&str] = &["contact", "chargers_routed", "targets_routed"];
    const LAYOUTS: &[Layout] = &[FIGHTER_LAYOUT, MOVE_LAYOUT];

    fn example() -> Value {
        let guard = json!({"name": "Guard", "movement": 10, "size": "medium", "courage": 3});
        json!({
            "chargers": [guard, guard],
            "targets": [{"name": "Ghoul", "size": "medium", "fear": 6}],
            "moves": [{"distance": 14}, {"distance": 19.5}],
        })
    }

    fn check(input: &mut ChargeTestInput, charts: &Arc<Charts>, findings: &mut Findings) -> Option<Self> {
        let mut verdict = Verdict::default();
        let (chargers, targets) = input.check(charts, &mut verdict, findings)?;
        Some(Self { chargers, targets, charts: Arc::clone(charts), verdict })
    }
}

impl ChargeTest {
    fn resolve_charger(&self, index: usize, mut state: ChargeState, dice: &mut Dice) -> Step<ChargeState> {
        let Charger { morale, action, distance, reach, targets, fear, .. } = &self.chargers[index];
        let in_reach = *distance <= reach.distance;
        dice.tell(|| {
            let verb = if *action == Action::Charge { "charges" } else { "engages" };
            let whom = list(targets.iter().map(|&target| &self.targets[target].morale.who));
            let verdict = if in_reach { "in reach" } else { "it falls short" };
            let text = format!("{} {verb} {whom} at {distance}, and can move {reach}: {verdict}", morale.who);
            Entry::new("reach", "charger", text)
        })?;
        if !in_reach && *fear > 0 {
            morale.skip_test(*fear, "it falls short", "charger", dice)?;
        }
        let routed =
            in_reach && *fear > 0 && morale.test_fear(*fear, "charger", dice)?.is_some_and(|test| !test.passed);
        if routed {
            dice.tell(|| Entry::new("move", "charger", format!("{} does not move", morale.who)))?;
        }
        state.in_contact = state.in_contact.with(index, in_reach && !routed);
        state.chargers_routed = state.chargers_routed.with(index, routed);
        Ok(state)
    }

    fn reaching(&self, target: usize, in_contact: FighterSet) -> impl Iterator<Item = &Charger> + Clone {
        let arrived = self.chargers.iter().enumerate().filter(move |(index, _)| in_contact.has(*index));
        arrived.map(|(_, charger)| charger).filter(move |charger| charger.targets.contains(&target))
    }

    fn fear_on(&self, target: usize, in_contact: FighterSet) -> i32 {
        highest_fear(self.reaching(target, in_contact).map(|charger| &charger.morale.fighter))
    }

    /// The Force of all who have charged `target` this round.
    fn force_on(&self, target: usize, in_contact: FighterSet) -> i32 {
        let now: i32 = self.reaching(target, in_contact).filter_map(|charger| Some(charger.force?.value)).sum();
        (self.targets[target].morale.fighter.this_round.charging_force + now).min(MOST_FORCE)
    }

    /// Whether the charge on `target` gives it the penalty.
    fn compare_force(&self, target: usize, in_contact: FighterSet, dice: &mut Dice) -> Step<bool> {
        let ChargeTarget { morale, .. } = &self.targets[target];
        let charging = self.reaching(target, in_contact).filter(|charger| charger.force.is_some());
        if charging.clone().next().is_none() {
            let text = || format!("{} is engaged but not charged, so Force does not count", morale.who);
            return dice.tell(|| Entry::new("force", "target", text())).map(|()| false);
        }
        let beside = |other: usize| charging.clone().any(|charger| charger.targets.contains(&other));
        let resists = |&other: &usize| other == target || (self.charts.several_targets_add_force && beside(other));
        let resisting = (0..self.targets.len()).filter(resists).map(|other| &self.targets[other]);
        let resisting: Vec<(Force, &str)> = resisting.filter_map(|one| Some((one.force?, &*one.morale.who))).collect();
        let charged_by: Vec<(Force, &str)> =
            charging.clone().filter_map(|one| Some((one.force?, &*one.morale.who))).collect();
        let (force, own) = (self.force_on(target, in_contact), resisting.iter().map(|(force, _)| force.value).sum());
        let penalty = force > own || (force == own && self.charts.charge_penalty_at_equal_force);

        let rules = [
            (charged_by.iter().chain(&resisting).any(|(force, _)| force.size.is_some()), "force_chart"),
            (charging.clone().any(|charger| charger.targets.len() > 1), "several_targets_add_force"),
            (force == own, "charge_penalty_at_equal_force"),
            (penalty, "charge_penalty_lasts_the_round"),
        ];
        rules.into_iter().filter(|(applies, _)| *applies).for_each(|(_, rule)| dice.relies_on(rule));
        dice.tell(|| {
            let round = &morale.fighter.this_round;
            let [mut by, against] = [&charged_by, &resisting]
                .map(|forces| forces.iter().map(|(force, who)| force.working(who)).collect::<Vec<_>>());
            by.extend((round.charging_force > 0).then(|| format!("{} earlier this round", round.charging_force)));
            let effect = match (penalty, round.charge_penalty) {
                (_, true) => "already has the penalty, which does not stack",
                (true, false) => "has -1 INI, ATT, DEF and AIM this round",
                (false, false) => "has no penalty",
            };
            let (by, against) = (by.join("; "), against.join("; "));
            let text = format!("Force {force} ({by}) against {own} ({against}): {} {effect}", morale.who);
            Entry::new("force", "target", text)
        })?;
        Ok(penalty)
    }

    /// Whether `target` has the penalty, and whether it is routed.
    fn resolve_target(&self, target: usize, in_contact: FighterSet, dice: &mut Dice) -> Step<(bool, bool)> {
        let morale = &self.targets[target].morale;
        if self.reaching(target, in_contact).next().is_none() {
            dice.tell(|| Entry::new("no_contact", "target", format!("Nobody reaches {}", morale.who)))?;
            return Ok((false, false));
        }
        dice.charge(self.chargers.len())?;
        let (penalty, fear) = (self.compare_force(target, in_contact, dice)?, self.fear_on(target, in_contact));
        Ok((penalty, fear > 0 && morale.test_fear(fear, "target", dice)?.is_some_and(|test| !test.passed)))
    }

    fn result(&self, index: usize, state: &ChargeState) -> MoveOutcome {
        let result = match (state.in_contact.has(index), state.chargers_routed.has(index)) {
            (true, _) => MoveResult::Contact,
            (_, true) => MoveResult::Routed,
            _ => MoveResult::FallsShort,
        };
        MoveOutcome { reach: self.chargers[index].reach.distance, result }
    }

    fn charger_after(&self, index: usize, state: &ChargeState) -> Fighter {
        let (charger, arrived) = (&self.chargers[index], state.in_contact.has(index));
        let mut fighter =
            charger.morale.after(if arrived { charger.fear } else { 0 }, state.chargers_routed.has(index));
        fighter.this_round.moved_in |= self.verdict.allows();
        if arrived {
            fighter.enemies_in_contact = charger.targets.len() as i32;
        }
        fighter
    }

    fn target_after(&self, index: usize, state: &ChargeState) -> Fighter {
        let (fear, routed) = (self.fear_on(index, state.in_contact), state.targets_routed.has(index));
        let mut fighter = self.targets[index].morale.after(fear, routed);
        let arrivals = self.reaching(index, state.in_contact).count() as i32;
        fighter.enemies_in_contact = (fighter.enemies_in_contact + arrivals).min(MOST_IN_CONTACT);
        fighter.this_round.charged_or_engaged |= arrivals > 0;
        fighter.this_round.charging_force = self.force_on(index, state.in_contact);
        fighter.this_round.charge_penalty |= state.penalised.has(index);
        fighter
    }

    fn summary(&self, state: &ChargeState) -> String {
        let parts = [
            (state.chargers_routed, "charger", "routed"),
            (state.penalised, "target", "with the charge penalty"),
            (state.targets_routed, "target", "routed"),
        ];
        let parts = parts.into_iter().filter(|(set, ..)| set.size() > 0);
        let parts: String = parts.map(|(set, noun, what)| format!("; {} {what}", count(set.size(), noun))).collect();
        format!("{} of {} in contact{parts}", state.in_contact.size(), count(self.chargers.len() as i32, "charger"))
    }
}

impl Procedure for ChargeTest {
    fn run(&self, flow: Flow<()>) {
        let allowed = |_: &usize| self.verdict.allows();
        let (chargers, targets) = (0..self.chargers.len(), 0..self.targets.len());
        let mut flow = self.verdict.judge(flow, "charger").map(|()| ChargeState::default());
        for index in chargers.clone().filter(allowed) {
            flow = flow.step(|&state, dice| self.resolve_charger(index, state, dice));
        }
        for index in targets.clone().filter(allowed) {
            flow = flow.call(
                |state| state.in_contact,
                |&in_contact, flow| flow.step(|(), dice| self.resolve_target(index, in_contact, dice)),
                |state, &(penalty, routed)| ChargeState {
                    penalised: state.penalised.with(index, penalty),
                    targets_routed: state.targets_routed.with(index, routed),
                    ..*state
                },
            );
        }
        flow.report(CONTACT, |state| state.in_contact.size() > 0)
            .report(CHARGERS_IN_CONTACT, |state| state.in_contact.size())
            .report(CHARGERS_ROUTED, |state| state.chargers_routed.size())
            .report(TARGETS_PENALISED, |state| state.penalised.size())
            .report(TARGETS_ROUTED, |state| state.targets_routed.size())
            .show(RESULTS, |end| chargers.clone().filter(allowed).map(|i| self.result(i, end)).collect::<Vec<_>>())
            .show(CHARGERS_AFTER, |end| chargers.clone().map(|i| self.charger_after(i, end)).collect::<Vec<_>>())
            .show(TARGETS_AFTER, |end| targets.clone().map(|i| self.target_after(i, end)).collect::<Vec<_>>())
            .summarise(|state, _| self.verdict.summary(|| self.summary(state)));
    }
}
