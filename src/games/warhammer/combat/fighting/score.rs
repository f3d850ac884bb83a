//! What each side scores in a round.

use std::borrow::Cow;

use super::combat::{Contact, Party};
use super::fight::{AllLost, Fight};
use super::losses::Losses;
use crate::engine::Entry;
use crate::games::warhammer::combat::morale::Footing;
use crate::games::warhammer::terms::{Facing, FormationKind, Stance, Stat};
use crate::words::list;

/// Points, with what they are for.
pub type Points<'p> = (&'p str, i32);

impl Fight<'_> {
    /// The places of a side's units that have models left. A unit that is wiped out scores only for the Wounds it caused.
    pub(super) fn living(&self, side: usize, lost: &AllLost) -> impl Iterator<Item = usize> + Clone {
        self.combat.places(side).filter(|&place| self.combat.unit(place).models(lost[place]) > 0)
    }

    pub(super) fn unit_strength(&self, side: usize, lost: &AllLost) -> i32 {
        self.combat.places(side).map(|place| self.combat.unit(place).unit_strength(lost[place])).sum()
    }

    /// Whether an enemy in its flank or rear disrupts the unit at `place`.
    pub(super) fn is_outflanked(&self, place: usize, lost: &AllLost) -> bool {
        let Party { unit, side, .. } = &self.combat.parties[place];
        let own = unit.troops.disrupting_unit_strength.filter(|_| unit.formation().is_a_block());
        let least = unit.edition.disrupting_unit_strength.map(|least| own.unwrap_or(least));
        let disrupts = |contact: &Contact| {
            let (enemy, lost) = (self.combat.unit(contact.units[1 - side]), lost[contact.units[1 - side]]);
            let formation = enemy.formation_after(lost);
            formation.kind != FormationKind::Skirmish
                && (unit.edition.disrupting_ranks.is_some_and(|ranks| formation.ranks(&enemy.troops) >= ranks)
                    || least.is_some_and(|least| enemy.unit_strength(lost) >= least))
        };
        self.combat
            .contacts
            .iter()
            .filter(|contact| contact.units[*side] == place && contact.facings[*side] != Facing::Front)
            .any(disrupts)
    }

    /// Why the unit at `place` is disrupted, if it is.
    fn disruption(&self, place: usize, lost: &AllLost) -> Option<Cow<'static, str>> {
        let Party { unit, changes, .. } = &self.combat.parties[place];
        match changes.rule(Stat::Disrupted) {
            _ if unit.has_stance(Stance::Square) => None,
            _ if unit.profile.disrupted || self.is_outflanked(place, lost) => Some("disrupted".into()),
            rule => rule.map(|rule| format!("disrupted ({rule})").into()),
        }
    }

    pub(super) fn footing(&self, place: usize, lost: &AllLost) -> Footing {
        let Party { unit, changes, .. } = &self.combat.parties[place];
        let rank_bonus = if self.disruption(place, lost).is_some() { 0 } else { unit.rank_bonus(lost[place], changes) };
        Footing { rank_bonus: rank_bonus as i8, ..Footing::of(unit, lost[place]) }
    }

    /// All that a side scores but for Wounds.
    pub(super) fn points(&self, side: usize, lost: &AllLost) -> Vec<Points<'_>> {
        let (combat, living) = (self.combat, self.living(side, lost));
        let (edition, chart) = (&combat.unit(0).edition, &combat.unit(0).edition.score);
        let how_many = |holds: &dyn Fn(usize) -> bool| living.clone().filter(|&place| holds(place)).count() as i32;
        let once = |holds: &dyn Fn(usize) -> bool| how_many(holds).min(1);
        let charged = |place: usize| combat.unit(place).now.status.charged;
        let formation = |place: usize| combat.unit(place).formation_after(lost[place]);
        let is_close = |place: usize| {
            formation(place).kind == FormationKind::CloseOrder
                && !formation(place).is_deep()
                && combat.unit(place).unit_strength(lost[place]) >= chart.close_order_unit_strength
        };
        // Each enemy unit gives up one bonus for its flanks and one for its rear, however many strike it there.
        let exposed = |facing: Facing| {
            let is_struck = |&enemy: &usize| {
                combat.contacts.iter().any(|contact| {
                    contact.units[1 - side] == enemy
                        && contact.facings[1 - side] == facing
                        && living.clone().any(|place| place == contact.units[side])
                })
            };
            combat
                .places(1 - side)
                .filter(|&enemy| !combat.parties[enemy].changes.has(Stat::DeniesFlankBonus))
                .filter(is_struck)
                .count() as i32
        };
        let shot = combat.places(side).filter_map(|place| combat.unit(place).now.status.shooting_wounds).sum();
        let outnumbers = self.unit_strength(side, lost) > self.unit_strength(1 - side, lost);
        let mut points = vec![
            ("Wounds from shooting", if edition.shooting_wounds_score { shot } else { 0 }),
            ("charge", chart.charge * once(&charged)),
            ("ranks", living.clone().map(|place| self.footing(place, lost).rank_bonus.into()).max().unwrap_or(0)),
            (
                "standard",
                chart.standard
                    * once(&|place| {
                        combat.unit(place).profile.standard_bearer && combat.unit(place).troopers(lost[place]) > 0
                    }),
            ),
            (
                "battle standard",
                chart.battle_standard * once(&|place| combat.unit(place).carries_battle_standard(lost[place])),
            ),
            ("flank", chart.flank * exposed(Facing::Flank)),
            ("rear", chart.rear * exposed(Facing::Rear)),
            (
                "high ground",
                chart.high_ground
                    * once(&|place| {
                        combat.unit(place).profile.high_ground && (charged(place) || !edition.high_ground_needs_charge)
                    }),
            ),
            ("close order", chart.close_order * how_many(&is_close)),
            (
                "its lance",
                chart.lance
                    * how_many(&|place| formation(place).kind == FormationKind::Lance && formation(place).models > 1),
            ),
            (
                "higher Unit Strength",
                chart.massed_infantry * once(&|place| outnumbers && combat.unit(place).troops.massed),
            ),
        ];
        points.extend(
            living
                .flat_map(|place| combat.parties[place].changes.amounts(Stat::Score))
                .map(|(rule, amount)| (rule, amount.plus)),
        );
        points
    }

    /// What a side scores, where this fight is a challenge.
    pub fn challenge_points(&self, side: usize, losses: &[Losses; 2]) -> [Points<'static>; 2] {
        let excess = (self.lost(1 - side, &losses[1 - side]).troops - self.combat.unit(1 - side).everything().troops)
            .max(0)
            .into();
        [("Wounds in the challenge", losses[1 - side].scored() - excess), ("overkill", excess)]
    }

    pub(super) fn score_entry(&self, side: usize, losses: &[Losses; 2], challenge: &[Points]) -> Entry {
        let (lost, first) = (self.all_lost(losses), self.combat.places(side).next().unwrap_or(0));
        let points = [&[("Wounds", losses[1 - side].scored())], &self.points(side, &lost)[..], challenge].concat();
        let shown = points.iter().enumerate().filter(|&(place, &(_, points))| place == 0 || points != 0);
        let parts = list(shown.map(|(_, (name, points))| format!("{points} for {name}")));
        let unranked = self.combat.places(side).filter_map(|place| {
            let unit = self.combat.unit(place);
            let is_deep = unit.formation_after(lost[place]).is_deep() && !unit.edition.deep_units_score_ranks;
            let why = self.disruption(place, &lost).or(is_deep.then_some("deeper than wide".into()))?;
            Some(format!(
                "; nothing for ranks, as {} is {why}",
                if unit.title == unit.side { "it".into() } else { format!("the {}", unit.title) }
            ))
        });
        let name = self.combat.unit(first).side;
        Entry::new(
            "score",
            name,
            format!("The {name} scores {}: {parts}{}", total(&points), unranked.collect::<String>()),
        )
    }
}

pub fn total(points: &[Points]) -> i32 {
    points.iter().map(|(_, points)| points).sum()
}
