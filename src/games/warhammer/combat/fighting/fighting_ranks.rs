//! Which of a unit's models fight one enemy: those in contact, and the ranks that support them.

use crate::games::rules::Changes;
use crate::games::warhammer::edition::Fighting;
use crate::games::warhammer::terms::{Facing, Stance, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Formation, Lost};
use crate::words::list;

/// How many of the rank and file fight.
#[derive(Clone, Copy, Default)]
pub struct Fighters {
    pub contact: i32,
    /// Those that fight without being in contact.
    pub supporting: i32,
    /// Whether one of those in contact is the champion.
    pub champion: bool,
    /// The Wounds that a war machine's crew has lost.
    pub wounded: i32,
}

/// The side of a unit that touches one enemy.
#[derive(Clone, Copy)]
pub struct Edge {
    pub facing: Facing,
    /// Which of how many enemies on that side this one is. They share its models.
    pub share: (i32, i32),
    /// Whether the champion and the characters fight here.
    pub leads: bool,
}

pub struct FightingRanks {
    formation: Formation,
    edge: Edge,
    in_contact: i32,
    /// The ranks that fight to its front or rear, which a flank's files lack.
    ranks_elsewhere: i32,
    /// The models that fight other enemies.
    models_elsewhere: i32,
    characters: i32,
    has_champion: bool,
    /// For each row behind the first that fights, the reason why.
    ranks: Vec<String>,
    /// For each row that might have fought and does not, the reason why.
    excluded: Vec<&'static str>,
    fighting: Fighting,
    limited: bool,
}

impl FightingRanks {
    /// `changes` are the unit's for the round, and `lost` is what it starts the round with.
    pub fn new(unit: &CheckedUnit, changes: &Changes, edge: Edge, lost: Lost) -> Self {
        let (formation, edition, charged) = (unit.formation_after(lost), &unit.edition, unit.now.status.charged);
        let (steps_up, is_front) = (edition.fighting == Fighting::StepUp, edge.facing == Facing::Front);
        let (mut ranks, mut excluded) = (Vec::new(), Vec::new());
        let no_support = (!is_front && !changes.has(Stat::SupportsFlanks)).then_some("no support to a flank or rear");
        let no_second_rank = match () {
            () if steps_up || !edition.massed_flanks && !is_front => no_support,
            () if charged => Some("no second rank, as it charged"),
            () if formation.is_deep() => Some("no second rank, as it is deeper than wide"),
            () => (!formation.is_a_block()).then_some("no second rank, as it is not in ranks"),
        };
        let is_a_horde = unit.troops.horde_width.is_some_and(|width| formation.width >= width);
        let own = [("second rank", steps_up || unit.troops.massed, no_second_rank), ("horde", is_a_horde, no_support)];
        let given = changes
            .amounts(Stat::ExtraRanks)
            .flat_map(|(rule, ranks)| (0..ranks.plus.min(10)).map(move |_| (rule, true, no_support)));
        for (name, _, against) in
            own.into_iter().chain(given).filter(|&(_, has, _)| has && formation.row(edge.facing, 1) > 0)
        {
            match against {
                Some(why) if excluded.contains(&why) => {}
                Some(why) => excluded.push(why),
                None => ranks.push(name.to_owned()),
            }
        }
        if changes.has(Stat::Spear) && unit.troops.spear_rank && formation.depth() > 1 && is_front {
            excluded.extend(charged.then_some("no spear rank, as it charged"));
            excluded.extend(unit.has_stance(Stance::ReadyFailed).then_some("no spear rank, as it was not ready"));
        }
        Self {
            formation,
            edge,
            in_contact: unit.profile.in_contact.unwrap_or(i32::MAX),
            ranks_elsewhere: 0,
            models_elsewhere: 0,
            characters: if edge.leads { formation.models - unit.troopers(lost) } else { 0 },
            has_champion: edge.leads && unit.model.champion().is_some(),
            ranks,
            excluded,
            fighting: edition.fighting,
            limited: edition.support_limited_to_contact,
        }
    }

    /// The same without the models that the unit's `earlier` contacts have, since each model fights one enemy.
    pub fn after<'r>(self, earlier: impl Iterator<Item = &'r Self> + Clone) -> Self {
        let models = |one: &Self| one.characters + one.fighters(0).contact + one.fighters(0).supporting;
        let rows = |facing: Facing| {
            let facing_it = earlier.clone().filter(|one| one.edge.facing == facing && models(one) > 0);
            facing_it.map(|one| 1 + one.ranks.len() as i32).max().unwrap_or(0)
        };
        let is_flank = self.edge.facing == Facing::Flank;
        let ranks_elsewhere = if is_flank { rows(Facing::Front) + rows(Facing::Rear) } else { 0 };
        Self { ranks_elsewhere, models_elsewhere: earlier.map(models).sum(), ..self }
    }

    /// Whether `support_limited_to_contact` keeps any model from fighting.
    pub fn is_limited(&self) -> bool {
        self.limited && !self.ranks.is_empty() && self.in_contact < self.formation.rank(1)
    }

    /// This enemy's share of a row of models.
    fn share(&self, row: i32) -> i32 {
        let ((place, enemies), row) = (self.edge.share, (row - self.ranks_elsewhere).max(0));
        (row + enemies - 1 - place) / enemies
    }

    /// The models that fight once `slain` have been slain in this round.
    pub fn fighters(&self, slain: i32) -> Fighters {
        let left = self.formation.models - self.characters - self.models_elsewhere - slain;
        let formation = if self.fighting == Fighting::StepUp { self.formation.less(slain) } else { self.formation };
        let whole = self.share(formation.edge(self.edge.facing));
        let touching = whole.min(self.in_contact);
        let each = if self.limited { touching } else { i32::MAX };
        let behind: i32 =
            (1..=self.ranks.len() as i32).map(|row| self.share(formation.row(self.edge.facing, row)).min(each)).sum();
        let (edge, contact) = ((whole - self.characters).max(0), (touching - self.characters).max(0));
        let (contact, supporting) = match self.fighting {
            Fighting::StepUp => (contact, behind),
            // The slain come from the ends of the front rank, then from its middle, then from behind.
            Fighting::FightingRank => {
                let contact = contact.min(edge - slain).max(0);
                (contact, (edge + behind - slain).max(0) - contact)
            }
        };
        // The champion is the last of the unit to fall, so he is in contact for as long as it lives.
        let champion = self.has_champion && left > 0 && touching > self.characters;
        let steps_in = i32::from(champion && contact == 0);
        let contact = (contact + steps_in).min(left.max(0));
        Fighters { contact, supporting: (supporting - steps_in).min(left - contact).max(0), champion, wounded: 0 }
    }

    /// Why these models fight, for the trail.
    pub fn reasons(&self, slain: i32) -> String {
        let fallen = (slain > 0).then(|| format!("{slain} already slain"));
        let notes = self.ranks.iter().cloned().chain(self.excluded.iter().map(|&note| note.into())).chain(fallen);
        Some(list(notes)).filter(|notes| !notes.is_empty()).map(|notes| format!(" ({notes})")).unwrap_or_default()
    }
}
