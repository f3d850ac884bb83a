//! Limits on a request, counted in work so that the answer does not depend on the machine's load.

use super::Halt;

pub const LARGEST_POOL: i32 = 1_000;

/// Dice and solving are counted apart, so a roll never fails for the sake of any odds.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Dice and trail entries.
    pub dice: u64,
    /// The solver's units: one for each state, `pool` call and table entry.
    pub work: u64,
}

impl Budget {
    /// What one request may spend.
    pub const REQUEST: Self = Self { dice: 100_000, work: 12_000_000 };
    /// Solving that is too short to be worth a queue: about a millisecond.
    pub const QUICK: Self = Self { work: 40_000, ..Self::REQUEST };
    /// The dice of a match's turn. They are the same in a batch, so that a caller cannot make bad dice run out.
    pub const TURN_DICE: u64 = 20_000;

    pub(super) fn spend_dice(&mut self, dice: usize) -> Result<(), Halt> {
        if spend(&mut self.dice, dice) { Ok(()) } else { Err(Halt::TooManyDice) }
    }

    pub(super) fn spend_work(&mut self, units: usize) -> Result<(), Halt> {
        if spend(&mut self.work, units) { Ok(()) } else { Err(Halt::TooMuchWork) }
    }

    /// Runs each item in turn. Half of the budget is held for them in equal shares, so that a heavy item cannot starve
    /// those after it.
    pub fn share<I, T>(&mut self, items: Vec<I>, mut run: impl FnMut(I, &mut Self) -> T) -> Vec<T> {
        let (count, whole) = (items.len() as u64, *self);
        let each = items.into_iter().zip((0..count).rev()).map(|(item, later)| {
            let held = |whole: u64| whole / (2 * count) * later;
            self.keeping(Self { dice: held(whole.dice), work: held(whole.work) }, |own| run(item, own))
        });
        each.collect()
    }

    /// Runs `job` with `reserve` held back.
    pub fn keeping<T>(&mut self, reserve: Self, job: impl FnOnce(&mut Self) -> T) -> T {
        let kept = Self { dice: reserve.dice.min(self.dice), work: reserve.work.min(self.work) };
        let mut share = Self { dice: self.dice - kept.dice, work: self.work - kept.work };
        let result = job(&mut share);
        *self = Self { dice: share.dice + kept.dice, work: share.work + kept.work };
        result
    }
}

fn spend(left: &mut u64, amount: usize) -> bool {
    let after = left.checked_sub(amount as u64);
    *left = after.unwrap_or(0);
    after.is_some()
}
