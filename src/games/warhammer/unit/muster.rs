//! Works out what follows from a unit's rules and its condition, before any enemy is known.

use super::checked::{CheckedUnit, Muster};
use super::condition::{Condition, Lost, Status};
use super::scene::{Occasion, View};
use crate::formula::Val;
use crate::games::warhammer::terms::{During, FormationKind, Stat};
use crate::input::Findings;

impl CheckedUnit {
    /// Works out `muster`. Each part of it may be read by the rules that decide the next.
    pub(super) fn settle(&mut self, findings: &mut Findings) {
        let book = &self.edition.rulebook;
        let held = self.rules.iter().map(|listed| &listed.held.row).filter(|row| !self.has_spent(row));
        let names = book.with_grants(held, true).into_iter().filter(|row| !self.has_spent(row));
        self.muster.rule_names = Val::List(names.map(|row| Val::text(&row.name)).collect());

        let occasion = Occasion::new(During::Muster);
        let mut usable = |place: usize| {
            let view = View { part: Some(place), ..self.view() };
            self.model.parts[place]
                .weapons
                .iter()
                .find(|&weapon| !view.apply([weapon], occasion, findings).has(Stat::Stowed))
                .cloned()
        };
        self.muster.weapons = (0..self.model.parts.len()).map(&mut usable).collect();
        self.muster.changes = self.view().changes(None, occasion, findings);

        let allowed = [
            (Stat::MayCloseOrder, FormationKind::CloseOrder),
            (Stat::MayOpenOrder, FormationKind::OpenOrder),
            (Stat::MaySkirmish, FormationKind::Skirmish),
        ];
        let usual = allowed.into_iter().find(|&(stat, _)| self.muster.changes.has(stat)).map(|(_, kind)| kind);
        let blunted = self.now.status.blunted.map(|_| FormationKind::CloseOrder);
        self.muster.formation = blunted.or(self.profile.formation).or(usual);
        self.muster.rank_bonus =
            if self.profile.disrupted { 0 } else { self.rank_bonus(self.now.lost, &self.muster.changes) };

        let spent: Vec<_> = self.spent.iter().chain(self.spent_in(self.now.status)).cloned().collect();
        for (character, lost) in self.characters.iter_mut().zip(self.now.lost.characters) {
            let status = Status {
                spent: 0,
                frenzied: character.profile.frenzied || self.now.status.frenzied,
                ..self.now.status
            };
            character.now = Condition { lost: Lost { troops: lost.into(), ..Lost::default() }, status };
            character.spent.extend(spent.iter().cloned());
            character.settle(findings);
            (character.muster.formation, character.muster.rank_bonus) = (self.muster.formation, self.muster.rank_bonus);
        }
    }

    /// The same unit later in a fight.
    pub fn in_condition(&self, now: Condition, findings: &mut Findings) -> Self {
        let mut unit = Self { now, muster: Muster::default(), ..self.clone() };
        unit.settle(findings);
        unit
    }
}
