//! Exported logs, under `umpire verify`, `/v1/verify` and the verifier in examples/.

use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Game, jwks, offline, overflowing, varied};
use crate::support::{CLASH, Folder, Server, assert_holds, items, with};

/// Each way to tamper with the log of [`varied`], with the code and the place of the first problem.
fn forgeries(server: &Server, log: &Value) -> Vec<(Value, &'static str, &'static str)> {
    let change = |list: &str, change: &dyn Fn(&mut Vec<Value>)| {
        let mut forged = log.clone();
        change(forged[list].as_array_mut().unwrap());
        forged
    };
    // A better roll that is right in all but its digest: the same link, with another nonce.
    let mut better = log["rolls"][0].clone();
    let link = hex::decode(better["match"]["link"].as_str().unwrap()).unwrap();
    let seed = hex::encode(Sha256::digest([&link[..], b"better"].concat()));
    let again = json!({"input": better["input"], "house_rules": better["house_rules"], "seed": seed});
    better = with(server.ask(CLASH, again).ok(), json!({"source": "match", "match": better["match"]}));
    better["match"]["nonce"] = "better".into();
    let other = varied(server).log(server);
    let head = log["head"].as_str().unwrap();
    vec![
        (change("rolls", &|rolls| rolls[0] = better.clone()), "edited", "/rolls/0"),
        (change("rolls", &|rolls| rolls[2]["match"]["player"] = "South".into()), "edited", "/rolls/2"),
        (change("rolls", &|rolls| rolls[4]["summary"] = "A triumph".into()), "edited", "/rolls/4"),
        (change("rolls", &|rolls| drop(rolls.remove(0))), "dropped", "/rolls"),
        (change("rolls", &|rolls| drop(rolls.remove(2))), "dropped", "/rolls"),
        (change("rolls", &|rolls| rolls.insert(2, rolls[1].clone())), "repeated", "/rolls/2"),
        (change("rolls", &|rolls| rolls.swap(1, 2)), "reordered", "/rolls/2"),
        (change("rolls", &|rolls| rolls.truncate(4)), "cut_off", "/rolls"),
        (change("rolls", &Vec::clear), "cut_off", "/rolls"),
        (change("rolls", &|rolls| rolls.push(other["rolls"][0].clone())), "foreign", "/rolls/5"),
        (change("rolls", &|rolls| rolls.push(Value::Null)), "foreign", "/rolls/5"),
        (change("notes", &|notes| notes[0]["kind"] = "confirm".into()), "edited", "/notes/0"),
        (change("notes", &|notes| drop(notes.remove(0))), "dropped", "/notes"),
        (change("notes", &Vec::clear), "cut_off", "/notes"),
        (with(log.clone(), json!({"head": other["head"]})), "foreign", "/rolls/0"),
        (with(log.clone(), json!({"head": head.replacen(".eyJ", ".eyK", 1)})), "bad_signature", "/head"),
        (with(log.clone(), json!({"head": log["rolls"][1]["receipt"]})), "bad_signature", "/head"),
    ]
}

#[test]
fn a_log_that_was_tampered_with_is_refused_online_and_offline() {
    let server = Server::start();
    let (log, keys) = (varied(&server).log(&server), jwks(&server));
    let verdicts = server.post("/v1/verify", &log).ok();
    let (plain, signed) = (json!({"proves": ["replay", "match"]}), json!({"proves": ["replay", "receipt", "match"]}));
    assert_holds(&verdicts, json!({"valid": true, "results": [plain, signed, plain, signed, plain]}));
    assert_eq!(serde_json::from_str::<Value>(&offline(&log, &keys, &["--json"]).ok()).unwrap(), verdicts);
    let report = offline(&log, &keys, &[]).ok();
    assert!(report.contains("it had 5 rolls and 3 notes. The match was closed.\n"), "{report}");
    assert_eq!(
        verdicts["log"]["review"],
        json!({"real_dice": [3], "failed": [], "rules_changed": [], "changed_units": [], "unenrolled_units": [], "edits": [], "rulings": [], "disputes": [1], "voids": [2]})
    );
    assert!(report.contains("Turns with real dice: 3\nNotes that dispute: 1\nNotes that void: 2\n"), "{report}");
    offline(&log, &keys, &["--commitment", log["rolls"][0]["match"]["commitment"].as_str().unwrap()]).ok();
    assert!(offline(&log, &keys, &["--commitment", "c0ffee"]).failed().1.contains("commitment"));
    server.post("/v1/verify", &with(log.clone(), json!({"closed": true}))).refused("/closed", "as exported");

    for (forged, code, at) in forgeries(&server, &log) {
        let verdicts = server.post("/v1/verify", &forged).ok();
        assert_eq!(verdicts["valid"], false);
        assert_holds(&verdicts["log"]["problems"][0], json!({"code": code, "pointer": at}));
        let (report, _) = offline(&forged, &keys, &[]).failed();
        assert!(report.starts_with(&format!("{at}: {code}: ")), "{report}");
    }
    server.post("/v1/verify", &with(log.clone(), json!({"head": null}))).refused("/head", "as exported");
    assert!(offline(&log, &jwks(&Server::start()), &[]).failed().0.starts_with("/head: unknown_key"));
    assert!(offline(&log["rolls"], &keys, &[]).failed().0.starts_with("/records/0/match: unanchored"));
}

#[test]
fn a_turn_counts_only_where_the_service_vouches_for_it() {
    let (server, stranger) = (Server::start(), Server::start());
    let log = varied(&server).log(&server);
    let record = &log["rolls"][0];
    let made_up = Game::open(&stranger).roll(&stranger, 1, json!({})).ok();
    let cases = [
        (forgeries(&server, &log).swap_remove(0).0["rolls"][0].take(), "mismatch", "/match"),
        (made_up, "unanchored", "/match"),
        (with(record.clone(), json!({"match": null})), "mismatch", "/match"),
        (with(record.clone(), json!({"match": {"nonce": "other"}})), "mismatch", "/seed"),
        (with(record.clone(), json!({"match": {"turn": 2}})), "mismatch", "/match/link"),
        (with(record.clone(), json!({"source": "seed"})), "mismatch", "/source"),
    ];
    for (forged, code, at) in cases {
        let refused = json!({"proves": ["replay"], "problems": [{"code": code, "pointer": at}]});
        assert_holds(&server.verify(&[forged])["results"][0], refused);
    }
    assert!(offline(&log["rolls"][1], &jwks(&server), &[]).ok().contains("match holds for 1"));
}

#[test]
fn a_good_link_does_not_vouch_for_the_records_after_it() {
    let server = Server::start();
    let log = varied(&server).log(&server);
    let [first, second] = [0, 1].map(|turn| log["rolls"][turn].clone());
    assert_eq!(server.verify(&[second.clone(), first.clone(), second.clone(), second.clone()])["valid"], true);
    let other = "0".repeat(64);
    for forged in [json!({"link": other}), json!({"commitment": other}), json!({"turn": 1}), json!({"turn": 3})] {
        let verdict = server.verify(&[first.clone(), with(second.clone(), json!({"match": forged}))]);
        assert!(
            items(&verdict["results"][1]["problems"]).iter().any(|why| why["pointer"] == "/match/link"),
            "{verdict}"
        );
    }
}

#[test]
fn an_empty_log_is_whole() {
    let server = Server::start();
    let report = offline(Game::open(&server).log(&server), &jwks(&server), &[]).ok();
    assert!(report.contains("still open") && report.contains("The log is whole."), "{report}");
}

/// Whether examples/verify_match.py accepts it.
pub fn python_accepts(evidence: &Value, jwks: &Value) -> bool {
    let folder = Folder::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/verify_match.py");
    let files = [folder.save("evidence", evidence), folder.save("jwks", jwks)];
    let output = Command::new("python3").arg(script).args(files).output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stderr).contains("Traceback"), "{output:?}");
    output.status.success()
}

#[test]
#[ignore = "needs the packages of examples/requirements.txt"]
fn the_python_verifier_accepts_a_real_match_and_refuses_each_forgery() {
    let server = Server::start();
    let (log, keys) = (varied(&server).log(&server), jwks(&server));
    assert!(python_accepts(&log, &keys));
    for (forged, code, at) in forgeries(&server, &log) {
        assert!(!python_accepts(&forged, &keys), "{code} at {at}");
    }
    let failed = Game::open(&server);
    assert_eq!(failed.roll(&server, 1, overflowing()).json["next_turn"], 2);
    assert!(python_accepts(&failed.log(&server), &keys));

    let signed = json!({"include": ["receipt"]});
    let requests: Vec<Value> =
        server.catalogue().iter().map(|offer| offer.item(&offer.described["example"], signed.clone())).collect();
    let records = json!(server.batch(&requests, 256));
    assert!(python_accepts(&records, &keys));
    assert!(!python_accepts(&with(items(&records)[0].clone(), json!({"outcome": {"hits": 99}})), &keys));
}
