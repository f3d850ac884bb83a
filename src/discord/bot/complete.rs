//! Suggestions for the option that a player is typing in.

use super::commands::{FIELD, RESOLUTION, RULESET};
use super::form::Form;
use super::interaction::{Interaction, TITLED};
use super::pairs::{RULES, properties};
use super::reply::Choice;
use crate::input::schema::LINE;
use crate::input::{fold, nearest, split};
use crate::service::Service;
use crate::words::spaced;

pub async fn choices(service: &Service, interaction: &Interaction) -> Vec<Choice> {
    let Some((option, typed)) = interaction.focused() else { return Vec::new() };
    let (ruleset, resolution) = (interaction.choice(RULESET), interaction.choice(RESOLUTION));
    let titled = |value: &str, title: &str| Choice { name: format!("{value}{TITLED}{title}"), value: value.into() };
    let all: Vec<Choice> = match option {
        RULESET => service.catalogue().await.rulesets.iter().map(|one| titled(&one.id, &one.title)).collect(),
        RESOLUTION => {
            let Ok(ruleset) = service.ruleset(ruleset).await else { return Vec::new() };
            ruleset.resolutions().iter().map(|one| titled(one.name, &one.outline.summary)).collect()
        }
        _ => match Form::of(service, ruleset, resolution).await {
            Ok(form) if option == FIELD => form.resolution.fields().map(|field| Choice::of(spaced(field))).collect(),
            Ok(form) => return lines(&form, option, typed),
            Err(_) => Vec::new(),
        },
    };
    matching(all, typed)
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
