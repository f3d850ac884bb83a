//! The odds of a forbidden attempt say why, in every game.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::rules::support::agreement::small_inputs;
use crate::rules::support::{Umpire, items};

/// Each input that differs from this one in one flag or in one number made 0 or large. Some of those are forbidden.
fn variants(input: &Value) -> Vec<Value> {
    let within: Vec<(String, &Value)> = match input {
        Value::Bool(flag) => return vec![json!(!flag)],
        Value::Number(_) => return vec![json!(0), json!(99)],
        Value::Object(fields) => fields.iter().map(|(key, value)| (format!("/{key}"), value)).collect(),
        Value::Array(list) => list.iter().enumerate().map(|(index, value)| (format!("/{index}"), value)).collect(),
        _ => return Vec::new(),
    };
    let changed = |at: &str, value: Value| {
        let mut input = input.clone();
        *input.pointer_mut(at).unwrap() = value;
        input
    };
    within.iter().flat_map(|(at, value)| variants(value).into_iter().map(|value| changed(at, value))).collect()
}

#[test]
fn odds_give_the_reasons_and_the_words_that_a_roll_gives() {
    let (umpire, mut games) = (Umpire::new(), BTreeSet::new());
    let offers = umpire.whole_catalogue();
    for offer in &offers {
        let (route, odds) = (offer.route(), format!("{}/odds", offer.route()));
        let headline = &offer.described["headline"][0];
        let body = &small_inputs(offer)[0];
        let understood = umpire.ask(&route, body.clone()).ok()["input"].take();
        let allowed = umpire.ask(&odds, body.clone()).ok();
        assert_eq!(allowed["forbidden"].is_object(), allowed["odds"]["allowed"]["mean"] == 0.0, "{allowed}");
        for input in variants(&understood) {
            let record = umpire.ask(&route, json!({"input": input, "dice": []})).json;
            if record["outcome"]["allowed"] != false {
                continue;
            }
            games.insert(offer.game());
            let refused = items(&record["trail"]).iter().find(|entry| entry["step"] == "refused").unwrap();
            let why = json!({"reasons": record["outcome"]["reasons"], "text": refused["text"]});
            assert!(!items(&why["reasons"]).is_empty(), "{record}");
            assert_eq!(umpire.ask(&odds, json!({"input": input})).ok()["forbidden"], why, "{route}: {input}");
            let one = umpire.ask(&odds, json!({"input": input, "fields": [headline]})).ok();
            assert_eq!((&one["forbidden"], one["odds"].as_object().unwrap().len()), (&why, 1), "{route}: {input}");
        }
    }
    // Plain dice have no rule that forbids a roll.
    assert_eq!(games, offers.iter().map(|offer| offer.game()).filter(|&game| game != "any-dice").collect());
}

#[test]
fn odds_of_several_against_several_say_to_split_the_melee() {
    let body = json!({"input": {"attackers": [{}, {}], "defenders": [{}, {}]}});
    let text = "Not allowed: a melee of several against several must be split into combats";
    assert_eq!(
        Umpire::new().ask("confrontation-3/clash/odds", body).ok()["forbidden"],
        json!({"reasons": ["several_against_several"], "text": text})
    );
}
