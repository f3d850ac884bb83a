//! Every rule, weapon and piece of armour that is data has a case in tables/, which fails without its effects.
//!
//! A case gives its `rule` to the holder in one of the scenes of scenes.toml, under the patch `input`. The exact mean of
//! `field`, or the chance that it `is` a value, must be `mean`: arithmetic worked out from the rule's text.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::{EIGHTH, OLD_WORLD};
use crate::rules::support::checks::{chance, number};
use crate::rules::support::{Reply, Umpire, file, items, with};

const FOLDER: &str = "tests/rules/warhammer";

fn table(path: &str) -> Value {
    toml::from_str(&file(&format!("{FOLDER}/{path}"))).unwrap_or_else(|why| panic!("{path}: {why}"))
}

/// Each case, with its ruleset.
fn cases() -> Vec<(String, Value)> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(FOLDER).join("tables").read_dir().unwrap();
    let tables = files.map(|entry| table(&format!("tables/{}", entry.unwrap().file_name().display())));
    let of = |table: Value| {
        let ruleset = table["ruleset"].as_str().unwrap_or(OLD_WORLD);
        items(&table["cases"]).iter().map(|case| (ruleset.to_owned(), case.clone())).collect::<Vec<_>>()
    };
    tables.flat_map(of).collect()
}

fn applied(umpire: &Umpire, ruleset: &str) -> Vec<String> {
    let rules = umpire.describe(ruleset)["special_rules"].take();
    let applied = items(&rules).iter().filter(|rule| rule["status"] == "applied");
    applied.map(|rule| rule["name"].as_str().unwrap().to_owned()).collect()
}

/// The row that a case is about. Its `rule` may go on with an X.
fn row<'n>(case: &Value, names: &'n [String]) -> &'n str {
    let starts = names.iter().filter(|name| case["rule"].as_str().unwrap().starts_with(*name));
    starts.max_by_key(|name| name.len()).unwrap_or_else(|| panic!("no applied rule for {case}"))
}

fn input(case: &Value, scene: &Value, soldier: &Value) -> Value {
    let mut input = with(scene["input"].clone(), case.get("input").cloned().unwrap_or(json!({})));
    let units =
        ["attacker", "defender", "unit", "enemy", "charger", "target", "loser", "winner", "caster", "dispeller"];
    for (_, unit) in input.as_object_mut().unwrap().iter_mut().filter(|(key, _)| units.contains(&key.as_str())) {
        if unit.get("profiles").is_none() {
            *unit = with(soldier.clone(), unit.take());
        }
    }
    let holder = &mut input[case.get("holder").unwrap_or(&scene["holder"]).as_str().unwrap()];
    let holder = if case["character"] == true { &mut holder["characters"][0] } else { holder };
    let others = holder["special_rules"].as_array().cloned().unwrap_or_default();
    holder["special_rules"] = others.into_iter().chain([case["rule"].clone()]).collect();
    // A morale check has its unit's fields beside its own.
    match input.as_object_mut().unwrap().remove("unit") {
        Some(unit) => with(unit, input),
        None => input,
    }
}

fn measure(reply: &Reply, case: &Value, field: &str) -> Option<f64> {
    let odds = reply.json["odds"].get(field)?;
    Some(match case.get("is") {
        Some(value) => chance(odds, value),
        None if odds["mean"].is_number() => number(&odds["mean"]),
        None => chance(odds, &json!(true)),
    })
}

#[test]
fn each_case_holds_with_its_rule_and_fails_without_it() {
    let (umpire, scenes, sums) = (Umpire::new(), table("scenes.toml"), minijinja::Environment::empty());
    let names = [OLD_WORLD, EIGHTH].map(|ruleset| applied(&umpire, ruleset));
    let mut faults = Vec::new();
    for (ruleset, case) in cases() {
        let scene = &scenes["scenes"][case["scene"].as_str().unwrap()];
        let route = format!("{ruleset}/{}/odds", scene["resolution"].as_str().unwrap());
        let field = case.get("field").unwrap_or(&scene["field"]).as_str().unwrap();
        let sum = sums.compile_expression(case["mean"].as_str().unwrap()).unwrap().eval(()).unwrap();
        let wanted = f64::try_from(sum).unwrap();
        let holds = |reply: &Reply| measure(reply, &case, field).is_some_and(|found| (found - wanted).abs() < 1e-9);

        let body = json!({"input": input(&case, scene, &scenes["soldier"]), "fields": [field]});
        let reply = umpire.ask(&route, body.clone());
        if !holds(&reply) {
            faults.push(format!("{case}: wanted {wanted} in {}", reply.text));
        }
        let name = row(&case, &names[usize::from(ruleset == EIGHTH)]);
        if holds(&umpire.ask(&route, with(body, json!({"house_rules": {"rules": {name: {"effects": []}}}})))) {
            faults.push(format!("{case}: it holds without the rule too"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_applied_rule_has_a_case() {
    let (umpire, cases) = (Umpire::new(), cases());
    for ruleset in [OLD_WORLD, EIGHTH] {
        let names = applied(&umpire, ruleset);
        let tested: BTreeSet<_> =
            cases.iter().filter(|(id, _)| id == ruleset).map(|(_, case)| row(case, &names)).collect();
        let missing: Vec<_> = names.iter().filter(|name| !tested.contains(name.as_str())).collect();
        assert!(missing.is_empty(), "{ruleset} has no case for {missing:?}");
    }
}
