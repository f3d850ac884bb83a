//! What the API's tests share: the binary, and the servers around it.

mod command;
#[path = "../../common/mod.rs"]
mod common;
pub mod generate;
pub mod redis;
pub mod relay;
pub mod server;
pub mod site;

use std::time::{Duration, Instant};

pub use command::{Ran, run, umpire};
pub use common::*;
pub use server::Server;

type Client = Server;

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
