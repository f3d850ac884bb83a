//! Seeded random inputs. Test builds check overflow, and a panic in a batch is a 500, which fails these tests.

use rand::RngExt;
use serde_json::{Value, json};

use crate::support::agreement::small_inputs;
use crate::support::checks::{chance, check_odds, check_record, next_input};
use crate::support::generate::Generator;
use crate::support::{Offer, Server, items};

/// Bodies like the resolution's example and like its small inputs.
fn bodies(offer: &Offer, generator: &mut Generator, count: usize) -> Vec<Value> {
    let likes = [small_inputs(offer), vec![offer.described["example"].clone()]].concat();
    likes.iter().cycle().take(count).map(|like| generator.body(like)).collect()
}

/// Whether `result` is an answer. If not, it must be a clear refusal.
fn answered(result: &Value, request: &Value) -> bool {
    let Some(error) = result.get("error") else { return true };
    assert!(error["code"] == "invalid_input" || error["code"] == "too_much_work", "{error} for {request}");
    assert!(items(&error["errors"])[0]["detail"].as_str().unwrap().ends_with(['.', '?']), "{error} for {request}");
    false
}

/// Rolls and solves each body, checks all that comes back, and gives the records.
fn exercise(server: &Server, offer: &Offer, bodies: &[Value]) -> Vec<Value> {
    let rolls: Vec<Value> =
        bodies.iter().enumerate().map(|(seed, body)| offer.item(body, json!({"seed": seed.to_string()}))).collect();
    let solves: Vec<Value> = bodies.iter().map(|body| offer.item(body, json!({"odds": true}))).collect();
    let mut records = Vec::new();
    for ((request, record), odds) in rolls.iter().zip(server.batch(&rolls, 128)).zip(server.batch(&solves, 256)) {
        if answered(&odds, request) {
            check_odds(&odds);
            for (field, distribution) in
                odds["odds"].as_object().unwrap().iter().filter(|_| record.get("outcome").is_some())
            {
                assert!(chance(distribution, &record["outcome"][field]) > 0.0, "{field} was impossible: {request}");
            }
        }
        if answered(&record, request) {
            check_record(&record);
            records.push(record);
        }
    }
    records
}

#[test]
fn ordinary_inputs_give_records_that_verify_fit_their_schemas_and_feed_the_next_request() {
    let server = Server::start();
    for offer in server.catalogue() {
        let bodies = bodies(&offer, &mut Generator::new(&offer, 1, 0.0), 256);
        let records = exercise(&server, &offer, &bodies);
        assert!(records.len() > 25, "only {} inputs of {} were valid", records.len(), offer.route());
        let verdicts = server.verify(&records);
        assert_eq!(items(&verdicts["results"]).iter().find(|verdict| verdict["valid"] != true), None);

        for part in ["input", "outcome"] {
            let schema = jsonschema::validator_for(&offer.described[format!("{part}_schema")]).unwrap();
            records
                .iter()
                .for_each(|record| schema.validate(&record[part]).unwrap_or_else(|error| panic!("{error}: {record}")));
        }
        let in_play = |input: &Value| {
            input["status"] != "eliminated" && input.get("other_targets").is_none() && input.get("contact").is_none()
        };
        let next = records.iter().filter_map(next_input).filter(in_play);
        let next: Vec<Value> =
            next.map(|input| offer.item(&json!({"input": input}), json!({"seed": "next"}))).collect();
        for (request, result) in next.iter().zip(server.batch(&next, 256)) {
            assert!(result.get("error").is_none(), "{result} for {request}");
        }
    }
}

#[test]
fn inputs_at_their_limits_neither_overflow_nor_hang() {
    let server = Server::start();
    for offer in server.catalogue() {
        let bodies = bodies(&offer, &mut Generator::new(&offer, 2, 0.25), 128);
        assert!(!exercise(&server, &offer, &bodies).is_empty(), "{}", offer.route());
    }
}

#[test]
fn junk_in_any_place_of_an_input_or_of_house_rules_is_refused_or_read() {
    let server = Server::start();
    for offer in server.catalogue() {
        let mut generator = Generator::new(&offer, 3, 0.0);
        let mut bodies = bodies(&offer, &mut generator, 256);
        // All of a ruleset's special rules are more than a request may hold.
        let mut parameters = offer.document["parameters"].clone();
        if let Some(rules) = parameters.get_mut("rules") {
            *rules = rules.as_object().unwrap().clone().into_iter().take(5).collect();
        }
        for (index, body) in bodies.iter_mut().enumerate() {
            let part = if index % 2 == 0 { "input" } else { "house_rules" };
            body["house_rules"] = parameters.clone();
            generator.spoil(&mut body[part]);
        }
        assert!((1..200).contains(&exercise(&server, &offer, &bodies).len()), "{}", offer.route());
    }
}

#[test]
fn damaged_bytes_and_damaged_records_get_a_clear_answer() {
    let server = Server::start();
    for offer in server.catalogue() {
        let mut generator = Generator::new(&offer, 4, 0.0);
        let record =
            server.ask(&offer.route(), json!({"input": offer.described["example"]["input"], "seed": "x"})).ok();
        let mut records = vec![record; 200];
        records.iter_mut().for_each(|record| generator.spoil(record));
        let verdicts = server.verify(&records);
        assert!(
            items(&verdicts["results"])
                .iter()
                .all(|verdict| verdict["valid"] == items(&verdict["problems"]).is_empty())
        );
        assert_eq!(verdicts["valid"], false);

        for _ in 0..60 {
            let mut bytes = offer.described["example"].to_string().into_bytes();
            let at = generator.rng.random_range(0..bytes.len());
            bytes[at] = generator.rng.random();
            let reply = server.send("POST", &format!("/v1/rulesets/{}", offer.route()), &[], &bytes);
            assert!([200, 400, 422].contains(&reply.status) && reply.json.is_object(), "{}", reply.text);
        }
    }
}
