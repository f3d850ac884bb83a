//! Which of a unit's models fight: those in contact, and the ranks that support them.

use crate::games::warhammer::edition::Fighting;
use crate::games::warhammer::terms::{Rule, Stance};
use crate::games::warhammer::unit::{CheckedUnit, Facing, Formation, Weapon};
use crate::words::list;

/// How many models fight.
#[derive(Clone, Copy)]
pub struct Fighters {
    pub contact: i32,
    /// Those that fight without being in contact.
    pub supporting: i32,
}

pub struct FightingRanks {
    formation: Formation,
    /// The facing with which the unit fights.
    facing: Facing,
    in_contact: i32,
    /// For each rank behind the first that fights, the reason why.
    ranks: Vec<&'static str>,
    /// For each rank that might have fought and does not, the reason why.
    excluded: Vec<&'static str>,
    fighting: Fighting,
    limited: bool,
}

impl FightingRanks {
    pub fn new(unit: &CheckedUnit, facing: Facing) -> Self {
        let (formation, edition, charged) = (unit.formation(), &unit.edition, unit.profile.charged);
        let (steps_up, spears) =
            (edition.fighting == Fighting::StepUp, unit.weapon() == Weapon::Spear && unit.troops.spear_rank);
        let first_reason =
            |conditions: [(bool, &'static str); 2]| conditions.into_iter().find(|one| one.0).map(|one| one.1);
        let no_second_rank = first_reason([
            (charged, "no second rank, as it charged"),
            (formation.is_deep(), "no second rank, as it is deeper than wide"),
        ]);
        let not_ready = unit.has_stance(Stance::ReadyFailed);
        let no_spear_rank = first_reason([
            (charged, "no spear rank, as it charged"),
            (not_ready, "no spear rank, as it was not ready"),
        ]);
        let candidates = [
            ("second rank", steps_up || unit.troops.massed, no_second_rank.filter(|_| !steps_up)),
            ("horde", unit.troops.horde_width.is_some_and(|width| formation.width >= width), None),
            ("spears", spears, no_spear_rank),
            (
                Rule::FightInExtraRank.name(),
                unit.rules.has(Rule::FightInExtraRank) && (!spears || no_spear_rank.is_some()),
                None,
            ),
        ];
        let candidates = candidates.into_iter().filter(|&(_, has, _)| has && formation.depth() > 1);
        let (mut ranks, mut excluded) = (Vec::new(), Vec::new());
        for (name, _, against) in candidates {
            match against {
                _ if facing != Facing::Front => excluded = vec!["no support to a flank or rear"],
                Some(why) => excluded.push(why),
                None => ranks.push(name),
            }
        }
        let in_contact = unit.profile.in_contact.unwrap_or(i32::MAX);
        let limited = edition.support_limited_to_contact;
        Self { formation, facing, in_contact, ranks, excluded, fighting: edition.fighting, limited }
    }

    /// Whether `support_limited_to_contact` keeps any model from fighting.
    pub fn is_limited(&self) -> bool {
        self.limited && !self.ranks.is_empty() && self.in_contact < self.formation.rank(1)
    }

    /// The models that fight once `slain` have been slain in this round.
    pub fn fighters(&self, slain: i32) -> Fighters {
        let formation = if self.fighting == Fighting::StepUp { self.formation.less(slain) } else { self.formation };
        let edge = formation.edge(self.facing);
        let contact = edge.min(self.in_contact);
        let each = if self.limited { contact } else { formation.width };
        let behind: i32 = (1..=self.ranks.len() as i32).map(|rank| formation.rank(rank).min(each)).sum();
        match self.fighting {
            Fighting::StepUp => Fighters { contact, supporting: behind },
            // The slain come from the ends of the front rank, then from its middle, then from behind.
            Fighting::FightingRank => {
                let contact = contact.min(edge - slain).max(0);
                Fighters { contact, supporting: (edge + behind - slain).max(0) - contact }
            }
        }
    }

    /// Why these models fight, for the trail.
    pub fn reasons(&self, slain: i32) -> String {
        let fallen = (slain > 0).then(|| format!("{slain} already slain"));
        let notes = self.ranks.iter().chain(&self.excluded).map(|&note| note.to_owned()).chain(fallen);
        Some(list(notes)).filter(|notes| !notes.is_empty()).map(|notes| format!(" ({notes})")).unwrap_or_default()
    }
}
