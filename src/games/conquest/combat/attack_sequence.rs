//! The sequence of rolls against one target: roll to hit, defence roll, casualties and morale.

use super::damage::{DAMAGE, Damage};
use super::defence::Inflicted;
use super::matchup::Matchup;
use super::strikes::{self, Stands};
use super::sum::Sum;
use super::to_hit::{Hits, ToHit};
use crate::engine::{Column, Field, Flow, Outcome, columns};
use crate::games::conquest::regiment::{Action, DEFENDER_AFTER, SpecialRules};
use crate::input::Findings;
use crate::words::count;

const STRIKES: Field<i32> = Field::scalar("strikes", "Dice rolled to hit.");

pub const ATTACK: [Column; 11] = columns(&[&[STRIKES.column], &DAMAGE, &[DEFENDER_AFTER.column]]);

pub struct AttackSequence {
    pub damage: Damage,
    side: &'static str,
    rules: SpecialRules,
    count: Sum,
    /// `None` for automatic hits.
    to_hit: Option<ToHit>,
}

impl AttackSequence {
    pub fn new(matchup: &Matchup, count: Sum, to_hit: Option<ToHit>, damage: Damage) -> Self {
        let (side, rules) = (matchup.sides[0], matchup.attacking.clone());
        Self { damage, side, rules, count, to_hit }
    }

    /// The attacks that `stands` make on an enemy in contact: any action but a volley or a spell.
    pub fn in_contact(matchup: &Matchup, stands: Stands, findings: &mut Findings) -> Option<Self> {
        let automatic = matches!(matchup.action, Action::Trample | Action::AuraOfDeath);
        let to_hit = if automatic { Some(None) } else { ToHit::strikes(matchup, stands.leads, findings).map(Some) };
        let count = match matchup.action {
            Action::Impact => strikes::impact(matchup, stands, findings),
            Action::Trample => strikes::trample(matchup, stands, findings),
            Action::AuraOfDeath => strikes::aura_of_death(matchup, stands, findings),
            _ => strikes::clash(matchup, stands, findings),
        };
        let damage = Damage::check(matchup, matchup.action != Action::AuraOfDeath, findings);
        Some(Self::new(matchup, count?, to_hit?, damage?))
    }

    /// Counts the attacks and rolls to hit. `heading` starts the first line of the trail.
    fn hit<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, heading: &str, count_hits_back: bool) -> Flow<'r, 'a, Hits> {
        flow.step(|(), dice| {
            self.rules.rely(dice);
            dice.tell(|| self.count.entry(self.side, heading))
        })
        .report(STRIKES, |()| if self.to_hit.is_some() { self.count.total } else { 0 })
        .step(|(), dice| match &self.to_hit {
            Some(to_hit) => to_hit.roll(&self.count, count_hits_back, dice),
            None => Ok(Hits::automatic(self.count.total)),
        })
    }

    fn is_flawless(&self) -> bool {
        self.to_hit.as_ref().is_some_and(ToHit::is_flawless)
    }

    /// Rolls to hit and to save, but removes no casualties. The result does not depend on the defender's earlier
    /// wounds, so the solver can reuse it.
    pub fn wound<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, count_hits_back: bool) -> Flow<'r, 'a, Inflicted> {
        self.damage.saves(self.hit(flow, "", count_hits_back), self.is_flawless(), count_hits_back)
    }

    /// Reports the fields of [`ATTACK`], and gives the total wounds.
    pub fn resolve<'r, 'a>(
        &self,
        flow: Flow<'r, 'a, ()>,
        heading: &str,
        count_hits_back: bool,
    ) -> Flow<'r, 'a, Inflicted> {
        self.damage.resolve(
            self.hit(flow, heading, count_hits_back),
            self.is_flawless(),
            count_hits_back,
            DEFENDER_AFTER,
        )
    }

    /// Reports the same fields for attacks that were never made.
    pub fn skip<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, ()> {
        self.damage.skip(flow.report(STRIKES, |()| 0), DEFENDER_AFTER)
    }

    pub fn summary(&self, outcome: &Outcome) -> String {
        match self.to_hit {
            Some(_) => format!("{}, {}", count(self.count.total, self.count.noun), self.damage.summary(outcome)),
            None => self.damage.summary(outcome),
        }
    }
}
