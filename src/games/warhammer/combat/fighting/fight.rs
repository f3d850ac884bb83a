//! One round of a combat: what its units start it with, and how many of them strike after any losses.

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::attack_group::{AttackGroup, Strikers, Who};
use super::combat::{ATTACKER, Combat, DEFENDER, Slot};
use super::combat_result::{CombatResult, Standing};
use super::fighting_ranks::{Fighters, FightingRanks};
use super::losses::{Losses, MOST_SLOTS};
use super::moods::Moods;
use crate::engine::{Dice, Entry, Solved, Step};
use crate::games::warhammer::combat::morale::{Defeat, Verdict};
use crate::games::warhammer::combat::wounds::{HitsOrWounds, Loss};
use crate::games::warhammer::edition::Fighting;
use crate::games::warhammer::terms::Stance;
use crate::games::warhammer::unit::Lost;
use crate::words::spaced;

/// The most units in a combat: a chain of them, with a contact between each two, or pairs.
const MOST_UNITS: usize = 2 * MOST_SLOTS;
/// In [`Fallen`], for strikers who are all dead.
pub(super) const GONE: u8 = u8::MAX;

/// What each unit of a combat has lost.
pub type AllLost = [Lost; MOST_UNITS];
/// For each of a side's slots, the casualties that thin its attacks.
pub(super) type Fallen = [u8; MOST_SLOTS];

/// A fight that is under way.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FightState {
    pub losses: [Losses; 2],
    /// The defenders' casualties at the start of this Initiative step, since models that strike at the same step still
    /// attack if slain in it. The attackers roll first within a step, so they need no such count.
    pub(super) fallen: u32,
    pub moods: Moods,
}

/// What the solver has worked out for a combat. It holds for every round that the combat fights.
pub struct Memo {
    /// For each group, its unsaved wounds, and the damage that they do.
    pub(super) unsaved: Vec<Solved<Strikers, HitsOrWounds>>,
    pub(super) damage: Vec<Solved<(Strikers, i32), Loss>>,
    /// The combat result without the points for Wounds.
    pub(super) results: RefCell<FxHashMap<AllLost, CombatResult>>,
    /// A result holds its place here, which is far smaller.
    pub(super) standings: RefCell<IndexSet<Vec<Standing>, FxBuildHasher>>,
    pub(super) break_tests: Solved<Option<(usize, Defeat)>, Verdict>,
}

impl Memo {
    pub fn new(combat: &Combat) -> Self {
        Self {
            unsaved: combat.groups.iter().map(|_| Solved::new()).collect(),
            damage: combat.groups.iter().map(|_| Solved::new()).collect(),
            results: RefCell::default(),
            standings: RefCell::default(),
            break_tests: Solved::new(),
        }
    }
}

pub struct Fight<'c> {
    pub combat: &'c Combat,
    pub(super) memo: &'c Memo,
    pub before: AllLost,
    /// For each side, by contact.
    pub(super) ranks: [Vec<FightingRanks>; 2],
    /// Whether each side's losses must be known to the Wound. If not, states merge that differ in nothing which the
    /// casualties or the combat result depend on.
    pub(super) exact: [bool; 2],
    /// Whether this is a roll.
    pub(super) rolling: bool,
}

impl<'c> Fight<'c> {
    /// `before` is what each unit has lost as the round starts.
    pub fn new(
        combat: &'c Combat,
        memo: &'c Memo,
        before: impl IntoIterator<Item = Lost>,
        exact: [bool; 2],
        rolling: bool,
    ) -> Self {
        let mut all = AllLost::default();
        all.iter_mut().zip(before).for_each(|(own, lost)| *own = lost);
        let ranks = [ATTACKER, DEFENDER].map(|side| {
            let mut order: Vec<usize> = (0..combat.contacts.len()).collect();
            order.sort_by_key(|&contact| combat.precedence(side, contact));
            let mut made: Vec<(usize, FightingRanks)> = Vec::new();
            for contact in order {
                let (place, edge) = (combat.contacts[contact].units[side], combat.edge(side, contact));
                let ranks = FightingRanks::new(combat.unit(place), &combat.parties[place].changes, edge, all[place]);
                let earlier = made.iter().filter(|(other, _)| combat.contacts[*other].units[side] == place);
                let ranks = ranks.after(earlier.map(|(_, ranks)| ranks));
                made.push((contact, ranks));
            }
            made.sort_by_key(|&(contact, _)| contact);
            made.into_iter().map(|(_, ranks)| ranks).collect()
        });
        Self { combat, memo, before: all, ranks, exact: exact.map(|exact| exact || rolling), rolling }
    }

    /// What the unit at `place` has lost in all, given its side's losses in this round.
    pub fn lost(&self, place: usize, losses: &Losses) -> Lost {
        let mut lost = self.before[place];
        for (slot, &more) in self.combat.slots[self.combat.parties[place].side]
            .iter()
            .zip(&losses.lost)
            .filter(|(slot, _)| slot.unit == place)
        {
            match slot.character {
                Some(character) => lost.characters[character] += more as i8,
                None => lost.troops += more as i16,
            }
        }
        lost
    }

    pub fn all_lost(&self, losses: &[Losses; 2]) -> AllLost {
        let mut all = self.before;
        self.combat
            .parties
            .iter()
            .enumerate()
            .for_each(|(place, party)| all[place] = self.lost(place, &losses[party.side]));
        all
    }

    /// The Wounds that the rank and file or the character in a slot have lost in all.
    pub(super) fn lost_in(&self, slot: Slot, losses: &Losses) -> i32 {
        let lost = self.lost(slot.unit, losses);
        slot.character.map_or(lost.troops.into(), |place| lost.characters[place].into())
    }

    fn fallen(&self, side: usize, losses: &Losses) -> Fallen {
        let mut fallen = Fallen::default();
        for (index, &slot) in self.combat.slots[side].iter().enumerate() {
            let (target, lost) = (self.combat.target(slot), self.lost_in(slot, losses));
            let (wounds, before) = (target.wounds(), self.lost_in(slot, &Losses::default()));
            fallen[index] = match () {
                () if lost >= target.everything().troops.into() => GONE,
                () if slot.character.is_some() => 0,
                () if target.model.machine.is_some() => lost as u8,
                () if target.edition.fighting == Fighting::StepUp || self.combat.contacts.len() == 1 => {
                    (lost / wounds - before / wounds) as u8
                }
                // Each fighting rank is thinned by its own enemy.
                () => (i32::from(losses.lost[index]) / wounds) as u8,
            };
        }
        fallen
    }

    pub(super) fn strikers(&self, group: &AttackGroup, fallen: Fallen) -> Strikers {
        let (by, from) = (group.aim.by, group.aim.from);
        let place = self.combat.contacts[from].units[by];
        let fighters = match (group.who, fallen[from]) {
            (Who::Character(character), _)
                if self.combat.unit(place).living_characters(self.before[place]).all(|(one, _)| one != character) =>
            {
                Fighters::default()
            }
            (Who::Character(character), _) => {
                let slot = self.combat.slots[by]
                    .iter()
                    .position(|slot| (slot.unit, slot.character) == (place, Some(character)));
                Fighters { contact: slot.is_none_or(|slot| fallen[slot] != GONE).into(), ..Fighters::default() }
            }
            (_, GONE) => return Strikers::default(),
            (_, lost) if self.combat.unit(place).model.machine.is_some() => {
                Fighters { wounded: lost.into(), ..self.ranks[by][from].fighters(0) }
            }
            (_, slain) => self.ranks[by][from].fighters(slain.into()),
        };
        group.strikers(fighters)
    }

    /// A function from a side's losses to the fewest casualties that leave `groups` as many attacks. Using those merges
    /// states. A roll keeps the true ones, for its trail.
    pub(super) fn equivalent<'g>(
        &self,
        side: usize,
        groups: impl Iterator<Item = &'g AttackGroup> + Clone,
    ) -> impl Fn(&Losses) -> Fallen {
        let known = RefCell::new(FxHashMap::default());
        move |losses| {
            let Losses { lost, .. } = *losses;
            *known.borrow_mut().entry(Losses { lost, regained: 0 }).or_insert_with(|| {
                let mut fallen = self.fallen(side, losses);
                for slot in (0..self.combat.contacts.len()).filter(|_| !self.rolling) {
                    let with = |count: u8| std::array::from_fn(|at| if at == slot { count } else { fallen[at] });
                    let is_alike = |&count: &u8| {
                        groups.clone().all(|group| self.strikers(group, with(count)) == self.strikers(group, fallen))
                    };
                    // Attacks only fall as casualties rise, so those that are alike lie together.
                    let counts: Vec<u8> = (0..fallen[slot]).collect();
                    fallen[slot] = counts.partition_point(|count| !is_alike(count)) as u8;
                }
                fallen
            })
        }
    }

    /// Whether an enemy that the unit fears is strong enough to make it test.
    pub(super) fn is_daunted(&self, place: usize) -> bool {
        let (combat, strength) =
            (self.combat, |place: usize| self.combat.unit(place).unit_strength(self.before[place]));
        let needs_more = combat.unit(place).edition.fear.is_some_and(|fear| fear.needs_higher_unit_strength);
        let mut feared = combat.parties[place].mood_tests.fear.iter().flat_map(|(_, feared)| feared);
        !combat.is_a_challenge && feared.any(|&enemy| !needs_more || strength(enemy) > strength(place))
    }

    pub(super) fn begin(&self, dice: &mut Dice) -> Step<()> {
        if self.ranks.iter().flatten().any(FightingRanks::is_limited) {
            dice.relies_on("support_limited_to_contact");
        }
        for unit in self.combat.parties.iter().map(|party| &party.unit) {
            dice.relies_on(unit.troop_type.name());
            if let Some(stance) = unit.now.status.stance {
                dice.relies_on(stance.basis());
            }
            if let Some(kind) =
                unit.muster.formation.filter(|_| !unit.profile.profiles.is_empty() || unit.profile.formation.is_some())
            {
                dice.tell(|| {
                    Entry::new(
                        "formation",
                        unit.side,
                        format!("The formation of the {} is {}", unit.title, spaced(kind)),
                    )
                })?;
            }
            if unit.has_stance(Stance::Square) {
                dice.tell(|| Entry::new("square", unit.side, "It is a square: every side is its front"))?;
            }
        }
        let text =
            || format!("No impact hits, as it charged less than {}\"", self.combat.unit(0).edition.impact_distance);
        self.combat.too_near.iter().try_for_each(|side| dice.tell(|| Entry::new("impact", side, text())))
    }

    pub(super) fn order(&self, moods: Moods) -> Entry {
        let groups: Vec<&AttackGroup> = self.combat.groups.iter().filter(|group| group.suits(moods)).collect();
        let together = |step: &[&AttackGroup]| {
            let names: Vec<_> = step.iter().map(|group| format!("{} ({})", group.name, group.timing)).collect();
            names.join(" together with ")
        };
        let order =
            groups.chunk_by(|a, b| a.strikes_at == b.strikes_at).map(together).collect::<Vec<_>>().join("; then ");
        let title = if self.combat.is_a_challenge { "In the challenge, the order" } else { "The order" };
        let order = if order.is_empty() { "nobody has attacks" } else { &order };
        Entry::new("order", self.combat.unit(0).side, format!("{title} of striking: {order}"))
    }
}
