//! One set of attacks against one regiment, from counting them through to morale.

use super::action::{Action, Matchup};
use super::count::Count;
use super::damage::{DAMAGE, Damage};
use super::defence::Wounded;

use super::regiment::Regiment;
use super::special_rules::SpecialRules;
use super::strikes::{self, Stands};
use super::to_hit::{Hits, ToHit};
use crate::engine::{Column, Field, Flow, Outcome, columns};
use crate::input::Findings;
use crate::words::count;

const STRIKES: Field<i32> = Field::scalar("strikes", "Dice rolled to hit.");
pub const DEFENDER_AFTER: Field<Regiment> = Field::object("defender_after", "The defender as it now stands.");

pub const ATTACK: [Column; 10] = columns(&[&[STRIKES.column], &DAMAGE, &[DEFENDER_AFTER.column]]);

pub struct Attack {
    pub damage: Damage,

    side: &'static str,
    rules: SpecialRules,
    count: Count,
    /// `None` for automatic hits.
    to_hit: Option<ToHit>,
}

impl Attack {
    pub fn new(matchup: &Matchup, count: Count, to_hit: Option<ToHit>, damage: Damage) -> Self {
        let (side, rules) = (matchup.sides[0], matchup.attacking.clone());
        Self { damage, side, rules, count, to_hit }
    }

    /// The attacks of `stands` on an enemy that their regiment touches.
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

    /// `heading` opens the trail's first line.
    fn hit<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, heading: &str, count_back: bool) -> Flow<'r, 'a, Hits> {
        flow.step(|(), dice| {
            self.rules.rely(dice);
            dice.tell(|| self.count.entry(self.side, heading))
        })
        .report(STRIKES, |()| if self.to_hit.is_some() { self.count.total } else { 0 })
        .step(|(), dice| match &self.to_hit {
            Some(to_hit) => to_hit.roll(&self.count, count_back, dice),
            None => Ok(Hits::automatic(self.count.total)),
        })
    }

    fn is_flawless(&self) -> bool {
        self.to_hit.as_ref().is_some_and(ToHit::is_flawless)
    }

    /// Stops before casualties. Up to there nothing depends on the damage that the defender already has.
    pub fn wound<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, count_back: bool) -> Flow<'r, 'a, Wounded> {
        self.damage.saves(self.hit(flow, "", count_back), self.is_flawless(), count_back)
    }

    /// Reports the fields of [`ATTACK`], and gives the total wounds.
    pub fn resolve<'r, 'a>(&self, flow: Flow<'r, 'a, ()>, heading: &str, count_back: bool) -> Flow<'r, 'a, Wounded> {
        self.damage.resolve(self.hit(flow, heading, count_back), self.is_flawless(), count_back, DEFENDER_AFTER)
    }

    /// Reports the same fields for attacks that were never made.
    pub fn forgo<'r, 'a>(&self, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, ()> {
        self.damage.forgo(flow.report(STRIKES, |()| 0), DEFENDER_AFTER)
    }

    pub fn summary(&self, outcome: &Outcome) -> String {
        match self.to_hit {
            Some(_) => format!("{}, {}", count(self.count.total, self.count.noun), self.damage.summary(outcome)),
            None => self.damage.summary(outcome),
        }
    }
}
