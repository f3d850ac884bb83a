//! Odds as a message: the headline field, then each other that the dice decide.

use super::text::{self, abridge, escape, percent};
use super::{Draft, FIELD, FIELDS, Names};
use crate::answer::Odds;
use crate::answer::message::{Field, Message};
use crate::engine::{Chance, Distribution};
use crate::games::{ALLOWED, Outline};
use crate::words::{capital, spaced};

const LONGEST_NAME: usize = 100;
const MOST_ROWS: usize = 8;

/// The resolution's headline fields come first, in their order.
pub(super) fn rank(field: &str, Outline { headline, .. }: &Outline) -> usize {
    headline.iter().position(|name| *name == field).unwrap_or(headline.len())
}

/// The field to tell first, and to chart. One that the dice decide goes before one that is certain.
pub fn headline<'a>(odds: &'a Odds, outline: &Outline) -> Option<&'a (&'static str, Distribution)> {
    let order = |field: &str| (rank(field, outline), field == ALLOWED.column.name);
    odds.odds.iter().min_by_key(|(field, odds)| (odds.distribution.len() == 1, order(field)))
}

pub fn odds(odds: &Odds, outline: &Outline) -> Message {
    let first = headline(odds, outline);
    let result = match (&odds.forbidden, first) {
        (Some(forbidden), _) => forbidden.text.clone(),
        (None, Some((field, odds))) => format!("{}: {}", capital(&spaced(*field)), gist(odds)),
        (None, None) => "This has no odds".into(),
    };
    let (result, kind) =
        if odds.estimate.is_some() { (format!("{result} (estimated)"), " odds, estimated") } else { (result, " odds") };
    let mut draft = Draft::new(&odds.echo, &Names::of(&odds.echo, outline), &result, kind);
    let estimate = odds.estimate.as_ref().and_then(|estimate| draft.take("Estimate", estimate.to_string()));
    let events = odds.told_events(percent).map(|(name, told)| format!("{}: {told}", escape(name, LONGEST_NAME)));
    let events = draft.take("Events", abridge(&events.collect::<Vec<_>>(), "\n", FIELD));
    let notices = draft.notices(&odds.notices);
    let (certain, mut open): (Vec<_>, Vec<_>) = odds.odds.iter().partition(|(_, odds)| odds.distribution.len() == 1);
    open.sort_by_key(|(field, _)| first.is_none_or(|first| first.0 != *field));
    let name = |field: &str| escape(&capital(&spaced(field)), LONGEST_NAME);

    // Whatever has no room for a field of its own keeps its gist in the last.
    draft.room -= FIELD;
    let own = open
        .iter()
        .take(FIELDS - 2 - events.iter().chain(&estimate).count())
        .map_while(|(field, odds)| draft.take(&name(field), spread(odds)));
    let own: Vec<Field> = own.map(|field| Field { inline: true, ..field }).collect();
    draft.room += FIELD;
    let certain = certain
        .into_iter()
        .filter(|(field, odds)| *field != ALLOWED.column.name && !odds.distribution[0].value.is_null());
    let rest = open.into_iter().skip(own.len()).chain(certain);
    let rest: Vec<String> =
        rest.map(|(field, odds)| format!("{}: {}", name(field), escape(&gist(odds), 200))).collect();
    let rest = draft.take("Also", abridge(&rest, "\n", FIELD - "Also".len()));
    draft.finish(events.into_iter().chain(own).chain(rest).chain(estimate).chain(notices))
}

/// "2.78 on average", "35%", "holds 70%, broken 30%".
pub(super) fn gist(odds: &Distribution) -> String {
    let present: f64 = odds.distribution.iter().filter(|row| !row.value.is_null()).map(|row| row.p).sum();
    let is_whole = odds.distribution.iter().all(|row| !row.value.is_null());
    match (&odds.distribution[..], odds.mean) {
        ([only], _) => format!("always {}", text::value(&only.value)),
        ([.., last], Some(mean)) if last.value.is_number() => {
            let when = if is_whole { String::new() } else { format!(" when there is one ({})", percent(present)) };
            format!("{} on average{when}", text::number(mean))
        }
        ([_, yes], _) if is_whole && yes.value == true => percent(yes.p),
        _ => likeliest(odds).take(3).map(share).collect::<Vec<_>>().join(", "),
    }
}

fn likeliest(odds: &Distribution) -> impl Iterator<Item = &Chance> {
    let mut rows: Vec<&Chance> = odds.distribution.iter().collect();
    rows.sort_by(|a, b| b.p.total_cmp(&a.p));
    rows.into_iter()
}

fn share(row: &Chance) -> String {
    format!("{} {}", text::value(&row.value), percent(row.p))
}

/// A line for each name, or for a number the chances of reaching some of its values.
fn spread(odds: &Distribution) -> String {
    let numbers = odds.distribution.iter().filter_map(|row| Some((&row.value, row.at_least?))).skip(1);
    let numbers: Vec<_> = numbers.filter(|(_, at_least)| (0.005..0.995).contains(at_least)).collect();
    let lines: Vec<String> = match odds.mean {
        None => likeliest(odds).map(share).collect(),
        Some(_) => {
            let rows = numbers.iter().step_by(numbers.len().div_ceil(MOST_ROWS).max(1));
            let rows = rows.map(|(value, at_least)| format!("{} or more: {}", text::value(value), percent(*at_least)));
            [gist(odds)].into_iter().chain(rows).collect()
        }
    };
    let lines: Vec<String> = lines.iter().map(|line| escape(line, LONGEST_NAME)).collect();
    abridge(&lines, "\n", FIELD / 2)
}
