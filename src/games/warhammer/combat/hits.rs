//! Hits on their way to becoming wounds: how many there are, and what made them.

use crate::engine::{Reading, Tally};
use crate::games::warhammer::unit::{Facing, SpecialRules};

/// A number of hits or wounds. Those rolled with a natural 6 are counted apart if a special rule acts on them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct HitsOrWounds {
    pub plain: i32,
    pub sixes: i32,
}

impl HitsOrWounds {
    pub const NONE: Self = Self::plain(0);

    pub const fn plain(plain: i32) -> Self {
        Self { plain, sixes: 0 }
    }

    pub const fn sixes(sixes: i32) -> Self {
        Self { plain: 0, sixes }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { plain: self.plain + other.plain, sixes: self.sixes + other.sixes }
    }
}

impl Tally<HitsOrWounds> for HitsOrWounds {
    fn add(self, die: &Reading<HitsOrWounds>) -> Self {
        self.plus(die.value)
    }
}

/// The Strength, armour piercing and special rules of some hits, and the side that makes them.
pub struct HitStats<'u> {
    pub side: &'static str,
    pub strength: i32,
    pub ap: Option<i32>,
    pub rules: &'u SpecialRules,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HitKind {
    /// Close combat attacks on this facing of the target.
    Attacks(Facing),
    Impact,
    Shots,
}

/// What a natural 6 to wound does.
#[derive(Clone, Copy, PartialEq)]
pub enum SixToWound {
    Nothing,
    KillingBlow,
    ArmourBane(i32),
}
