//! Which side of a combat attacks first.

use super::characteristic_test::{Test, opposed, winner};
use super::charts::Charts;
use super::combat::Combat;
use super::combatant::{Combatant, Side};
use super::rating::Rating;
use crate::engine::{Dice, Entry, Flow, Step};
use crate::input::Findings;
use crate::words::list;

pub enum Initiative {
    NoCombat,
    Given(Side),
    Rolled([Contenders; 2]),
}

impl Initiative {
    /// One that is still to be rolled, for which each fighter needs its INI.
    pub fn check(combatants: &[Combatant], charts: &Charts, findings: &mut Findings) -> Option<Self> {
        let [attacker, defender] = Side::BOTH.map(|side| Contenders::check(side, combatants, charts, findings));
        Some(Self::Rolled([attacker?, defender?]))
    }

    pub fn settle<'r, 'a>(&self, combat: &Combat, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Option<Side>> {
        match self {
            Self::NoCombat => flow.map(|()| None),
            &Self::Given(side) => {
                let text = || format!("The {}'s side has the initiative, as given", side.name());
                flow.tell(|()| Entry::new("initiative_given", side.name(), text())).map(|()| Some(side))
            }
            Self::Rolled(sides) => {
                let flow = flow.step(|(), dice| sides.iter().try_for_each(|side| side.explain(combat, dice)));
                let tests = sides.each_ref().map(|side| {
                    let (place, rating) = side.quickest(&combat.charts);
                    let Combatant { side, who, goal, .. } = &combat.combatants[place];
                    Test { step: "initiative", side: side.name(), who, rating, dice: 1, goal: *goal }
                });
                opposed(flow, tests).map(|totals| Some(Side::BOTH[winner(totals)]))
            }
        }
    }
}

/// A side's fighters, each by its place among the combatants and with its INI.
pub struct Contenders(Vec<(usize, Rating)>);

impl Contenders {
    fn check(side: Side, all: &[Combatant], charts: &Charts, findings: &mut Findings) -> Option<Self> {
        let rated = all.iter().enumerate().filter(|(_, one)| one.side == side).filter_map(|(place, one)| {
            let at = side.pointer(one.index);
            let base = findings.need(one.fighter.initiative, &at, "initiative")?;
            Some((place, Rating::initiative(base, &one.fighter, charts)))
        });
        Some(Self(rated.collect())).filter(|found| !found.0.is_empty())
    }

    /// The fighter who rolls: the first of those with the best INI.
    fn quickest(&self, charts: &Charts) -> (usize, Rating) {
        let better =
            |best: (usize, Rating), &next: &(usize, Rating)| if next.1.value() > best.1.value() { next } else { best };
        let (place, rating) = self.0.iter().fold(self.0[0], better);
        (place, rating.outnumbering((self.0.len() as i32 - 1) * charts.outnumbering_bonus))
    }

    fn explain(&self, Combat { combatants, charts }: &Combat, dice: &mut Dice) -> Step<()> {
        if self.0.len() == 1 {
            return Ok(());
        }
        self.0.iter().for_each(|(_, rating)| rating.rely(dice));
        dice.tell(|| {
            let all = list(self.0.iter().map(|(place, rating)| format!("{} has {rating}", combatants[*place].who)));
            let roller = &combatants[self.quickest(charts).0];
            Entry::new("quickest", roller.side.name(), format!("{all}: {} rolls for them", roller.who))
        })
    }
}
