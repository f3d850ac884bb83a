//! A whole fight between two units: the charge and its reaction, rounds of combat, break tests and pursuit.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::engine::{Column, Entry, Field, Flow, Procedure};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::games::warhammer::combat::Refusal;
use crate::games::warhammer::combat::charges::{Chase, Command, Declaration, WholeCharge};
use crate::games::warhammer::combat::fighting::{
    ATTACKER, CASUALTIES, DEFENDER, Fought, Opponents, POINTS, Pair, Rounds, Winner, need_to_fight,
};
use crate::games::warhammer::combat::shooting::{Aim, Cover};
use crate::games::warhammer::edition::Edition;
use crate::games::warhammer::terms::{Facing, MoraleResult, Reaction};
use crate::games::warhammer::unit::{Condition, LAYOUTS, Unit, notice_ignored};
use crate::games::{ATTACKER_AND_DEFENDER, Definition, Inches, Side};
use crate::input::{Findings, Layout};
use crate::words::count;

const CHARGE_SUCCESS: Field<bool> =
    Field::scalar("charge_success", "With `distance`: whether the charge reaches its target.").optional();
const ROUNDS_FOUGHT: Field<i32> =
    Field::scalar("rounds_fought", "Fewer than `rounds` if the two part, or one has no rank and file left.");
const WINNER: Field<Winner> =
    Field::scalar("winner", "The side whose enemy is destroyed, flees or falls back out of reach. Else `draw`.");
const FATES: [Field<Fate>; 2] = [
    Field::scalar("attacker_fate", "How the attacker ends."),
    Field::scalar("defender_fate", "How the defender ends."),
];
const AFTER: [Field<Unit>; 2] = [
    Field::object("attacker_after", "The attacker as it now stands."),
    Field::object("defender_after", "The defender as it now stands."),
];

/// A unit that `stands` is out of combat and has not been driven off.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
enum Fate {
    #[strum(to_string = "stands")]
    Stands,
    #[strum(to_string = "is still fighting")]
    Fighting,
    #[strum(to_string = "has fallen back")]
    FellBack,
    #[strum(to_string = "is fleeing")]
    Fleeing,
    #[strum(to_string = "is destroyed")]
    Destroyed,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct EngagementInput {
    /// Each unit needs what a clash reads. To charge, the attacker needs `movement` too.
    attacker: Unit,
    defender: Unit,
    /// Inches between the two, if the attacker opens with a charge. Without it, they are in contact.
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000)]
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Inches>,
    /// To that charge. By default `hold`.
    #[serde(skip_serializing_if = "Option::is_none")]
    reaction: Option<Reaction>,
    /// The defender's side that is struck.
    #[schema(default = "front")]
    facing: Facing,
    #[schema(default = false)]
    difficult_terrain: bool,
    /// The attacker's cover against shots.
    #[schema(default = "none")]
    cover: Cover,
    /// Without `distance`: as for a clash.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_round: Option<bool>,
    /// The most rounds of combat. A turn of each player has one.
    #[schema(minimum = 1, maximum = 10, default = 1)]
    rounds: u8,
}

pub struct Engagement {
    charge: Option<WholeCharge>,
    opponents: Opponents,
    rounds: u8,
    refusals: Vec<Refusal>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    pair: Pair,
    round: u8,
    is_fighting: bool,
    /// The side that has just fallen back, if it is out of reach.
    fell_back: Option<u8>,
}

impl Definition for Engagement {
    type Charts = Edition;
    type Input = EngagementInput;

    const NAME: &str = "engagement";
    const SUMMARY: &str = "A whole fight: charge, reaction, rounds of combat, break tests and pursuit";
    const OUTCOME: &[Column] = &[
        ALLOWED.column,
        reasons::<Refusal>().column,
        CHARGE_SUCCESS.column,
        ROUNDS_FOUGHT.column,
        WINNER.column,
        FATES[ATTACKER].column,
        FATES[DEFENDER].column,
        CASUALTIES[DEFENDER].column,
        CASUALTIES[ATTACKER].column,
        POINTS[DEFENDER].column,
        POINTS[ATTACKER].column,
        AFTER[ATTACKER].column,
        AFTER[DEFENDER].column,
    ];
    const SIDES: &[Side] = ATTACKER_AND_DEFENDER;
    const HEADLINE: &[&str] =
        &["winner", "defender_fate", "attacker_fate", "defender_casualties", "attacker_casualties"];
    const LAYOUTS: &[Layout] = &LAYOUTS;

    fn example() -> Value {
        json!({
            "attacker": {
                "models": 10, "width": 5, "movement": 5, "weapon_skill": 4, "strength": 4, "toughness": 4, "wounds": 1,
                "initiative": 3, "attacks": 1, "leadership": 8, "armour": "heavy",
            },
            "defender": {
                "models": 12, "width": 4, "weapon_skill": 3, "strength": 3, "toughness": 3, "wounds": 1, "initiative": 3,
                "attacks": 1, "leadership": 7, "armour": "light", "shield": true,
            },
            "distance": 8, "rounds": 2,
        })
    }

    fn check(input: &mut EngagementInput, edition: &Arc<Edition>, findings: &mut Findings) -> Option<Self> {
        let units = [
            input.attacker.check("attacker", "/input/attacker", edition, findings),
            input.defender.check("defender", "/input/defender", edition, findings),
        ];
        need_to_fight(&units, 1, findings);
        let EngagementInput { distance, reaction, facing, difficult_terrain, cover, first_round, rounds, .. } = *input;
        let of_a_charge = [
            ("reaction", reaction.is_some()),
            ("difficult_terrain", difficult_terrain),
            ("cover", cover != Cover::None),
        ];
        notice_ignored(
            of_a_charge.map(|(field, given)| (field, given && distance.is_none())),
            "without `distance`",
            findings,
        );
        notice_ignored([("first_round", first_round.and(distance).is_some())], "after a charge", findings);

        let charge = distance.map(|distance| {
            let (reaction, [attacker, defender]) = (reaction.unwrap_or(Reaction::Hold), units.clone());
            let waits = reaction == Reaction::WhitesOfTheirEyes;
            let aim = Aim {
                distance,
                cover,
                facing: Facing::Front,
                shooters: None,
                multiple_shots: None,
                template: None,
                stands_and_shoots: true,
                waits,
            };
            let declaration = Declaration {
                reaction,
                command: Command::Champion,
                facing,
                difficult_terrain,
                sees_charger: true,
                aim,
            };
            WholeCharge::new(attacker, defender, &declaration, findings)
        });
        let states = units.iter().flat_map(|unit| {
            [(unit.profile.is_destroyed(), Refusal::Destroyed), (unit.profile.fleeing, Refusal::Fleeing)]
        });
        let refusals = charge.as_ref().map_or_else(|| among(states), |charge| charge.refusals.clone());

        let mut now = units.each_ref().map(|unit| unit.now);
        now[ATTACKER] = now[ATTACKER].with(|status| distance.map_or(status, |distance| status.charged_home(distance)));
        let opponents = Opponents::new(units, facing, first_round.filter(|_| distance.is_none()), findings);
        opponents.combat(now, false, true, findings);
        Some(Self { charge, opponents, rounds, refusals })
    }
}

impl Engagement {
    fn progress(&self, rounds: &Rounds, pair: Pair, round: u8) -> Progress {
        let now = rounds.conditions(pair);
        // Characters whose unit is gone would fight on as a unit of their own, which is a new engagement.
        let is_fighting = self
            .opponents
            .units
            .iter()
            .zip(now)
            .all(|(unit, now)| now.status.in_combat && !now.status.fleeing && unit.troopers(now.lost) > 0);
        Progress { pair, round, is_fighting, fell_back: None }
    }

    fn open<'r, 'a>(&self, rounds: &Rounds, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Progress> {
        let sent = self.opponents.units.each_ref().map(|unit| unit.now);
        let Some(charge) = &self.charge else {
            let start = Progress {
                is_fighting: self.refusals.is_empty(),
                ..self.progress(rounds, rounds.pair(sent, false), 0)
            };
            return flow.report(CHARGE_SUCCESS, |()| None).map(|()| start);
        };
        charge.run(flow).report(CHARGE_SUCCESS, |charged| charged.charge.reached).map(|charged| {
            let progress = self.progress(
                rounds,
                rounds.pair([charge.charger_after(charged), charge.defender_after(charged)], false),
                0,
            );
            Progress { is_fighting: progress.is_fighting && charged.charge.reached, ..progress }
        })
    }

    fn play<'r, 'a>(&self, rounds: &Rounds, flow: Flow<'r, 'a, Progress>) -> Flow<'r, 'a, Progress> {
        // A war machine that breaks is gone already.
        let retreat = |(_, Fought { pair, loser, result }): &(u8, Fought)| {
            let loser =
                loser.map(usize::from).filter(|&loser| self.opponents.units[loser].models(pair.lost[loser]) > 0)?;
            matches!(result, MoraleResult::GivesGround | MoraleResult::FallsBack | MoraleResult::Breaks)
                .then_some((loser, *result))
        };
        flow.tell(|progress| Entry::new("round", "attacker", format!("Round {}", progress.round + 1)))
            .call(
                |progress| (progress.pair, progress.round == 0),
                |&(pair, is_opening), flow| rounds.fight(pair, is_opening, flow),
                |progress, &fought| (progress.round + 1, fought),
            )
            .call(
                retreat,
                |&retreat, flow| {
                    flow.step(|(), dice| retreat.map_or(Ok(Chase::default()), |retreat| rounds.chase(retreat, dice)))
                },
                |state @ &(round, fought), &chase| match retreat(state) {
                    Some((loser, result)) => Progress {
                        fell_back: (result == MoraleResult::FallsBack && !chase.caught).then_some(loser as u8),
                        ..self.progress(rounds, rounds.after_chase(fought.pair, (loser, result), chase), round)
                    },
                    None => self.progress(rounds, fought.pair, round),
                },
            )
    }

    fn fate(&self, side: usize, Condition { lost, status }: Condition, progress: &Progress) -> Fate {
        match () {
            () if self.opponents.units[side].models(lost) == 0 => Fate::Destroyed,
            () if status.fleeing => Fate::Fleeing,
            () if progress.fell_back == Some(side as u8) => Fate::FellBack,
            () if status.in_combat => Fate::Fighting,
            () => Fate::Stands,
        }
    }
}

impl Procedure for Engagement {
    fn run(&self, flow: Flow<()>) {
        let (rounds, units) = (Rounds::new(&self.opponents), &self.opponents.units);
        let fate = |side: usize, progress: &Progress| self.fate(side, rounds.conditions(progress.pair)[side], progress);
        let is_beaten =
            |side: usize, progress: &Progress| !matches!(fate(side, progress), Fate::Stands | Fate::Fighting);
        let mut flow = self
            .open(&rounds, judge(flow, "attacker", &self.refusals))
            .repeat(|progress| progress.is_fighting && progress.round < self.rounds, |flow| self.play(&rounds, flow))
            .visit(|progress, dice| {
                let is_cut_short = progress.round < self.rounds && fate(ATTACKER, progress) == Fate::Fighting;
                let text = "Only characters are left of one unit. Send the two as they now stand to fight on";
                if is_cut_short { dice.tell(|| Entry::new("round", "attacker", text)) } else { Ok(()) }
            })
            .report(ROUNDS_FOUGHT, |progress| i32::from(progress.round))
            .report(WINNER, |progress| match [ATTACKER, DEFENDER].map(|side| is_beaten(side, progress)) {
                [false, true] => Winner::Attacker,
                [true, false] => Winner::Defender,
                _ => Winner::Draw,
            });
        for (side, unit) in units.iter().enumerate() {
            flow = flow
                .report(FATES[side], |progress| fate(side, progress))
                .report(CASUALTIES[side], |progress| unit.models(unit.now.lost) - unit.models(progress.pair.lost[side]))
                .report(POINTS[side], |progress| unit.points_lost(progress.pair.lost[side]))
                .show(AFTER[side], |progress| unit.after(rounds.conditions(progress.pair)[side]));
        }
        flow.summarise(|progress, outcome| {
            let [attacker, defender] = [ATTACKER, DEFENDER].map(|side| {
                format!("has lost {} and {}", count(outcome.get(CASUALTIES[side]), "model"), fate(side, progress))
            });
            let text = format!(
                "After {}, the attacker {attacker}; the defender {defender}",
                count(progress.round.into(), "round")
            );
            if self.refusals.is_empty() { text } else { refusal(&self.refusals) }
        });
    }
}
