//! A regiment's special rules, as the procedures ask about them.

use super::action::Action;
use super::rule_table::{Rule, Takes};
use crate::engine::Dice;
use crate::formula::Val;
use crate::games::Inches;
use crate::games::rules::Held;

#[derive(Clone, Default)]
pub struct SpecialRules {
    pub held: Vec<HeldRule>,
    /// The range in its Barrage's bracket.
    pub range: Option<Inches>,
    /// Those that are data. One that comes `with_weapon` is listed in its Barrage's bracket.
    pub data: Vec<Held>,
    /// The names of all, for formulas.
    pub names: Val,
}

#[derive(Clone, Copy)]
pub struct HeldRule {
    pub rule: Rule,
    pub highest: i32,
    /// The sum of each `(+X)`.
    pub added: i32,
    /// Whether its X is a word, as in `Wizard (Variable)`.
    pub variable: bool,
    /// Whether it is listed inside the Barrage's bracket.
    pub volleys_only: bool,
}

impl SpecialRules {
    /// The rules that affect the regiment's own `action`.
    pub fn acting_in(&self, action: Action) -> Self {
        self.only(|held| held.rule.row().acts_in.contains(&action) && (!held.volleys_only || action == Action::Volley))
    }

    /// The rules that affect another regiment's `action` against this one.
    pub fn acting_against(&self, action: Action) -> Self {
        self.only(|held| held.rule.row().acts_against.contains(&action) && !held.volleys_only)
    }

    fn only(&self, keep: impl FnMut(&HeldRule) -> bool) -> Self {
        Self { held: self.held.iter().copied().filter(keep).collect(), range: self.range, ..Self::default() }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.held.iter().any(|held| held.rule == rule)
    }

    /// The rule's number: 1 for a rule that takes none, and 0 without the rule.
    pub fn x(&self, rule: Rule) -> i32 {
        let each = self.held.iter().filter(|held| held.rule == rule);
        let (highest, added) =
            each.fold((0, 0), |(highest, added), held| (held.highest.max(highest), added + held.added));
        highest + added
    }

    pub fn is_variable(&self, rule: Rule) -> bool {
        self.held.iter().any(|held| held.rule == rule && held.variable)
    }

    /// The name of the first of `rules` that the regiment has.
    pub fn first_of(&self, rules: &[Rule]) -> Option<&'static str> {
        rules.iter().find(|&&rule| self.has(rule)).map(|rule| rule.row().name)
    }

    /// Adds a rule that something else confers. Like any repeated rule, it counts at its highest X.
    pub fn grant(&mut self, rule: Rule, x: i32) {
        if x > 0 {
            self.held.push(HeldRule { rule, highest: x, added: 0, variable: false, volleys_only: false });
        }
    }

    /// Adds a rule that an effect grants, if that is one which is written in Rust.
    pub fn grant_row(&mut self, held: &Held) {
        if let Some(rule) = Rule::of(&held.row) {
            let highest = held.x.map_or(if let Takes::X(usual) = rule.row().takes { usual } else { 1 }, |x| x.plus);
            let (highest, added) = if held.adds { (0, highest) } else { (highest, 0) };
            self.held.push(HeldRule { rule, highest, added, variable: false, volleys_only: held.with_weapon });
        }
    }

    /// The data rules that can act in `action`.
    pub fn data_in(&self, action: Action) -> impl Iterator<Item = &Held> {
        self.data.iter().filter(move |held| !held.with_weapon || action == Action::Volley)
    }

    pub fn remove(&mut self, rule: Rule) {
        self.held.retain(|held| held.rule != rule);
    }

    /// Records that the result relies on these rules, so that the answer can say which are unconfirmed.
    pub fn rely(&self, dice: &mut Dice) {
        self.held.iter().for_each(|held| dice.relies_on(held.rule.row().name));
    }
}
