//! Against a real Redis. `scripts/test` runs these; plain `cargo test` shows them as ignored.

use std::time::{Duration, Instant};

use crate::rulesets::{fail_by_two, result};
use crate::support::redis::{Redis, free_port};
use crate::support::{Folder, Server, certificate, eventually, signal};

fn club() -> Folder {
    let folder = Folder::new();
    folder.extend("club", "clash-of-armor", "rout_margin = 2");
    folder
}

fn serve(url: &str, folder: &Folder, ttl: &str) -> Server {
    Server::with(&[("UMPIRE_REDIS_URL", url), ("UMPIRE_RULESETS", folder.path()), ("UMPIRE_RULESET_TTL", ttl)])
}

fn await_connection(server: &Server) {
    eventually("the service connects", || server.metric("umpire_redis_up", &[]) == 1.0);
}

/// Rolls a ruleset that is not in memory, then others for longer than a TTL of one second. None may fail or hang.
/// How long they take is measured by `tests/faults`.
fn rolls_go_on(server: &Server, folder: &Folder, fresh: &str) {
    folder.extend(fresh, "club", "");
    let (started, faults) = (Instant::now(), server.lookups("redis", "fault"));
    while started.elapsed() < Duration::from_millis(1500) {
        for (ruleset, expected) in [(fresh, "routed"), ("club", "routed"), ("clash-of-armor", "broken")] {
            assert_eq!(fail_by_two(server, ruleset).ok()["outcome"]["result"], expected);
        }
        server.get("/health/ready").ok();
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(server.lookups("redis", "fault") > faults, "the fault shows in the metrics");
}

fn caches_again(server: &Server, redis: &Redis) {
    let () = redis.run("FLUSHALL", "SYNC");
    eventually("the service uses Redis again", || {
        result(server, "club") == "routed" && redis.keys().iter().any(|key| key.ends_with(":club"))
    });
    await_connection(server);
}

#[test]
#[ignore = "needs redis-server"]
fn a_second_instance_is_served_from_the_cache() {
    let (redis, folder) = (Redis::start(), club());
    let [first, second] = [(); 2].map(|()| serve(&redis.url(), &folder, "60"));
    [&first, &second].into_iter().for_each(await_connection);
    assert_eq!(result(&first, "club"), "routed");
    assert_eq!((first.lookups("redis", "miss"), first.lookups("source", "hit")), (2.0, 2.0));
    let keys = redis.keys();
    assert!(
        keys.len() == 2
            && keys
                .iter()
                .all(|key| key.starts_with("umpire:ruleset:") && (1..=60).contains(&redis.run::<i64>("TTL", key)))
    );

    folder.remove("club");
    assert_eq!([result(&second, "club"), result(&second, "club")], ["routed", "routed"]);
    assert_eq!(
        (second.lookups("redis", "hit"), second.lookups("source", "hit"), second.lookups("memory", "hit")),
        (2.0, 0.0, 1.0)
    );

    let elsewhere = Folder::new();
    elsewhere.extend("club", "clash-of-armor", "");
    assert_eq!(result(&serve(&redis.url(), &elsewhere, "60"), "club"), "broken", "another source has its own keys");
}

#[test]
#[ignore = "needs redis-server"]
fn an_edit_reaches_every_instance() {
    let (redis, folder) = (Redis::start(), club());
    let servers = [(); 2].map(|()| serve(&redis.url(), &folder, "1"));
    assert!(servers.iter().all(|server| result(server, "club") == "routed"));
    folder.extend("club", "clash-of-armor", "rout_margin = 3");
    std::thread::sleep(Duration::from_millis(2100));
    assert!(servers.iter().all(|server| result(server, "club") == "broken"));
}

#[test]
#[ignore = "needs redis-server"]
fn redis_absent_then_started_then_stopped_then_restarted() {
    let (port, folder) = (free_port(), club());
    let server = serve(&format!("redis://127.0.0.1:{port}"), &folder, "1");
    for fresh in ["absent", "stopped"] {
        rolls_go_on(&server, &folder, fresh);
        assert_eq!(server.metric("umpire_redis_up", &[]), 0.0);
        caches_again(&server, &Redis::on(port, &[]));
    }
}

#[test]
#[ignore = "needs redis-server"]
fn redis_frozen() {
    let (redis, folder) = (Redis::start(), club());
    let server = serve(&redis.url(), &folder, "1");
    caches_again(&server, &redis);
    signal(&redis.process, "STOP");
    rolls_go_on(&server, &folder, "frozen");
    rolls_go_on(&serve(&redis.url(), &folder, "1"), &folder, "frozen-from-the-start");
    signal(&redis.process, "CONT");
    caches_again(&server, &redis);
}

#[test]
#[ignore = "needs redis-server"]
fn redis_corrupt_or_full() {
    let (redis, folder) = (Redis::start(), club());
    let writer = serve(&redis.url(), &folder, "60");
    await_connection(&writer);
    caches_again(&writer, &redis);
    let key = redis.keys().into_iter().find(|key| key.ends_with(":club")).unwrap();
    let good: String = redis.run("GET", &key);
    let edited = good.replace("rout_margin = 2", "rout_margin = 9");
    let rubbish: [(&str, &[u8]); 5] = [
        ("SET", edited.as_bytes()),
        ("SET", &good.as_bytes()[..70]),
        ("SET", b"\xff\x00 rubbish"),
        ("SET", &vec![b'x'; 20 << 20]),
        ("LPUSH", b"a list"),
    ];
    for (command, value) in rubbish {
        let server = serve(&redis.url(), &folder, "60");
        await_connection(&server);
        let () = redis.run("DEL", &key);
        let () = redis.run(command, (&key, value));
        rolls_go_on(&server, &folder, "corrupt");
        assert_eq!(redis.run::<String>("GET", &key), good, "the good copy is put back");
    }
    let () = redis.run("FLUSHALL", "SYNC");
    let () = redis.run("CONFIG", ("SET", "maxmemory", "1"));
    rolls_go_on(&serve(&redis.url(), &folder, "1"), &folder, "full");
}

#[test]
#[ignore = "needs redis-server"]
fn redis_over_tls() {
    let folder = club();
    let [key, certificate] = certificate(folder.path());
    let port = free_port().to_string();
    let redis = Redis::on(
        free_port(),
        &["--tls-port", &port, "--tls-cert-file", &certificate, "--tls-key-file", &key, "--tls-auth-clients", "no"],
    );
    let url = format!("rediss://127.0.0.1:{port}");
    let server = Server::with(&[("UMPIRE_REDIS_URL", &url), ("SSL_CERT_FILE", &certificate)]);
    await_connection(&server);
    assert!(result(&server, "clash-of-armor") == "broken" && redis.keys().len() == 1);

    let untrusting = serve(&url.replace("//", "//:hunter2@"), &folder, "1");
    rolls_go_on(&untrusting, &folder, "untrusted");
    let log = serde_json::to_string(&untrusting.log()).unwrap();
    assert!(log.contains("cannot reach Redis") && !log.contains("hunter2"), "{log}");
}
