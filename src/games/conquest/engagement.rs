//! A whole fight: the charge, impact attacks, the clash and the reply, for one round or several.

use std::cell::Cell;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::action::SIDES;
use super::assault::{ATTACKER_AFTER, VERDICT};
use super::attack::DEFENDER_AFTER;
use super::casualties::{BROKEN, DESTROYED, STANDS_LOST};
use super::charge::Charge;
use super::contact::Contact;
use super::damage::{TOTAL_WOUNDS, WOUNDS_REMOVED};
use super::edition::Edition;
use super::fight::{Fight, Fighting, Harm, Memory};
use super::refusal::AttackRefusal;
use super::regiment::{Facing, Regiment};
use super::round::{Round, When};
use super::rule_table::Rule;
use crate::engine::{Column, Entry, Field, Flow, Procedure, columns};
use crate::games::definition::Definition;
use crate::games::inches::Inches;
use crate::games::side::{ATTACKER_AND_DEFENDER, Side};
use crate::games::verdict::{among, judge, refusal};
use crate::input::{Findings, Layout, NoticeCode};
use crate::words::count;

const CHARGE_SUCCESS: Field<bool> =
    Field::scalar("charge_success", "With `distance`: whether the charge arrives. If not, nothing follows.").optional();
const ROUNDS_FOUGHT: Field<i32> = Field::scalar("rounds_fought", "Fewer than `rounds` if a regiment is destroyed.");
const BROKEN_IN_ROUND: Field<i32> =
    Field::scalar("broken_in_round", "When the defender broke, if it did. 0 if it came broken.").optional();
const DESTROYED_IN_ROUND: Field<i32> =
    Field::scalar("destroyed_in_round", "When the defender was destroyed, if it was.").optional();
const ATTACKER_WOUNDS_REMOVED: Field<i32> = Field::scalar("attacker_wounds_removed", "Wounds that the attacker lost.");
const ATTACKER_STANDS_LOST: Field<i32> = Field::scalar("attacker_stands_lost", "Stands that the attacker lost.");
const ATTACKER_BROKEN: Field<bool> = Field::scalar("attacker_broken", "Whether the attacker is now broken.");
const ATTACKER_DESTROYED: Field<bool> = Field::scalar("attacker_destroyed", "Whether the attacker is destroyed.");
const ATTACKER_DESTROYED_IN_ROUND: Field<i32> =
    Field::scalar("attacker_destroyed_in_round", "When the attacker was destroyed, if it was.").optional();

#[derive(Deserialize, Serialize, ToSchema)]
pub struct EngagementInput {
    /// It acts first in every round. Needs what a clash reads of an attacker and, to be struck back, of a defender.
    attacker: Regiment,
    /// Needs what a clash reads of a defender and, to strike back, of an attacker.
    defender: Regiment,
    /// The defender's side that is struck.
    #[schema(default = "front")]
    facing: Facing,
    #[serde(skip_serializing_if = "Option::is_none")]
    contact: Option<Contact>,
    /// Inches to the defender, if the attacker opens with a charge.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Inches>,
    /// Whether the defender activates after the attacker, and clashes.
    #[schema(default = true)]
    strike_back: bool,
    #[schema(minimum = 1, maximum = 10, default = 1)]
    rounds: u8,
}

pub struct Engagement {
    fight: Fight,
    round: Round,
    rounds: u8,
    charge: Option<Charge>,
    contact: Vec<Entry>,
    refusals: Vec<AttackRefusal>,
    /// The attacker and the defender, for when they never meet.
    apart: [Regiment; 2],
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Progress {
    harm: [Harm; 2],
    round: u8,
    /// Whether they are in contact, and neither is destroyed.
    fighting: bool,
    broken_in: Option<u8>,
}

impl Fighting for Progress {
    fn harm(&mut self) -> &mut [Harm; 2] {
        &mut self.harm
    }

    fn met(&self) -> [Harm; 2] {
        self.harm
    }

    fn is_first_round(&self) -> bool {
        self.round <= 1
    }
}

impl Definition for Engagement {
    type Charts = Edition;
    type Input = EngagementInput;

    const NAME: &str = "engagement";
    const SUMMARY: &str = "A whole fight: charge, impact attacks, clash and reply, over up to 10 rounds";
    const OUTCOME: &[Column] = &columns::<18>(&[
        &VERDICT,
        &[CHARGE_SUCCESS.column, ROUNDS_FOUGHT.column, TOTAL_WOUNDS.column, WOUNDS_REMOVED.column, STANDS_LOST.column],
        &[BROKEN.column, DESTROYED.column, BROKEN_IN_ROUND.column, DESTROYED_IN_ROUND.column],
        &[ATTACKER_WOUNDS_REMOVED.column, ATTACKER_STANDS_LOST.column, ATTACKER_BROKEN.column],
        &[ATTACKER_DESTROYED.column, ATTACKER_DESTROYED_IN_ROUND.column, DEFENDER_AFTER.column, ATTACKER_AFTER.column],
    ]);
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] =
        &["total_wounds", "stands_lost", "attacker_stands_lost", "broken", "charge_success", "destroyed"];
    const LAYOUTS: &[Layout] = super::layouts::LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {
                "stands": 3, "type": "cavalry", "march": 7, "clash": 3, "attacks": 3, "wounds": 4, "resolve": 3,
                "defence": 3, "special_rules": ["Impact (2)", "Shield"],
            },
            "defender": {"stands": 4, "type": "brute", "clash": 2, "attacks": 4, "wounds": 4, "resolve": 3, "defence": 2},
            "distance": 9, "rounds": 3,
        })
    }

    fn check(input: &mut EngagementInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let EngagementInput { attacker, defender, facing, strike_back, rounds, .. } = input;
        let mut contact = Vec::new();
        if let Some(given) = &input.contact {
            contact.extend(given.engage_attacker(attacker, defender, *facing, findings));
            contact.extend(given.engage_defender(attacker, defender, *facing, findings).filter(|_| *strike_back));
        }
        let mut sides = [
            attacker.check("/input/attacker", edition, findings),
            defender.check("/input/defender", edition, findings),
        ];
        let apart = sides.each_ref().map(|side| side.profile.clone());
        let charge = input.distance.map(|distance| Charge::check(&sides[0], SIDES[0], distance, edition, findings));
        let refusals = among([
            (sides[0].is_destroyed(), AttackRefusal::AttackerDestroyed),
            (sides[1].is_destroyed(), AttackRefusal::DefenderDestroyed),
            (attacker.engaged_stands == Some(0) && !sides[0].is_destroyed(), AttackRefusal::NotEngaged),
            (matches!(&charge, Some(Some(charge)) if charge.forbidden), AttackRefusal::BrokenCannotCharge),
        ]);
        if *strike_back && defender.engaged_stands == Some(0) && refusals.is_empty() {
            let detail = "The attacker touches the defender, so it has a stand engaged. Give 1 or more.";
            findings.fault("/input/defender/engaged_stands", detail);
        }
        let activates_again = [*rounds > 1, *strike_back];
        if sides.iter().zip(activates_again).any(|(side, again)| again && side.rules.has(Rule::Bravery)) {
            let detail = "No regiment rallies during an engagement, though Bravery may rally one when it activates.";
            findings.notice(NoticeCode::NotApplied, detail);
        }

        let facings = [input.contact.as_ref().map_or(Facing::Front, |contact| contact.attacker_facing), *facing];
        sides[1].profile.flanked |= *facing != Facing::Front;
        if let Some(Some(charge)) = &charge {
            sides[0].profile = charge.arrived(&sides[0].profile);
        }
        let fight = Fight::check(sides, facings, *strike_back, edition, findings)?;
        let round = Round::check(&fight, charge.is_some(), *strike_back, findings)?;
        let charge = charge.map_or(Some(None), |charge| charge.map(Some))?;
        Some(Self { fight, round, rounds: *rounds, charge, contact, refusals, apart })
    }
}

impl Procedure for Engagement {
    fn run(&self, flow: Flow<()>) {
        let Self { fight, charge, refusals, .. } = self;
        let memory = Memory::new(flow.wants(ATTACKER_AFTER));
        // Only a roll reads these: the stands and the re-rolls by Blessed with which the last round began.
        let began = Cell::new(([0; 2], [0; 2]));
        let blessings = |flow: &Flow<Progress>| SIDES.map(|side| flow.rerolls(side, Rule::Blessed.row().name));
        let flow = judge(flow, SIDES[0], refusals)
            .step(|(), dice| match charge {
                Some(charge) if refusals.is_empty() => Ok(charge.falls_short(dice)?.is_none()),
                _ => Ok(refusals.is_empty()),
            })
            .report(CHARGE_SUCCESS, |&met| charge.as_ref().map(|_| met))
            .step(|&fighting, dice| {
                let opening = self.contact.iter().chain(&self.round.left_out);
                opening.filter(|_| fighting).try_for_each(|entry| dice.tell(|| entry.clone()))?;
                Ok(self.settled(Progress { harm: fight.opening(), round: 0, fighting, broken_in: None }))
            })
            .repeat(
                |progress| progress.fighting && progress.round < self.rounds,
                |flow| {
                    let blessings = blessings(&flow);
                    let flow = flow.map(|progress| self.next_round(progress)).tell(|progress| {
                        began.set(([0, 1].map(|side| fight.condition(side, progress.harm[side]).stands), blessings));
                        self.round_entry(progress)
                    });
                    self.play(flow, &memory)
                },
            );
        let (blessed, (stands, blessed_before)) = (blessings(&flow), began.get());
        let after = |side: usize, progress: &Progress| {
            let regiment = match progress.round {
                0 => return self.apart[side].clone(),
                1 => fight.after(side, progress.harm[side], true),
                _ => Regiment {
                    stands_at_round_start: Some(stands[side]),
                    ..fight.after(side, progress.harm[side], false)
                },
            };
            regiment.having_used(blessed[side] > blessed_before[side])
        };
        self.report(flow)
            .show(DEFENDER_AFTER, |progress| after(1, progress))
            .show(ATTACKER_AFTER, |progress| after(0, progress))
            .summarise(|progress, _| self.summary(progress));
    }
}

impl Engagement {
    fn play<'r, 'a>(&self, flow: Flow<'r, 'a, Progress>, memory: &Memory) -> Flow<'r, 'a, Progress> {
        self.round.blows.iter().fold(flow, |flow, &(blow, heading, when)| {
            let due = |progress: &Progress| match when {
                When::Always => true,
                When::AfterTheCharge => progress.round == 1,
                When::ChargeLeftItBroken => progress.round == 1 && self.fight.condition(1, progress.harm[1]).broken,
                When::AlreadyInContact => progress.round > 1 || (self.charge.is_none() && !self.apart[0].charged),
            };
            let flow = self.fight.strike(flow, memory, (blow, heading), |progress| progress.fighting && due(progress));
            flow.map(|progress| self.settled(progress.clone()))
        })
    }

    fn settled(&self, mut progress: Progress) -> Progress {
        let [attacker, defender] = [0, 1].map(|side| self.fight.condition(side, progress.harm[side]));
        progress.fighting &= !attacker.destroyed && !defender.destroyed;
        progress.broken_in = progress.broken_in.or(defender.broken.then_some(progress.round));
        progress
    }

    fn next_round(&self, progress: &Progress) -> Progress {
        let harm = if progress.round > 0 { self.fight.in_a_new_round(progress.harm) } else { progress.harm };
        Progress { harm, round: progress.round + 1, ..*progress }
    }

    fn round_entry(&self, progress: &Progress) -> Entry {
        let [attacker, defender] = [0, 1].map(|side| {
            let condition = self.fight.condition(side, progress.harm[side]);
            format!("{}{}", count(condition.stands, "stand"), if condition.broken { ", broken" } else { "" })
        });
        Entry::new("round", SIDES[0], format!("Round {}. Attacker: {attacker}. Defender: {defender}", progress.round))
    }

    fn report<'r, 'a>(&self, flow: Flow<'r, 'a, Progress>) -> Flow<'r, 'a, Progress> {
        let fight = &self.fight;
        let condition = |side: usize, progress: &Progress| fight.condition(side, progress.harm[side]);
        let end = |side, progress: &Progress| condition(side, progress).destroyed.then_some(i32::from(progress.round));
        flow.report(ROUNDS_FOUGHT, |progress| i32::from(progress.round))
            .report(TOTAL_WOUNDS, |progress| fight.wounds(1, progress.harm[1]))
            .report(WOUNDS_REMOVED, |progress| fight.wounds_removed(1, progress.harm[1]))
            .report(STANDS_LOST, |progress| fight.stands_lost(1, progress.harm[1]))
            .report(BROKEN, |progress| condition(1, progress).broken)
            .report(DESTROYED, |progress| condition(1, progress).destroyed)
            .report(BROKEN_IN_ROUND, |progress| progress.broken_in.map(i32::from))
            .report(DESTROYED_IN_ROUND, |progress| end(1, progress))
            .report(ATTACKER_WOUNDS_REMOVED, |progress| fight.wounds_removed(0, progress.harm[0]))
            .report(ATTACKER_STANDS_LOST, |progress| fight.stands_lost(0, progress.harm[0]))
            .report(ATTACKER_BROKEN, |progress| condition(0, progress).broken)
            .report(ATTACKER_DESTROYED, |progress| condition(0, progress).destroyed)
            .report(ATTACKER_DESTROYED_IN_ROUND, |progress| end(0, progress))
    }

    fn summary(&self, progress: &Progress) -> String {
        match progress.round {
            0 if !self.refusals.is_empty() => refusal(&self.refusals),
            0 => "The charge fails, so they do not fight".into(),
            round => {
                let [attacker, defender] = [0, 1].map(|side| self.fight.summary(side, progress.harm[side]));
                format!(
                    "After {}, the defender has {defender}; the attacker has {attacker}",
                    count(round.into(), "round")
                )
            }
        }
    }
}
