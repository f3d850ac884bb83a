//! What a combat requires of its units, and who touches whom.

use super::combat::Contact;
use super::losses::MOST_SLOTS;
use crate::games::warhammer::terms::{Facing, Stance};
use crate::games::warhammer::unit::CheckedUnit;
use crate::input::{Findings, pointer};

/// Requires what a round reads of each unit. The first `attackers` of them are one side.
pub fn need_to_fight(units: &[CheckedUnit], attackers: usize, findings: &mut Findings) {
    for unit in units {
        unit.need_combat_profile(findings);
        unit.need_formation(findings);
        unit.need_leadership(findings);
        if unit.now.status.charged && (unit.edition.charge_initiative.is_some() || unit.edition.impact_distance > 0) {
            findings.need(unit.now.status.charge_distance, &unit.at, "charge_distance");
        }
    }
    let is_higher = |unit: &&CheckedUnit| unit.profile.high_ground;
    if let Some((_, defender)) =
        units[..attackers].iter().find(is_higher).zip(units[attackers..].iter().find(is_higher))
    {
        findings.fault(&pointer(&defender.at, "high_ground"), "Only one side can be the higher. Keep one.");
    }
}

/// Whether it is the first round, unless the caller has `given` that.
pub fn first_round(units: &[CheckedUnit], given: Option<bool>, findings: &mut Findings) -> bool {
    let reacted = units.iter().any(|unit| unit.now.status.stance.is_some_and(|stance| stance != Stance::Square));
    let first_round = given.unwrap_or(reacted || units.iter().any(|unit| unit.now.status.charged));
    if reacted && !first_round {
        findings.fault("/input/first_round", "Only a square outlasts the first round. Leave out this or `stance`.");
    }
    first_round
}

/// Each attacker touches a defender with its front, by default in `facing`. So does each defender an attacker, if it
/// says so or nothing touches it.
pub fn contacts(
    units: &[CheckedUnit],
    attackers: usize,
    facing: Facing,
    findings: &mut Findings,
) -> Option<Vec<Contact>> {
    let mut contacts: Vec<Contact> = Vec::new();
    for (place, unit) in units.iter().enumerate() {
        let (attacks, own) = (place < attackers, &unit.profile);
        if !attacks
            && own.against.is_none()
            && own.facing.is_none()
            && contacts.iter().any(|contact| contact.units[1] == place)
        {
            continue;
        }
        let enemies = if attacks { attackers..units.len() } else { 0..attackers };
        let Some(enemy) = enemies.clone().nth(own.against.unwrap_or(0)) else {
            findings.fault(
                &pointer(&unit.at, "against"),
                format!("Enemies are counted from 0. Give up to {}.", enemies.len() - 1),
            );
            return None;
        };
        let contact = match attacks {
            true => Contact { units: [place, enemy], facings: [Facing::Front, own.facing.unwrap_or(facing)] },
            false => Contact { units: [enemy, place], facings: [own.facing.unwrap_or(Facing::Front), Facing::Front] },
        };
        match contacts.iter().position(|other| other.units == contact.units) {
            Some(earlier) if contacts[earlier].facings[1] != Facing::Front && contact.facings[0] != Facing::Front => {
                findings.fault(
                    &pointer(&unit.at, "facing"),
                    "Two units cannot each be in the other's flank or rear. Keep one.",
                );
            }
            Some(earlier) => contacts[earlier].facings[0] = contact.facings[0],
            None if contacts.len() == MOST_SLOTS => {
                findings.fault(
                    &unit.at,
                    format!("A combat has up to {MOST_SLOTS} pairs of units that touch. Leave one out."),
                );
                return None;
            }
            None => contacts.push(contact),
        }
    }
    Some(contacts)
}
