//! A round of combat: both sides strike, the score is counted and the loser takes its break test.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Dice, Field, Flow, Log, Outcome, Procedure, State};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer::combat::{
    ATTACKER, Challenge, CombatResult, DEFENDER, Fight, Loss, Losses, Refusal, Winner, break_test, total,
};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{MoraleResult, Stance};
use crate::games::warhammer::unit::{Facing, Unit};
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Side};
use crate::input::{Findings, NoticeCode};
use crate::words::count;

const WOUNDS: [Field<i32>; 2] = [
    Field::scalar("wounds_on_attacker", "The Wounds that the attacker loses, with any that it then regains."),
    Field::scalar("wounds_on_defender", "The Wounds that the defender loses, with any that it then regains."),
];
const CASUALTIES: [Field<i32>; 2] = [
    Field::scalar("attacker_casualties", "The attacker's models that are slain."),
    Field::scalar("defender_casualties", "The defender's models that are slain."),
];
const SCORES: [Field<i32>; 2] = [
    Field::scalar("attacker_score", "The attacker's combat score."),
    Field::scalar("defender_score", "The defender's combat score."),
];
const WINNER: Field<Winner> = Field::scalar("winner", "Who wins the round.");
const LOST_BY: Field<i32> = Field::scalar("lost_by", "How far the loser's score is below the winner's.");
const RESULT: Field<MoraleResult> = Field::scalar("result", "What becomes of the loser. A draw has `no_test`.");
const BREAKS: [Field<bool>; 2] = [
    Field::scalar("attacker_breaks", "Whether the attacker breaks and flees."),
    Field::scalar("defender_breaks", "Whether the defender breaks and flees."),
];
const AFTER: [Field<Unit>; 2] = [
    Field::object("attacker_after", "The attacker as it now stands."),
    Field::object("defender_after", "The defender as it now stands."),
];
const CHALLENGE_AFTER: Field<Challenge> =
    Field::object("challenge_after", "The two models as they now stand.").optional();

#[derive(Deserialize, Serialize, ToSchema)]
pub struct ClashInput {
    /// It fights to its own front. Each unit needs `models`, `width`, and its profile from Weapon Skill to Leadership.
    attacker: Unit,
    defender: Unit,
    /// The defender's side that the attacker touches.
    #[schema(default = "front")]
    facing: Facing,
    /// By default, whether a unit has charged or has a stance that lasts one round.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_round: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<Challenge>,
}

pub struct Clash {
    fight: Fight,
    challenge_fight: Option<Fight>,
    challenge: Option<Challenge>,
    refusals: Vec<Refusal>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Ending {
    loser: Option<usize>,
    result: MoraleResult,
}

impl Definition for Clash {
    type Charts = Edition;
    type Input = ClashInput;

    const NAME: &str = "clash";
    const SUMMARY: &str = "Two units fight a round of combat, and the loser takes its break test";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        WOUNDS[DEFENDER].column,
        CASUALTIES[DEFENDER].column,
        WOUNDS[ATTACKER].column,
        CASUALTIES[ATTACKER].column,
        SCORES[ATTACKER].column,
        SCORES[DEFENDER].column,
        WINNER.column,
        LOST_BY.column,
        RESULT.column,
        BREAKS[ATTACKER].column,
        BREAKS[DEFENDER].column,
        AFTER[ATTACKER].column,
        AFTER[DEFENDER].column,
        CHALLENGE_AFTER.column,
    ];
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] =
        &["result", "winner", "defender_casualties", "attacker_casualties", "defender_breaks", "attacker_breaks"];

    fn example() -> Value {
        json!({
            "attacker": {
                "models": 15, "width": 5, "weapon_skill": 4, "strength": 4, "toughness": 4, "wounds": 1, "initiative": 2,
                "attacks": 1, "leadership": 7, "armour": "light", "shield": true, "standard_bearer": true,
                "charged": true, "charge_distance": 7,
            },
            "defender": {
                "models": 20, "width": 5, "weapon_skill": 3, "strength": 3, "toughness": 3, "wounds": 1, "initiative": 3,
                "attacks": 1, "leadership": 7, "armour": "light", "weapon": "spear", "musician": true,
            },
        })
    }

    fn check(input: &mut ClashInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let (fight, challenge_fight) = input.check(edition, findings);
        let units = fight.units.iter().map(|unit| &unit.profile);
        let refusals =
            among(units.flat_map(|unit| [(unit.is_destroyed(), Refusal::Destroyed), (unit.fleeing, Refusal::Fleeing)]));
        Some(Self { fight, challenge_fight, challenge: input.challenge.clone(), refusals })
    }
}

impl ClashInput {
    /// The fight of the units, and that of the challenge if there is one to fight.
    fn check(&mut self, edition: &Arc<Edition>, findings: &mut Findings) -> (Fight, Option<Fight>) {
        let units = [
            self.attacker.check("attacker", "/input/attacker", edition, findings),
            self.defender.check("defender", "/input/defender", edition, findings),
        ];
        for unit in &units {
            unit.need_combat_profile(findings);
            unit.need_formation(findings);
            unit.need_leadership(findings);
            let impact = unit.impact_profiles();
            let reads_distance = edition.charge_initiative.is_some() || (impact > 0 && edition.impact_distance > 0);
            if unit.profile.charged && reads_distance {
                unit.need_charge_distance(findings);
            }
            if impact > 1 {
                findings.notice(NoticeCode::NotApplied, "Only the first of a unit's profiles makes its Impact Hits.");
            }
        }
        if self.attacker.high_ground && self.defender.high_ground {
            findings.fault("/input/defender/high_ground", "Only one side can be the higher. Keep one.");
        }
        let reacted = units.iter().any(|unit| unit.profile.stance.is_some_and(|stance| stance != Stance::Square));
        let first_round = self.first_round.unwrap_or(reacted || self.attacker.charged || self.defender.charged);
        if reacted && !first_round {
            findings.fault("/input/first_round", "Only a square outlasts the first round. Leave out this or `stance`.");
        }
        let models = self.challenge.as_mut().and_then(|challenge| challenge.check(&units, findings));
        let challenge_fight = models.map(|models| Fight::new(models, self.facing, first_round).into_challenge());
        (Fight::new(units, self.facing, first_round), challenge_fight)
    }
}

/// The losses in the fight and then in the challenge. Only a roll keeps them, for its trail and its `_after` fields.
type LossLog = Log<Losses>;

impl Clash {
    fn report_loss<'r, 'a, S: State>(
        &self,
        flow: Flow<'r, 'a, S>,
        side: usize,
        losses: impl Fn(&S) -> Losses,
    ) -> Flow<'r, 'a, S> {
        let unit = &self.fight.units[side];
        flow.report(WOUNDS[side], |state| losses(state)[side].scored(unit))
            .report(CASUALTIES[side], |state| losses(state)[side].slain(unit))
    }

    fn fight<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, log: &LossLog) -> Flow<'r, 'a, CombatResult> {
        let (fight, last, rolling) = (&self.fight, self.fight.struck_last(), flow.is_rolling());
        if !self.refusals.is_empty() {
            let unchanged = |flow, side| self.report_loss(flow, side, |()| fight.before());
            return [DEFENDER, ATTACKER].into_iter().fold(flow, unchanged).map(|()| CombatResult::default());
        }
        let combat_results = fight.combat_results();
        // For odds, drop the losses that are already reported, so that far more states merge.
        let reduce = |mut losses: Losses| {
            let combat = combat_results(&losses);
            if !rolling {
                losses[1 - last] = Loss::default();
            }
            (combat, losses)
        };
        let before_last = self.report_loss(fight.all_but_last_attack(flow, rolling), 1 - last, |state| state.losses);
        let after_last = fight.last_attack(before_last, rolling, reduce, |state| state.1);
        self.report_loss(after_last, last, |state| state.1).step(|&(combat, losses), dice| {
            dice.log(log, || losses);
            fight.note_doubtful_rules(&combat, dice);
            Ok(combat)
        })
    }

    fn score<'r, 'a>(&self, mut flow: Flow<'r, 'a, CombatResult>, log: &LossLog) -> Flow<'r, 'a, CombatResult> {
        if !self.refusals.is_empty() {
            return flow;
        }
        if let Some(fight) = &self.challenge_fight {
            let points = |losses: &Losses, dice: &mut Dice| {
                dice.log(log, || *losses);
                if losses.iter().zip(&fight.units).any(|(loss, model)| loss.excess(model) > 0) {
                    dice.relies_on("overkill_limit");
                }
                Ok([ATTACKER, DEFENDER].map(|side| total(&fight.challenge_points(side, losses))))
            };
            flow = flow.call(|_| (), |(), flow| fight.run(flow).step(points), |combat, &points| combat.plus(points));
        }
        for side in [ATTACKER, DEFENDER] {
            flow = flow.tell(|_| {
                let log = log.entries();
                let challenge = self.challenge_fight.as_ref().map(|fight| fight.challenge_points(side, &log[1]));
                self.fight.score_entry(side, &log[0], challenge.as_ref().map_or(&[], |points| points))
            });
        }
        flow.step(|&combat, dice| self.fight.settle(combat, log, dice))
    }

    fn after(&self, side: usize, ending: &Ending, log: &LossLog) -> Unit {
        let unit = &self.fight.units[side];
        let Some(losses) = log.entries().first().copied() else { return unit.profile.clone() };
        let now = Unit { counter_charged: false, tested_for_panic: false, ..unit.profile.wounded(losses[side].lost()) };
        let next = match ending.result {
            // An overrun may follow, and it asks whether the unit charged.
            MoraleResult::WipedOut => {
                return Unit { charged: now.charged, charge_distance: now.charge_distance, ..now.disengaged() };
            }
            MoraleResult::Breaks | MoraleResult::FallsBack => now.disengaged(),
            _ => Unit {
                in_combat: true,
                stance: now.stance.filter(|&stance| stance == Stance::Square),
                ..now.disengaged()
            },
        };
        if ending.loser == Some(side) { break_test::after(unit, next, ending.result) } else { next }
    }

    fn summary(&self, ending: &Ending, outcome: &Outcome) -> String {
        let units = &self.fight.units;
        let end = match ending.loser {
            _ if !self.refusals.is_empty() => return refusal(&self.refusals),
            None if ending.result == MoraleResult::WipedOut => "both are wiped out".into(),
            None => "a draw".into(),
            Some(loser) => {
                format!("the {} {}", units[loser].side, break_test::words(ending.result, &units[loser].edition))
            }
        };
        let ([own, enemy], [first, second]) =
            (CASUALTIES.map(|field| outcome.get(field)), SCORES.map(|field| outcome.get(field)));
        format!("The attacker slays {} and loses {own}, scoring {first} to {second}: {end}", count(enemy, "model"))
    }
}

impl Procedure for Clash {
    fn run(&self, flow: Flow<()>) {
        let (log, units) = (Log::new(), &self.fight.units);
        let breaks = |side| move |ending: &Ending| ending.loser == Some(side) && ending.result == MoraleResult::Breaks;
        self.score(self.fight(judge(flow, units[ATTACKER].side, &self.refusals), &log), &log)
            .report(SCORES[ATTACKER], |combat| combat.scores[ATTACKER])
            .report(SCORES[DEFENDER], |combat| combat.scores[DEFENDER])
            .report(WINNER, CombatResult::winner)
            .report(LOST_BY, CombatResult::lost_by)
            .call(
                |combat| (combat.tested(), combat.wiped_out.contains(&true)),
                |&(tested, wiped_out), flow| {
                    flow.step(|(), dice| match tested {
                        Some((loser, defeat)) => break_test::take(&units[loser], defeat, dice),
                        None => Ok(if wiped_out { MoraleResult::WipedOut } else { MoraleResult::NoTest }),
                    })
                },
                |combat, &result| Ending { loser: combat.loser(), result },
            )
            .report(RESULT, |ending| ending.result)
            .report(BREAKS[ATTACKER], breaks(ATTACKER))
            .report(BREAKS[DEFENDER], breaks(DEFENDER))
            .show(AFTER[ATTACKER], |ending| self.after(ATTACKER, ending, &log))
            .show(AFTER[DEFENDER], |ending| self.after(DEFENDER, ending, &log))
            .show(CHALLENGE_AFTER, |_| {
                let challenge = self.challenge.as_ref()?;
                Some(log.entries().get(1).map_or_else(|| challenge.clone(), |losses| challenge.after(losses)))
            })
            .summarise(|ending, outcome| self.summary(ending, outcome));
    }
}
