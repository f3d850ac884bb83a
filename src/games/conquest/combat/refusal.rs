//! Why the rules forbid an attack.

use serde::Serialize;
use utoipa::ToSchema;

use super::matchup::Matchup;
use super::strikes::has_impact;
use crate::engine::Column;
use crate::games::conquest::regiment::{Action, Rule};
use crate::games::verdict::{ALLOWED, among, reasons};
use crate::input::Findings;

pub const VERDICT: [Column; 2] = [ALLOWED.column, reasons::<AttackRefusal>().column];

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum AttackRefusal {
    #[strum(to_string = "the attacker is destroyed")]
    AttackerDestroyed,
    #[strum(to_string = "a target is destroyed")]
    DefenderDestroyed,
    #[strum(to_string = "no stand is in contact")]
    NotEngaged,
    #[strum(to_string = "the attacker lacks the special rule that gives these attacks")]
    LacksRule,
    #[strum(to_string = "the attacker has no impact attacks")]
    NoImpactAttacks,
    #[strum(to_string = "a regiment in Loose Formation makes no impact attacks")]
    LooseFormation,
    #[strum(to_string = "a target is not broken")]
    DefenderNotBroken,
    #[strum(to_string = "the enemy is not at its front")]
    NotInFront,
    #[strum(to_string = "the target is out of range")]
    OutOfRange,
    #[strum(to_string = "there is no line of sight, which only an aimed volley with Arcing Fire can do without")]
    NoLineOfSight,
    #[strum(to_string = "a broken regiment may not charge")]
    BrokenCannotCharge,
    #[strum(to_string = "a character in a broken regiment may not decline")]
    BrokenCannotDecline,
}

/// What forbids a matchup's action, from the two regiments alone.
pub fn refusals(matchup: &Matchup, findings: &mut Findings) -> Vec<AttackRefusal> {
    let Matchup { action, attacker, defender, attacking: rules, .. } = matchup;
    let needs = match action {
        Action::Volley => Some(Rule::Barrage),
        Action::Trample => Some(Rule::Trample),
        Action::AuraOfDeath => Some(Rule::AuraOfDeath),
        _ => None,
    };
    let apart = attacker.profile.engaged_stands == Some(0) && !attacker.is_destroyed();
    among([
        (attacker.is_destroyed(), AttackRefusal::AttackerDestroyed),
        (defender.is_destroyed(), AttackRefusal::DefenderDestroyed),
        (apart && !matches!(action, Action::Volley | Action::Duel), AttackRefusal::NotEngaged),
        (needs.is_some_and(|rule| !rules.has(rule)), AttackRefusal::LacksRule),
        (*action == Action::Impact && !has_impact(matchup, findings), AttackRefusal::NoImpactAttacks),
        (rules.has(Rule::LooseFormation), AttackRefusal::LooseFormation),
    ])
}
