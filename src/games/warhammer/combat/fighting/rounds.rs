//! Round after round between two units, with the retreat and the pursuit that follow each.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::combat::{ATTACKER, Combat, Contact, DEFENDER};
use super::fight::{Fight, Memo};
use super::round::Round;
use super::setup::first_round;
use crate::engine::{Dice, Flow, Step};
use crate::games::warhammer::combat::charges::{Chase, Pursuer, Retreat};
use crate::games::warhammer::terms::{Facing, FormationKind, MoraleResult, UnitFact};
use crate::games::warhammer::unit::{CheckedUnit, Condition, Lost, Status};
use crate::input::Findings;

/// No printed rule tells a longer charge from one of this length. Counting a pursuit as no longer merges many states.
const LONGEST_PURSUIT: i32 = 4;
/// Making a combat ready, and starting a round of it, take about as long as this many of the solver's units.
const COMBAT_COST: usize = 4000;
const ROUND_COST: usize = 200;

/// The facts that casualties change. A combat is made anew for each loss only if some rule reads one.
const NUMBERS: [UnitFact; 5] =
    [UnitFact::Models, UnitFact::Width, UnitFact::UnitStrength, UnitFact::RankBonus, UnitFact::WoundsLeft];

/// How two units stand, in a form that is small enough to be the solver's state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pair {
    pub lost: [Lost; 2],
    /// The place of the rest of it among a run's [`Posture`]s.
    posture: u32,
}

/// How a round has ended.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fought {
    pub pair: Pair,
    pub loser: Option<u8>,
    pub result: MoraleResult,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Posture {
    statuses: [Status; 2],
    /// Whether the defender faces the attacker, whichever side it was first struck in.
    is_frontal: bool,
}

/// Two units that may fight many rounds.
pub struct Opponents {
    pub units: [CheckedUnit; 2],
    facing: Facing,
    /// Whether the first round that they fight here is the combat's first, if the caller says.
    first_round: Option<bool>,
    retreats: [Retreat; 2],
    pursuers: [Pursuer; 2],
    reads_numbers: bool,
    reads_follow_up: [bool; 2],
}

type Ready = Rc<(Combat, Memo, Findings)>;

/// One run's rounds, and what the solver has worked out for them.
pub struct Rounds<'o> {
    opponents: &'o Opponents,
    postures: RefCell<IndexSet<Posture, FxBuildHasher>>,
    combats: RefCell<FxHashMap<(Pair, bool), Ready>>,
}

impl Opponents {
    pub fn new(units: [CheckedUnit; 2], facing: Facing, first_round: Option<bool>, findings: &mut Findings) -> Self {
        Self {
            retreats: units.each_ref().map(|unit| Retreat::new(unit, findings)),
            pursuers: units.each_ref().map(|unit| Pursuer::new(unit, false, findings)),
            reads_numbers: units.iter().any(|unit| {
                NUMBERS.iter().any(|&fact| unit.reads(fact))
                    || unit.formation().kind == FormationKind::Lance
                    || unit.characters.iter().any(|one| one.profile.attacked_by.is_some())
            }),
            reads_follow_up: units.each_ref().map(|unit| unit.reads(UnitFact::FollowedUp)),
            units,
            facing,
            first_round,
        }
    }

    /// The combat of the two in these conditions. Making one before any dice gives its faults and its notices.
    pub fn combat(&self, now: [Condition; 2], is_frontal: bool, is_opening: bool, findings: &mut Findings) -> Combat {
        let units: Vec<_> = self.units.iter().zip(now).map(|(unit, now)| unit.in_condition(now, findings)).collect();
        // A pursuer that catches its enemy has charged, but their combat goes on.
        let first_round = is_opening && first_round(&units, self.first_round, findings);
        let contact = Contact {
            units: [ATTACKER, DEFENDER],
            facings: [Facing::Front, if is_frontal { Facing::Front } else { self.facing }],
        };
        Combat::new(units, 1, vec![contact], first_round, findings)
    }
}

impl<'o> Rounds<'o> {
    pub fn new(opponents: &'o Opponents) -> Self {
        Self { opponents, postures: RefCell::default(), combats: RefCell::default() }
    }

    pub fn pair(&self, now: [Condition; 2], is_frontal: bool) -> Pair {
        let posture = Posture { statuses: now.map(|now| now.status), is_frontal };
        Pair { lost: now.map(|now| now.lost), posture: self.postures.borrow_mut().insert_full(posture).0 as u32 }
    }

    pub fn conditions(&self, pair: Pair) -> [Condition; 2] {
        let Posture { statuses, .. } = self.postures.borrow()[pair.posture as usize];
        [ATTACKER, DEFENDER].map(|side| Condition { lost: pair.lost[side], status: statuses[side] })
    }

    fn is_frontal(&self, pair: Pair) -> bool {
        self.postures.borrow()[pair.posture as usize].is_frontal
    }

    /// The combat for `pair`, and whether it has just been made.
    fn ready(&self, pair: Pair, is_opening: bool, rolling: bool) -> (Ready, bool) {
        let sent = self.opponents.units.each_ref().map(|unit| unit.now.lost);
        let key = if self.opponents.reads_numbers || rolling { pair } else { Pair { lost: sent, ..pair } };
        let (mut combats, mut is_new) = (self.combats.borrow_mut(), false);
        let ready = combats.entry((key, is_opening)).or_insert_with(|| {
            let mut findings = Findings::default();
            let combat = self.opponents.combat(self.conditions(key), self.is_frontal(key), is_opening, &mut findings);
            let memo = Memo::new(&combat);
            is_new = true;
            Rc::new((combat, memo, findings))
        });
        (Rc::clone(ready), is_new)
    }

    /// One round of combat. `is_opening` is whether it is the first that they fight here.
    pub fn fight<'r, 'a>(&self, pair: Pair, is_opening: bool, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Fought> {
        // Once the budget is spent the flow is empty, and making more combats would only waste time.
        let flow = flow.visit(|(), dice| dice.charge(ROUND_COST));
        if flow.is_empty() {
            return flow.map(|()| Fought::default());
        }
        let (ready, is_new) = self.ready(pair, is_opening, flow.is_rolling());
        let (combat, memo, findings) = &*ready;
        let round = Round::new(Fight::new(combat, memo, pair.lost, [true; 2], flow.is_rolling()), None);
        let flow = flow.visit(|(), dice| {
            if is_new { dice.charge(COMBAT_COST).and_then(|()| dice.pay_for_rules(findings)) } else { Ok(()) }
        });
        round.run(flow).map(|ending| Fought {
            pair: self.pair([ATTACKER, DEFENDER].map(|place| round.after(ending, place)), self.is_frontal(pair)),
            loser: ending.loser().map(|side| side as u8),
            result: ending.result(),
        })
    }

    /// The loser's retreat and the winner's pursuit, if the round's result calls for them.
    pub fn chase(&self, (loser, result): (usize, MoraleResult), dice: &mut Dice) -> Step<Chase> {
        let chase = self.opponents.retreats[loser].roll(result, Some(&self.opponents.pursuers[1 - loser]), dice)?;
        let winner_moved =
            if chase.caught && result == MoraleResult::FallsBack { chase.winner_moved.min(LONGEST_PURSUIT) } else { 0 };
        Ok(Chase { loser_moved: 0, winner_moved, ..chase })
    }

    /// How that leaves the two. A unit that has fallen back has turned to face its pursuer.
    pub fn after_chase(&self, pair: Pair, (loser, result): (usize, MoraleResult), chase: Chase) -> Pair {
        let (mut now, winner) = (self.conditions(pair), 1 - loser);
        now[loser] = chase.loser_after(&self.opponents.units[loser], now[loser], result);
        now[winner] = chase.winner_after(now[winner], result, self.opponents.reads_follow_up[winner]);
        self.pair(now, self.is_frontal(pair) || (loser == DEFENDER && result == MoraleResult::FallsBack))
    }
}
