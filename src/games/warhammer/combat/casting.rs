//! The roll to cast or to dispel, and the Miscast table.

use super::wounds::{Blow, HitsOrWounds, Loss, Wounding};
use super::{Rolled, TwoDice};
use crate::engine::{Dice, Entry, Flow, Reading, Step, Target};
use crate::games::rules::{Changes, Held};
use crate::games::warhammer::edition::{Keep, Magic, Miscast, MiscastRow, Third};
use crate::games::warhammer::terms::{During, Stat};
use crate::games::warhammer::unit::{CheckedUnit, Occasion};
use crate::input::{Findings, NoticeCode};
use crate::words::spaced;

/// What a roll to cast or to dispel comes to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Attempt {
    /// With its modifiers.
    pub total: i32,
    pub succeeds: bool,
    /// A perfect invocation, or an unbinding.
    pub is_perfect: bool,
    /// The place of its row in the Miscast table.
    pub miscast: Option<usize>,
}

/// The hits of a spell or a miscast. They are magical, and have `rules` but none of their caster's.
pub fn magical_hits(
    side: &'static str,
    (strength, ap): (i32, i32),
    rules: &[Held],
    target: &CheckedUnit,
    findings: &mut Findings,
) -> Wounding {
    let (occasion, magical) = (Occasion::new(During::Spell), target.edition.rulebook.hold("Magical Attacks"));
    // A spell's rules belong to its hits as a weapon's do.
    let rules: Vec<Held> =
        rules.iter().chain(&magical).map(|held| Held { with_weapon: true, ..held.clone() }).collect();
    let changes = target.view().apply(&rules, occasion, findings);
    let blow = Blow::new(side, occasion, Target::at_least("Strength", strength), (ap, Stat::Ap), changes);
    Wounding::new(&blow, None, target.view(), findings)
}

/// One who casts or dispels, and so risks the Miscast table.
pub struct Wizard {
    pub unit: CheckedUnit,
    pub changes: Changes,
    /// The table, each row with the hit that it deals him, if he has a profile to suffer it with.
    table: Vec<(MiscastRow, Option<Wounding>)>,
}

impl Wizard {
    pub fn new(unit: CheckedUnit, magic: &Magic, findings: &mut Findings) -> Self {
        let is_mortal = unit.model.values.toughness.and(unit.model.values.wounds).is_some();
        if !is_mortal {
            findings.notice(
                NoticeCode::NotApplied,
                format!("A miscast hits the {} only if it has `toughness` and `wounds`. Give them.", unit.title),
            );
        }
        let mut hit = |row: &MiscastRow| {
            Some(magical_hits(unit.side, (row.strength.filter(|_| is_mortal)?, row.ap), &[], &unit, findings))
        };
        let table = magic.miscasts.iter().map(|row| (*row, hit(row))).collect();
        Self { changes: unit.view().changes(None, Occasion::new(During::Spell), findings), table, unit }
    }

    /// What its level adds to its rolls.
    pub fn level_bonus(&self, magic: &Magic) -> i32 {
        (self.unit.wizard_level() + magic.levels_a_point - 1) / magic.levels_a_point
    }

    pub fn miscast(&self, attempt: Attempt) -> Option<Miscast> {
        attempt.miscast.map(|row| self.table[row].0.result)
    }

    /// Rolls on the table. An attempt that works all the same counts as `value`, and one that does not as 0.
    fn suffer_miscast(&self, value: i32, dice: &mut Dice) -> Step<Attempt> {
        let mut roll = TwoDice::new(Keep::Sum);
        roll.third = self.changes.rule(Stat::MiscastsBadly).map(|rule| (Third::DropsHighest, rule.into()));
        let read = |Rolled { total, .. }| {
            let row = self.table.iter().position(|(row, _)| total <= row.up_to).unwrap_or(0);
            Reading::failure(self.table[row].0.result.into()).with(row)
        };
        let place = roll.throw(dice, read, |_| None, || Entry::new("miscast", self.unit.side, "The Miscast table"))?;
        let MiscastRow { result, blast, .. } = self.table[place].0;
        if let Some(inches) = blast {
            let text = || {
                format!(
                    "The {} also hits those under a {inches}\" template on the wizard, who are not rolled for here",
                    spaced(result)
                )
            };
            dice.tell(|| Entry::new("miscast", self.unit.side, text()))?;
        }
        let (is_perfect, is_controlled) = (result == Miscast::PowerDrain, result == Miscast::BarelyControlledPower);
        let succeeds = is_perfect || is_controlled;
        Ok(Attempt { total: if succeeds { value } else { 0 }, succeeds, is_perfect, miscast: Some(place) })
    }

    /// The hit, if any, that an attempt's miscast deals the wizard.
    pub fn backlash<'r, 'a>(&self, miscast: Option<usize>, flow: Flow<'r, 'a, ()>) -> Flow<'r, 'a, Loss> {
        let before = Loss::before(&self.unit);
        match miscast.and_then(|row| self.table[row].1.as_ref()) {
            Some(hit) => hit.resolve(flow.map(|()| HitsOrWounds::plain(1)), before).tell(|loss| loss.entry(&self.unit)),
            None => flow.map(|()| before),
        }
    }
}

/// A roll of 2D6 to cast or to dispel.
pub struct MagicRoll<'m> {
    pub step: &'static str,
    pub side: &'static str,
    /// The total to reach, as its base, less all that is added to the dice.
    pub target: Target,
    /// Who suffers a double 1. Without one, it only fails.
    pub wizard: Option<&'m Wizard>,
    /// Whether a double 6 succeeds whatever is needed.
    pub has_perfection: bool,
    pub reroll: Option<&'m str>,
}

impl MagicRoll<'_> {
    pub fn roll(&self, dice: &mut Dice) -> Step<Attempt> {
        let bonus = self.target.base - self.target.value;
        let read = |Rolled { total, .. }| {
            let (is_perfect, miscasts) = (total == 12 && self.has_perfection, total == 2 && self.wizard.is_some());
            let succeeds = is_perfect || (!miscasts && self.target.passes(total));
            let attempt = Attempt { total: total + bonus, succeeds, is_perfect, miscast: miscasts.then_some(0) };
            Reading::test(
                succeeds,
                if is_perfect { "perfect" } else { "pass" },
                if miscasts { "miscast" } else { "fail" },
            )
            .with(attempt)
        };
        let again = |attempt: &Attempt| self.reroll.filter(|_| !attempt.succeeds && attempt.miscast.is_none());
        let entry = || Entry::against(self.step, self.side, format!("The {} needs", spaced(self.step)), &self.target);
        let attempt = TwoDice::new(Keep::Sum).throw(dice, read, again, entry)?;
        match self.wizard.filter(|_| attempt.miscast.is_some()) {
            Some(wizard) => wizard.suffer_miscast(self.target.base, dice),
            None => Ok(attempt),
        }
    }
}
