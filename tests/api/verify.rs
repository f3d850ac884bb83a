//! The replay of records that are neither signed nor turns of a match.

use serde_json::{Value, json};

use crate::support::{CLASH, Server, assert_holds, clash, items, places, with};

fn record(server: &Server) -> Value {
    let input =
        clash(json!({"attacker": {"attacks": 9, "special_rules": ["Flurry", "Cleave 1"]}, "defender": {"resolve": 2}}));
    server
        .ask(
            CLASH,
            json!({"input": input, "seed": "verify", "house_rules": {"double_hits_from": 3}, "include": ["luck"]}),
        )
        .ok()
}

#[test]
fn a_change_to_any_fact_is_a_mismatch_at_its_place() {
    let server = Server::start();
    let record = record(&server);
    let mut facts = places(&record);
    facts.retain(|at| ["/dice/", "/trail/", "/outcome/", "/luck/"].iter().any(|part| at.starts_with(part)));
    facts
        .retain(|at| !at.ends_with("/text") && !matches!(record.pointer(at), Some(Value::Object(_) | Value::Array(_))));
    assert!(facts.len() > 150);
    let change = |at: &String| {
        let mut forged = record.clone();
        let fact = forged.pointer_mut(at).unwrap();
        *fact = match &*fact {
            Value::Bool(flag) => json!(!flag),
            Value::Number(number) => json!(number.as_f64().unwrap() + 1.0),
            _ => json!("forged"),
        };
        forged
    };
    let verdicts = server.verify(&facts.iter().map(change).collect::<Vec<_>>());
    assert_eq!(verdicts["valid"], false);
    for (at, verdict) in facts.iter().zip(items(&verdicts["results"])) {
        assert_holds(verdict, json!({"valid": false, "proves": [], "problems": [{"code": "mismatch", "pointer": at}]}));
    }
}

#[test]
fn wording_and_the_way_json_was_stored_do_not_matter() {
    let server = Server::start();
    let mut record =
        with(record(&server), json!({"summary": "Other words", "notices": null, "outcome": {"strikes": 9.0}}));
    record["trail"][0]["text"] = "Other words".into();
    record.sort_all_objects();
    assert_eq!(
        server.verify(&[record]),
        json!({"valid": true, "results": [{"valid": true, "proves": ["replay"], "problems": []}]})
    );
}

#[test]
fn each_other_fault_has_its_code() {
    let server = Server::start();
    let record = record(&server);
    let cases = [
        (json!({"seed": "other"}), "mismatch"),
        (json!({"seed": null}), "mismatch"),
        (json!({"source": "supplied"}), "mismatch"),
        (json!({"source": "random"}), "mismatch"),
        (json!({"source": "supplied", "seed": null, "dice": [1]}), "mismatch"),
        (json!({"house_rules": null}), "mismatch"),
        (json!({"input": {"defender": {"defence": 3}}}), "mismatch"),
        (json!({"outcome": {"broken": null}}), "mismatch"),
        (json!({"outcome": {"glory": 1}}), "mismatch"),
        (json!({"trail": []}), "mismatch"),
        (json!({"ruleset": {"version": "0"}}), "ruleset_changed"),
        (json!({"ruleset": {"digest": "sha256:0"}, "outcome": {"hits": 99}}), "ruleset_changed"),
        (json!({"ruleset": {"id": "nope"}}), "unknown_ruleset"),
        (json!({"resolution": "nope"}), "unknown_resolution"),
        (json!({"outcome": null}), "invalid_input"),
        (json!({"receipt": "a claim that cannot be checked"}), "bad_signature"),
        (json!({"glory": "a claim that cannot be checked"}), "invalid_input"),
    ];
    for (patch, code) in cases {
        let verdicts = server.verify(&[with(record.clone(), patch.clone()), record.clone()]);
        assert_holds(&verdicts, json!({"valid": false, "results": [{"valid": false}, {"valid": true}]}));
        assert_eq!(verdicts["results"][0]["problems"][0]["code"], code, "{patch}");
    }
}
