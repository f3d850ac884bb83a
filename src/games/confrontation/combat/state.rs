//! The state of a combat between two attacks. The solver holds very many, so it is packed into bits, and a fighter that
//! can no longer affect the combat is reduced to totals, which lets more states merge.

use std::ops::Range;

use crate::games::confrontation::fighter::Wound;

/// The index of the fighter who is alone on its side. Its enemies have the indexes after it.
pub const LONE: usize = 0;
const PLACES: usize = 9;

/// What a side has suffered.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Losses {
    pub worst: Wound,
    pub wounded: u8,
    pub killed: u8,
}

impl Losses {
    pub fn and(self, before: Wound, now: Wound) -> Self {
        let wounded = now > before && (Wound::Light..Wound::Killed).contains(&now);
        Self {
            worst: self.worst.max(now),
            wounded: self.wounded + u8::from(wounded),
            killed: self.killed + u8::from(now == Wound::Killed),
        }
    }
}

/// A fighter's wound, and the dice that it has left.
#[derive(Clone, Copy)]
pub struct FighterState {
    pub wound: Wound,
    pub attack: u8,
    pub defence: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CombatState {
    /// Four bits each for a wound, attack dice and defence dice.
    fighters: [u16; PLACES],
    /// One bit for each fighter, set while it is alive and not retired.
    active: u16,
    /// The total losses of retired enemies: those that will neither attack nor be attacked again.
    pub retired: Losses,
    pub exchange: u8,
}

impl CombatState {
    const WOUNDS: [Wound; 6] =
        [Wound::None, Wound::Stunned, Wound::Light, Wound::Serious, Wound::Critical, Wound::Killed];

    pub fn set(&mut self, place: usize, FighterState { wound, attack, defence }: FighterState) {
        let alive = wound != Wound::Killed;
        let dice = if alive { u16::from(attack << 4 | defence) } else { 0 };
        self.fighters[place] = (wound as u16) << 8 | dice;
        self.active = self.active & !(1 << place) | u16::from(alive) << place;
    }

    pub fn wound(&self, place: usize) -> Wound {
        Self::WOUNDS[usize::from(self.fighters[place] >> 8)]
    }

    pub fn attack_dice(&self, place: usize) -> u8 {
        self.fighters[place] as u8 >> 4
    }

    pub fn living(&self, place: usize) -> Option<FighterState> {
        let defence = self.fighters[place] as u8 & 15;
        self.is_active(place).then(|| FighterState {
            wound: self.wound(place),
            attack: self.attack_dice(place),
            defence,
        })
    }

    fn is_active(&self, place: usize) -> bool {
        self.active >> place & 1 == 1
    }

    fn active_in(&self, places: Range<usize>) -> u8 {
        (self.active & ((1 << places.end) - (1 << places.start))).count_ones() as u8
    }

    pub fn goes_on(&self) -> bool {
        self.is_active(LONE) && self.active_in(1..PLACES) > 0 && (0..PLACES).any(|place| self.attack_dice(place) > 0)
    }

    /// Takes the dice that an attack spent, and leaves its target with `wound`.
    pub fn strike(&mut self, striker: usize, target: usize, defence_dice: u8, wound: Wound) {
        if let (Some(own), Some(enemy)) = (self.living(striker), self.living(target)) {
            self.set(striker, FighterState { attack: own.attack - 1, ..own });
            self.set(target, FighterState { wound, defence: enemy.defence - defence_dice, ..enemy });
        }
    }

    /// Whether `enemy` will neither attack nor be attacked again. The lone fighter attacks its enemies in order, so it
    /// may run out of dice before it comes back to this one. `lone_is_attacking` says that it is part way through them.
    pub fn is_done_with(&self, enemy: usize, lone_is_attacking: bool) -> bool {
        let later = if lone_is_attacking { self.active_in(enemy + 1..PLACES) } else { 0 };
        let dice_run_out = self.attack_dice(LONE) <= later + self.active_in(1..enemy);
        !self.is_active(LONE) || !self.is_active(enemy) || (dice_run_out && self.attack_dice(enemy) == 0)
    }

    /// Takes `enemy` out of the fight, but keeps its wound apart from the totals.
    pub fn rest(&mut self, enemy: usize) {
        self.set(enemy, FighterState { wound: self.wound(enemy), attack: 0, defence: 0 });
        self.active &= !(1 << enemy);
    }

    /// Moves `enemy`, which began with the wound `before`, into the totals. Calling it again changes nothing.
    pub fn retire(&mut self, enemy: usize, before: Wound) {
        self.retired = self.retired.and(before, self.wound(enemy));
        self.fighters[enemy] = 0;
        self.active &= !(1 << enemy);
    }
}
