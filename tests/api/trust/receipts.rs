//! Signed records, and the keys that sign them.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use rand::rngs::ChaCha20Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{Game, jwks, keygen, offline, varied};
use crate::support::{CLASH, Folder, Server, assert_holds, clash, items, notices, places, run, umpire, with};

fn signed(server: &Server) -> Value {
    server.ask(CLASH, json!({"input": clash(json!({})), "include": ["receipt"]})).ok()
}

fn first_problem(server: &Server, record: &Value) -> Value {
    server.verify(std::slice::from_ref(record))["results"][0]["problems"][0]["code"].clone()
}

/// Changes, removes or adds one thing at `at`.
fn forge(record: &Value, at: &str, random: &mut ChaCha20Rng) -> Value {
    let mut forged = record.clone();
    let (parent, key) = at.rsplit_once('/').unwrap();
    match (random.random_range(0..4), forged.pointer_mut(parent).unwrap()) {
        (0, Value::Object(parts)) => drop(parts.shift_remove(key)),
        (0, Value::Array(parts)) => drop(parts.remove(key.parse().unwrap())),
        _ => match forged.pointer_mut(at).unwrap() {
            Value::Object(parts) => drop(parts.insert("glory".into(), json!(1))),
            Value::Array(parts) => parts.push(parts.last().cloned().unwrap_or(json!("Shield"))),
            Value::Bool(flag) => *flag = !*flag,
            Value::String(text) => text.push(*['0', ' ', 's'].choose(random).unwrap()),
            other => *other = json!(other.as_f64().unwrap_or(0.0) + [1.0, -1.0, 1e-10].choose(random).unwrap()),
        },
    }
    forged
}

#[test]
fn a_change_to_any_one_fact_of_a_signed_record_is_refused() {
    let (server, mut random) = (Server::start(), ChaCha20Rng::seed_from_u64(5));
    let extra = json!({"include": ["receipt"], "seed": "forge", "label": "left wing"});
    let requests: Vec<Value> =
        server.catalogue().iter().map(|offer| offer.item(&offer.described["example"], extra.clone())).collect();
    let mut records = server.batch(&requests, 256);
    let everything = json!({"include": ["receipt", "luck"], "label": "x", "input": {"attacker": {"meta": {"a": [1]}}}});
    records
        .push(Game::with(&server, json!({"house_rules": {"double_hits_from": 3}})).roll(&server, 1, everything).ok());

    let mut tried = 0;
    for record in &records {
        let mut facts = places(record);
        facts.retain(|at| at != "/receipt");
        // Every place of the match's record, and a sample of each other's.
        let count = if record["match"].is_null() { 12 } else { facts.len() };
        let facts: Vec<String> = facts.sample(&mut random, count).cloned().collect();
        let mut forged: Vec<Value> = facts.iter().map(|at| forge(record, at, &mut random)).collect();
        forged.push(record.clone());
        let verdicts = server.verify(&forged);
        let (honest, verdicts) = items(&verdicts["results"]).split_last().unwrap();
        assert!(honest["valid"] == true && honest["proves"][1] == "receipt", "{honest}");
        for (at, verdict) in facts.iter().zip(verdicts) {
            let proves = items(&verdict["proves"]);
            assert!(verdict["valid"] == false && proves.iter().all(|proof| proof == "replay"), "{at} of {record}");
            tried += 1;
        }
    }
    assert!(tried > 12 * records.len());
}

#[test]
fn a_receipt_holds_after_storage_and_stands_for_its_record() {
    let server = Server::start();
    let mut record = with(signed(&server), json!({"outcome": {"strikes": 2.0}}));
    record.sort_all_objects();
    let both = json!({"valid": true, "proves": ["replay", "receipt"]});
    assert_holds(&server.verify(&[record.clone(), record["receipt"].clone()]), json!({"results": [both, both]}));
    let receipt = record["receipt"].as_str().unwrap();
    for (file, count) in [
        (record.to_string(), "1 record"),
        (format!("\u{feff}{:#}", json!([record, receipt])), "2 records"),
        (format!("{record}\r\n\r\n{receipt}\r\n{record}\r\n"), "3 records"),
        (receipt.into(), "1 record"),
    ] {
        assert!(offline(file, &jwks(&server), &[]).ok().starts_with(count));
    }
    let respelt = record.to_string().replace(r#""receipt":"#, r#""Receipt":"#);
    assert!(offline(respelt, &jwks(&server), &[]).failed().0.contains("/Receipt: mismatch"));
    assert!(run(&["verify"], &record.to_string()).failed().1.contains("--jwks"));
    assert!(
        offline(record.to_string().replacen('{', r#"{"dice":[],"#, 1), &jwks(&server), &[])
            .failed()
            .0
            .contains("twice")
    );
    let request = json!({"input": record["input"], "include": ["receipt"]}).to_string();
    assert!(run(&["roll", "conquest-1", "clash"], &request).failed().1.contains("Only the service"));
}

#[test]
fn only_the_services_own_signature_on_this_record_counts() {
    let (server, stranger) = (Server::start(), Server::start());
    let (record, other) = (signed(&server), signed(&server));
    let parts = |record: &Value| Vec::from_iter(record["receipt"].as_str().unwrap().split('.').map(String::from));
    let (own, others) = (parts(&record), parts(&other));
    let header: Value = serde_json::from_slice(&BASE64.decode(&own[0]).unwrap()).unwrap();
    assert_eq!(header, json!({"alg": "EdDSA", "kid": jwks(&server)["keys"][0]["kid"], "typ": "umpire-receipt+jwt"}));
    let unsigned = BASE64.encode(with(header, json!({"alg": "none"})).to_string());
    let receipts = [
        (others.join("."), "mismatch"),
        (format!("{}.{}.{}", own[0], own[1], others[2]), "bad_signature"),
        (format!("{unsigned}.{}.", own[1]), "bad_signature"),
        (varied(&server).log(&server)["head"].as_str().unwrap().into(), "bad_signature"),
        (String::new(), "bad_signature"),
    ];
    for (receipt, code) in receipts {
        assert_eq!(first_problem(&server, &with(record.clone(), json!({"receipt": receipt}))), code, "{receipt}");
    }
    assert_eq!(first_problem(&stranger, &record), "unknown_key");
    assert_eq!(notices(&record, "temporary_key").len(), 1);
}

#[test]
fn a_rotated_key_keeps_its_receipts_and_no_secret_is_published() {
    let folder = Folder::new();
    let (old, new) = (keygen(&folder, "old.json"), folder.save("new.json", run(&["keygen"], "").ok()));
    assert!(run(&["keygen", &old], "").failed().1.contains("Name a new file"));
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(&old).unwrap()) & 0o777, 0o600);
    let all = folder.save("all.json", run(&["jwks", &old, &new, &old], "").ok());
    let serve = |key, others| Server::with(&[("UMPIRE_SIGNING_KEY_FILE", key), ("UMPIRE_VERIFY_KEYS_FILE", others)]);
    // The second is given a private key by mistake.
    let (before, after, alone) = (serve(&old, &all), serve(&new, &old), serve(&new, ""));

    let records = [signed(&before), signed(&after)];
    assert!(records.iter().all(|record| notices(record, "temporary_key").is_empty()));
    assert!([&before, &after].iter().all(|server| server.verify(&records)["valid"] == true));
    assert_eq!(records.each_ref().map(|record| first_problem(&alone, record)), [json!("unknown_key"), Value::Null]);
    let (first, second) = (jwks(&before), jwks(&after));
    assert_eq!(second["keys"], json!([first["keys"][1], first["keys"][0]]));
    assert!(items(&second["keys"]).iter().all(|key| key["d"].is_null()));
}

/// The key and its thumbprint are those of RFC 8037, appendix A.
#[test]
fn a_keys_id_is_its_thumbprint_and_a_wrong_key_file_is_named_but_not_quoted() {
    let (folder, secret) = (Folder::new(), "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A");
    let key = json!({"kty": "OKP", "crv": "Ed25519", "d": secret, "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"});
    let server = Server::with(&[("UMPIRE_SIGNING_KEY_FILE", &folder.save("key", &key))]);
    assert_eq!(jwks(&server)["keys"][0]["kid"], "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k");

    let other = jwks(&Server::start())["keys"][0]["x"].take();
    let wrong = [
        ("UMPIRE_SIGNING_KEY_FILE", key.to_string()),
        ("UMPIRE_SIGNING_KEY_FILE", folder.save("bare", secret)),
        ("UMPIRE_SIGNING_KEY_FILE", folder.save("public", jwks(&server))),
        ("UMPIRE_SIGNING_KEY_FILE", folder.save("mixed", with(key.clone(), json!({"x": other})))),
        ("UMPIRE_VERIFY_KEYS_FILE", folder.save("curve", json!({"keys": [with(key, json!({"crv": "X25519"}))]}))),
    ];
    for (name, value) in wrong {
        let output = umpire(&[(name, &value)]).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(name) && !message.contains(secret), "{message}");
    }
}
