//! Which side of a combat attacks first.

use super::characteristic::Characteristic;
use super::characteristic_test::{Test, opposed, winner};
use super::combatant::{CombatSide, Combatant};
use super::exchanges::Combat;
use crate::engine::{Dice, Entry, Flow, Step};
use crate::games::confrontation::charts::Charts;
use crate::input::Findings;
use crate::words::list;

pub enum Initiative {
    NoCombat,
    Given(CombatSide),
    Rolled([SideInitiative; 2]),
}

impl Initiative {
    /// An initiative test that is still to be rolled, for which each fighter needs its INI.
    pub fn check(combatants: &[Combatant], charts: &Charts, findings: &mut Findings) -> Option<Self> {
        let [attacker, defender] =
            CombatSide::BOTH.map(|side| SideInitiative::check(side, combatants, charts, findings));
        Some(Self::Rolled([attacker?, defender?]))
    }

    pub fn settle<'r, 'a>(&self, combat: &Combat, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Option<CombatSide>> {
        match self {
            Self::NoCombat => flow.map(|()| None),
            &Self::Given(side) => {
                let text = || format!("The {}'s side has the initiative, as given", side.name());
                flow.tell(|()| Entry::new("initiative_given", side.name(), text())).map(|()| Some(side))
            }
            Self::Rolled(sides) => {
                let flow = flow.step(|(), dice| sides.iter().try_for_each(|side| side.explain(combat, dice)));
                let tests = sides.each_ref().map(|side| {
                    let (place, characteristic) = side.quickest(&combat.charts);
                    let Combatant { side, who, goal, .. } = &combat.combatants[place];
                    Test { step: "initiative", side: side.name(), who, characteristic, dice: 1, goal: *goal }
                });
                opposed(flow, tests).map(|totals| Some(CombatSide::BOTH[winner(totals)]))
            }
        }
    }
}

/// One side's fighters: each one's index among the combatants, and its INI.
pub struct SideInitiative(Vec<(usize, Characteristic)>);

impl SideInitiative {
    fn check(side: CombatSide, all: &[Combatant], charts: &Charts, findings: &mut Findings) -> Option<Self> {
        let rated = all.iter().enumerate().filter(|(_, one)| one.side == side).filter_map(|(place, one)| {
            let at = side.pointer(one.index);
            let base = findings.need(one.fighter.initiative, &at, "initiative")?;
            Some((place, Characteristic::initiative(base, &one.fighter, charts)))
        });
        Some(Self(rated.collect())).filter(|found| !found.0.is_empty())
    }

    /// The fighter who rolls: the first of those with the best INI.
    fn quickest(&self, charts: &Charts) -> (usize, Characteristic) {
        let better = |best: (usize, Characteristic), &next: &(usize, Characteristic)| {
            if next.1.value() > best.1.value() { next } else { best }
        };
        let (place, characteristic) = self.0.iter().fold(self.0[0], better);
        (place, characteristic.outnumbering((self.0.len() as i32 - 1) * charts.outnumbering_bonus))
    }

    fn explain(&self, Combat { combatants, charts }: &Combat, dice: &mut Dice) -> Step<()> {
        if self.0.len() == 1 {
            return Ok(());
        }
        self.0.iter().for_each(|(_, characteristic)| characteristic.rely(dice));
        dice.tell(|| {
            let all = list(
                self.0.iter().map(|(place, characteristic)| format!("{} has {characteristic}", combatants[*place].who)),
            );
            let roller = &combatants[self.quickest(charts).0];
            Entry::new("quickest", roller.side.name(), format!("{all}: {} rolls for them", roller.who))
        })
    }
}
