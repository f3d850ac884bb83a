//! Suggestions for the option that a player is typing in.

use std::time::Duration;

use super::commands::{ATTACKER, DEFENDER, FIELD, NAME, RESOLUTION, RULESET};
use super::form::Form;
use super::interaction::{Interaction, TITLED};
use super::pairs::RULES;
use super::reply::Choice;
use super::{matches, named};
use crate::games::UnitKind;
use crate::input::schema::{LINE, properties};
use crate::input::{fold, nearest, same, split};
use crate::request::Roster;
use crate::service::Service;
use crate::words::spaced;

/// A ruleset that takes longer to load is left out of the list, and is there at a later key press.
const PATIENCE: Duration = Duration::from_millis(400);

pub async fn choices(service: &Service, interaction: &Interaction) -> Vec<Choice> {
    suggest(service, interaction).await.unwrap_or_default()
}

fn titled(value: &str, title: &str) -> Choice {
    Choice {
        name: if title.is_empty() { value.into() } else { format!("{value}{TITLED}{title}") },
        value: value.into(),
    }
}

async fn suggest(service: &Service, interaction: &Interaction) -> Option<Vec<Choice>> {
    let ((option, typed), ruleset) = (interaction.focused()?, interaction.choice(RULESET));
    if option == RULESET {
        let catalogue = service.catalogue(Some(PATIENCE)).await;
        return Some(matching(catalogue.rulesets.iter().map(|one| titled(&one.id, &one.title)).collect(), typed));
    }
    let game = matches::open_match(service, interaction).await.ok().flatten();
    let mut game = game.filter(|game| ruleset.is_empty() || same(ruleset, &game.terms().ruleset.id));
    let ruleset = match &game {
        Some(game) => service.ruleset_of(game).await.ok()?.ruleset,
        None => service.ruleset(ruleset).await.ok()?,
    };
    if option == RESOLUTION {
        return Some(matching(
            ruleset.resolutions().iter().map(|one| titled(one.name, &one.outline.summary)).collect(),
            typed,
        ));
    }
    if let Some(game) = game.as_mut().filter(|_| [ATTACKER, DEFENDER, NAME].contains(&option)) {
        let (player, roster) =
            (matches::player(game, interaction).ok(), service.matches.roster(game, None).await.ok()?);
        let names = match named::one(typed, &roster)
            .filter(|named| !named.rest.is_empty() || typed.trim_end().ends_with(','))
        {
            Some(named) => states(typed, ruleset.rules.game.kind(named.unit.kind.as_deref())?),
            None => units(&roster, option, player.as_deref(), typed),
        };
        if !names.is_empty() || option == NAME {
            return Some(names);
        }
    }
    let form = Form::new(ruleset, interaction.choice(RESOLUTION)).ok()?;
    Some(match option {
        FIELD => matching(form.resolution.fields().map(|field| Choice::of(spaced(field))).collect(), typed),
        _ => lines(&form, option, typed),
    })
}

/// The player's own units come first, and for `defender` the others'. A player edits only the former.
fn units(roster: &Roster, option: &str, player: Option<&str>, typed: &str) -> Vec<Choice> {
    let is_own = |owner: &str| Some(owner) == player;
    let mut units: Vec<_> = roster.read.iter().filter(|(_, unit)| option != NAME || is_own(&unit.player)).collect();
    units.sort_by_key(|(_, unit)| is_own(&unit.player) == (option == DEFENDER));
    // After a title, a comma starts what the player adds.
    matching(units.into_iter().map(|(name, unit)| titled(name, &unit.summary.replace(", ", " / "))).collect(), typed)
}

/// What may follow a unit's name.
fn states(typed: &str, kind: &UnitKind) -> Vec<Choice> {
    let (before, last) = typed.rsplit_once(',').unwrap_or_default();
    let fields =
        [kind.states, kind.circumstances, kind.bonuses].concat().into_iter().map(|field| Choice::of(spaced(field)));
    let completed = matching(fields.collect(), last).into_iter().map(|field| format!("{before}, {}", field.value));
    // What is typed comes first, so that Enter never swaps it for a suggestion.
    [typed.trim().to_owned()].into_iter().chain(completed.filter(|line| line != typed.trim())).map(Choice::of).collect()
}

/// Those that start as typed, then those that hold it, or else the one that it is likeliest a slip for.
fn matching(all: Vec<Choice>, typed: &str) -> Vec<Choice> {
    let folded = fold(typed);
    let near = nearest(typed, all.iter().map(|choice| choice.value.as_str())).map(Choice::of);
    let mut found: Vec<Choice> =
        all.into_iter().filter(|choice| fold(&choice.name).contains(folded.as_str())).collect();
    found.sort_by_key(|choice| !fold(&choice.name).starts_with(folded.as_str()));
    if found.is_empty() { near.into_iter().collect() } else { found }
}

/// A choice takes the place of all the option's text, so each is the whole line with its last item completed.
fn lines(form: &Form, option: &str, typed: &str) -> Vec<Choice> {
    let Some(schema) = form.schema_of(option) else { return Vec::new() };
    let typed = typed.trim();
    let last = split(typed).last().filter(|last| typed.ends_with(last)).unwrap_or_default();
    // A line needs no comma between its figures and a rule.
    let after_figures = last.rsplit(|c: char| c.is_ascii_digit()).next().map(str::trim_start);
    let last = after_figures.filter(|rest| !rest.is_empty() && schema.get(LINE).is_some()).unwrap_or(last);
    let before = typed[..typed.len() - last.len()].trim_end();

    let rules = form.special_rules().into_iter().filter(|_| schema["properties"].get(RULES).is_some());
    let fields = properties(schema).filter(|(name, _)| schema.get(LINE).is_none() && *name != RULES);
    let names = fields.map(|(name, _)| Choice::of(spaced(name))).chain(rules.map(Choice::of)).collect();
    // An item that has its number is finished.
    let names = if last.contains(|c: char| c.is_ascii_digit()) { Vec::new() } else { matching(names, last) };
    let completed = names.into_iter().map(|name| format!("{before} {}", name.value).trim_start().to_owned());

    // What is typed comes first, so that Enter never swaps it for a suggestion.
    let example = || form.example().into_iter().find(|(name, _)| *name == option).map(|(_, text)| text);
    let first = match typed {
        "" => schema[LINE].as_str().map(String::from).or_else(example),
        _ => Some(typed.into()),
    };
    first.into_iter().chain(completed.filter(|line| line != typed)).map(Choice::of).collect()
}
