//! Redis as people run it: restored, failed over, far away, behind an ACL, and as a cluster.

use std::process::Command;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::json;

use crate::rulesets::result;
use crate::support::redis::{Redis, free_port};
use crate::support::relay::Relay;
use crate::support::{Folder, Server, eventually, file, umpire};
use crate::trust::Game;

/// The manual's block of shell commands that holds `part`.
fn documented(part: &str) -> String {
    let manual = file("docs/operations.md");
    manual
        .split("```")
        .find_map(|block| block.strip_prefix("sh\n").filter(|block| block.contains(part)))
        .unwrap()
        .into()
}

fn shell(script: &str, folder: &Folder, variables: &[(&str, &str)]) {
    let ran = Command::new("sh")
        .args(["-ec", script])
        .current_dir(folder.path())
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert!(ran.status.success(), "{ran:?}");
}

fn serve(url: &str, settings: &[(&str, &str)]) -> Server {
    let server = Server::with(&[&[("UMPIRE_REDIS_URL", url)], settings].concat());
    eventually("the service connects", || server.metric("umpire_redis_up", &[]) == 1.0);
    server
}

fn logged(server: &Server, part: &str) -> usize {
    server.log().iter().filter(|line| line.to_string().contains(part)).count()
}

#[test]
#[ignore = "needs redis-server and redis-cli"]
fn the_documented_backup_restores() {
    let (work, data, port) = (Folder::new(), Folder::new(), free_port());
    let start = || {
        Redis::on(
            port,
            &[
                "--dir",
                data.path(),
                "--appendonly",
                "yes",
                "--appendfsync",
                "always",
                "--repl-diskless-sync-delay",
                "0",
            ],
        )
    };
    let redis = start();
    let server = serve(&redis.url(), &[]);
    let game = Game::open(&server);
    let kept = game.roll(&server, 1, json!({})).ok();
    shell(&documented("--rdb"), &work, &[("REDIS_URL", &redis.url())]);
    let later = Game::open(&server);
    drop(redis);

    shell(&documented("appendonly.aof"), &work, &[("DATA", data.path())]);
    // What was restored must also outlast the next restart.
    for _ in 0..2 {
        let _redis = start();
        eventually("the match is back", || game.standing(&server).status == 200);
        assert_eq!(game.log(&server)["rolls"], json!([kept]));
        later.standing(&server).problem(404, "unknown_match");
    }
}

#[test]
#[ignore = "needs redis-server"]
fn after_a_failover_the_service_finds_the_new_primary() {
    let folders = [(); 2].map(|()| Folder::new());
    let [old, new] = folders
        .each_ref()
        .map(|folder| Redis::on(free_port(), &["--dir", folder.path(), "--repl-diskless-sync-delay", "0"]));
    let () = new.run("REPLICAOF", ("127.0.0.1", old.port));
    let relay = Relay::to(old.port, Duration::ZERO);
    let server = serve(&relay.url, &[]);
    let game = Game::open(&server);
    eventually("the replica has the match", || new.run::<String>("INFO", "replication").contains("link_status:up"));
    assert_eq!(old.run::<i32>("WAIT", (1, 0)), 1);
    eventually("it has caught up", || new.run("EXISTS", format!("umpire:match:{}", game.id)));

    let () = new.run("REPLICAOF", ("NO", "ONE"));
    let () = old.run("REPLICAOF", ("127.0.0.1", new.port));
    eventually("the metric falls with no request", || server.metric("umpire_redis_up", &[]) == 0.0);
    game.roll(&server, 1, json!({})).problem(503, "unavailable");
    eventually("the log says why", || logged(&server, "it is a replica") == 1);
    relay.target.store(new.port, Ordering::Relaxed);
    eventually("the match goes on", || game.roll(&server, 1, json!({})).status == 200);
    eventually("the metric rises", || server.metric("umpire_redis_up", &[]) == 1.0);
}

#[test]
#[ignore = "needs redis-server"]
fn a_distant_redis_keeps_its_connection_and_a_built_in_ruleset_goes_there_once() {
    let (redis, folder) = (Redis::start(), Folder::new());
    for (id, parent) in [("a", "clash-of-armor"), ("b", "a"), ("c", "b"), ("d", "c")] {
        folder.extend(id, parent, "");
    }
    let relay = Relay::to(redis.port, Duration::from_millis(70));
    let server = serve(&relay.url, &[("UMPIRE_RULESETS", folder.path()), ("UMPIRE_RULESET_TTL", "1")]);
    let game = Game::open(&server);
    assert_eq!(result(&server, "d"), "broken");
    assert!(server.lookups("redis", "fault") > 0.0, "five trips overrun the lookup's time");
    game.roll(&server, 1, json!({})).ok();
    assert_eq!(logged(&server, "lost Redis"), 0);

    let trips = || ["hit", "miss", "fault"].map(|result| server.lookups("redis", result)).iter().sum::<f64>();
    eventually("the cache has expired", || redis.keys().iter().all(|key| !key.contains("ruleset")));
    let before = trips();
    game.roll(&server, 2, json!({})).ok();
    result(&server, "a");
    assert_eq!(trips() - before, 1.0);
}

#[test]
#[ignore = "needs redis-server"]
fn each_new_reason_for_not_connecting_is_logged_once() {
    let port = free_port();
    let server = Server::with(&[("UMPIRE_REDIS_URL", &format!("redis://:wrong@127.0.0.1:{port}"))]);
    eventually("the first is logged", || logged(&server, "refused") == 1);
    let redis = Redis::on(port, &["--requirepass", "right"]);
    eventually("the password is blamed", || {
        server.log().iter().any(|line| line["error"].to_string().to_lowercase().contains("password"))
    });
    assert_eq!(logged(&server, "cannot reach Redis"), 2);
    drop(redis);
}

#[test]
#[ignore = "needs redis-server"]
fn a_cluster_is_refused_at_the_start() {
    let folder = Folder::new();
    let redis = Redis::on(
        free_port(),
        &["--dir", folder.path(), "--cluster-enabled", "yes", "--cluster-port", &free_port().to_string()],
    );
    let ran = umpire(&[("UMPIRE_REDIS_URL", &redis.url())]).output().unwrap();
    assert!(
        !ran.status.success() && String::from_utf8_lossy(&ran.stderr).contains("this is a Redis Cluster"),
        "{ran:?}"
    );
}

#[test]
#[ignore = "needs redis-server and redis-cli"]
fn the_documented_acl_is_enough() {
    let redis = Redis::start();
    shell(&documented("ACL SETUSER"), &Folder::new(), &[("REDIS_URL", &redis.url()), ("PASSWORD", "secret")]);
    let url = redis.url().replace("//", "//umpire:secret@");
    let server = serve(&url, &[("UMPIRE_MAX_MATCHES", "25")]);
    let open = || {
        server.send(
            "POST",
            "/v1/matches",
            &[("idempotency-key", &format!("{:x}", rand::random::<u128>()))],
            br#"{"ruleset": "conquest-1", "players": ["A"]}"#,
        )
    };
    let game = Game::open(&server);
    game.roll(&server, 1, json!({})).ok();
    game.log(&server);
    let ids = [(); 4].map(|()| open().ok()["id"].take());
    for arguments in [&[][..], &["--remove", ids[0].as_str().unwrap()]] {
        assert!(
            umpire(&[("UMPIRE_REDIS_URL", &url)]).arg("matches").args(arguments).output().unwrap().status.success()
        );
    }
    // Its share is used up, so this one also runs the part of the script that forgets a match.
    open().ok();
    let denied: redis::Value = redis.run("ACL", "LOG");
    assert_eq!(denied, redis::Value::Array(Vec::new()));
}
