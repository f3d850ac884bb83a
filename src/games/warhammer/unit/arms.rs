//! Hands a unit's weapons to the parts of its models, and makes the caller's choices among them.

use std::sync::Arc;

use super::model::{Model, Part};
use super::profile::Unit;
use super::rule_list::{Listed, Scope};
use crate::games::rules::{Held, RowKind, Rulebook};
use crate::games::warhammer::terms::Role;
use crate::input::{Findings, pointer, same};
use crate::words::{list, quote};

pub const HAND_WEAPON: &str = "Hand Weapon";
/// How `weapon` has always spelt these rows.
const SPELLINGS: [(&str, &str); 3] = [(HAND_WEAPON, "hand_weapon"), ("Spear", "spear"), ("Other Weapon", "other")];

/// The weapon that a unit shoots with.
#[derive(Clone)]
pub struct Missile {
    /// Its row, if the ruleset has one of its name.
    pub held: Option<Held>,
    /// Whether the caller gave its whole profile, so that the row counts only as its name.
    pub is_own: bool,
    /// The places of the parts that shoot it.
    pub parts: Vec<usize>,
}

/// The places of the parts that carry a weapon.
fn carriers(item: &Listed, model: &Model) -> Vec<usize> {
    if let Scope::Parts(places) = &item.scope {
        return places.clone();
    }
    let is_natural = matches!(item.held.row.kind, RowKind::NaturalWeapon | RowKind::ExtraWeapon);
    let carries = |part: &Part| match part.role {
        role if is_natural && model.has(Role::Mount) => role == Role::Mount,
        role if !is_natural && item.held.row.kind.fights() && model.has(Role::Handler) => role == Role::Handler,
        _ => part.is_a_wielder(),
    };
    let places: Vec<usize> = (0..model.parts.len()).filter(|&place| carries(&model.parts[place])).collect();
    if places.is_empty() { vec![0] } else { places }
}

/// Gives each part its weapons. The unit's `weapon`, if it has one, is its wielders' only choice but a hand weapon.
pub fn arm(unit: &mut Unit, model: &mut Model, items: &[Listed], book: &Rulebook, at: &str, findings: &mut Findings) {
    for item in items.iter().filter(|item| item.held.row.name != HAND_WEAPON) {
        for place in carriers(item, model) {
            match item.held.row.kind {
                RowKind::ExtraWeapon => model.parts[place].extra_weapons.push(item.held.clone()),
                kind if kind.fights() => model.parts[place].weapons.push(item.held.clone()),
                _ => {}
            }
        }
    }
    if let Some(chosen) = chosen_weapon(unit, items, book, &pointer(at, "weapon"), findings) {
        let has_it = |part: &Part| part.weapons.iter().any(|held| Arc::ptr_eq(&held.row, &chosen.row));
        let is_handed_out = model.parts.iter().any(has_it);
        // A part that a bracket gives another weapon keeps that one.
        let takes_it = |part: &&mut Part| part.is_a_wielder() && (has_it(part) || !is_handed_out);
        model.parts.iter_mut().filter(takes_it).for_each(|part| part.weapons = vec![chosen.clone()]);
    }
    let hand_weapon = book.get(HAND_WEAPON).map(|row| Held::new(row, None));
    model.parts.iter_mut().for_each(|part| part.weapons.extend(hand_weapon.clone()));
}

fn chosen_weapon(
    unit: &mut Unit,
    items: &[Listed],
    book: &Rulebook,
    at: &str,
    findings: &mut Findings,
) -> Option<Held> {
    let name = unit.weapon.as_mut()?;
    let carried = || items.iter().map(|item| &item.held.row).filter(|row| row.kind.fights());
    let Some((row, _)) = book.find_item(name).filter(|(row, _)| row.kind.fights()) else {
        // An item that is not known has its notice already, and strikes as a plain weapon.
        if unit.equipment.iter().any(|item| same(item, name)) && book.find_item(name).is_none() {
            return book.hold(SPELLINGS[2].0);
        }
        let near = book.nearest(name).filter(|near| book.get(near).is_some_and(|row| row.kind.fights()));
        let near = near.map(|near| format!("Did you mean `{near}`? ")).unwrap_or_default();
        let cure = "Name a weapon of the ruleset's `special_rules`, or use one of: hand_weapon, spear, other.";
        findings.fault(at, format!("{} is not known as a weapon for combat. {near}{cure}", quote(name)));
        return None;
    };
    match SPELLINGS.iter().find(|(own, _)| *own == row.name) {
        Some(&(_, spelling)) => *name = spelling.into(),
        // A weapon's other profile, such as `Polearm (Double-handed)`, has a row whose name starts with the weapon's.
        None if carried().next().is_some() && !carried().any(|one| row.name.starts_with(&one.name)) => {
            let choices = list(carried().map(|row| &row.name));
            findings.fault(
                at,
                format!("The unit does not carry {}. Add it to `equipment`, or choose among: {choices}.", quote(name)),
            );
        }
        None => {}
    }
    Some(Held::new(row, None))
}

/// The unit's `missile_weapon`, or else the first that it carries.
pub fn missile(
    unit: &Unit,
    model: &Model,
    items: &[Listed],
    book: &Rulebook,
    at: &str,
    findings: &mut Findings,
) -> Option<Missile> {
    let mut carried = items.iter().filter(|item| item.held.row.kind.shoots());
    let Some(given) = &unit.missile_weapon else {
        return carried.next().map(|item| Missile {
            held: Some(item.held.clone()),
            is_own: false,
            parts: carriers(item, model),
        });
    };
    let (at, name) = (pointer(at, "missile_weapon"), given.name.as_deref());
    let row = name.and_then(|name| book.find_item(name)).map(|(row, _)| row).filter(|row| row.kind.shoots());
    let is_own = given.range.is_some() && given.strength.is_some();
    let own = carried.clone().find(|item| row.is_some_and(|row| Arc::ptr_eq(row, &item.held.row)));
    match name {
        _ if is_own || own.is_some() || (row.is_some() && carried.clone().next().is_none()) => {}
        Some(name) if row.is_some() => {
            let choices = list(carried.map(|item| &item.held.row.name));
            findings.fault(
                &at,
                format!("The unit does not carry {}. Add it to `equipment`, or choose among: {choices}.", quote(name)),
            );
        }
        Some(name) if given.range.or(given.strength).is_none() => {
            let near = book.nearest(name).map(|near| format!("Did you mean `{near}`? ")).unwrap_or_default();
            findings.fault(
                &at,
                format!(
                    "{} is not known as a missile weapon. {near}Else give its `range` and `strength`.",
                    quote(name)
                ),
            );
        }
        _ => {
            findings.need(given.range, &at, "range");
            findings.need(given.strength, &at, "strength");
        }
    }
    let parts = match own {
        Some(item) => carriers(item, model),
        None => (0..model.parts.len()).filter(|&place| place == 0 || model.parts[place].is_a_wielder()).collect(),
    };
    let held = own.map(|item| item.held.clone()).or(row.map(|row| Held::new(row, None)));
    Some(Missile { held, is_own, parts })
}
