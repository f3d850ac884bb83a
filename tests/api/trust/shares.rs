//! No caller fills the store of matches, or the memory that exports one.

use std::io::Read;

use serde_json::{Value, json};

use super::stores::{Store, in_both_stores};
use super::{Game, jwks, offline};
use crate::support::redis::Redis;
use crate::support::{CLASH, Reply, Server, eventually, items, umpire};

in_both_stores!(
    a_caller_has_a_share_of_the_matches_and_an_unused_one_expires_soon,
    a_caller_has_a_share_of_the_bytes_and_others_play_on,
    a_long_log_is_streamed_whole,
);

const BEHIND_A_PROXY: (&str, &str) = ("UMPIRE_TRUSTED_PROXIES", "127.0.0.1");

fn try_to_open(server: &Server, address: &str) -> Reply {
    server.send(
        "POST",
        "/v1/matches",
        &[("x-forwarded-for", address)],
        br#"{"ruleset": "conquest-1", "players": ["North", "South"]}"#,
    )
}

fn open(server: &Server, address: &str) -> Game {
    let opened = try_to_open(server, address).ok();
    Game { id: opened["id"].as_str().unwrap().into(), opened }
}

/// A turn that stores over 100 kB.
fn bulky() -> Value {
    json!({"input": {"attacker": {"meta": {"text": "x".repeat(55_000)}}, "defender": {"meta": {"a": 1}}}, "include": ["receipt"]})
}

/// Plays bulky turns until one is refused, and gives that and its number.
fn fill(server: &Server, game: &Game) -> (Reply, u32) {
    (1..).map(|turn| (game.roll(server, turn, bulky()), turn)).find(|(reply, _)| reply.status != 200).unwrap()
}

fn a_caller_has_a_share_of_the_matches_and_an_unused_one_expires_soon(store: &Store) {
    let server = store.serve(&[BEHIND_A_PROXY, ("UMPIRE_MAX_MATCHES", "30"), ("UMPIRE_UNUSED_MATCH_TTL", "3")]);
    let played = open(&server, "192.0.2.1");
    played.roll(&server, 1, json!({})).ok();
    let unused = [(); 5].map(|()| open(&server, "192.0.2.1"));
    assert!(
        try_to_open(&server, "192.0.2.1").problem(429, "rate_limited")["detail"].as_str().unwrap().contains("share")
    );
    try_to_open(&server, "192.0.2.2").ok();
    eventually("its unused matches make room", || try_to_open(&server, "192.0.2.1").status == 200);
    eventually("the first is gone", || unused[0].standing(&server).status == 404);
    played.roll(&server, 2, json!({})).ok();
}

fn a_caller_has_a_share_of_the_bytes_and_others_play_on(store: &Store) {
    store.0.iter().for_each(|redis| redis.run("CONFIG", &["SET", "maxmemory", "64mb"]));
    let server = store.serve(&[BEHIND_A_PROXY, ("UMPIRE_CALLER_SHARE", "2")]);
    let [greedy, its_other, modest] = ["192.0.2.1", "192.0.2.1", "192.0.2.2"].map(|address| open(&server, address));
    let (refusal, turn) = fill(&server, &greedy);
    refusal.problem(429, "rate_limited");
    // Its share is 1.3 MB, and each turn takes a quarter of a megabyte.
    assert!((5..10).contains(&turn), "{turn}");
    its_other.roll(&server, 1, json!({})).problem(429, "rate_limited");
    its_other.note(&server, "North", json!({"kind": "confirm"})).problem(429, "rate_limited");
    try_to_open(&server, "192.0.2.1").problem(429, "rate_limited");
    assert_eq!(items(&greedy.log(&server)["rolls"]).len() as u32, turn - 1);
    modest.roll(&server, 1, bulky()).ok();
    try_to_open(&server, "192.0.2.3").ok();

    let Some(redis) = &store.0 else { return };
    let command = |arguments: &[&str]| {
        umpire(&[("UMPIRE_REDIS_URL", &redis.url())]).arg("matches").args(arguments).output().unwrap()
    };
    let listed = String::from_utf8(command(&[]).stdout).unwrap();
    assert!(listed.lines().nth(1).unwrap().starts_with(&greedy.id) && listed.lines().count() == 5, "{listed}");
    assert!(
        command(&["--remove", &greedy.id]).status.success() && !command(&["--remove", &greedy.id]).status.success()
    );
    greedy.standing(&server).problem(404, "unknown_match");
    its_other.roll(&server, 1, json!({})).ok();
}

#[test]
#[ignore = "needs redis-server"]
fn a_store_that_is_nearly_full_keeps_its_room_for_open_matches_that_hold_little() {
    let store = Store(Some(Redis::start()));
    let redis = store.0.as_ref().unwrap();
    let () = redis.run("CONFIG", &["SET", "maxmemory", "40mb"]);
    let server = store.serve(&[BEHIND_A_PROXY]);
    let [heavy, light] = ["192.0.2.1", "192.0.2.2"].map(|address| open(&server, address));
    (1..=10).for_each(|turn| drop(heavy.roll(&server, turn, bulky()).ok()));
    (0..27).for_each(|part| redis.run("SETRANGE", (format!("other:{part}"), 1_040_000, "x")));
    eventually("no new match is opened", || {
        try_to_open(&server, "192.0.2.3").text.contains("The store of matches is full")
    });
    heavy.roll(&server, 11, json!({})).problem(429, "rate_limited");
    light.roll(&server, 1, json!({})).ok();

    let () = redis.run("CONFIG", &["SET", "maxmemory", "1"]);
    eventually("the metric falls", || server.metric("umpire_redis_up", &[]) == 0.0);
    eventually("the refusal says why", || {
        light.roll(&server, 2, json!({})).text.contains("The store of matches is full")
    });
    light.log(&server);
}

#[test]
fn the_only_api_key_may_hold_the_whole_store() {
    let server = Server::with(&[("UMPIRE_API_KEYS", "only"), ("UMPIRE_MAX_MATCHES", "8")]);
    let open = || {
        server.send(
            "POST",
            "/v1/matches",
            &[("authorization", "Bearer only")],
            br#"{"ruleset": "conquest-1", "players": ["A"]}"#,
        )
    };
    assert_eq!([(); 9].map(|()| open().status), [200, 200, 200, 200, 200, 200, 200, 200, 503]);
}

#[test]
fn notes_count_towards_a_matchs_size() {
    let server = Server::with(&[("UMPIRE_MAX_MATCH_KIB", "16")]);
    let game = Game::open(&server);
    let note =
        |player, number| game.note(&server, player, json!({"kind": "dispute", "text": format!("{number:0>500}")}));
    // About 24 fill it, and each player may then add 10.
    assert!((30..40).contains(&(0..).find(|&number| note("North", number).status == 409).unwrap()));
    server.ask(CLASH, game.request(1, json!({}))).problem(409, "match_over");
    note("South", 0).ok();
}

fn a_long_log_is_streamed_whole(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let records: Vec<Value> = (1..=12).map(|turn| game.roll(&server, turn, bulky()).ok()).collect();
    game.note(&server, "South", json!({"kind": "close"})).ok();
    let export =
        |encoding| server.send("GET", &format!("/v1/matches/{}/rolls", game.id), &[("accept-encoding", encoding)], b"");
    let (plain, packed, mut unpacked) = (export("identity"), export("gzip"), String::new());
    assert_eq!([plain.header("transfer-encoding"), packed.header("content-encoding")], ["chunked", "gzip"]);
    flate2::read::GzDecoder::new(&packed.bytes[..]).read_to_string(&mut unpacked).unwrap();
    assert!(
        items(&plain.json["rolls"]) == records && unpacked.parse::<Value>().unwrap()["rolls"] == plain.json["rolls"]
    );
    offline(&plain.text, &jwks(&server), &[]).ok();
    assert_eq!(server.metric("umpire_reserved_bytes", &[("room", "buffers")]), 0.0);
}
