//! Metrics, logs, CORS, settings and shutdown.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::support::{CLASH, Server, assert_holds, clash, eventually, signal, umpire};

#[test]
fn metrics_count_what_was_answered_and_hold_no_callers_text() {
    let server = Server::start();
    let input = clash(json!({}));
    server.roll(CLASH, &input, &[1, 1, 2, 6]);
    server.batch(&[json!({"ruleset": "conquest-1", "resolution": "clash", "odds": true, "input": input})], 1);
    server.ask("sneaky/sneaky", json!({}));
    server.get("/sneaky");

    let roll = ("route", "/v1/rulesets/{ruleset}/{resolution}");
    assert_eq!(
        ["200", "404"].map(|status| server.metric("umpire_http_requests_total", &[roll, ("status", status)])),
        [1.0, 1.0]
    );
    assert_eq!(server.metric("umpire_http_request_duration_seconds_count", &[roll]), 2.0);
    assert_eq!(
        ["roll", "odds"]
            .map(|kind| server.metric("umpire_resolutions_total", &[("resolution", "clash"), ("kind", kind)])),
        [1.0, 1.0]
    );
    assert_eq!(
        ["1", "2", "3"].map(|face| server.metric("umpire_dice_total", &[("source", "supplied"), ("face", face)])),
        [2.0, 1.0, 0.0]
    );
    assert!(server.metric("umpire_solver_work_total", &[]) > 0.0);
    assert_eq!(
        (server.lookups("memory", "miss"), server.lookups("source", "hit"), server.lookups("memory", "hit")),
        (1.0, 1.0, 1.0)
    );
    let text = server.get("/metrics").text;
    assert!(!text.contains("sneaky") && text.lines().all(|line| line.starts_with("umpire_") || line.starts_with('#')));
}

#[test]
fn each_request_has_an_id_and_is_logged_only_at_debug() {
    let (server, quiet) = (Server::with(&[("UMPIRE_LOG", "debug"), ("UMPIRE_LISTN", "x")]), Server::start());
    let id = |server: &Server, given| {
        server.send("GET", "/health/live", &[("x-request-id", given)], b"").header("x-request-id").to_owned()
    };
    assert_eq!([id(&quiet, "bot-17"), id(&server, "bot-17")], ["bot-17", "bot-17"]);
    assert_eq!(id(&server, "a \"quoted\" id").len(), 16);
    let line = || server.log().into_iter().find(|line| line["span"]["request_id"] == "bot-17");
    eventually("the request is logged", || line().is_some());
    assert_holds(&line().unwrap(), json!({"level": "DEBUG", "method": "GET", "route": "/health/live", "status": 200}));
    assert!(quiet.log().iter().all(|line| line["span"].is_null()));
    assert!(server.log().iter().any(|line| line["level"] == "WARN" && line.to_string().contains("UMPIRE_LISTN")));
}

#[test]
fn cors_covers_preflights_and_errors() {
    let allowed = |server: &Server, method, origin| {
        let headers = [
            ("origin", origin),
            ("access-control-request-method", "POST"),
            ("access-control-request-headers", "content-type"),
        ];
        let reply = server.send(method, "/v1/batch", &headers, b"{");
        assert_eq!(reply.header("access-control-allow-credentials"), "");
        (reply.status, reply.header("access-control-allow-origin").to_owned())
    };
    let (open, club) = (Server::start(), "https://club.example");
    assert_eq!([allowed(&open, "OPTIONS", club), allowed(&open, "POST", club)], [(200, "*".into()), (400, "*".into())]);
    let closed = Server::with(&[("UMPIRE_CORS_ORIGINS", "http://localhost:3000, https://Club.example/")]);
    assert_eq!(allowed(&closed, "OPTIONS", club), (200, club.into()));
    assert!(["OPTIONS", "POST"].iter().all(|method| allowed(&closed, method, "https://other.example").1.is_empty()));
}

#[test]
fn a_wrong_setting_stops_the_start_and_is_named() {
    let taken = Server::start();
    let settings = [
        ("UMPIRE_LISTEN", "8080"),
        ("UMPIRE_LISTEN", &taken.address),
        ("UMPIRE_WORKERS", "0"),
        ("UMPIRE_REDIS_URL", "http://:hunter2@127.0.0.1"),
        ("UMPIRE_RULESETS", "no/such/folder"),
        ("UMPIRE_RULESETS", "ftp://club:hunter2@127.0.0.1/rules"),
        ("UMPIRE_RULESET_TTL", "1m"),
        ("UMPIRE_METRICS_LISTEN", &taken.address),
        ("UMPIRE_API_KEYS", "hunter2 hunter3"),
        ("UMPIRE_RATE_LIMIT", "10/s"),
        ("UMPIRE_TRUSTED_PROXIES", "10.0.0.0/33"),
        ("UMPIRE_MAX_CONNECTIONS", "0"),
        ("UMPIRE_CLIENT_TIMEOUT", "0"),
        ("UMPIRE_DISCORD_PUBLIC_KEY", "hunter2"),
        ("UMPIRE_MATCH_TTL", "30d"),
        ("UMPIRE_MAX_MATCHES", "0"),
        ("UMPIRE_MAX_MATCH_KIB", "-1"),
        ("UMPIRE_CORS_ORIGINS", "club.example"),
        ("UMPIRE_LOG", "verbose"),
    ];
    for (name, value) in settings {
        let output = umpire(&[(name, value)]).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.contains(name) && !message.contains("hunter2"),
            "{name}: {message}"
        );
    }
}

#[test]
fn sigterm_finishes_the_request_in_hand() {
    let mut server = Server::start();
    let body = json!({"input": clash(json!({}))}).to_string();
    let mut socket = TcpStream::connect(&server.address).unwrap();
    let length = body.len();
    write!(socket, "POST /v1/rulesets/{CLASH} HTTP/1.1\r\nhost: test\r\nexpect: 100-continue\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n").unwrap();
    // The interim answer shows that the request is in hand.
    socket.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    signal(&server.process, "TERM");
    eventually("it stops taking connections", || TcpStream::connect(&server.address).is_err());
    socket.write_all(body.as_bytes()).unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200") && answer.contains("\"outcome\""), "{answer}");
    drop(socket);
    assert!(server.process.wait().unwrap().success());
}
