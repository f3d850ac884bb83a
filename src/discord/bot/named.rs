//! A match's units in a command: `raiders`, `raiders, charged`, or `raiders + wolves`.

use serde_json::{Map, Value, json};

use super::commands::{ATTACKER, DEFENDER};
use super::form::Form;
use super::interaction::{Interaction, TITLED};
use super::pairs::{self, RULES};
use crate::answer::{Answer, Code, Enrolled, Problem};
use crate::games::{Resolution, SideRole};
use crate::input::{Findings, children, fold, same, split};
use crate::request::{ACTIVE_RULES, Roster};

/// More than a name can have.
const MOST_WORDS: usize = 64;

pub struct Named<'a> {
    pub name: &'a str,
    pub unit: &'a Enrolled,
    /// What follows its name.
    pub rest: &'a str,
}

pub fn find<'a>(name: &str, roster: &'a Roster) -> Answer<(&'a str, &'a Enrolled)> {
    let mut findings = Findings::default();
    let found = roster.find(name.trim().trim_start_matches('@'), "", &mut findings);
    Problem::unless(found.map(|(name, unit)| (name.as_str(), unit)), &mut findings)
}

/// The unit with the longest name that the text starts with. A name may hold commas of its own.
pub fn one<'a>(text: &'a str, roster: &'a Roster) -> Option<Named<'a>> {
    let ends = text.match_indices([',', '·', ' ']).map(|(end, _)| end).take(MOST_WORDS).chain([text.len()]);
    // Without a comma, what follows must start with a figure, as in "raiders 2 engaged".
    let ends = ends.filter(|&end| {
        text[end..]
            .strip_prefix(' ')
            .is_none_or(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && !text[..end].contains(':'))
    });
    let mut found = ends.filter_map(|end| {
        let start = fold(&text[..end]);
        let (name, unit) = roster.read.iter().find(|(name, _)| fold(name) == start)?;
        // Discord sends a suggestion's whole title where the player has edited the command. That has no comma.
        let rest = if text[end..].starts_with(TITLED.trim()) {
            text[end..].split_once(',').map_or("", |(_, rest)| rest)
        } else {
            &text[end..]
        };
        Some(Named { name, unit, rest: rest.trim_start_matches(',').trim() })
    });
    let first = found.next()?;
    Some(found.last().unwrap_or(first))
}

/// The units that an option names. With none, it describes one instead.
pub fn all<'a>(text: &'a str, roster: &'a Roster) -> Answer<Vec<Named<'a>>> {
    let several: Option<Vec<_>> = text.split(" + ").map(|part| one(part, roster)).collect();
    match several.or_else(|| one(text, roster).map(|one| vec![one])) {
        Some(named) => Ok(named),
        // A description has figures.
        None if text.starts_with('@') || !text.contains(|c: char| c.is_ascii_digit()) => {
            let unknown = text.split(" + ").find(|part| one(part, roster).is_none()).unwrap_or(text);
            find(split(unknown).next().unwrap_or_default(), roster).map(|_| Vec::new())
        }
        None => Ok(Vec::new()),
    }
}

impl Named<'_> {
    /// As an input names it. `rules` are the game's, and any among the rest are added to the unit's list `adds_to`.
    pub fn reference(
        &self,
        resolution: &Resolution,
        schema: &Value,
        rules: &[&str],
        adds_to: &str,
    ) -> Result<Map<String, Value>, String> {
        let (mut fields, mut others) = (Map::new(), Vec::new());
        for item in split(self.rest.trim_end_matches('.')) {
            let denied = item.split_once(' ').filter(|(not, _)| same(not, "not")).map(|(_, flag)| format!("{flag}=no"));
            let item = denied.unwrap_or(item.into());
            let Some(mut read) =
                as_in_a_line(&item, resolution).filter(|_| !pairs::gives_a_field(&item, schema, rules))
            else {
                others.push(item);
                continue;
            };
            others.extend(
                read.shift_remove(ACTIVE_RULES).iter().flat_map(children).filter_map(Value::as_str).map(String::from),
            );
            fields.extend(read);
        }
        fields.extend(pairs::read(&others.join(", "), schema, rules)?);
        if let Some(Value::Array(added)) = fields.shift_remove(RULES) {
            let mut all =
                fields.get(adds_to).unwrap_or(&self.unit.unit[adds_to]).as_array().cloned().unwrap_or_default();
            let is_new = |rule: &Value| all.iter().all(|own| own.as_str().map(fold) != rule.as_str().map(fold));
            all.extend(added.into_iter().filter(is_new).collect::<Vec<_>>());
            fields.insert(adds_to.into(), all.into());
        }
        fields.insert("unit".into(), format!("@{}", self.name).into());
        Ok(fields)
    }
}

/// What an item gives as a piece of a unit's line, such as `2 engaged`, `C4` or `with lances`, if it is more than a rule.
fn as_in_a_line(item: &str, resolution: &Resolution) -> Option<Map<String, Value>> {
    // A line's first words are its name, and a name alone makes it one model.
    let is_a_count = item.starts_with(|c: char| c.is_ascii_digit());
    let mut read = resolution.read_line(&if is_a_count { item.into() } else { format!("Unit, {item}") })?.ok()?;
    read.retain(|field, value| *value != json!([]) && field != "name" && (is_a_count || field != "models"));
    Some(read).filter(|read| !read.is_empty() && !read.contains_key(RULES))
}

/// Each player makes the rolls in which their own unit acts.
pub fn check_owner(form: &Form, interaction: &Interaction, roster: &Roster, player: &str) -> Answer<()> {
    let acting = form.resolution.unit_of(SideRole::Acting, form.game());
    let options = [ATTACKER, DEFENDER].into_iter().filter(|option| acting.is_some() && form.unit(option) == acting);
    let named = options.filter_map(|option| all(interaction.text(option)?, roster).ok()).flatten();
    match Vec::from_iter(named).iter().find(|named| named.unit.player != player) {
        Some(Named { name, unit, .. }) => Err(Problem::new(
            Code::Forbidden,
            format!("{name} is a unit of {}, who must make this roll. Nothing was rolled.", unit.player),
        )),
        None => Ok(()),
    }
}
