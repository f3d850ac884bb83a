//! API keys, the rate limit, slow and heavy clients, headers and secrets.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::redis::Redis;
use crate::support::site::Site;
use crate::support::{CLASH, Server, assert_holds, clash, eventually, melee, umpire};

fn item(patch: Value) -> Value {
    json!({"ruleset": "conquest-1", "resolution": "clash", "input": clash(patch)})
}

#[test]
fn with_api_keys_all_of_v1_needs_one_and_nothing_else_does() {
    let server = Server::with(&[("UMPIRE_API_KEYS", "first-key, second-key")]);
    let list = |authorization| server.send("GET", "/v1/rulesets", &[("authorization", authorization)], b"");
    for good in ["Bearer first-key", "bearer  second-key"] {
        list(good).ok();
    }
    for bad in ["Bearer first", "Bearer first-key,second-key", "Bearer ", "Basic first-key", "first-key"] {
        assert!(!list(bad).problem(401, "unauthorized").to_string().contains("first"));
    }
    let spec = server.get("/openapi.json").ok();
    for (path, item) in spec["paths"].as_object().unwrap() {
        let method = item.as_object().unwrap().keys().next().unwrap().to_uppercase();
        let reply = server.send(&method, &path.replace(['{', '}'], ""), &[("origin", "https://club.example")], b"{}");
        assert_eq!(reply.status, if path.starts_with("/v1/") { 401 } else { 200 }, "{path}");
        assert_eq!(reply.header("access-control-allow-origin"), "*");
    }
    assert_eq!(server.get("/%761/rulesets").header("www-authenticate"), "Bearer");
    let preflight = [
        ("origin", "https://club.example"),
        ("access-control-request-method", "POST"),
        ("access-control-request-headers", "authorization"),
    ];
    assert_eq!(
        server.send("OPTIONS", "/v1/batch", &preflight, b"").header("access-control-allow-headers"),
        "authorization"
    );
}

/// Runs a caller minutes into debt, so that no test depends on how fast it runs.
fn spend(server: &Server, headers: &[(&str, &str)]) {
    let batch = json!({"requests": vec![item(json!({})); 256]}).to_string();
    server.send("POST", "/v1/batch", headers, batch.as_bytes()).ok();
}

#[test]
fn the_rate_limit_counts_items_for_each_key() {
    let server = Server::with(&[("UMPIRE_RATE_LIMIT", "1"), ("UMPIRE_API_KEYS", "one,two")]);
    let [one, two] = ["Bearer one", "Bearer two"].map(|key| [("authorization", key)]);
    spend(&server, &one);
    let refused = server.send("GET", "/v1/rulesets", &one, b"");
    assert!((100..=256).contains(&refused.header("retry-after").parse::<u32>().unwrap()));
    refused.problem(429, "rate_limited");
    server.send("POST", "/v1/verify", &two, json!({"records": vec![0; 500]}).to_string().as_bytes()).ok();
    server.send("GET", "/v1/rulesets", &two, b"").problem(429, "rate_limited");
    server.get("/health/ready").ok();
    assert_eq!(server.metric("umpire_http_requests_total", &[("status", "429"), ("route", "/v1/rulesets")]), 2.0);
}

/// The statuses of the same request, sent `count` times at once.
fn at_once(server: &Server, count: usize, path: &str, body: &Value) -> Vec<u16> {
    std::thread::scope(|scope| {
        let senders: Vec<_> = (0..count).map(|_| scope.spawn(|| server.post(path, body).status)).collect();
        senders.into_iter().map(|sender| sender.join().unwrap()).collect()
    })
}

#[test]
fn the_rate_limit_counts_work_and_requests_that_come_at_once_do_not_slip_past_it() {
    let heavy = ("/v1/rulesets/clash-of-armor/clash/odds", melee(4));
    let batch = ("/v1/batch", json!({"requests": vec![item(json!({})); 256]}));
    for (path, body) in [heavy, batch] {
        let server = Server::with(&[("UMPIRE_RATE_LIMIT", "4"), ("UMPIRE_WORKERS", "1")]);
        let statuses = at_once(&server, 4, path, &body);
        assert_eq!(statuses.iter().filter(|&&status| status == 429).count(), 3, "{path}: {statuses:?}");
    }
}

#[test]
fn the_probes_and_the_metrics_answer_at_the_cap_on_connections_and_at_the_limit_of_open_files() {
    let mut limited = std::process::Command::new("sh");
    let plain = umpire(&[("UMPIRE_WORKERS", "2")]);
    limited.args(["-c", "ulimit -n 128 && exec \"$0\""]).arg(plain.get_program());
    limited.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    for mut command in [umpire(&[("UMPIRE_MAX_CONNECTIONS", "8")]), limited] {
        command.env("UMPIRE_CLIENT_TIMEOUT", "600");
        let server = Server::of(command);
        let idle: Vec<TcpStream> = (0..300).map(|_| connect(&server, "")).collect();
        for path in ["/health/live", "/health/ready", "/metrics"] {
            assert_eq!(server.get(path).status, 200);
        }
        server.get("/v1/rulesets/little-wars").problem(503, "unavailable");
        drop(idle);
        eventually("it serves again", || server.get("/v1/rulesets/little-wars").status == 200);
    }
}

#[test]
fn the_series_that_an_alert_needs_are_there_before_the_first_refusal() {
    let series = r#"umpire_http_requests_total{method="POST",route="/v1/matches",status="503"} 0"#;
    assert!(Server::start().get("/metrics").text.contains(series));
}

#[test]
fn only_a_trusted_proxy_may_say_who_calls() {
    let status = |server: &Server, from| {
        server.send("GET", "/v1/rulesets/little-wars", &[("x-forwarded-for", from)], b"").status
    };
    let direct = Server::with(&[("UMPIRE_RATE_LIMIT", "1")]);
    spend(&direct, &[("x-forwarded-for", "192.0.2.1")]);
    assert_eq!(status(&direct, "192.0.2.2"), 429);

    let proxied = Server::with(&[("UMPIRE_RATE_LIMIT", "1"), ("UMPIRE_TRUSTED_PROXIES", "127.0.0.1, 10.0.0.0/8")]);
    spend(&proxied, &[("x-forwarded-for", "192.0.2.1")]);
    spend(&proxied, &[("x-forwarded-for", "2001:db8::1")]);
    let same =
        ["192.0.2.9, 192.0.2.1", "junk, 192.0.2.1, 10.1.1.1", "192.0.2.1:4711", "::ffff:192.0.2.1", "2001:db8::2"];
    assert_eq!(same.map(|from| status(&proxied, from)), [429; 5]);
    assert_eq!(["192.0.2.1, 192.0.2.2", "2001:db8:0:1::1", "unknown"].map(|from| status(&proxied, from)), [200; 3]);
    let (mut answer, head) = (String::new(), "host: a\r\nconnection: close\r\nx-forwarded-for: é, 192.0.2.1");
    connect(&proxied, &format!("GET /v1/rulesets HTTP/1.1\r\n{head}\r\n\r\n")).read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 429"), "{answer}");
}

fn connect(server: &Server, sent: &str) -> TcpStream {
    let mut socket = TcpStream::connect(&server.address).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    socket.write_all(sent.as_bytes()).unwrap();
    socket
}

#[test]
fn a_client_that_stalls_in_a_head_or_a_body_is_dropped() {
    let server = Server::with(&[("UMPIRE_CLIENT_TIMEOUT", "1")]);
    let stalls = [
        (String::new(), "408"),
        ("GET /health/live HTTP/1.1\r\nhost: a\r\n\r\nGET /health/live HTTP/1.1\r\nho".into(), "408"),
        (format!("POST /v1/rulesets/{CLASH} HTTP/1.1\r\nhost: a\r\ncontent-length: 99\r\n\r\n{{"), "too_slow"),
    ];
    for (mut socket, expected) in stalls.map(|(sent, expected)| (connect(&server, &sent), expected)) {
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        assert!(answer.contains(expected), "{answer}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_that_reads_nothing_gives_its_memory_back() {
    let server = Server::with(&[("UMPIRE_CLIENT_TIMEOUT", "3")]);
    let held = || server.metric("umpire_reserved_bytes", &[("room", "buffers")]);
    let _socket = connect(&server, &"GET /openapi.json HTTP/1.1\r\nhost: a\r\n\r\n".repeat(15));
    eventually("an answer is stuck", || held() > 1e6);
    eventually("it is dropped", || held() == 0.0);
}

#[test]
fn large_bodies_past_the_room_get_503_while_rolls_go_on() {
    let server = Server::with(&[("UMPIRE_CLIENT_TIMEOUT", "60")]);
    let nearly =
        format!("POST /v1/batch HTTP/1.1\r\nhost: a\r\ncontent-length: 4194304\r\n\r\n{}", " ".repeat(4_194_000));
    let stalled: Vec<TcpStream> = (0..24).map(|_| connect(&server, &nearly)).collect();
    let held = || server.metric("umpire_reserved_bytes", &[("room", "buffers")]);
    eventually("the room is nearly full", || held() == f64::from(24 * 63 * 65_536));
    server.get("/openapi.json").problem(503, "unavailable");
    server.ask(CLASH, json!({"input": clash(json!({}))})).ok();
    assert_eq!(server.batch(&[item(json!({}))], 1)[0]["source"], "random");
    drop(stalled);
    eventually("the room is free", || held() == 0.0);
    server.get("/openapi.json").ok();
}

#[test]
fn json_that_would_swell_in_memory_is_refused() {
    let server = Server::start();
    let junk = |count| item(json!({"attacker": {"meta": {"junk": vec![json!({"a": 0}); count]}}}));
    server.post("/v1/batch", &json!({"requests": [junk(200_000)]})).problem(413, "too_large");
    let results = json!(server.batch(&[junk(21_000), junk(8_000)], 2));
    assert_holds(&results, json!([{"error": {"code": "too_large"}}, {"source": "random"}]));
    // This one passes the limit only with its defaults, and its record could then not be verified.
    assert_eq!(server.batch(&[junk(19_990)], 1)[0]["error"]["code"], "too_large");
    assert_eq!(server.metric("umpire_reserved_bytes", &[("room", "trees")]), 0.0);
}

#[test]
fn every_answer_has_the_security_headers() {
    let server = Server::start();
    for (path, sources) in [("/v1/rulesets", "'none'"), ("/nothing", "'none'"), ("/", "'self'"), ("/docs/", "'self'")] {
        let reply = server.get(path);
        let policy = reply.header("content-security-policy");
        assert!(policy.starts_with(&format!("default-src {sources};")) && policy.contains("frame-ancestors 'none'"));
        assert_eq!(
            [reply.header("x-content-type-options"), reply.header("referrer-policy")],
            ["nosniff", "no-referrer"]
        );
    }
    for path in [
        "/playground/..%2Fexamples%2Fverify_match.py",
        "/playground/..%2Ftests%2Fbrowser%2Fharness.js",
        "/playground/tsconfig.json",
    ] {
        server.get(path).problem(404, "not_found");
    }
}

#[test]
fn metrics_can_have_an_address_of_their_own_and_health_can_be_asked() {
    let mut server = Server::with(&[("UMPIRE_METRICS_LISTEN", "127.0.0.1:0")]);
    server.get("/metrics").problem(404, "not_found");
    let public = server.address.clone();
    let health = || umpire(&[("UMPIRE_LISTEN", &public)]).arg("health").output().unwrap().status.code();
    assert_eq!(health(), Some(0));
    let private = || server.log().iter().find_map(|line| line["metrics_address"].as_str().map(String::from));
    eventually("it is logged", || private().is_some());
    server.address = private().unwrap();
    assert_eq!(server.metric("umpire_http_requests_total", &[("route", "/health/ready")]), 1.0);
    drop(server);
    assert_eq!(health(), Some(1));
}

#[test]
#[ignore = "needs redis-server"]
fn no_secret_reaches_the_log_or_the_help() {
    let (redis, site) = (Redis::start(), Site::start());
    let () = redis.run("CONFIG", &["SET", "requirepass", "hunter2-redis"]);
    for password in ["hunter2-redis", "hunter2-wrong"] {
        let url = redis.url().replace("//", &format!("//:{password}@"));
        let source = site.base().replace("//", "//club:hunter2-site@");
        let settings = [
            ("UMPIRE_LOG", "trace"),
            ("UMPIRE_REDIS_URL", &url),
            ("UMPIRE_RULESETS", &source),
            ("UMPIRE_API_KEYS", "hunter2-key"),
        ];
        let server = Server::with(&settings);
        let mut shown = String::from_utf8(umpire(&settings).arg("--help").output().unwrap().stdout).unwrap();
        for key in ["Bearer hunter2-key", "Bearer hunter2-guess"] {
            shown += &server.send("GET", "/v1/rulesets/club", &[("authorization", key)], b"").text;
        }
        shown += &server.get("/metrics").text;
        eventually("the log is written", || server.log().iter().any(|line| line["route"] == "/metrics"));
        shown += &json!(server.log()).to_string();
        // The second is how "club:hunter2" starts in a Basic header.
        assert!(shown.contains("Redis") && !shown.contains("hunter2") && !shown.contains("Y2x1Y"), "{shown}");
    }
}
