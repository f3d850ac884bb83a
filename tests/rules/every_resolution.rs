//! What holds for each resolution in the catalogue, and so for each that is added.

use serde_json::{Value, json};

use crate::rules::support::agreement::{
    assert_every_sequence_agrees, assert_rolls_agree_with_odds, marked_inputs, small_inputs,
};
use crate::rules::support::checks::{chance, check_odds, check_record, number};
use crate::rules::support::{Umpire, items, with};

#[test]
fn the_example_works_and_replays_from_its_seed_and_from_its_dice() {
    let umpire = Umpire::new();
    for offer in umpire.catalogue() {
        let record = umpire.ask(&offer.route(), offer.described["example"].clone()).ok();
        check_record(&record);
        assert_eq!(record["source"], "random");
        for (field, source) in [("seed", "seed"), ("dice", "supplied")] {
            let again = umpire.ask(&offer.route(), json!({"input": record["input"], field: record[field]})).ok();
            assert_eq!(again["source"], source);
            for fact in ["input", "dice", "trail", "outcome", "summary"] {
                assert_eq!(again[fact], record[fact], "{} from its {field}", offer.route());
            }
            assert_eq!(umpire.verify(&[record.clone(), again])["valid"], true);
        }
    }
}

#[test]
fn the_examples_units_are_whole_enough_for_what_follows() {
    let (umpire, mut followed) = (Umpire::new(), 0);
    for offer in umpire.catalogue() {
        for seed in ["a", "b", "c"] {
            let body = with(offer.described["example"].clone(), json!({"seed": seed, "include": ["next"]}));
            for next in umpire.ask(&offer.route(), body).ok()["next"].as_array().into_iter().flatten() {
                let route = format!("{}/{}", offer.ruleset, next["resolution"].as_str().unwrap());
                umpire.ask(&route, json!({"input": next["input"], "seed": seed})).ok();
                followed += 1;
            }
        }
    }
    assert!(followed > 50, "{followed}");
}

#[test]
fn a_rules_example_is_written_as_its_book_prints_it() {
    let umpire = Umpire::new();
    for (ruleset, example) in [
        ("40k-11", "Anti-Vehicle 4+"),
        ("age-of-sigmar-4", "Anti-Infantry (+1 Rend)"),
        ("warhammer-8", "Ward Save (5+)"),
    ] {
        let described = umpire.describe(ruleset);
        assert!(items(&described["special_rules"]).iter().any(|rule| rule["example"] == example), "{example}");
    }
}

#[test]
fn odds_cover_each_scalar_field_and_are_the_same_bytes_each_time() {
    let (umpire, other) = (Umpire::new(), Umpire::new());
    for offer in umpire.catalogue() {
        let (route, example) = (format!("{}/odds", offer.route()), &offer.described["example"]);
        let reply = umpire.ask(&route, example.clone());
        assert_eq!(reply.text, other.ask(&route, example.clone()).text);
        let answer = reply.ok();
        check_odds(&answer);
        for (field, schema) in offer.described["outcome_schema"]["properties"].as_object().unwrap() {
            let scalar = schema["type"] != "array" && schema["type"] != "object";
            assert_eq!(answer["odds"].get(field).is_some(), scalar, "{route}: {field}");
            if scalar {
                let alone = umpire.ask(&route, json!({"input": example["input"], "fields": [field]})).ok();
                assert_eq!(alone["odds"], json!({field: answer["odds"][field]}));
            }
        }
    }
}

#[test]
fn luck_places_the_roll_in_its_odds() {
    let umpire = Umpire::new();
    for offer in umpire.catalogue() {
        let input = &offer.described["example"]["input"];
        let record = umpire.ask(&offer.route(), json!({"input": input, "seed": "luck", "include": ["luck"]})).ok();
        let odds = &umpire.ask(&format!("{}/odds", offer.route()), json!({"input": input})).ok()["odds"];
        for (field, rolled) in record["outcome"].as_object().unwrap() {
            let luck = &record["luck"][field];
            assert_eq!(luck.is_object(), rolled.is_number(), "{field} in {record}");
            if luck.is_object() {
                let row = items(&odds[field]["distribution"]).iter().find(|row| row["value"] == *rolled).unwrap();
                assert!((number(&luck["equal"]) - number(&row["p"])).abs() < 1e-12);
                assert!((number(&luck["equal"]) + number(&luck["higher"]) - number(&row["at_least"])).abs() < 1e-12);
                let absent = chance(&odds[field], &Value::Null);
                assert!((number(&luck["lower"]) + number(&row["at_least"]) + absent - 1.0).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn the_solver_agrees_with_every_sequence_of_dice() {
    let umpire = Umpire::new();
    for offer in umpire.catalogue() {
        for (body, endless) in marked_inputs(&offer) {
            assert_every_sequence_agrees(&umpire, &offer.route(), &body, endless);
        }
    }
}

#[test]
fn the_solver_and_the_trails_expectations_agree_with_many_seeded_rolls() {
    let umpire = Umpire::new();
    for offer in umpire.catalogue() {
        assert_rolls_agree_with_odds(&umpire, &offer.route(), &offer.described["example"]);
    }
}

#[test]
fn the_declared_sides_headline_and_failures_fit_the_schemas_and_the_trail() {
    let umpire = Umpire::new();
    for offer in umpire.catalogue() {
        let (route, described) = (offer.route(), &offer.described);
        let odds = umpire.ask(&format!("{route}/odds"), described["example"].clone()).ok();
        let headline = items(&described["headline"]);
        assert!(!headline.is_empty(), "{route} has no headline");
        for field in headline {
            assert!(odds["odds"][field.as_str().unwrap()].is_object(), "{route}: {field} has no odds");
        }
        let sides = items(&described["sides"]);
        assert!(!items(&described["lead"]).is_empty(), "{route} has no lead");
        for figure in items(&described["lead"]) {
            assert!(odds["odds"][figure["field"].as_str().unwrap()].is_object(), "{route}: {figure} has no odds");
            let is_known = figure["side"].is_null() || sides.iter().any(|side| side["name"] == figure["side"]);
            assert!(is_known, "{route}: {figure} names no side");
        }
        for unit in sides.iter().filter_map(|side| side["unit"].as_str()) {
            assert!(described["input_schema"]["properties"][unit].is_object(), "{route} has no input {unit}");
        }

        let failures = items(&offer.document["failures"]);
        let bodies = small_inputs(&offer).into_iter().chain([described["example"].clone()]);
        let rolls: Vec<Value> = bodies
            .flat_map(|body| (0..20).map(|seed| offer.item(&body, json!({"seed": seed}))).collect::<Vec<_>>())
            .collect();
        for entry in umpire.batch(&rolls, 1).iter().flat_map(|record| items(&record["trail"])) {
            assert!(
                sides.iter().any(|side| side["name"] == entry["side"]),
                "{route} does not declare the side of {entry}"
            );
            for die in items(&entry["dice"]) {
                assert!(die["failed"] == true || !failures.contains(&die["result"]), "{route}: {entry} is not marked");
            }
            let counted = || {
                items(&entry["dice"])
                    .iter()
                    .filter(|die| !["rerolled", "dropped"].contains(&die["result"].as_str().unwrap()))
            };
            // A 6 that is rolled on or that is a mortal wound has no success of its own, and is no failure.
            let is_undecided = counted().any(|die| die["result"] == "rolls_on" || die["result"] == "critical_hit");
            if entry["expected"].as_f64() > Some(0.0) && !is_undecided && counted().all(|die| die["result"] != "rolled")
            {
                assert_eq!(counted().all(|die| die["failed"] == true), entry["successes"] == 0, "{route}: {entry}");
            }
            let all_failed = items(&entry["dice"]).iter().all(|die| failures.contains(&die["result"]));
            assert!(!all_failed || entry["successes"].as_i64().unwrap_or(0) <= 0, "{route}: {entry} did not fail");
        }
    }
}

#[test]
fn what_a_game_says_of_keeping_a_unit_names_fields_that_it_has() {
    for kind in crate::games::GAMES.iter().flat_map(|game| &game.units) {
        for field in [kind.states, kind.circumstances, kind.bonuses].concat() {
            assert!(kind.shape.field(field).is_some(), "{} has no {field}", kind.title);
        }
    }
}

#[test]
fn a_die_that_went_against_its_side_is_marked_as_failed() {
    let regiment = json!({"stands": 3, "wounds": 4, "resolve": 6, "defence": 2, "special_rules": ["Decay (2)"]});
    let blades = json!({"attacker": {"stands": 1, "clash": 5, "attacks": 2, "special_rules": ["Deadly Blades"]}, "defender": with(regiment.clone(), json!({"resolve": "-"}))});
    let cases: [(&str, Value, &[u8], &[bool]); 6] = [
        ("conquest-2025/clash", blades, &[2, 2, 6, 1], &[false, false, true, false]),
        ("conquest-2025/decay", json!({"regiment": with(regiment, json!({"stands": 1}))}), &[6, 1], &[true, false]),
        (
            "old-world/morale-check",
            json!({"test": "rally", "models": 9, "fleeing": true, "leadership": 7}),
            &[4, 4],
            &[true, true],
        ),
        ("clash-of-armor/morale-check", json!({"morale_level": 3, "broken": true}), &[10], &[true]),
        ("old-world/dice", json!({"roll": "3d6kl2<=7"}), &[4, 6, 4], &[true, false, true]),
        ("base-width-cavalry/dice", json!({"roll": "2d6"}), &[1, 1], &[false, false]),
    ];
    for (route, input, dice, failed) in cases {
        let record = Umpire::new().roll(route, &input, dice);
        let marks: Vec<bool> = items(&record["trail"])
            .iter()
            .flat_map(|entry| items(&entry["dice"]))
            .map(|die| die["failed"] == true)
            .collect();
        assert_eq!(marks, failed, "{record}");
    }
}

#[test]
fn a_request_for_real_dice_says_how_they_are_read() {
    let needed = |route, input| {
        Umpire::new().ask(route, json!({"input": input, "dice": []})).problem(422, "more_dice_needed")["needed"].take()
    };
    let charge =
        needed("old-world/charge-test", json!({"charger": {"movement": 8, "swiftstride": true}, "distance": 14}));
    assert!(charge["hint"].as_str().unwrap().ends_with("the die for Swiftstride apart, and give it last."), "{charge}");
    for test in [
        needed("old-world/morale-check", json!({"leadership": 7, "lost_by": 1})),
        needed("40k-10/charge-test", json!({"charger": {"models": 1}, "distance": 7})),
    ] {
        assert!(test["hint"] == "Give the face of each die, and not their total." && test["text"] != "", "{test}");
    }
}
