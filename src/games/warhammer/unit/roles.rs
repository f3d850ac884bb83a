//! Which part of a model each row of a printed profile describes.

use super::rows::Row;
use crate::games::warhammer::terms::{Category, Role};
use crate::words::quote;

/// The role of `row`, after the rows before it and before those that are `later`. The error says why it cannot be told.
pub fn role_of(row: &Row, earlier: &[(Role, &Row)], later: &[Row], category: Category) -> Result<Role, String> {
    let own = &row.values;
    let first = |role: Role| earlier.iter().find(|(one, _)| *one == role).map(|&(_, row)| row);
    let is_led = own.leadership.is_some();
    let role = match category {
        _ if earlier.is_empty() && later.is_empty() => Role::Trooper,
        _ if row.name.to_lowercase().contains("(champion)") => Role::Champion,
        Category::WarMachine if own.weapon_skill.is_none() => Role::Machine,
        Category::WarMachine if own.toughness.is_some() && first(Role::Crew).is_none() => Role::Crew,
        Category::WarMachine => Role::Other,
        Category::Chariot if own.wounds.is_some() && !is_led => Role::Chariot,
        Category::Chariot if own.movement.is_some() && !is_led => Role::Mount,
        Category::Chariot
            if earlier.last().is_some_and(|&(role, crew)| role == Role::Crew && leads_crew(row, crew)) =>
        {
            Role::Champion
        }
        Category::Chariot if earlier.is_empty() && own.toughness.is_some() => Role::Trooper,
        Category::Chariot => Role::Crew,
        // A beast with no Leadership of its own is ridden by the rows that follow.
        _ if earlier.is_empty() && !is_led && later.iter().any(|row| row.values.leadership.is_some()) => Role::Mount,
        _ if own.toughness.is_some() || (earlier.is_empty() && is_led) => match first(Role::Trooper) {
            None => Role::Trooper,
            Some(trooper) if first(Role::Champion).is_none() && outdoes(row, trooper) => Role::Champion,
            // A champion with more Attacks is surely one, so a row after his is an option.
            Some(trooper) if first(Role::Champion).is_some_and(|one| attacks(one) > attacks(trooper)) => Role::Other,
            Some(trooper) => {
                return Err(format!(
                    "{} could be a champion or another kind of model beside {}. Give each row a `role`: one `trooper`, \
                     and `other` for a row that is not there or that you send among `characters`.",
                    quote(&row.name),
                    quote(&trooper.name)
                ));
            }
        },
        _ if is_led && first(Role::Mount).is_some() => Role::Crew,
        _ if is_led => Role::Handler,
        // Some entries print a second mount, which replaces the first.
        _ if first(Role::Mount).is_some() => Role::Other,
        _ => Role::Mount,
    };
    Ok(role)
}

fn attacks(row: &Row) -> Option<i32> {
    row.values.attacks.map(|attacks| attacks.plus)
}

/// Whether `row` is a better model of the same kind as `trooper`.
fn outdoes(row: &Row, trooper: &Row) -> bool {
    let values = |row: &Row| {
        let own = &row.values;
        [own.weapon_skill, own.strength, own.toughness, own.wounds, own.initiative, own.leadership]
    };
    values(row).into_iter().zip(values(trooper)).all(|(own, other)| own >= other)
}

/// Whether `row` is one of the crew before it, with more to its name.
fn leads_crew(row: &Row, crew: &Row) -> bool {
    let (own, other) = (&row.values, &crew.values);
    row.count.is_none()
        && crew.count.is_some()
        && (own.strength, own.initiative) == (other.strength, other.initiative)
        && outdoes(row, crew)
}
