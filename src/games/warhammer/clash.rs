//! A round of combat: both sides strike, the score is counted and the loser takes its break test.

use std::sync::Arc;

use serde_json::{Value, json};

use super::break_test;
use super::clash_input::{Challenge, ClashInput};
use super::damage::Harm;
use super::edition::Edition;
use super::fight::{ATTACKER, DEFENDER, Fight, Harms};
use super::leadership::MoraleResult;
use super::reaction::Stance;
use super::refusal::Refusal;
use super::score::{Standing, Winner, total};
use super::unit::Unit;
use crate::engine::{Column, Dice, Entry, Field, Flow, Log, Outcome, Procedure, State, Step};
use crate::games::definition::Definition;
use crate::games::side::{ATTACKER_AND_DEFENDER, Side};
use crate::games::verdict::{ALLOWED, among, judge, reasons, refusal};
use crate::input::Findings;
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

pub struct Clash {
    fight: Fight,
    duel: Option<Fight>,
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
        let (fight, duel) = input.check(edition, findings);
        let units = fight.units.iter().map(|unit| &unit.profile);
        let refusals =
            among(units.flat_map(|unit| [(unit.is_destroyed(), Refusal::Destroyed), (unit.fleeing, Refusal::Fleeing)]));
        Some(Self { fight, duel, challenge: input.challenge(), refusals })
    }
}

/// The roller's notes of the fight and then of the challenge, which the score's state no longer holds.
type Notes = Log<Harms>;

impl Clash {
    fn report_harm<'r, 'a, S: State>(
        &self,
        flow: Flow<'r, 'a, S>,
        side: usize,
        harms: impl Fn(&S) -> Harms,
    ) -> Flow<'r, 'a, S> {
        let unit = &self.fight.units[side];
        flow.report(WOUNDS[side], |state| harms(state)[side].scored(unit))
            .report(CASUALTIES[side], |state| harms(state)[side].slain(unit))
    }

    fn fight<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, notes: &Notes) -> Flow<'r, 'a, Standing> {
        let (fight, last, exact) = (&self.fight, self.fight.struck_last(), flow.wants(AFTER[ATTACKER]));
        if !self.refusals.is_empty() {
            let unharmed = |flow, side| self.report_harm(flow, side, |()| fight.before());
            return [DEFENDER, ATTACKER].into_iter().fold(flow, unharmed).map(|()| Standing::default());
        }
        let standings = fight.standings();
        // The solver forgets the harm that it has already reported, and so holds far fewer states.
        let keep = |mut harms: Harms| {
            let standing = standings(&harms);
            if !exact {
                harms[1 - last] = Harm::default();
            }
            (standing, harms)
        };
        let opened = self.report_harm(fight.open(flow, exact), 1 - last, |fray| fray.harms);
        let closed = fight.close(opened, exact, keep, |state| state.1);
        self.report_harm(closed, last, |state| state.1).step(|&(standing, harms), dice| {
            dice.log(notes, || harms);
            fight.name_bases(&standing, dice);
            Ok(standing)
        })
    }

    fn score<'r, 'a>(&self, mut flow: Flow<'r, 'a, Standing>, notes: &Notes) -> Flow<'r, 'a, Standing> {
        if !self.refusals.is_empty() {
            return flow;
        }
        if let Some(duel) = &self.duel {
            let points = |harms: &Harms, dice: &mut Dice| {
                dice.log(notes, || *harms);
                if harms.iter().zip(&duel.units).any(|(harm, model)| harm.excess(model) > 0) {
                    dice.relies_on("overkill_limit");
                }
                Ok([ATTACKER, DEFENDER].map(|side| total(&duel.challenge_points(side, harms))))
            };
            flow = flow.call(|_| (), |(), flow| duel.run(flow).step(points), |standing, &points| standing.plus(points));
        }
        for side in [ATTACKER, DEFENDER] {
            flow = flow.tell(|_| {
                let notes = notes.entries();
                let challenge = self.duel.as_ref().map(|duel| duel.challenge_points(side, &notes[1]));
                self.fight.score_entry(side, &notes[0], challenge.as_ref().map_or(&[], |points| points))
            });
        }
        flow.step(|&standing, dice| self.settle(standing, notes, dice))
    }

    fn settle(&self, mut standing: Standing, notes: &Notes, dice: &mut Dice) -> Step<Standing> {
        let units = &self.fight.units;
        if let Some(side) = self.fight.tie_breaker(&standing) {
            let bonus = units[side].edition.musician_tie_break;
            standing.scores[side] += bonus;
            dice.relies_on("musician_tie_break");
            let text = || format!("The scores are tied, so the only musician adds {bonus}");
            dice.tell(|| Entry::new("musician", units[side].side, text()))?;
        }
        dice.tell(|| Entry::new("result", units[standing.loser().unwrap_or(ATTACKER)].side, self.verdict(&standing)))?;
        if let Some((loser, _)) = standing.tested() {
            for unit in units.iter().filter(|unit| unit.stands(Stance::SquareFailed)) {
                let text = || format!("The {} failed to form square, so it has no ranks for steadfast", unit.side);
                dice.tell(|| Entry::new("square", unit.side, text()))?;
            }
            dice.tell(|| self.fight.weight(loser, &notes.entries()[0]).entry(&units[loser]))?;
        }
        Ok(standing)
    }

    fn verdict(&self, standing: &Standing) -> String {
        match standing.loser() {
            None if standing.wiped_out[ATTACKER] => "Both sides are wiped out".into(),
            None => "The round is a draw, with no break test".into(),
            Some(loser) if standing.wiped_out[loser] => {
                format!("The {} is wiped out, and so loses", self.fight.units[loser].side)
            }
            Some(loser) => format!("The {} loses by {}", self.fight.units[loser].side, standing.lost_by()),
        }
    }

    fn after(&self, side: usize, ending: &Ending, notes: &Notes) -> Unit {
        let unit = &self.fight.units[side];
        let Some(harms) = notes.entries().first().copied() else { return unit.profile.clone() };
        let now = Unit { counter_charged: false, tested_for_panic: false, ..unit.profile.wounded(harms[side].lost()) };
        let rested = match ending.result {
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
        if ending.loser == Some(side) { break_test::after(unit, rested, ending.result) } else { rested }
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
        let (notes, units) = (Log::new(), &self.fight.units);
        let breaks = |side| move |ending: &Ending| ending.loser == Some(side) && ending.result == MoraleResult::Breaks;
        self.score(self.fight(judge(flow, units[ATTACKER].side, &self.refusals), &notes), &notes)
            .report(SCORES[ATTACKER], |standing| standing.scores[ATTACKER])
            .report(SCORES[DEFENDER], |standing| standing.scores[DEFENDER])
            .report(WINNER, Standing::winner)
            .report(LOST_BY, Standing::lost_by)
            .call(
                |standing| (standing.tested(), standing.wiped_out.contains(&true)),
                |&(tested, wiped_out), flow| {
                    flow.step(|(), dice| match tested {
                        Some((loser, defeat)) => break_test::take(&units[loser], defeat, dice),
                        None => Ok(if wiped_out { MoraleResult::WipedOut } else { MoraleResult::NoTest }),
                    })
                },
                |standing, &result| Ending { loser: standing.loser(), result },
            )
            .report(RESULT, |ending| ending.result)
            .report(BREAKS[ATTACKER], breaks(ATTACKER))
            .report(BREAKS[DEFENDER], breaks(DEFENDER))
            .show(AFTER[ATTACKER], |ending| self.after(ATTACKER, ending, &notes))
            .show(AFTER[DEFENDER], |ending| self.after(DEFENDER, ending, &notes))
            .show(CHALLENGE_AFTER, |_| {
                let challenge = self.challenge.as_ref()?;
                Some(notes.entries().get(1).map_or_else(|| challenge.clone(), |harms| challenge.after(harms)))
            })
            .summarise(|ending, outcome| self.summary(ending, outcome));
    }
}
