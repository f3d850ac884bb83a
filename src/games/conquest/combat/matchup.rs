//! One regiment attacking another, with the special rules of each that apply.

use std::borrow::Cow;
use std::sync::Arc;

use crate::games::conquest::edition::Edition;
use crate::games::conquest::regiment::{Action, Checked, Facing, Occasion, Rule, SpecialRules};
use crate::input::Findings;

/// The trail's names for the side that attacks and the side that is attacked.
pub type Sides = [&'static str; 2];
pub const SIDES: Sides = ["attacker", "defender"];

/// Holds only the rules that the rule table lists for `action`, so later steps need not check the action again.
pub struct Matchup<'a> {
    pub action: Action,
    pub sides: Sides,
    pub attacker: Cow<'a, Checked>,
    pub defender: Cow<'a, Checked>,
    /// The attacker's rules that apply to this action.
    pub attacking: SpecialRules,
    /// The defender's rules that apply against it.
    pub defending: SpecialRules,
    pub facing: Facing,
    pub edition: &'a Arc<Edition>,
}

impl<'a> Matchup<'a> {
    pub fn new(
        action: Action,
        sides: Sides,
        [attacker, defender]: [&'a Checked; 2],
        facing: Facing,
        edition: &'a Arc<Edition>,
        findings: &mut Findings,
    ) -> Self {
        let occasion = |acting, enemy| Occasion { action, acting, facing: Some(facing), enemy: Some(enemy) };
        let (attacker, defender) = (
            attacker.on(occasion(true, defender), edition, findings),
            defender.on(occasion(false, attacker), edition, findings),
        );
        let (mut attacking, mut defending) = (attacker.rules.acting_in(action), defender.rules.acting_against(action));
        if edition.blessed_only_in_clash_and_impact && !matches!(action, Action::Clash | Action::Impact) {
            attacking.remove(Rule::Blessed);
            defending.remove(Rule::Blessed);
        }
        Self { action, sides, attacker, defender, attacking, defending, facing, edition }
    }

    /// The rule's number if the defender has it and is struck in the front, else 0.
    pub fn to_the_front(&self, rule: Rule) -> i32 {
        if self.facing == Facing::Front { self.defending.x(rule) } else { 0 }
    }
}
