//! Applies the special rules that are data to a regiment.

use std::borrow::Cow;

use strum::VariantArray;

use super::action::Action;
use super::checked::Checked;
use super::profile::Facing;
use super::vocabulary::{SituationFact, Stat, UnitFact};
use crate::engine::Target;
use crate::formula::Val;
use crate::games::conquest::edition::Edition;
use crate::games::rules::{Changes, Fact, Held, On, Situation};
use crate::input::Findings;

/// What a regiment is doing, or having done to it.
#[derive(Clone, Copy)]
pub struct Occasion<'e> {
    pub action: Action,
    pub acting: bool,
    pub facing: Option<Facing>,
    pub enemy: Option<&'e Checked>,
}

impl Occasion<'_> {
    /// An action with no target.
    pub fn alone(action: Action) -> Self {
        Self { action, acting: true, facing: None, enemy: None }
    }
}

struct Scene<'s>(&'s Checked, Occasion<'s>);

impl Situation for Scene<'_> {
    fn fact(&self, fact: Fact, _: &Held) -> Val {
        let Self(own, occasion) = self;
        match fact {
            Fact::Own(at) => own.fact(UnitFact::VARIANTS[at]),
            Fact::Enemy(at) => occasion.enemy.map_or(Val::None, |enemy| enemy.fact(UnitFact::VARIANTS[at])),
            Fact::Situation(at) => match SituationFact::VARIANTS[at] {
                SituationFact::Action => name(Some(occasion.action)),
                SituationFact::Acting => Val::Flag(occasion.acting),
                SituationFact::Facing => name(occasion.facing),
            },
        }
    }
}

fn name(term: Option<impl Into<&'static str>>) -> Val {
    term.map_or(Val::None, |term| Val::text(term.into()))
}

impl Checked {
    /// The regiment with what its own and its enemy's data rules do on this occasion. Its `profile` stays as it was
    /// sent, so that no passing bonus reaches an `_after`.
    pub fn on(&self, occasion: Occasion, edition: &Edition, findings: &mut Findings) -> Cow<'_, Self> {
        if !self.has_data_rules() && !occasion.enemy.is_some_and(Self::has_data_rules) {
            return Cow::Borrowed(self);
        }
        let (book, mut changes) = (&edition.rulebook, Changes::default());
        if let Some(enemy) = occasion.enemy {
            let theirs = Occasion { acting: !occasion.acting, enemy: Some(self), ..occasion };
            changes.add_from(book, enemy.rules.data_in(occasion.action), On::Enemy, &Scene(enemy, theirs), findings);
        }
        changes.add_own(book, self.rules.data_in(occasion.action), &Scene(self, occasion), findings);
        let mut rules = self.rules.clone();
        changes.granted.iter().for_each(|held| rules.grant_row(held));
        Cow::Owned(Self { rules, changes, ..self.clone() })
    }

    /// Whether its rules may make an action depend on more than the rules in Rust read.
    pub fn has_data_rules(&self) -> bool {
        self.rules.data.iter().any(|held| held.row.is_applied())
    }

    /// A characteristic that is printed as `base`, with each rule that changes it.
    pub fn characteristic(&self, stat: Stat, name: &'static str, base: i32) -> Target {
        self.changes.change(stat, Target::at_most(name, base))
    }

    fn fact(&self, fact: UnitFact) -> Val {
        let (profile, number) = (&self.profile, |value: Option<i32>| Val::number(value.unwrap_or(0)));
        match fact {
            UnitFact::Type => name(profile.kind),
            UnitFact::Class => name(profile.class),
            UnitFact::Rules => self.rules.names.clone(),
            UnitFact::Stands => number(profile.stands),
            UnitFact::EngagedStands => number(profile.engaged_stands),
            UnitFact::March => number(profile.march),
            UnitFact::Volley => number(profile.volley),
            UnitFact::Clash => number(profile.clash),
            UnitFact::Attacks => number(profile.attacks),
            UnitFact::Wounds => number(profile.wounds),
            UnitFact::Resolve => number(profile.resolve.flatten()),
            UnitFact::Defence => number(profile.defence),
            UnitFact::Evasion => Val::number(profile.evasion),
            UnitFact::Broken => Val::Flag(self.is_broken()),
            UnitFact::Inspired => Val::Flag(profile.inspired),
            UnitFact::Charged => Val::Flag(profile.charged),
            UnitFact::Flanked => Val::Flag(profile.flanked),
        }
    }
}
