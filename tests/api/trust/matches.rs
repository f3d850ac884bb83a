//! Turns, notes and caps.

use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::stores::{Store, in_both_stores};
use super::{Game, jwks, offline, overflowing};
use crate::support::checks::number;
use crate::support::{CLASH, Folder, assert_holds, eventually, items, notices, with};

in_both_stores!(
    a_turns_dice_come_from_the_chain_and_its_nonce,
    turns_come_in_order_and_once,
    bad_input_spends_no_turn,
    a_failure_after_the_first_die_spends_the_turn,
    real_dice_are_logged,
    luck_goes_to_the_player_of_each_side,
    notes_stand_beside_the_rolls,
    a_batch_takes_turns_in_order,
    an_edit_of_its_ruleset_does_not_touch_a_match,
    a_match_expires_after_its_last_roll,
    the_caps_hold,
    a_match_has_2000_turns,
    no_secret_is_shown,
);

fn bytes(hex: &Value) -> Vec<u8> {
    hex::decode(hex.as_str().unwrap()).unwrap()
}

fn a_turns_dice_come_from_the_chain_and_its_nonce(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::with(&server, json!({"ruleset": " Conquest-1", "house_rules": {"double_hits_from": 3}}));
    assert_eq!(notices(&game.opened, "in_memory").len(), usize::from(store.0.is_none()));
    let (mut before, mut records) = (bytes(&game.opened["commitment"]), Vec::new());
    for turn in 1..=3 {
        let record = game.roll(&server, turn, json!({})).ok();
        let stamp = json!({"id": game.id, "turn": turn, "player": "North", "commitment": game.opened["commitment"]});
        assert_holds(&record, json!({"source": "match", "match": stamp, "house_rules": {"double_hits_from": 3}}));
        let link = bytes(&record["match"]["link"]);
        assert_eq!(Sha256::digest(&link).to_vec(), before);
        assert_eq!(bytes(&record["seed"]), Sha256::digest([&link, format!("n{turn}").as_bytes()].concat()).to_vec());
        let plain = json!({"input": record["input"], "seed": record["seed"], "house_rules": record["house_rules"]});
        assert_eq!(server.ask(CLASH, plain).ok()["trail"], record["trail"]);
        before = link;
        records.push(record);
    }
    assert_eq!(game.log(&server)["rolls"], json!(records));
    assert_holds(&server.verify(&records[1..2]), json!({"valid": true, "results": [{"proves": ["replay", "match"]}]}));
    assert_ne!(Game::open(&server).opened["commitment"], game.opened["commitment"]);
}

fn turns_come_in_order_and_once(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let full = json!({"include": ["luck", "receipt"]});
    let first = game.roll(&server, 1, full.clone());
    let second = game.roll(&server, 2, json!({})).ok();
    assert_eq!(game.roll(&server, 1, full).text, first.text);
    let mut respelt = game.request(2, json!({"label": "again"}));
    respelt["input"] = second["input"].clone();
    assert_eq!(server.ask(CLASH, respelt).ok(), second);

    let others = [
        (0, json!({})),
        (4, json!({})),
        (2001, json!({})),
        (2, json!({"match": {"nonce": "other"}})),
        (2, json!({"match": {"token": game.token("South")}})),
        (2, json!({"input": {"attacker": {"attacks": 3}}})),
        (2, json!({"input": {"attacker": {"attacks": "many"}}})),
        (2, json!({"dice": second["dice"]})),
    ];
    for (turn, patch) in others {
        let problem = game.roll(&server, turn, patch).problem(409, "wrong_turn");
        assert!(problem["next_turn"] == 3 && problem["trail"].is_null(), "{problem}");
    }
    server.ask("conquest-1/trample", game.request(2, json!({}))).problem(409, "wrong_turn");
    assert_eq!(game.standing(&server).ok()["next_turn"], 3);
    let events = ["turn", "retry"].map(|event| server.metric("umpire_match_events_total", &[("event", event)]));
    assert_eq!((events, server.metric("umpire_resolutions_total", &[])), ([2.0, 2.0], 2.0));
}

fn bad_input_spends_no_turn(store: &Store) {
    let server = store.serve(&[]);
    let (game, other) = (Game::open(&server), Game::open(&server));
    let roll = |patch| game.roll(&server, 1, patch);
    roll(json!({"input": {"attacker": {"clash": 11}}})).refused("/input/attacker/clash", "0 to 10");
    roll(json!({"seed": "mine"})).refused("/seed", "Leave it out");
    roll(json!({"house_rules": {"double_hits_from": 3}})).refused("/house_rules", "fixed");
    roll(json!({"match": {"nonce": ""}})).refused("/match/nonce", "1 to 200");
    roll(json!({"match": {"opposing": "Sowth"}})).refused("/match/opposing", "`South`");
    roll(json!({"input": {"attacker": {"stands": 2, "attacks": 1000}}})).problem(422, "too_much_work");
    roll(json!({"match": {"token": other.token("North")}})).problem(403, "forbidden");
    for id in ["0".repeat(32), "index".into()] {
        roll(json!({"match": {"id": id}})).problem(404, "unknown_match");
        server.get(&format!("/v1/matches/{id}/rolls")).problem(404, "unknown_match");
    }
    server.ask("conquest-2025/clash", game.request(1, json!({}))).refused("/match/id", "`conquest-1`");
    server.ask("conquest-1/clash/odds", game.request(1, json!({}))).refused("/match", "for a roll");
    server.ask("conquest-1/clush", game.request(1, json!({}))).problem(404, "unknown_resolution");
    roll(json!({"match": {"id": game.id.to_uppercase(), "turn": "1"}, "house_rules": {}})).ok();

    let open = |patch| server.post("/v1/matches", &with(json!({"ruleset": "conquest-1", "players": ["A"]}), patch));
    open(json!({"players": []})).refused("/players", "1 to 32");
    open(json!({"players": ["Ann", " ann"]})).refused("/players/1", "a name of its own");
    open(json!({"players": ["Ann", " "]})).refused("/players/1", "blank");
    open(json!({"house_rules": {"double_hits": 3}})).refused("/house_rules/double_hits", "double_hits_from");
    open(json!({"ruleset": "charge-parts"})).refused("/ruleset", "nothing to roll");
    open(json!({"ruleset": "nope"})).problem(404, "unknown_ruleset");
}

fn a_failure_after_the_first_die_spends_the_turn(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let failure = game.roll(&server, 1, overflowing()).problem(422, "too_much_work");
    assert_eq!(failure["next_turn"], 2);
    assert_eq!(game.roll(&server, 1, overflowing()).json, failure);
    game.roll(&server, 1, json!({})).problem(409, "wrong_turn");
    game.roll(&server, 2, json!({})).ok();

    let log = game.log(&server);
    assert_holds(&log["rolls"][0], json!({"source": "match", "error": {"code": "too_much_work"}, "dice": null}));
    let both = json!({"proves": ["replay", "match"]});
    assert_holds(
        &server.post("/v1/verify", &log).ok(),
        json!({"valid": true, "results": [both, both], "log": {"review": {"failed": [1]}}}),
    );
    // A roll that did not fail cannot be passed off as one that did.
    let hidden = json!({"dice": null, "trail": null, "outcome": null, "error": log["rolls"][0]["error"]});
    let verdict = &server.verify(&[with(log["rolls"][1].clone(), hidden)])["results"][0];
    assert_holds(verdict, json!({"proves": [], "problems": [{"pointer": "/error"}, {"pointer": "/match"}]}));
}

fn real_dice_are_logged(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let needed = game.roll(&server, 1, json!({"dice": [1, 6]})).problem(422, "more_dice_needed");
    assert_holds(&needed, json!({"needed": {"count": 1}, "next_turn": null}));
    game.roll(&server, 1, json!({"dice": [1, 6, 7]})).refused("/dice/2", "d6");
    let record = game.roll(&server, 1, json!({"dice": [1, 6, 5]})).ok();
    assert_holds(&record, json!({"source": "supplied", "seed": null, "dice": [1, 6, 5], "match": {"turn": 1}}));
    assert_eq!(game.roll(&server, 1, json!({"dice": [1, 6, 5]})).ok(), record);
    game.roll(&server, 1, json!({"dice": [1, 6, 1]})).problem(409, "wrong_turn");
    game.roll(&server, 1, json!({})).problem(409, "wrong_turn");
    assert_eq!(server.post("/v1/verify", &game.log(&server)).ok()["valid"], true);

    let strict = Game::with(&server, json!({"real_dice": false}));
    strict.roll(&server, 1, json!({"dice": [1, 6, 5]})).refused("/dice", "no real dice");
    strict.roll(&server, 1, json!({})).ok();
}

fn luck_goes_to_the_player_of_each_side(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    // Each time two strikes hit on 3 or less, and two saves on 2 or less fail.
    let (dice, south) = (json!([1, 2, 5, 6]), game.token("South"));
    let tickets = [json!({}), json!({"token": south, "acting": "north"}), json!({"token": south, "opposing": "South"})];
    for (turn, ticket) in (1..).zip(tickets) {
        let record = game.roll(&server, turn, json!({"dice": dice, "match": ticket})).ok();
        assert_eq!(record["match"]["sides"], json!({"attacker": "North", "defender": "South"}));
    }
    let luck = &game.standing(&server).ok()["luck"];
    assert_holds(luck, json!({"North": {"dice": 6, "real_dice": 6, "successes": 6}, "South": {"successes": 0}}));
    for (player, z) in [("North", 3.0 / 1.5_f64.sqrt()), ("South", -2.0 / (4.0_f64 / 3.0).sqrt())] {
        assert!((number(&luck[player]["z"]) - z).abs() < 1e-9, "{luck}");
    }
    game.roll(&server, 4, json!({})).ok();
    assert_holds(&game.standing(&server).ok()["luck"]["North"], json!({"dice": 8, "real_dice": 6}));

    let three = Game::with(&server, json!({"players": ["North", "South", "East"]}));
    let sides = |turn, ticket| three.roll(&server, turn, json!({"dice": dice, "match": ticket})).ok()["match"].take();
    assert_eq!(sides(1, json!({}))["sides"], json!({"attacker": "North"}));
    assert_eq!(sides(2, json!({"opposing": "East"}))["sides"], json!({"attacker": "North", "defender": "East"}));
}

fn notes_stand_beside_the_rolls(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let record = game.roll(&server, 1, json!({})).ok();
    game.note(&server, "South", json!({"kind": "void", "turn": 2})).refused("/turn", "1 turn");
    game.note(&server, "South", json!({"kind": "erase"})).refused("/kind", "dispute");
    game.note(&server, "South", json!({"kind": "close", "token": "guess"})).problem(403, "forbidden");
    let void = json!({"kind": "Void", "turn": 1, "text": "Out of <b>range</b>"});
    let first = game.note(&server, "South", void.clone()).ok();
    assert_holds(&first, json!({"number": 1, "player": "South", "kind": "void", "turn": 1, "after_turn": 1}));
    game.roll(&server, 2, json!({})).ok();
    assert_eq!(game.note(&server, "South", void).ok(), first);

    let close = game.note(&server, "North", json!({"kind": "close"})).ok();
    game.roll(&server, 3, json!({})).problem(409, "match_over");
    assert_eq!(game.roll(&server, 1, json!({})).ok(), record);
    let late = game.note(&server, "South", json!({"kind": "dispute"})).ok();
    assert_holds(&game.standing(&server).ok(), json!({"closed": true, "next_turn": 3}));
    let log = game.log(&server);
    assert_eq!((&log["rolls"][0], &log["notes"]), (&record, &json!([first, close, late])));
    let head = json!({"rolls": 2, "notes": 3, "closed": true, "match": {"players": ["North", "South"]}});
    assert_holds(&server.post("/v1/verify", &log).ok(), json!({"valid": true, "log": {"head": head}}));
}

fn item(game: &Game, turn: u32) -> Value {
    game.request(turn, json!({"ruleset": "conquest-1", "resolution": "clash"}))
}

fn a_batch_takes_turns_in_order(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let results = server.batch(&[1, 3, 2, 1].map(|turn| item(&game, turn)), 4);
    assert_holds(&results[1], json!({"error": {"code": "wrong_turn", "next_turn": 2}}));
    assert_eq!((&results[3], &game.log(&server)["rolls"]), (&results[0], &json!([results[0], results[2]])));

    // Rolls before it must not be able to leave a turn so few dice that only some results fit.
    let large = json!({"match": null, "input": {"attacker": {"clash": 0, "attacks": 1000}}});
    let mut requests = vec![with(item(&game, 3), large); 85];
    requests.push(item(&game, 3));
    assert_holds(&server.batch(&requests, 256)[85], json!({"error": {"code": "too_much_work", "next_turn": null}}));
    game.roll(&server, 3, json!({"match": {"nonce": "fresh"}})).ok();
}

fn an_edit_of_its_ruleset_does_not_touch_a_match(store: &Store) {
    let (folder, then) = (Folder::new(), Folder::new());
    [&folder, &then].iter().for_each(|folder| folder.extend("club", "conquest-1", "double_hits_from = 3"));
    let server = store.serve(&[("UMPIRE_RULESETS", folder.path()), ("UMPIRE_RULESET_TTL", "1")]);
    let game = Game::with(&server, json!({"ruleset": "club"}));
    let roll = |turn| server.ask("club/clash", game.request(turn, json!({}))).ok();
    folder.extend("club", "conquest-1", "double_hits_from = 4");
    eventually("the edit is live", || {
        server.get("/v1/rulesets/club").ok()["digest"] != game.opened["ruleset"]["digest"]
    });
    let record = roll(1);
    assert_eq!(record["ruleset"], game.opened["ruleset"]);
    assert_holds(&server.verify(&[record])["results"][0], json!({"valid": true, "rules_changed": true}));

    folder.remove("club");
    eventually("it is gone", || server.get("/v1/rulesets/club").status == 404);
    assert_eq!(roll(2)["ruleset"], game.opened["ruleset"]);
    let vouched = json!({"valid": true, "proves": ["match"], "rules_changed": true});
    assert_holds(&server.post("/v1/verify", &game.log(&server)).ok(), json!({"results": [vouched, vouched]}));
    assert!(offline(game.log(&server), &jwks(&server), &[]).failed().0.contains("--rulesets"));
    offline(game.log(&server), &jwks(&server), &["--rulesets", then.path()]).ok();
}

fn a_match_expires_after_its_last_roll(store: &Store) {
    let server = store.serve(&[("UMPIRE_MATCH_TTL", "4"), ("UMPIRE_MAX_MATCHES", "2")]);
    let (played, idle) = (Game::open(&server), Game::open(&server));
    let mut last = Value::Null;
    eventually("the idle match expires", || {
        last = played.roll(&server, last["match"]["turn"].as_u64().unwrap_or(0) as u32 + 1, json!({})).ok();
        std::thread::sleep(Duration::from_millis(200));
        idle.standing(&server).status == 404
    });
    assert!(played.standing(&server).ok()["expires_at"].as_str() > played.opened["expires_at"].as_str());
    eventually("the other expires", || played.standing(&server).status == 404);
    played.roll(&server, 1, json!({})).problem(404, "unknown_match");
    assert_holds(
        &server.verify(&[last])["results"][0],
        json!({"proves": ["replay"], "problems": [{"code": "unanchored"}]}),
    );
    // Expired matches leave room for new ones.
    Game::open(&server);
}

fn the_caps_hold(store: &Store) {
    let server = store.serve(&[("UMPIRE_MAX_MATCHES", "1"), ("UMPIRE_MAX_MATCH_KIB", "1")]);
    let game = Game::open(&server);
    let refused = server.post("/v1/matches", &json!({"ruleset": "conquest-1", "players": ["Ann"]}));
    assert_eq!(refused.header("retry-after"), "2");
    refused.problem(503, "unavailable");
    // The roll that passes the cap stands, however large.
    assert!(game.roll(&server, 1, json!({})).text.len() > 1024);
    game.roll(&server, 2, json!({})).problem(409, "match_over");

    let server = store.serve(&[]);
    let game = Game::open(&server);
    let note = |player, number: u32| game.note(&server, player, json!({"kind": "dispute", "text": number}));
    (0..2100).for_each(|number| drop(note("North", number).ok()));
    note("North", 2100).problem(409, "match_over");
    assert_eq!(note("South", 0).ok()["number"], 2101);
}

fn a_match_has_2000_turns(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let records = server.batch(&(1..=2000).map(|turn| item(&game, turn)).collect::<Vec<_>>(), 250);
    game.roll(&server, 2001, json!({})).problem(409, "match_over");
    let log = game.log(&server);
    assert!(items(&log["rolls"]) == records);
    let report = offline(&log, &jwks(&server), &[]).ok();
    assert!(report.ends_with("2000 records: replay holds for 2000, receipt holds for 0, match holds for 2000.\n"));
}

fn no_secret_is_shown(store: &Store) {
    let server = store.serve(&[("UMPIRE_LOG", "trace")]);
    let game = Game::open(&server);
    let mut shown = [2, 1].map(|turn| game.roll(&server, turn, json!({"include": ["receipt"]})).text).concat();
    shown += &game.note(&server, "South", json!({"kind": "confirm"})).text;
    shown += &(game.standing(&server).text + &game.log(&server).to_string() + &server.get("/metrics").text);
    eventually("the log is written", || server.log().iter().any(|line| line["route"] == "/metrics"));
    let logged = json!(server.log()).to_string();
    let next_link = game.roll(&server, 2, json!({})).ok()["match"]["link"].take();
    let stored = store.0.as_ref().map(|redis| redis.run::<Vec<String>>("HVALS", format!("umpire:match:{}", game.id)));
    let stored = stored.unwrap_or_default().concat();
    for token in ["North", "South"].map(|player| game.token(player)) {
        assert!([&shown, &logged, &stored].iter().all(|text| !text.contains(token)));
    }
    assert!(!(shown + &logged).contains(next_link.as_str().unwrap()) && !logged.contains(&game.id));
}
