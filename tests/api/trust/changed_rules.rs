//! What becomes of records and matches when the rules change.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::logs::python_accepts;
use super::{Game, jwks, offline};
use crate::support::redis::Redis;
use crate::support::{Folder, Server, assert_holds, eventually, extending, with};

/// A volley of two dice that re-rolls its misses.
const SCRIPT: &str = r#"
id = "club"
title = "A club's game"
version = 1
parameters.to_hit = 4
[[resolution]]
name = "fire"
summary = "Fire"
outcome.hits = { type = "whole", default = 0 }
[[resolution.step]]
name = "volley"
label = "Voley"
roll = "2d6"
each_at_least = "to_hit"
reroll = "face < 3"
[[resolution.step]]
name = "count"
set.hits = "volley.successes"
[[resolution.example]]
outcome = {}
"#;

struct Club {
    folder: Folder,
    server: Server,
}

impl Club {
    fn serve(text: &str) -> Self {
        let folder = Folder::new();
        folder.write("club", text);
        Self { server: Server::with(&[("UMPIRE_RULESETS", folder.path()), ("UMPIRE_RULESET_TTL", "1")]), folder }
    }

    fn fire(&self, more: Value) -> Value {
        self.server.ask("club/fire", with(json!({"input": {}, "dice": [1, 4, 6]}), more)).ok()
    }

    fn edit(&self, text: &str) {
        let before = self.fire(json!({}));
        self.folder.write("club", text);
        eventually("the edit is live", || self.fire(json!({})) != before);
    }

    fn verdict(&self, record: &Value) -> Value {
        self.server.verify(std::slice::from_ref(record))["results"][0].take()
    }
}

#[test]
fn rewording_a_script_leaves_its_records_valid_and_its_facts_checked() {
    let club = Club::serve(SCRIPT);
    let record = club.fire(json!({}));
    club.edit(&SCRIPT.replace("label = \"Voley\"", "label = \"Volley\"\nsay = \"The smoke clears\""));
    let now = club.fire(json!({}));
    assert_eq!(now["ruleset"], record["ruleset"]);
    assert_ne!(now["trail"][0]["dice"][2]["because"], record["trail"][0]["dice"][2]["because"]);
    assert!(now["trail"][2].is_object() && record["trail"][2].is_null());
    assert_eq!(club.verdict(&record), json!({"valid": true, "proves": ["replay"], "problems": []}));

    for (at, value) in
        [("/trail/0/dice/2/result", json!("fail")), ("/trail/0/side", json!("other")), ("/outcome/hits", json!(1))]
    {
        let mut forged = record.clone();
        *forged.pointer_mut(at).unwrap() = value;
        assert_holds(
            &club.verdict(&forged),
            json!({"valid": false, "problems": [{"code": "mismatch", "pointer": at}]}),
        );
    }
}

#[test]
fn a_record_replays_under_later_rules_that_only_add_to_it() {
    let club = Club::serve(SCRIPT);
    let record = club.fire(json!({"include": ["luck"]}));
    let added = "outcome.misses = { type = \"whole\" }\noutcome.hits";
    let later = SCRIPT.replace("version = 1", "version = 2").replace("outcome.hits", added);
    club.edit(&later.replace("set.hits", "set.misses = \"volley.failures\"\nset.hits"));
    assert_eq!(club.fire(json!({}))["outcome"]["misses"], 0);
    assert_eq!(
        club.verdict(&record),
        json!({"valid": true, "proves": ["replay"], "problems": [], "rules_changed": true})
    );
    for forgery in [json!({"outcome": {"hits": 1}}), json!({"outcome": {"glory": 1}}), json!({"trail": []})] {
        let verdict = club.verdict(&with(record.clone(), forgery));
        assert_holds(&verdict, json!({"valid": false, "proves": [], "problems": [{"code": "ruleset_changed"}]}));
    }
}

#[test]
fn where_later_rules_give_other_facts_a_record_is_valid_only_if_something_vouches_for_it() {
    let club = Club::serve(SCRIPT);
    let game = Game::with(&club.server, json!({"ruleset": "club"}));
    let turn = club.fire(json!({"match": game.request(1, json!({}))["match"]}));
    let (plain, signed) = (club.fire(json!({})), club.fire(json!({"include": ["receipt"]})));
    club.edit(&SCRIPT.replace("to_hit = 4", "to_hit = 5"));

    let vouched = |by: &str| json!({"valid": true, "proves": [by], "problems": [], "rules_changed": true});
    assert_eq!(club.verdict(&signed), vouched("receipt"));
    assert_eq!(club.verdict(&signed["receipt"]), vouched("receipt"));
    assert_eq!(club.verdict(&turn), vouched("match"));
    let log = game.log(&club.server);
    assert_holds(&club.server.post("/v1/verify", &log).ok(), json!({"valid": true, "results": [vouched("match")]}));
    let report = offline(log, &jwks(&club.server), &["--rulesets", club.folder.path()]).ok();
    assert!(report.contains("The rules have changed since 1 record."), "{report}");

    let changed = json!({"code": "ruleset_changed", "pointer": "/ruleset/digest"});
    assert_holds(&club.verdict(&plain), json!({"valid": false, "proves": [], "problems": [changed]}));
    for record in [signed, turn] {
        let verdict = club.verdict(&with(record, json!({"outcome": {"hits": 0}})));
        assert_holds(&verdict, json!({"valid": false, "proves": [], "problems": [changed, {"code": "mismatch"}]}));
    }
}

#[test]
fn a_match_stays_valid_when_its_rulesets_title_or_version_is_edited() {
    let club = Club::serve(SCRIPT);
    let game = Game::with(&club.server, json!({"ruleset": "club"}));
    let turn = |number| club.fire(json!({"match": game.request(number, json!({}))["match"], "dice": null}));
    turn(1);
    club.edit(&SCRIPT.replace("A club's game", "The club's game").replace("version = 1", "version = 2"));
    assert_eq!(turn(2)["ruleset"], game.opened["ruleset"]);
    let whole = json!({"valid": true, "proves": ["replay", "match"]});
    let expected = json!({"valid": true, "results": [whole, whole], "log": {"review": {"rules_changed": []}}});
    assert_holds(&club.server.post("/v1/verify", &game.log(&club.server)).ok(), expected);
}

fn digest(value: &Value) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(serde_json_canonicalizer::to_vec(value).unwrap())))
}

/// Rewrites a stored match of one turn as an earlier build would have left it: under another digest, without an input
/// field that has been added since, and with a result that today's rules do not give.
fn backdate(redis: &Redis, game: &Game) {
    let key = format!("umpire:match:{}", game.id);
    let read = |field| serde_json::from_str::<Value>(&redis.run::<String>("HGET", (&key, field))).unwrap();
    let ruleset = json!({"version": "0", "digest": digest(&game.opened["ruleset"])});
    let opening = with(read("opening"), json!({"terms": {"ruleset": ruleset}}));
    let start = digest(&opening["terms"]);
    let earlier =
        json!({"ruleset": ruleset, "match": {"previous": start}, "input": {"facing": null}, "outcome": {"hits": 9}});
    let roll = with(read("roll:1"), earlier);
    let state = with(read("state"), json!({"rolls": {"digest": digest(&roll)}, "notes": {"digest": start}}));
    let (opening, state, end, roll) = (opening.to_string(), state.to_string(), digest(&roll), roll.to_string());
    let fields = [("opening", opening), ("state", state), ("roll:1", roll), ("digest:0", start), ("digest:1", end)];
    let () = redis.run("HSET", (&key, &fields));
}

#[test]
#[ignore = "needs redis-server, and the packages of examples/requirements.txt"]
fn an_open_match_plays_on_after_an_upgrade_and_its_log_shows_from_which_turn() {
    let (redis, folder) = (Redis::start(), Folder::new());
    folder.write("club", &extending("club", "conquest-1", "double_hits_from = 3"));
    let server = Server::with(&[("UMPIRE_REDIS_URL", &redis.url()), ("UMPIRE_RULESETS", folder.path())]);
    for ruleset in ["conquest-1", "club"] {
        let game = Game::with(&server, json!({"ruleset": ruleset}));
        let roll = |turn| server.ask(&format!("{ruleset}/clash"), game.request(turn, json!({}))).ok();
        roll(1);
        backdate(&redis, &game);
        assert_eq!(roll(1)["outcome"]["hits"], 9, "a retry gets the first answer");
        assert_eq!([&roll(2)["ruleset"], &roll(3)["ruleset"]], [&game.opened["ruleset"]; 2]);

        let log = game.log(&server);
        let (old, new) = (json!({"proves": ["match"], "rules_changed": true}), json!({"proves": ["replay", "match"]}));
        let expected = json!({"valid": true, "results": [old, new, new], "log": {"review": {"rules_changed": [2]}}});
        assert_holds(&server.post("/v1/verify", &log).ok(), expected);
        assert!(python_accepts(&log, &jwks(&server)));
        let report = offline(log, &jwks(&server), &["--rulesets", folder.path()]).ok();
        assert!(report.contains("Turns from which the rules changed: 2\n"), "{report}");
    }
}

#[test]
#[ignore = "needs redis-server"]
fn a_match_whose_own_files_no_longer_load_says_so() {
    let (redis, folder) = (Redis::start(), Folder::new());
    folder.extend("club", "conquest-1", "double_hits_from = 3");
    let server = Server::with(&[("UMPIRE_REDIS_URL", &redis.url()), ("UMPIRE_RULESETS", folder.path())]);
    let game = Game::with(&server, json!({"ruleset": "club"}));
    let roll = |turn| server.ask("club/clash", game.request(turn, json!({})));
    roll(1).ok();
    backdate(&redis, &game);
    let () = redis.run("HSET", (format!("umpire:match:{}", game.id), "documents", r#"{"club": "no TOML"}"#));
    assert!(roll(2).problem(409, "ruleset_changed")["detail"].as_str().unwrap().contains("Open a new match"));
}
