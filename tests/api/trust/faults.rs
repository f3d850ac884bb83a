//! Two instances on one real Redis: races, kills and a full memory.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Barrier, Mutex, RwLock};

use serde_json::{Value, json};

use super::{Game, jwks, offline};
use crate::support::redis::{Redis, free_port};
use crate::support::{CLASH, Folder, Reply, Server, assert_holds, clash, eventually, items, melee, signal};

fn serve(url: &str) -> Server {
    Server::with(&[("UMPIRE_REDIS_URL", url)])
}

/// As a caller should: the same request again after a 503.
fn insist(mut send: impl FnMut() -> Reply) -> Reply {
    let mut reply = None;
    eventually("the store answers", || reply.insert(send()).status != 503);
    reply.unwrap()
}

#[test]
#[ignore = "needs redis-server"]
fn callers_race_for_each_of_200_turns_and_each_is_rolled_once() {
    const CALLERS: usize = 12;
    let redis = Redis::start();
    let servers = [serve(&redis.url()), serve(&redis.url())];
    let (game, start) = (Game::open(&servers[0]), Barrier::new(CALLERS + 1));
    let replies: Vec<Vec<Reply>> = std::thread::scope(|scope| {
        let (game, start, servers) = (&game, &start, &servers);
        // Each nonce is sent by two callers, one to each instance, as a retry that overtakes its original would be.
        let race = move |caller: usize, turn| {
            let token = game.token(["North", "South"][caller / 2 % 2]);
            let patch = json!({"match": {"token": token, "nonce": format!("{turn}-{}", caller / 2)}});
            start.wait();
            insist(|| game.roll(&servers[caller % 2], turn, patch.clone()))
        };
        let callers: Vec<_> = (0..CALLERS)
            .map(|caller| scope.spawn(move || (1..=200).map(|turn| race(caller, turn)).collect()))
            .collect();
        for turn in 1..=200 {
            start.wait();
            insist(|| game.note(&servers[turn % 2], "South", json!({"kind": "confirm", "text": turn})));
        }
        callers.into_iter().map(|caller| caller.join().unwrap()).collect()
    });

    let log = game.log(&servers[1]);
    assert_eq!([items(&log["rolls"]).len(), items(&log["notes"]).len()], [200, 200]);
    for (index, logged) in items(&log["rolls"]).iter().enumerate() {
        let (won, lost): (Vec<_>, Vec<_>) =
            replies.iter().map(|all| &all[index]).partition(|reply| reply.status == 200);
        assert!(won.len() == 2 && won.iter().all(|reply| reply.json == *logged), "turn {}", index + 1);
        assert!(lost.iter().all(|reply| reply.json["code"] == "wrong_turn" && reply.json["next_turn"] == index + 2));
    }
    offline(&log, &jwks(&servers[1]), &[]).ok();
    let dice: usize = items(&log["rolls"]).iter().map(|roll| items(&roll["dice"]).len()).sum();
    let luck = &game.standing(&servers[0]).ok()["luck"];
    assert_eq!(["North", "South"].iter().map(|name| luck[name]["dice"].as_u64().unwrap()).sum::<u64>(), dice as u64);
}

#[test]
#[ignore = "needs redis-server"]
fn killing_an_instance_or_redis_loses_no_answered_roll_and_rolls_no_turn_twice() {
    let (folder, port) = (Folder::new(), free_port());
    let durable = || Redis::on(port, &["--dir", folder.path(), "--appendonly", "yes", "--appendfsync", "always"]);
    let mut redis = durable();
    let servers = [(); 2].map(|()| RwLock::new(serve(&redis.url())));
    let game = Game::open(&servers[0].read().unwrap());
    let (answered, stop, unanswered) = (Mutex::new(BTreeMap::new()), AtomicBool::new(false), AtomicBool::new(false));

    // A caller that hears nothing tries a new nonce, as a cheat who hoped for a second roll would.
    let play = |caller: usize| {
        let mut turn = 1;
        for attempt in (0..).take_while(|_| !stop.load(Ordering::Relaxed)) {
            let request = game.request(turn, json!({"match": {"nonce": format!("{caller}-{attempt}")}})).to_string();
            let reply = servers[caller % 2].read().unwrap().try_send(
                "POST",
                &format!("/v1/rulesets/{CLASH}"),
                &[],
                request.as_bytes(),
            );
            match reply {
                Ok(Reply { status: 200, json, .. }) => {
                    assert!(answered.lock().unwrap().insert(turn, json).is_none(), "turn {turn} was rolled twice");
                    turn += 1;
                }
                Ok(Reply { status: 409, json, .. }) => turn = json["next_turn"].as_u64().unwrap() as u32,
                other => {
                    assert!(other.is_err() || other.is_ok_and(|reply| reply.status == 503));
                    unanswered.store(true, Ordering::Relaxed);
                }
            }
            std::thread::sleep(std::time::Duration::from_millis(if turn % 10 == 0 { 50 } else { 1 }));
        }
    };
    std::thread::scope(|scope| {
        let _stops = Stop(&stop);
        (0..4).for_each(|caller| drop(scope.spawn(move || play(caller))));
        let goes_on = || {
            let before = answered.lock().unwrap().len();
            eventually("the match goes on", || answered.lock().unwrap().len() >= before + 13);
        };
        for server in servers.iter().cycle().take(4) {
            goes_on();
            signal(&server.read().unwrap().process, "KILL");
            let next = serve(&redis.url());
            *server.write().unwrap() = next;
            goes_on();
            signal(&redis.process, "KILL");
            redis.process.wait().unwrap();
            redis = durable();
        }
        goes_on();
    });

    let server = servers[0].read().unwrap();
    let log = insist(|| server.get(&format!("/v1/matches/{}/rolls", game.id))).ok();
    assert!(unanswered.into_inner());
    for (turn, record) in answered.into_inner().unwrap() {
        assert_eq!(log["rolls"][turn as usize - 1], record);
    }
    offline(&log, &jwks(&server), &[]).ok();
}

/// Leaves turn 1 declared but not rolled, as an instance that died there would. Its luck waits behind heavy odds.
fn declare_and_die(redis: &Redis, other: &Server) -> (Game, Value) {
    let (game, doomed) =
        (Game::open(other), Server::with(&[("UMPIRE_REDIS_URL", &redis.url()), ("UMPIRE_WORKERS", "1")]));
    let melee = melee(4).to_string();
    let request =
        game.request(1, json!({"input": {"attacker": {"attacks": 400}}, "include": ["luck"], "label": "first"}));
    let send =
        |route: &str, body: &str| drop(doomed.try_send("POST", &format!("/v1/rulesets/{route}"), &[], body.as_bytes()));
    let waiting =
        |jobs| eventually("they wait", || doomed.metric("umpire_queued_jobs", &[("queue", "solves")]) >= jobs);
    std::thread::scope(|scope| {
        (0..12).for_each(|_| drop(scope.spawn(|| send("clash-of-armor/clash/odds", &melee))));
        waiting(8.0);
        scope.spawn(|| send(CLASH, &request.to_string()));
        let state = || redis.run::<String>("HGET", (format!("umpire:match:{}", game.id), "state"));
        eventually("the turn is declared", || state().contains("first"));
        signal(&doomed.process, "KILL");
    });
    assert_eq!(game.standing(other).ok()["next_turn"], 1);
    (game, request)
}

#[test]
#[ignore = "needs redis-server"]
fn a_turn_whose_dice_were_drawn_cannot_be_overtaken_or_closed_out() {
    let redis = Redis::start();
    let server = serve(&redis.url());
    let (game, request) = declare_and_die(&redis, &server);
    assert_eq!(game.roll(&server, 1, json!({"match": {"nonce": "better"}})).problem(409, "wrong_turn")["next_turn"], 2);
    let record = server.ask(CLASH, request).ok();
    assert!(record["label"] == "first" && record["luck"].is_object() && game.log(&server)["rolls"] == json!([record]));

    let (game, _) = declare_and_die(&redis, &server);
    game.note(&server, "North", json!({"kind": "close"})).ok();
    let verdicts = server.post("/v1/verify", &game.log(&server)).ok();
    assert_holds(&verdicts, json!({"valid": true, "log": {"head": {"rolls": 1, "closed": true}}}));
    game.roll(&server, 2, json!({})).problem(409, "match_over");
}

/// Ends the callers even if the test fails.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The answer is the same whatever the dice would have been.
fn reveals_nothing(server: &Server, game: &Game, turn: u32) {
    let refusal = |nonce| game.roll(server, turn, json!({"match": {"nonce": nonce}})).problem(503, "unavailable");
    let first = refusal(format!("n{turn}"));
    assert_eq!(first, refusal("other".into()));
    assert_eq!(
        Vec::from_iter(first.as_object().unwrap().keys()),
        ["type", "title", "status", "code", "detail", "errors"]
    );
    server.ask(CLASH, json!({"input": clash(json!({})), "include": ["receipt"]})).ok();
    server.get("/health/ready").ok();
}

#[test]
#[ignore = "needs redis-server"]
fn with_redis_full_frozen_or_down_a_turn_gets_503_and_plain_rolls_go_on() {
    let redis = Redis::start();
    let server = serve(&redis.url());
    let game = Game::open(&server);
    let record = game.roll(&server, 1, json!({})).ok();

    let () = redis.run("CONFIG", &["SET", "maxmemory", "1"]);
    reveals_nothing(&server, &game, 2);
    assert_eq!(game.roll(&server, 1, json!({})).ok(), record);
    let () = redis.run("CONFIG", &["SET", "maxmemory", "0"]);
    assert_eq!(game.standing(&server).ok()["next_turn"], 2);

    signal(&redis.process, "STOP");
    reveals_nothing(&server, &game, 2);
    signal(&redis.process, "CONT");
    insist(|| game.roll(&server, 2, json!({}))).ok();

    drop(redis);
    reveals_nothing(&server, &game, 3);
    game.standing(&server).problem(503, "unavailable");
    server.post("/v1/matches", &json!({"ruleset": "conquest-1", "players": ["Ann"]})).problem(503, "unavailable");
    assert_eq!(server.verify(&[record])["results"][0]["problems"][0]["code"], "unavailable");
}

#[test]
#[ignore = "needs redis-server"]
fn a_damaged_match_gets_503() {
    let redis = Redis::start();
    let server = serve(&redis.url());
    let change = |field: &str, change: fn(String) -> String| {
        let game = Game::open(&server);
        let key = format!("umpire:match:{}", game.id);
        assert!((86_000..=86_400).contains(&redis.run::<i64>("TTL", &key)));
        let () = redis.run("HSET", (&key, field, change(redis.run("HGET", (&key, field)))));
        game.roll(&server, 1, json!({}))
    };
    for field in ["opening", "state", "revision"] {
        change(field, |_| "17".into()).problem(503, "unavailable");
    }
    change("opening", |text| text.replace("\"format\":1", "\"format\":3")).problem(503, "unavailable");
}
