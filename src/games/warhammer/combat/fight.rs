//! The attacks of a round of close combat: each attack group of two units strikes, in Initiative order.

use super::attack_group::{AttackGroup, Combatant, InitiativeStep};
use super::fighting_ranks::{Fighters, FightingRanks};
use super::loss::Loss;
use crate::engine::{Dice, Entry, Flow, Solved, State, Step};
use crate::games::warhammer::terms::Stance;
use crate::games::warhammer::unit::{CheckedUnit, Facing};

pub const ATTACKER: usize = 0;
pub const DEFENDER: usize = 1;

/// What the attacker and the defender have lost.
pub type Losses = [Loss; 2];

/// A fight that is under way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FightState {
    pub losses: Losses,
    /// The defender's casualties at the start of this Initiative step, since models that strike at the same step still
    /// attack if slain in it. The attacker rolls first within a step, so it needs no such count.
    defender_slain: i16,
}

pub struct Fight {
    pub units: [CheckedUnit; 2],
    /// The defender's facing that is attacked.
    pub facing: Facing,
    ranks: [FightingRanks; 2],
    /// In the order in which they roll.
    groups: Vec<AttackGroup>,
    challenge: bool,
}

impl Fight {
    pub fn new(units: [CheckedUnit; 2], struck: Facing, first_round: bool) -> Self {
        let facing = units[DEFENDER].facing(struck);
        let own = [Facing::Front, facing];
        let groups = |by: usize| {
            Combatant { by, unit: &units[by], enemy: &units[1 - by], facing: own[1 - by], first_round }.groups()
        };
        let mut groups: Vec<_> = [ATTACKER, DEFENDER].into_iter().flat_map(groups).collect();
        groups.sort_by_key(|group| group.strikes_at);
        let ranks = [ATTACKER, DEFENDER].map(|side| FightingRanks::new(&units[side], own[side]));
        Self { units, facing, ranks, groups, challenge: false }
    }

    /// The same fight as a challenge, in which Wounds past a model's last one count.
    pub fn into_challenge(mut self) -> Self {
        for group in &mut self.groups {
            let limits = &mut group.wounding.damage.limits;
            (limits.overkill, limits.most) = (true, limits.most + self.units[group.by].edition.overkill_limit);
        }
        Self { challenge: true, ..self }
    }

    pub fn before(&self) -> Losses {
        self.units.each_ref().map(Loss::before)
    }

    /// The whole fight, with exact losses.
    pub fn run<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Losses> {
        self.last_attack(self.all_but_last_attack(flow, true), true, |losses| losses, |losses| *losses)
    }

    /// The side that the last group attacks. The other side's losses are final after `all_but_last_attack`.
    pub fn struck_last(&self) -> usize {
        self.groups.last().map_or(DEFENDER, |group| 1 - group.by)
    }

    /// The attacks of every group but the last. Unless `exact`, states are merged if they differ in nothing that the
    /// casualties or the combat result depend on: see `attack`.
    pub fn all_but_last_attack<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, exact: bool) -> Flow<'r, 'a, FightState> {
        let mut flow =
            flow.step(|(), dice| self.begin(dice).map(|()| FightState { losses: self.before(), defender_slain: 0 }));
        for (index, pair) in self.groups.windows(2).enumerate() {
            if pair[0].strikes_at == pair[1].strikes_at {
                flow = self.attack(flow, index, exact, |state| state);
                continue;
            }
            let equivalent = self.equivalent_casualties(pair[1].strikes_at, exact);
            let slain = |state: FightState| equivalent[state.losses[DEFENDER].slain(&self.units[DEFENDER]) as usize];
            flow = self.attack(flow, index, exact, |state| FightState { defender_slain: slain(state), ..state });
            flow = self.tell_losses(flow, index, |state| state.losses);
        }
        flow
    }

    /// The last group's attacks. There can be too many pairs of losses for the solver to hold, so `reduce` at once
    /// turns each pair into what the caller needs. `losses_of` gets the pair back from that, for the trail.
    pub fn last_attack<'r, 'a, T: State>(
        &self,
        flow: Flow<'r, 'a, FightState>,
        exact: bool,
        reduce: impl Fn(Losses) -> T,
        losses_of: impl Fn(&T) -> Losses,
    ) -> Flow<'r, 'a, T> {
        let Some(index) = self.groups.len().checked_sub(1) else { return flow.map(|state| reduce(state.losses)) };
        self.tell_losses(self.attack(flow, index, exact, |state| reduce(state.losses)), index, losses_of)
    }

    /// For each number of the defender's casualties, the lowest number that leaves it as many attacks at this step.
    /// Using that one merges states. If `exact`, each number stays as it is.
    fn equivalent_casualties(&self, step: InitiativeStep, exact: bool) -> Vec<i16> {
        let groups = || self.groups.iter().filter(|group| group.by == DEFENDER && group.strikes_at == step);
        let attacks = |slain: i32| groups().map(move |group| group.number(self.ranks[DEFENDER].fighters(slain)));
        let mut least = vec![0];
        for slain in 1..=self.units[DEFENDER].formation().models {
            let same = !exact && attacks(slain).eq(attacks(slain - 1));
            least.push(if same { least[least.len() - 1] } else { slain as i16 });
        }
        least
    }

    fn begin(&self, dice: &mut Dice) -> Step<()> {
        for (unit, ranks) in self.units.iter().zip(&self.ranks) {
            dice.relies_on(unit.troop_type.name());
            if ranks.is_limited() {
                dice.relies_on("support_limited_to_contact");
            }
            if let Some(stance) = unit.profile.stance {
                dice.relies_on(stance.basis());
            }
            if unit.profile.charged && unit.impact_profiles() > 0 && !unit.charged_far_enough() {
                let text = || format!("No impact hits, as it charged less than {}\"", unit.edition.impact_distance);
                dice.tell(|| Entry::new("impact", unit.side, text()))?;
            }
        }
        if self.units[DEFENDER].has_stance(Stance::Square) {
            dice.tell(|| Entry::new("square", self.units[DEFENDER].side, "It is a square: every side is its front"))?;
        }
        dice.tell(|| self.order())
    }

    /// Writes in the trail the losses of each side that was attacked at the same step as the group at `index`.
    fn tell_losses<'r, 'a, T: State>(
        &self,
        flow: Flow<'r, 'a, T>,
        index: usize,
        losses: impl Fn(&T) -> Losses,
    ) -> Flow<'r, 'a, T> {
        let step = self.groups[index].strikes_at;
        let is_struck = |side: &usize| self.groups.iter().any(|group| group.by != *side && group.strikes_at == step);
        let struck = [DEFENDER, ATTACKER].into_iter().filter(is_struck);
        struck.fold(flow, |flow, side| flow.tell(|state| losses(state)[side].entry(&self.units[side])))
    }

    fn steps(&self) -> impl Iterator<Item = &[AttackGroup]> {
        self.groups.chunk_by(|a, b| a.strikes_at == b.strikes_at)
    }

    fn order(&self) -> Entry {
        let together = |step: &[AttackGroup]| {
            let names: Vec<_> = step.iter().map(|group| format!("{} ({})", group.name, group.timing)).collect();
            names.join(" together with ")
        };
        let order = self.steps().map(together).collect::<Vec<_>>().join("; then ");
        let title = if self.challenge { "In the challenge, the order" } else { "The order" };
        let order = if order.is_empty() { "nobody has attacks" } else { &order };
        Entry::new("order", self.units[ATTACKER].side, format!("{title} of striking: {order}"))
    }

    /// The attacks of the group at `index`. To save work, the solver finds the unsaved wounds once for each number of
    /// attacks, and their damage once for each number of attacks and each value of `start`.
    fn attack<'r, 'a, T: State>(
        &self,
        flow: Flow<'r, 'a, FightState>,
        index: usize,
        exact: bool,
        reduce: impl Fn(FightState) -> T,
    ) -> Flow<'r, 'a, T> {
        let group = &self.groups[index];
        let (by, struck, damage) = (group.by, 1 - group.by, &group.wounding.damage);
        let (enemy, limits) = (&self.units[struck], damage.limits);
        let slain = |state: &FightState| {
            if by == DEFENDER { state.defender_slain.into() } else { state.losses[by].slain(&self.units[by]) }
        };
        let fighters = |state: &FightState| -> Option<Fighters> {
            (state.losses[struck].lost() < limits.most).then(|| self.ranks[by].fighters(slain(state)))
        };
        let none_among = |groups: &[AttackGroup]| groups.iter().all(|other| other.by != by);
        let (is_first, is_last) = (none_among(&self.groups[..index]), none_among(&self.groups[index + 1..]));
        // The lost Wounds that damage is counted from. Slain models cannot change the dice, so they are left out, and
        // so is the wounded model unless a rule reads it. Before a side's first attacks it is the same in every state.
        let start = |lost: i32| match is_first || damage.reads_next_model() {
            _ if self.challenge => lost,
            true => lost % limits.wounds,
            false => 0,
        };
        // A Wound on a surviving model scores a point but slays nothing, just like a regained one, so counting it as
        // regained merges states. That is safe only if no more attacks will fall on the model. It also needs the full
        // count of lost Wounds, to tell whether any model survives.
        let as_regained = !exact && is_last && damage.regenerates();
        let lost_before = |state: &FightState| {
            if as_regained { state.losses[struck].lost() } else { start(state.losses[struck].lost()) }
        };
        let (solved_wounds, solved_damage) = (Solved::new(), Solved::new());
        let unsaved = |&number: &i32, flow: Flow<'r, 'a, ()>| {
            group.wounding.unsaved(flow.step(|(), dice| group.hits(number, dice)))
        };
        let dealt = |&(number, lost): &(i32, i32), flow: Flow<'r, 'a, ()>| {
            flow.recall(
                &solved_damage,
                |()| (number, start(lost)),
                |&(number, start), flow| {
                    let wounds = flow.recall(&solved_wounds, |()| number, unsaved, |(), &wounds| wounds);
                    damage.deal(wounds, group.most_hits(number), start)
                },
                |(), loss| {
                    let now = (lost - start(lost) + loss.lost()).min(limits.most);
                    let on_survivor = if as_regained { now % limits.wounds } else { 0 };
                    Loss::new(now - on_survivor - lost, loss.regained() + on_survivor)
                },
            )
        };
        flow.tell(|state| match fighters(state) {
            Some(fighters) => group.entry(fighters, &self.ranks[by].reasons(slain(state))),
            None => {
                Entry::new("attacks", self.units[by].side, format!("Nothing is left of the {} to strike", enemy.side))
            }
        })
        .call(
            |state| (fighters(state).map_or(0, |fighters| group.number(fighters)), lost_before(state)),
            dealt,
            |&(mut state), &more| {
                let loss = state.losses[struck].plus(more);
                state.losses[struck] = Loss::new(loss.lost().min(limits.most), loss.regained());
                reduce(state)
            },
        )
    }
}
