//! Receipts, logs and matches from Redis that every later build must open and verify. Never make them anew.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::logs::python_accepts;
use super::{Game, jwks, offline};
use crate::support::redis::Redis;
use crate::support::{Server, assert_holds, file, items};

const JWKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/trust/jwks.json");

fn stored(name: &str) -> Value {
    serde_json::from_str(&file(&format!("tests/stored/trust/{name}.json"))).unwrap()
}

fn restore(redis: &Redis, kept: &Value) -> (Game, Server) {
    let game = Game { id: kept["opened"]["id"].as_str().unwrap().into(), opened: kept["opened"].clone() };
    let fields: BTreeMap<String, String> = serde_json::from_value(kept["fields"].clone()).unwrap();
    let () = redis.run("HSET", (kept["key"].as_str(), fields));
    (game, Server::with(&[("UMPIRE_REDIS_URL", &redis.url()), ("UMPIRE_VERIFY_KEYS_FILE", JWKS)]))
}

/// A corrected rule may cost a record its replay, but never its validity.
fn assert_proves(verdicts: &Value, records: &Value) {
    assert_eq!(items(&verdicts["results"]).len(), items(records).len());
    for (verdict, record) in items(&verdicts["results"]).iter().zip(items(records)) {
        let changed = verdict["rules_changed"] == true && verdict["proves"][0] != "replay";
        let levels =
            [("replay", !changed), ("receipt", record["receipt"].is_string()), ("match", record["match"].is_object())];
        let expected: Value = levels.iter().filter(|(_, holds)| *holds).map(|(level, _)| *level).collect();
        assert!(verdict["proves"] == expected && verdict["valid"] == true, "{verdict}");
    }
}

#[test]
fn the_stored_receipts_and_log_verify() {
    let (server, receipts, log) =
        (Server::with(&[("UMPIRE_VERIFY_KEYS_FILE", JWKS)]), stored("receipts"), stored("log"));
    assert_proves(&server.verify(items(&receipts)), &receipts);
    let verdicts = server.post("/v1/verify", &log).ok();
    assert_proves(&verdicts, &log["rolls"]);
    assert_eq!((&verdicts["log"]["valid"], items(&log["rolls"]).len()), (&json!(true), 5));
}

#[test]
#[ignore = "needs the packages of examples/requirements.txt"]
fn the_python_verifier_accepts_the_stored_receipts_and_log() {
    assert!(["receipts", "log"].iter().all(|name| python_accepts(&stored(name), &stored("jwks"))));
}

#[test]
#[ignore = "needs redis-server"]
fn the_stored_match_opens_whole_and_plays_on() {
    let (redis, kept, log) = (Redis::start(), stored("redis"), stored("log"));
    let (game, server) = restore(&redis, &kept);
    assert_eq!(jwks(&server)["keys"][1], stored("jwks")["keys"][0]);
    assert_eq!(game.standing(&server).ok()["luck"], kept["standing"]["luck"]);
    let exported = game.log(&server);
    assert_eq!([&exported["rolls"], &exported["notes"]], [&log["rolls"], &log["notes"]]);

    game.note(&server, "South", json!({"kind": "confirm"})).ok();
    game.roll(&server, 6, json!({})).ok();
    let format =
        || redis.run::<String>("HGET", (kept["key"].as_str(), "opening")).parse::<Value>().unwrap()["format"].take();
    assert_eq!(format(), 1);
    // A build that knows only the first format would lose the units, so it must refuse the match from here on.
    game.post(&server, "units", "South", json!({"units": {"levy": "3 stands W1 R2 D1"}})).ok();
    game.roll(&server, 7, json!({"input": {"defender": "@levy"}})).ok();
    assert_eq!(format(), 2);
    assert_eq!(server.post("/v1/verify", &game.log(&server)).ok()["log"]["valid"], true);
}

#[test]
#[ignore = "needs redis-server and the packages of examples/requirements.txt"]
fn the_stored_match_with_units_and_a_referee_opens_whole_and_plays_on() {
    let (redis, kept) = (Redis::start(), stored("refereed"));
    offline(&kept["log"], &kept["jwks"], &[]).ok();
    assert!(python_accepts(&kept["log"], &kept["jwks"]));
    let (game, server) = restore(&redis, &kept);
    let exported = game.log(&server);
    assert_eq!([&exported["rolls"], &exported["notes"]], [&kept["log"]["rolls"], &kept["log"]["notes"]]);
    assert_holds(&game.standing(&server).ok(), kept["standing"].clone());
    assert_holds(&game.units(&server), kept["units"].clone());

    game.roll(&server, 3, json!({"input": {"attacker": "@raiders", "defender": "@spears"}})).ok();
    game.note(&server, "North", json!({"kind": "close"})).ok();
    game.note(&server, "referee", json!({"kind": "result"})).ok();
    assert_eq!(server.post("/v1/verify", &game.log(&server)).ok()["log"]["head"]["closed"], true);
}
