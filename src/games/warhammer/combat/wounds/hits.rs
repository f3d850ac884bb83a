//! Hits on their way to becoming wounds: how many there are, and what made them.

use crate::engine::{Reading, Tally, Target};
use crate::games::rules::Changes;
use crate::games::warhammer::terms::Stat;
use crate::games::warhammer::unit::{Hit, Occasion};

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

/// Some hits, as their striker's rules make them.
#[derive(Clone)]
pub struct Blow {
    pub side: &'static str,
    pub occasion: Occasion,
    pub strength: Target,
    pub ap: Target,
    pub changes: Changes,
}

impl Blow {
    /// `ap` is the caller's own, and `stat` is what changes it for hits of this kind.
    pub fn new(
        side: &'static str,
        occasion: Occasion,
        strength: Target,
        (ap, stat): (i32, Stat),
        changes: Changes,
    ) -> Self {
        let mut total = Target::at_least("AP", ap.abs());
        if let Some((rule, most)) = changes.set(stat).max_by_key(|(_, amount)| amount.plus.abs()) {
            total = total.no_lower_than(most.plus.abs(), rule.to_owned());
        }
        let ap =
            changes.added(stat).fold(total, |total, (rule, amount)| total.plus(rule.to_owned(), amount.plus.abs()));
        Self { side, occasion, strength: strength.no_higher_than(10, "as it goes no higher"), ap, changes }
    }

    /// What its target's rules may ask about it.
    pub fn hit(&self) -> Hit {
        Hit {
            strength: self.strength.value,
            magical: self.changes.has(Stat::Magical),
            flaming: self.changes.has(Stat::Flaming),
            multiplies: self.changes.best(Stat::MultipleWounds).is_some(),
        }
    }

    /// For the trail: each of its numbers that a rule has changed.
    pub fn workings(&self) -> String {
        let changed = [&self.strength, &self.ap].into_iter().filter(|number| !number.modifiers.is_empty());
        changed.map(|number| format!("; {}", number.working())).collect()
    }
}

/// What a natural 6 to wound does.
#[derive(Clone, Copy, PartialEq)]
pub enum SixToWound {
    Nothing,
    KillingBlow,
    CleavingBlow,
    ArmourBane,
}
