//! The exchanges of one combat, once the initiative is settled. A lone fighter faces one enemy or several.

use std::sync::Arc;

use super::attack::{Attack, AttackRecord, AttackState};
use super::combatant::{CombatSide, Combatant};
use super::state::{CombatState, FighterState, LONE, Losses};
use crate::engine::{Dice, Entry, Flow, Log, Step};
use crate::games::Points;
use crate::games::confrontation::charts::Charts;
use crate::words::{count, list};

pub struct Combat {
    pub combatants: Vec<Combatant>,
    pub charts: Arc<Charts>,
}

impl Combat {
    /// Gives the losses of the attackers and of the defenders.
    pub fn fight<'r, 'a>(
        &self,
        first: CombatSide,
        flow: Flow<'r, 'a, ()>,
        log: &Log<AttackRecord>,
    ) -> Flow<'r, 'a, ([Losses; 2], [Option<Points>; 2])> {
        let exchange = |flow: Flow<'r, 'a, CombatState>| {
            let mut flow = flow.step(|state, dice| self.open_exchange(*state, first, dice));
            for side in [first, first.other()] {
                for enemy in 1..self.combatants.len() {
                    let pair = if side == self.combatants[LONE].side { (LONE, enemy) } else { (enemy, LONE) };
                    flow = self.attack(pair, flow, log);
                }
            }
            flow
        };
        flow.step(|(), dice| self.split(first, dice))
            .repeat(CombatState::goes_on, exchange)
            .map(|&state| self.losses(state))
    }

    /// Each fighter splits its dice between attack and defence. The side that lost the initiative does so first.
    fn split(&self, first: CombatSide, dice: &mut Dice) -> Step<CombatState> {
        let mut state = CombatState::default();
        for side in [first.other(), first] {
            for (place, one) in self.combatants.iter().enumerate().filter(|(_, one)| one.side == side) {
                let (attack, defence) = one.split(side == first, &self.charts, dice)?;
                state.set(place, FighterState { wound: one.fighter.wound, attack, defence });
            }
        }
        Ok(state)
    }

    fn open_exchange(&self, mut state: CombatState, first: CombatSide, dice: &mut Dice) -> Step<CombatState> {
        state.exchange += 1;
        let exchange = state.exchange;
        dice.tell(|| {
            let armed = self.combatants.iter().enumerate().filter(|&(place, _)| state.attack_dice(place) > 0);
            let held =
                armed.map(|(place, one)| format!("{} has {}", one.who, count(state.attack_dice(place).into(), "die")));
            let text = format!("Exchange {exchange}, the {}'s side first. In attack, {}", first.name(), list(held));
            Entry::new("exchange", first.name(), text)
        })?;
        Ok(state)
    }

    /// One attack, if the striker has a die for it and both are alive.
    fn attack<'r, 'a>(
        &self,
        (striker, target): (usize, usize),
        flow: Flow<'r, 'a, CombatState>,
        log: &Log<AttackRecord>,
    ) -> Flow<'r, 'a, CombatState> {
        let attack_state = |state: &CombatState| {
            let (own, enemy) = (state.living(striker).filter(|own| own.attack > 0)?, state.living(target)?);
            let defence_dice = self.combatants[target].defence_dice(enemy.defence, &self.charts);
            Some(AttackState { striker_wound: own.wound, target_wound: enemy.wound, defence_dice })
        };
        let resolve = |before: &Option<AttackState>, flow: Flow<'r, 'a, ()>| match *before {
            Some(before) => {
                let (striker, target) = (&self.combatants[striker], &self.combatants[target]);
                let wound = Attack { striker, target, state: before, charts: &self.charts }.resolve(flow, log);
                wound.map(|&wound| Some((before.defence_dice, wound)))
            }
            None => flow.map(|()| None),
        };
        let enemy = striker.max(target);
        flow.call(attack_state, resolve, |&(mut state), &result| {
            if let Some((spent, wound)) = result {
                state.strike(striker, target, spent, wound);
            }
            if state.is_done_with(enemy, striker == LONE) {
                // The totals cannot say whose wound it was, which its points need.
                match &self.combatants[enemy].fighter {
                    fighter if fighter.points.is_some() => state.rest(enemy),
                    fighter => state.retire(enemy, fighter.wound),
                }
            }
            state
        })
    }

    fn losses(&self, mut state: CombatState) -> ([Losses; 2], [Option<Points>; 2]) {
        let points = CombatSide::BOTH.map(|side| {
            let own = self.combatants.iter().enumerate().filter(|(_, one)| one.side == side);
            Points::total(own.map(|(place, one)| one.fighter.points_lost(state.wound(place))))
        });
        for (enemy, one) in self.combatants.iter().enumerate().skip(1) {
            state.retire(enemy, one.fighter.wound);
        }
        let lone = &self.combatants[LONE];
        let mut losses = [state.retired; 2];
        losses[lone.side as usize] = Losses::default().and(lone.fighter.wound, state.wound(LONE));
        (losses, points)
    }
}
