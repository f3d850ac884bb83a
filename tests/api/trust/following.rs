//! Following a match: by its ETag, by the rolls after a turn, and by its events.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::{Value, json};

use super::Game;
use super::stores::{Store, in_both_stores};
use crate::support::redis::Redis;
use crate::support::{Server, assert_holds, items, signal};

in_both_stores!(the_etag_changes_with_each_roll_and_note, a_follower_gets_only_what_came_after_its_place);

struct Follower(BufReader<ureq::BodyReader<'static>>);

impl Follower {
    fn of(server: &Server, game: &Game, last: Option<usize>) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).timeout_global(Some(Duration::from_secs(120)));
        let mut request =
            config.build().new_agent().get(format!("http://{}/v1/matches/{}/events", server.address, game.id));
        if let Some(last) = last {
            request = request.header("Last-Event-ID", last.to_string());
        }
        let (head, body) = request.call().unwrap().into_parts();
        assert_eq!(head.headers["content-type"], "text/event-stream");
        Self(BufReader::new(body.into_reader()))
    }
}

/// Each event's id, kind and data.
impl Iterator for Follower {
    type Item = (usize, String, Value);

    fn next(&mut self) -> Option<Self::Item> {
        let mut lines =
            (&mut self.0).lines().map_while(Result::ok).filter(|line| !line.is_empty() && !line.starts_with(':'));
        let mut field = |name| Some(lines.next()?.strip_prefix(name).unwrap().to_owned());
        Some((field("id: ")?.parse().unwrap(), field("event: ")?, serde_json::from_str(&field("data: ")?).ok()?))
    }
}

/// Adds a roll for each `r` and a note for each `n`, and gives them as events.
fn play(server: &Server, game: &Game, entries: &str) -> Vec<(usize, String, Value)> {
    let entry = |letter| {
        let standing = game.standing(server).ok();
        let [turn, last] = ["next_turn", "last_event"].map(|field| standing[field].as_u64().unwrap());
        let (kind, reply) = match letter {
            'r' => ("roll", game.roll(server, turn as u32, json!({"input": {"attacker": {"attacks": 100}}}))),
            _ => ("note", game.note(server, "South", json!({"kind": "confirm", "text": format!("{last}\n\nid: 0\r")}))),
        };
        (last as usize + 1, kind.into(), reply.ok())
    };
    entries.chars().map(entry).collect()
}

fn the_etag_changes_with_each_roll_and_note(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    for entry in ["r", "n", "n"] {
        let tag = game.standing(&server).header("etag").to_owned();
        let ask = || server.send("GET", &format!("/v1/matches/{}", game.id), &[("if-none-match", &tag)], b"").status;
        assert_eq!(ask(), 304);
        play(&server, &game, entry);
        assert_eq!(ask(), 200);
    }
}

fn a_follower_gets_only_what_came_after_its_place(store: &Store) {
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let live = Follower::of(&server, &game, None);
    let all = play(&server, &game, "nrrnnrnr");
    assert_eq!(live.take(all.len()).collect::<Vec<_>>(), all);
    for last in 0..all.len() {
        assert_eq!(Follower::of(&server, &game, Some(last)).take(all.len() - last).collect::<Vec<_>>(), all[last..]);
    }

    let after = |turn: &str| server.get(&format!("/v1/matches/{}/rolls?after={turn}", game.id));
    assert_holds(&after("3").ok(), json!({"rolls": [all[7].2], "notes": [all[6].2]}));
    assert_holds(&after("99").ok(), json!({"rolls": [], "notes": []}));
    assert_eq!([items(&after("0").ok()["notes"]).len(), items(&after("2").ok()["notes"]).len()], [4, 3]);
    after("-1").problem(422, "invalid_input");
    for last in ["9", "x"] {
        server.get(&format!("/v1/matches/{}/events?last_event={last}", game.id)).problem(422, "invalid_input");
    }
    server.get(&format!("/v1/matches/{}/events", "0".repeat(32))).problem(404, "unknown_match");
}

#[test]
#[ignore = "needs redis-server"]
fn a_follower_that_is_cut_off_resumes_at_another_replica_and_misses_nothing() {
    let store = Store(Some(Redis::start()));
    let [mut stopped, killed, other] = [(); 3].map(|()| store.serve(&[]));
    let game = Game::open(&other);
    let mut all = play(&other, &game, "rn");
    let mut follower = Follower::of(&stopped, &game, None);
    let mut seen = Vec::from_iter(follower.next());
    // A shutdown ends the stream itself, and so need not wait for the follower.
    signal(&stopped.process, "TERM");
    seen.extend(follower);
    assert!(stopped.process.wait().unwrap().success());
    assert!(!stopped.log().iter().any(|line| line["message"].as_str().unwrap().contains("timeout")));

    all.extend(play(&other, &game, "rrn"));
    let mut follower = Follower::of(&killed, &game, seen.last().map(|event| event.0));
    seen.extend(follower.next());
    drop(killed);
    seen.extend(follower);
    let follower = Follower::of(&other, &game, seen.last().map(|event| event.0));
    all.extend(play(&other, &game, "nr"));
    seen.extend(follower.take(all.len() - seen.len()));
    assert_eq!(seen, all);
}

#[test]
fn followers_leave_half_the_connections_to_the_players() {
    let server = Server::with(&[("UMPIRE_MAX_CONNECTIONS", "8"), ("UMPIRE_WORKERS", "1")]);
    let game = Game::open(&server);
    let _followers = [(); 4].map(|()| Follower::of(&server, &game, None));
    server.get(&format!("/v1/matches/{}/events", game.id)).problem(503, "unavailable");
    game.roll(&server, 1, json!({})).ok();
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs redis-server"]
fn five_hundred_followers_take_under_50_mib() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let store = Store(Some(Redis::start()));
    let server = store.serve(&[]);
    let game = Game::open(&server);
    let kib = |field: &str| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        status.split(field).nth(1).unwrap().split_whitespace().next().unwrap().parse::<usize>().unwrap()
    };
    let mut all = play(&server, &game, "rrrn");
    let before = kib("VmRSS:");
    let mut followers: Vec<_> = (0..500).map(|_| Follower::of(&server, &game, None)).collect();
    all.extend(play(&server, &game, "rn"));
    assert!(followers.iter_mut().all(|follower| follower.take(all.len()).eq(all.iter().cloned())));
    let taken = kib("VmHWM:") - before;
    println!("500 followers took {taken} KiB");
    assert!(taken < 50 * 1024, "{taken} KiB");
}
