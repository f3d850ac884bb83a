//! A record as a message: the result, then each step with its dice, then the totals.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::odds::rank;
use super::text::{self, abridge, escape, fitting, length, percent};
use super::{DESCRIPTION, Draft, FIELD, Names};
use crate::answer::message::Message;
use crate::answer::{Record, Source};
use crate::engine::{Entry, RolledDie};
use crate::games::{ALLOWED, Outline};
use crate::words::{capital, count, list, spaced};

const LONGEST_STEP: usize = 400;
const LONGEST_NAME: usize = 100;
/// A pool of more than this many dice is shorter as a count of each face.
const FEW_DICE: usize = 24;

/// How much of a trail is shown. Each is tried in turn.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    All,
    CountedDice,
    OnlyRolls,
}

pub fn roll(record: &Record, outline: &Outline) -> Message {
    let names = Names::of(&record.echo, outline);
    let mut draft = Draft::new(&record.echo, &names, &capital(&record.summary), "");
    let outcome = &record.outcome.0;
    let totals = totals(outcome);
    // A second field takes those of a long outcome that the first has no room for.
    let first = fitting(totals.iter(), " · ", FIELD);
    let fields = [
        draft.take("Totals", totals[..first].join(" · ")),
        draft.take("More totals", abridge(&totals[first..], " · ", FIELD)),
        draft.take("Luck", luck(record, outline)),
        draft.notices(&record.notices),
        draft.take("Dice", source(record)),
    ];
    draft.embed.description =
        Some(steps(&record.trail, &names, draft.room.min(DESCRIPTION))).filter(|text| !text.is_empty());
    draft.finish(fields.into_iter().flatten())
}

fn totals(outcome: &Map<String, Value>) -> Vec<String> {
    let scalars = outcome.iter().filter(|(field, value)| match value {
        Value::Bool(true) => *field != ALLOWED.column.name,
        other => other.is_boolean() || other.is_number() || other.is_string(),
    });
    let total = |(field, value): (&String, _)| {
        format!("{} **{}**", escape(&spaced(field.as_str()), LONGEST_NAME), escape(&text::value(value), LONGEST_NAME))
    };
    scalars.map(total).collect()
}

fn luck(record: &Record, outline: &Outline) -> String {
    let all = record.luck.iter().flatten().filter(|(_, luck)| luck.equal < 1.0);
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|(field, _)| (rank(field, outline), record.outcome.0.keys().position(|key| key == *field)));
    let lines = all.iter().take(4).map(|(field, luck)| {
        let name = escape(&spaced(**field), LONGEST_NAME / 2);
        format!("{name}: {} of rolls give less, {} more", percent(luck.lower), percent(luck.higher))
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn source(record: &Record) -> String {
    let seed = escape(record.seed.as_deref().unwrap_or_default(), 2 * LONGEST_NAME);
    let dice = match record.source {
        Source::Supplied => "Real dice, as typed in".into(),
        Source::Seed => format!("From the given seed {seed}"),
        Source::Random | Source::Match => format!("Drawn by Umpire, seed {seed}"),
    };
    match &record.turn {
        Some(turn) => format!("{dice}\nTurn {} of a match, by {}", turn.turn, escape(&turn.player, LONGEST_NAME)),
        None => dice,
    }
}

fn steps(trail: &[Entry], names: &Names, room: usize) -> String {
    const SHORTENED: &str = "*Shortened to fit. The record has every die.*";
    let mut lines = Vec::new();
    for detail in [Detail::All, Detail::CountedDice, Detail::OnlyRolls] {
        let shown = trail.iter().filter(|entry| detail != Detail::OnlyRolls || !entry.dice.is_empty());
        lines = shown.map(|entry| step(entry, names, detail)).collect();
        lines.extend((detail != Detail::All).then(|| SHORTENED.into()));
        let text = lines.join("\n");
        if length(&text) <= room {
            return text;
        }
    }
    // The start shows how it was worked out, and the end how it came out.
    let half = room.saturating_sub(40) / 2;
    let (first, last) = (fitting(lines.iter(), "\n", half), fitting(lines.iter().rev(), "\n", half));
    let gap = format!("*… {} left out …*", count((lines.len() - first - last) as i32, "roll"));
    [&lines[..first], &[gap], &lines[lines.len() - last..]].concat().join("\n")
}

fn step(entry: &Entry, names: &Names, detail: Detail) -> String {
    let text = escape(&entry.text, LONGEST_STEP);
    if entry.dice.is_empty() {
        return text;
    }
    let side = names.side(entry.side);
    let mut causes: Vec<&str> = entry.dice.iter().filter_map(|die| die.because.as_deref()).collect();
    let rerolls = causes.len() as i32;
    causes.sort_unstable();
    causes.dedup();
    let causes = escape(&list(causes), LONGEST_NAME);
    let rerolled = if rerolls == 0 { String::new() } else { format!(" ({} for {causes})", count(rerolls, "re-roll")) };
    let counted = detail != Detail::All && entry.dice.len() > FEW_DICE;
    format!("**{side}:** {text}\n> {}{rerolled}", faces(&entry.dice, counted))
}

/// The dice that counted, gathered by what they meant: "hit 2 ~~5~~→1 · miss 6".
fn faces(dice: &[RolledDie], counted: bool) -> String {
    let mut groups: Vec<(&str, Vec<&RolledDie>)> = Vec::new();
    for die in dice.iter().filter(|die| die.result != "rerolled") {
        match groups.iter_mut().find(|(result, _)| *result == die.result) {
            Some((_, group)) => group.push(die),
            None => groups.push((die.result, vec![die])),
        }
    }
    let face = |die: &&RolledDie| match dice.iter().find(|first| Some(first.index) == die.reroll_of) {
        Some(first) => format!("~~{}~~→**{}**", first.face, die.face),
        None => format!("**{}**", die.face),
    };
    let show = |(result, group): &(&str, Vec<&RolledDie>)| {
        let faces: Vec<String> = if counted { tally(group) } else { group.iter().map(face).collect() };
        format!("{} {}", escape(&spaced(*result), LONGEST_NAME), faces.join(" ").replace("** **", " "))
    };
    groups.iter().map(show).collect::<Vec<_>>().join(" · ")
}

/// "**1**×12".
fn tally(dice: &[&RolledDie]) -> Vec<String> {
    let mut counts = BTreeMap::new();
    for die in dice {
        *counts.entry(die.face).or_insert(0) += 1;
    }
    counts.iter().map(|(face, count)| format!("**{face}**×{count}")).collect()
}
