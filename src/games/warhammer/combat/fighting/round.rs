//! A whole round: the attacks, any challenge, the score and the break tests, and how they leave each unit.

use std::cell::Cell;

use super::combat::{ATTACKER, DEFENDER};
use super::combat_result::{CombatResult, LOST_BY, SCORES, WINNER};
use super::fight::{Fight, FightState};
use super::losses::{Losses, MOST_SLOTS};
use super::moods::Moods;
use super::score::total;
use crate::engine::{Dice, Field, Flow, Log, State};
use crate::games::warhammer::combat::morale::{Defeat, Verdict};
use crate::games::warhammer::terms::{MoraleResult, Stance, Stat};
use crate::games::warhammer::unit::{Condition, Lost, Status};
use crate::games::{ATTACKER_POINTS_LOST, POINTS_LOST, Points};

pub const WOUNDS: [Field<i32>; 2] = [
    Field::scalar(
        "wounds_on_attacker",
        "The Wounds that the attacker loses to attacks, with any that it then regains.",
    ),
    Field::scalar(
        "wounds_on_defender",
        "The Wounds that the defender loses to attacks, with any that it then regains.",
    ),
];
pub const CASUALTIES: [Field<i32>; 2] = [
    Field::scalar("attacker_casualties", "The attacker's models that are slain."),
    Field::scalar("defender_casualties", "The defender's models that are slain."),
];
pub const POINTS: [Field<Points>; 2] = [ATTACKER_POINTS_LOST, POINTS_LOST];

/// How a round ends.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ending {
    loser: Option<u8>,
    both_wiped_out: bool,
    /// The place of the units' standings in the fight's memo.
    standings: u32,
    moods: Moods,
    /// For each of the loser's units.
    verdicts: [Verdict; MOST_SLOTS],
}

impl Ending {
    pub fn loser(&self) -> Option<usize> {
        self.loser.map(usize::from)
    }

    /// What becomes of each of a side's units, in order.
    pub fn results(&self, side: usize) -> impl Iterator<Item = MoraleResult> {
        self.verdicts.into_iter().filter(move |_| self.loser() == Some(side)).map(|verdict| verdict.result)
    }

    /// The worst that becomes of any of the loser's units.
    pub fn result(&self) -> MoraleResult {
        let worst = self.verdicts.iter().map(|verdict| verdict.result).max_by_key(|&result| result as u8);
        worst.filter(|_| !self.both_wiped_out).unwrap_or(MoraleResult::WipedOut)
    }
}

pub struct Round<'c> {
    pub fight: Fight<'c>,
    challenge: Option<Fight<'c>>,
    /// The losses in the fight and then in the challenge. Only a roll keeps them.
    log: Log<[Losses; 2]>,
}

impl<'c> Round<'c> {
    pub fn new(fight: Fight<'c>, challenge: Option<Fight<'c>>) -> Self {
        Self { fight, challenge, log: Log::new() }
    }

    /// Plays the round, and reports its Wounds, casualties, points, scores and winner.
    pub fn run<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Ending> {
        let (fight, last) = (&self.fight, self.fight.struck_last());
        // The other side's losses are already reported, so the state drops them and far more states merge. A roll has
        // only one state, and keeps them here for its trail.
        let both = Cell::new([Losses::default(); 2]);
        let reduce = |FightState { losses, moods, .. }| {
            both.set(losses);
            (fight.combat_result(&losses), moods, losses[last])
        };
        let before_last =
            self.report_losses(fight.all_but_last_attacks(flow), 1 - last, |state| state.losses[1 - last]);
        let after_last = fight.last_attacks(before_last, reduce, |_| both.get());
        let scored = self.report_losses(after_last, last, |state| state.2).step(|&(result, moods, _), dice| {
            dice.log(&self.log, || both.get());
            Ok((result, moods))
        });
        let settled = self
            .score(scored)
            .report(SCORES[ATTACKER], |(result, _)| i32::from(result.scores[ATTACKER]))
            .report(SCORES[DEFENDER], |(result, _)| i32::from(result.scores[DEFENDER]))
            .report(WINNER, |(result, _)| result.winner())
            .report(LOST_BY, |(result, _)| result.lost_by());
        let late = [ATTACKER, DEFENDER].into_iter().filter(|&side| fight.exact[side]);
        late.fold(self.test(settled), |flow, side| {
            self.report_casualties(flow, side, |ending, place| self.lost(ending, place))
        })
    }

    /// Reports the same fields for a round that is not fought.
    pub fn skip<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Ending> {
        let nothing = |flow: Flow<'r, 'a, ()>, side: usize| {
            let flow = flow.report(WOUNDS[side], |()| 0).report(SCORES[side], |()| 0);
            self.report_casualties(flow, side, |(), place| self.fight.before[place])
        };
        let flow = [DEFENDER, ATTACKER].into_iter().fold(flow, nothing);
        flow.report(WINNER, |()| CombatResult::default().winner()).report(LOST_BY, |()| 0).map(|()| Ending::default())
    }

    /// An exact side may yet lose more to its break test, so its casualties are reported after that.
    fn report_losses<'r, 'a, S: State>(
        &self,
        flow: Flow<'r, 'a, S>,
        side: usize,
        losses: impl Fn(&S) -> Losses,
    ) -> Flow<'r, 'a, S> {
        let flow = flow.report(WOUNDS[side], |state| losses(state).scored());
        if self.fight.exact[side] {
            flow
        } else {
            self.report_casualties(flow, side, |state, place| self.fight.lost(place, &losses(state)))
        }
    }

    fn report_casualties<'r, 'a, S: State>(
        &self,
        flow: Flow<'r, 'a, S>,
        side: usize,
        lost: impl Fn(&S, usize) -> Lost,
    ) -> Flow<'r, 'a, S> {
        let (combat, before) = (self.fight.combat, &self.fight.before);
        let slain = |state: &S, place: usize| {
            combat.unit(place).models(before[place]) - combat.unit(place).models(lost(state, place))
        };
        let flow =
            flow.report(CASUALTIES[side], |state| combat.places(side).map(|place| slain(state, place)).sum::<i32>());
        if !combat.places(side).any(|place| combat.unit(place).has_points()) {
            return flow.report(POINTS[side], |_| None);
        }
        flow.report(POINTS[side], |state| {
            combat.places(side).filter_map(|place| combat.unit(place).points_lost(lost(state, place))).sum::<Points>()
        })
    }

    fn score<'r, 'a>(&self, mut flow: Flow<'r, 'a, (CombatResult, Moods)>) -> Flow<'r, 'a, (CombatResult, Moods)> {
        if let Some(challenge) = &self.challenge {
            let points = |state: &FightState, dice: &mut Dice| {
                dice.log(&self.log, || state.losses);
                let points = [ATTACKER, DEFENDER].map(|side| challenge.challenge_points(side, &state.losses));
                if points.iter().any(|[_, (_, overkill)]| *overkill > 0) {
                    dice.relies_on("overkill_limit");
                }
                Ok(points.map(|points| total(&points)))
            };
            flow = flow.call(
                |_| (),
                |(), flow| challenge.run(flow).step(points),
                |&(result, moods), &points| (result.plus(points), moods),
            );
        }
        for side in [ATTACKER, DEFENDER] {
            flow = flow.tell(|_| {
                let log = self.log.entries();
                let challenge = self.challenge.as_ref().map(|fight| fight.challenge_points(side, &log[1]));
                self.fight.score_entry(side, &log[0], challenge.as_ref().map_or(&[], |points| points))
            });
        }
        let lost = self.log.entries().first().map(|losses| self.fight.all_lost(losses));
        flow.step(|&(result, moods), dice| Ok((self.fight.settle(result, lost, dice)?, moods)))
    }

    /// The break test of each of the loser's units.
    fn test<'r, 'a>(&self, flow: Flow<'r, 'a, (CombatResult, Moods)>) -> Flow<'r, 'a, Ending> {
        let (fight, combat) = (&self.fight, self.fight.combat);
        let mut flow = flow.map(|&(result, moods)| {
            let (loser, both_wiped_out) = (result.loser().map(|side| side as u8), result.wiped_out == [true; 2]);
            (
                result.lost_by() as i16,
                Ending { loser, both_wiped_out, standings: result.standings, moods, ..Ending::default() },
            )
        });
        for index in 0..[ATTACKER, DEFENDER].map(|side| combat.places(side).count()).into_iter().max().unwrap_or(0) {
            let standing = |ending: &Ending| {
                let place = combat.places(ending.loser()?).nth(index)?;
                Some((place, fight.standing(ending.standings, place)))
            };
            // Only a test that can wound the unit reads what it has lost.
            let key = |&(lost_by, ending): &(i16, Ending)| {
                let (place, standing) = standing(&ending).filter(|(_, standing)| !standing.wiped_out)?;
                let lost =
                    if combat.parties[place].break_test.can_wound() { standing.defeat.lost } else { Lost::default() };
                Some((place, Defeat { lost_by: lost_by.into(), lost, ..standing.defeat }))
            };
            let take = |&tested: &Option<(usize, Defeat)>, flow: Flow<'r, 'a, ()>| {
                flow.step(|(), dice| {
                    tested.map_or(Ok(Verdict::default()), |(place, defeat)| {
                        combat.parties[place].break_test.take(combat.unit(place), defeat, dice)
                    })
                })
            };
            flow = flow.recall(&fight.memo.break_tests, key, take, |&(lost_by, mut ending), &verdict| {
                let is_gone = standing(&ending).is_some_and(|(_, standing)| standing.wiped_out);
                ending.verdicts[index] = if is_gone {
                    Verdict { result: MoraleResult::WipedOut, lost: self.fought(&ending, index), ..verdict }
                } else {
                    verdict
                };
                (lost_by, ending)
            });
        }
        flow.map(|&(_, ending)| ending)
    }

    /// What the loser's unit at `index` had lost before its test.
    fn fought(&self, ending: &Ending, index: usize) -> Lost {
        let place = ending.loser().and_then(|side| self.fight.combat.places(side).nth(index));
        place.map(|place| self.fight.standing(ending.standings, place).defeat.lost).unwrap_or_default()
    }

    /// The verdict on the unit at `place`, if it lost.
    fn verdict(&self, ending: &Ending, place: usize) -> Option<Verdict> {
        let (combat, side) = (self.fight.combat, self.fight.combat.parties[place].side);
        let index = combat.places(side).position(|other| other == place).filter(|_| ending.loser() == Some(side))?;
        Some(ending.verdicts[index])
    }

    /// All that a unit of an exact side has lost.
    fn lost(&self, ending: &Ending, place: usize) -> Lost {
        let crumbled = self.verdict(ending, place).filter(|_| self.fight.combat.parties[place].break_test.can_wound());
        crumbled.map_or_else(|| self.fight.standing(ending.standings, place).defeat.lost, |verdict| verdict.lost)
    }

    /// The condition that the round leaves a unit of an exact side in.
    pub fn after(&self, ending: &Ending, place: usize) -> Condition {
        let (party, before) = (&self.fight.combat.parties[place], self.fight.combat.unit(place).now.status);
        let (unit, lost) = (&party.unit, self.lost(ending, place));
        let spent = if before.charged { unit.spend(before, Stat::LostAfterACharge) } else { before };
        let now = Status {
            counter_charged: false,
            tested_for_panic: false,
            frenzied: before.frenzied || ending.moods.of(place).rage,
            struck: true,
            ..spent
        };
        let is_gone = |verdict: MoraleResult| matches!(verdict, MoraleResult::WipedOut | MoraleResult::NoTest);
        let is_over = |side: usize, ended: &dyn Fn(MoraleResult) -> bool| {
            ending.loser() == Some(side) && ending.results(side).all(ended)
        };
        let leaves = |result| is_gone(result) || matches!(result, MoraleResult::Breaks | MoraleResult::FallsBack);
        let status = match () {
            // An overrun may follow, and it asks whether the unit charged.
            () if is_over(1 - party.side, &is_gone) && unit.models(lost) > 0 => {
                Status { charged: now.charged, charge_distance: now.charge_distance, ..now.disengaged() }
            }
            () if is_over(1 - party.side, &leaves) || unit.models(lost) == 0 => now.disengaged(),
            () => Status {
                in_combat: true,
                stance: now.stance.filter(|&stance| stance == Stance::Square),
                ..now.disengaged()
            },
        };
        let now = Condition { lost, status };
        match self.verdict(ending, place).filter(|_| !self.fight.standing(ending.standings, place).wiped_out) {
            Some(verdict) => party.break_test.after(unit, now, verdict),
            None => now,
        }
    }

    /// What each of the two models of a challenge has lost, once a roll has fought it.
    pub fn challenge_lost(&self) -> Option<[Lost; 2]> {
        let (challenge, losses) = (self.challenge.as_ref()?, *self.log.entries().get(1)?);
        Some([ATTACKER, DEFENDER].map(|side| challenge.lost(side, &losses[side])))
    }
}
