//! What a match may be opened with: a label, an idempotency key and a referee.

use serde_json::{Value, json};

use super::stores::{Store, in_both_stores};
use super::{Game, jwks, offline};
use crate::support::{Server, assert_holds, eventually, notices, with};

in_both_stores!(
    the_same_key_and_body_give_the_same_match,
    a_guessed_key_gives_a_stranger_no_tokens,
    a_referee_rules_and_closes_and_one_player_cannot,
    all_the_players_close_a_refereed_match,
);

const KEY: &str = "7c9e6679-7425-40de-944b-e07fc1f90ae7";

fn request() -> Value {
    json!({"ruleset": "conquest-1", "players": ["North", "South"], "referee": true, "label": "Table 4", "meta": {"round": 1}})
}

fn open(server: &Server, headers: &[(&str, &str)]) -> Value {
    server.send("POST", "/v1/matches", headers, request().to_string().as_bytes()).ok()
}

fn the_same_key_and_body_give_the_same_match(store: &Store) {
    let server = store.serve(&[]);
    let all: Vec<Value> = std::thread::scope(|scope| {
        let racers: Vec<_> = (0..8).map(|_| scope.spawn(|| open(&server, &[("Idempotency-Key", KEY)]))).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    let first = &all[0];
    assert!(all.iter().all(|opened| opened == first) && first["referee_token"] != first["tokens"]["South"]);
    assert_eq!(open(&server, &[("idempotency-key", &format!("\"{KEY}\""))]), *first);
    assert!(
        [open(&server, &[]), open(&server, &[("idempotency-key", "another")])]
            .iter()
            .all(|other| other["id"] != first["id"])
    );
    let other = with(request(), json!({"label": "Table 5"})).to_string();
    server.send("POST", "/v1/matches", &[("idempotency-key", KEY)], other.as_bytes()).refused("", "another body");

    let game = Game { id: first["id"].as_str().unwrap().into(), opened: first.clone() };
    game.roll(&server, 1, json!({})).ok();
    let verdicts = server.post("/v1/verify", &game.log(&server)).ok();
    assert_holds(
        &verdicts,
        json!({"valid": true, "log": {"head": {"match": {"label": "Table 4", "meta": {"round": 1}}}}}),
    );
    server.post("/v1/matches", &with(request(), json!({"meta": {"a": "x".repeat(5000)}}))).refused("/meta", "4 KiB");

    let brief = store.serve(&[("UMPIRE_MATCH_TTL", "1")]);
    let short_lived = open(&brief, &[("idempotency-key", "brief")]);
    eventually("the key is free again", || open(&brief, &[("idempotency-key", "brief")])["id"] != short_lived["id"]);
}

fn a_guessed_key_gives_a_stranger_no_tokens(store: &Store) {
    let server = store.serve(&[("UMPIRE_TRUSTED_PROXIES", "127.0.0.1")]);
    let from = |address, key| open(&server, &[("x-forwarded-for", address), ("idempotency-key", key)]);
    let (own, guessed) = (from("192.0.2.1", "table-4"), from("192.0.2.1", "table-4"));
    assert_eq!((&guessed["id"], &guessed["tokens"], &guessed["referee_token"]), (&own["id"], &json!({}), &Value::Null));
    assert_eq!(notices(&guessed, "tokens_withheld").len(), 1);
    assert_ne!(from("192.0.2.1", KEY)["id"], from("192.0.2.2", KEY)["id"]);

    let server = store.serve(&[("UMPIRE_API_KEYS", "the-organisers-key,a-strangers-own-key")]);
    let by = |key| open(&server, &[("authorization", key), ("idempotency-key", "table-4")]);
    let own = by("Bearer the-organisers-key");
    assert!(by("Bearer the-organisers-key") == own && by("Bearer a-strangers-own-key")["id"] != own["id"]);
}

fn a_referee_rules_and_closes_and_one_player_cannot(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::with(&server, json!({"referee": true}));
    let note = |speaker, note| game.note(&server, speaker, note);
    game.roll(&server, 1, json!({"match": {"token": game.token("referee")}})).problem(403, "forbidden");
    note("South", json!({"kind": "close"})).ok();
    game.roll(&server, 1, json!({})).ok();
    assert_holds(&game.standing(&server).ok(), json!({"referee": true, "closed": false, "closing": ["South"]}));

    note("South", json!({"kind": "dispute", "turn": 1})).ok();
    for kind in ["ruling", "result"] {
        note("South", json!({"kind": kind})).problem(403, "forbidden");
    }
    note("South", json!({"kind": "enrol"})).refused("/kind", "/units");
    note("referee", json!({"kind": "ruling", "winner": "North"})).refused("/winner", "Only a `result`");
    note("referee", json!({"kind": "result", "winner": "Nort"})).refused("/winner", "Did you mean `North`?");
    assert_eq!(note("referee", json!({"kind": "ruling", "turn": 1, "text": "It stands"})).ok()["player"], "referee");
    note("referee", json!({"kind": "close"})).ok();
    assert_eq!(note("referee", json!({"kind": "result", "winner": " north"})).ok()["winner"], "North");
    game.roll(&server, 2, json!({})).problem(409, "match_over");
    let report = offline(game.log(&server), &jwks(&server), &[]).ok();
    assert!(report.contains("The match was closed.\nNotes that dispute: 2\nThe referee's rulings: 3\n"), "{report}");

    let plain = Game::open(&server);
    plain.note(&server, "North", json!({"kind": "ruling"})).problem(403, "forbidden");
    assert!(plain.opened.get("referee_token").is_none());
    server.post("/v1/matches", &with(request(), json!({"players": ["Referee"]}))).refused("/players/0", "another");
}

fn all_the_players_close_a_refereed_match(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::with(&server, json!({"referee": true}));
    for (player, text, closed) in [("North", "", false), ("North", "Again", false), ("South", "", true)] {
        game.note(&server, player, json!({"kind": "close", "text": text})).ok();
        assert_eq!(game.standing(&server).ok()["closed"], closed);
    }
}
