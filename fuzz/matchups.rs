//! A table of matchups, against the odds of each of its pairs.

use serde_json::{Value, json};

use super::{BUDGET, prepare};
use crate::answer::{Answer, Code};
use crate::engine::Budget;
use crate::request::{Body, MatchupsBody, Mode, Table, json};
use crate::rulesets::Found;

const MOST_CELLS: usize = 6;

/// Any table is read. It sets its own budget, which is seconds of work, so it is solved only if each pair is light.
pub(super) fn table(found: &Found, resolution: &str, bytes: &[u8]) -> Option<()> {
    let read = || MatchupsBody::read(json(bytes).ok()?).ok();
    let (table, body) = (Table::prepare(found, resolution, read()?).ok()?, read()?);
    if body.attackers.len() * body.defenders.len() > MOST_CELLS {
        return None;
    }
    let sides = table.resolution.opponents().expect("it has a table");
    let pairs = body.attackers.iter().flat_map(|attacker| body.defenders.iter().map(move |other| [attacker, other]));
    let alone: Vec<_> = pairs.map(|pair| odds(found, resolution, &body, sides, pair)).collect();
    if alone.iter().any(|odds| odds.as_ref().is_err_and(|problem| problem.code == Code::TooMuchWork)) {
        return None;
    }
    let cells = table.run(|_, _| ()).ok()?.cells.concat();
    assert_eq!(cells.len(), alone.len());
    // A table has a finer way than `odds` below to give a side's fields to its units.
    if body.input.iter().any(|input| sides.iter().any(|side| input.contains_key(*side))) {
        return Some(());
    }
    for (cell, odds) in cells.iter().zip(alone) {
        let (Value::Object(means), Ok(odds)) = (json!(cell.means), odds) else { continue };
        for (field, mean) in means.iter().filter_map(|(field, mean)| Some((field, mean.as_f64()?))) {
            let agrees = |own: f64| (own - mean).abs() <= 1e-6 * own.abs().max(1.0);
            assert!(odds["odds"][field]["mean"].as_f64().is_some_and(agrees), "{field} is {mean}, against {odds}");
        }
    }
    Some(())
}

fn odds(found: &Found, resolution: &str, table: &MatchupsBody, sides: [&str; 2], pair: [&Value; 2]) -> Answer<Value> {
    let mut input = table.input.clone().unwrap_or_default();
    for (side, mut unit) in sides.into_iter().zip(pair.map(Value::clone)) {
        if let (Some(fields), Some(Value::Object(given))) = (unit.as_object_mut(), input.get(side)) {
            fields.extend(given.clone());
        }
        input.insert(side.into(), unit);
    }
    let (fields, events, house_rules) = (table.fields.clone(), table.events.clone(), table.house_rules.clone());
    let body = Body { input: input.into(), fields, events, house_rules, ..Body::default() };
    let mut budget = Budget { work: 10 * BUDGET.work, ..BUDGET };
    Ok(json!(prepare(found, resolution, Mode::Odds, body)?.run(&mut budget)?))
}
