//! What the tests share: the binary, the servers around it, and checks on JSON.

pub mod checks;
mod command;
mod folder;
pub mod generate;
pub mod redis;
pub mod server;
pub mod site;

use std::time::{Duration, Instant};

pub use command::{Ran, run, umpire};
pub use folder::{Folder, extending};
use serde_json::Value;
pub use server::{Reply, Server};

pub const CLASH: &str = "conquest-1/clash";

/// A file of the repository.
pub fn file(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

/// `base` under a JSON Merge Patch.
pub fn with(mut base: Value, patch: Value) -> Value {
    json_patch::merge(&mut base, &patch);
    base
}

/// A batch item: `body` and `more`, addressed to `route`.
pub fn item(route: &str, body: &Value, more: Value) -> Value {
    let (ruleset, resolution) = route.split_once('/').unwrap();
    let mut item = with(body.clone(), more);
    (item["ruleset"], item["resolution"]) = (ruleset.into(), resolution.into());
    item
}

/// Asserts that `got` has all that `want` has. Objects may have more keys; lists may not have more items.
#[track_caller]
pub fn assert_holds(got: &Value, want: Value) {
    assert!(holds(got, &want), "wanted {want}\nin {got}");
}

pub fn holds(got: &Value, want: &Value) -> bool {
    match (got, want) {
        (Value::Object(_), Value::Object(want)) => want.iter().all(|(key, want)| holds(&got[key], want)),
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(a, b)| holds(a, b))
        }
        _ => got == want,
    }
}

/// The pointer of everything below `value`.
pub fn places(value: &Value) -> Vec<String> {
    let parts: Vec<(String, &Value)> = match value {
        Value::Object(parts) => parts.iter().map(|(key, part)| (format!("/{key}"), part)).collect(),
        Value::Array(parts) => parts.iter().enumerate().map(|(index, part)| (format!("/{index}"), part)).collect(),
        _ => Vec::new(),
    };
    let below = |(at, part): (String, _)| {
        [String::new()].into_iter().chain(places(part)).map(move |rest| format!("{at}{rest}"))
    };
    parts.into_iter().flat_map(below).collect()
}

pub fn notices(answer: &Value, code: &str) -> Vec<String> {
    items(&answer["notices"])
        .iter()
        .filter(|notice| notice["code"] == code)
        .map(|notice| notice["detail"].to_string())
        .collect()
}

#[track_caller]
pub fn eventually(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !done() {
        assert!(Instant::now() < deadline, "this never happened: {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// Makes a key and a certificate for 127.0.0.1 in `folder`, and gives their paths.
pub fn certificate(folder: &str) -> [String; 2] {
    let paths = ["key.pem", "certificate.pem"].map(|name| format!("{folder}/{name}"));
    let request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let made = std::process::Command::new("openssl")
        .args(request.split(' '))
        .args(["-keyout", &paths[0], "-out", &paths[1]])
        .output();
    assert!(made.unwrap().status.success());
    paths
}

pub fn signal(process: &std::process::Child, name: &str) {
    let sent = std::process::Command::new("sh").args(["-c", &format!("kill -{name} {}", process.id())]).status();
    assert!(sent.unwrap().success());
}
