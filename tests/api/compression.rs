//! What spares a caller's connection: gzip and ETags.

use std::io::Read;

use serde_json::json;

use crate::support::{CLASH, Reply, Server, clash, item};

const GZIP: (&str, &str) = ("accept-encoding", "br, gzip;q=0.8");

#[track_caller]
fn unzipped(reply: &Reply) -> Vec<u8> {
    assert_eq!((reply.status, reply.header("content-encoding")), (200, "gzip"));
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(&reply.bytes[..]).read_to_end(&mut plain).unwrap();
    plain
}

#[test]
fn a_large_answer_is_compressed_only_for_a_caller_that_accepts_it() {
    let server = Server::start();
    let roll = json!({"input": clash(json!({})), "seed": "a"});
    let batch = json!({"requests": vec![item(CLASH, &roll, json!({})); 256]}).to_string();
    let send = |headers: &[(&str, &str)]| server.send("POST", "/v1/batch", headers, batch.as_bytes());
    let (plain, zipped) = (send(&[]), send(&[GZIP]));
    assert!(unzipped(&zipped) == plain.bytes && zipped.bytes.len() * 10 < plain.bytes.len());
    for refusal in ["gzip;q=0", "br", "identity", "zstd, identity;q=0", "?"] {
        assert!(send(&[("accept-encoding", refusal)]).bytes == plain.bytes, "{refusal}");
    }
    let small = server.send("POST", &format!("/v1/rulesets/{CLASH}"), &[GZIP], roll.to_string().as_bytes());
    assert_eq!(small.ok()["seed"], "a");
}

#[test]
fn the_spec_and_the_pages_are_sent_once() {
    let server = Server::start();
    let large = ["/openapi.json", "/docs/swagger-ui-bundle.js", "/playground/form.js", "/v1/rulesets/conquest-1"];
    let mut tags = Vec::new();
    for path in large.into_iter().chain(["/", "/docs/", "/playground/icon.svg"]) {
        let get = |headers: &[(&str, &str)]| server.send("GET", path, headers, b"");
        let (plain, zipped) = (get(&[]), get(&[GZIP]));
        assert!(!large.contains(&path) || unzipped(&zipped) == plain.bytes, "{path}");
        assert!(plain.header("vary").to_lowercase().contains("accept-encoding"), "{path}");
        assert_eq!(zipped.header("etag"), format!("W/{}", plain.header("etag")));
        for tag in [plain.header("etag"), zipped.header("etag")] {
            let again = get(&[GZIP, ("if-none-match", tag)]);
            assert_eq!((again.status, again.bytes.len(), again.header("etag")), (304, 0, zipped.header("etag")));
        }
        assert_eq!(get(&[("if-none-match", "\"other\"")]).bytes, plain.bytes);
        assert!(!tags.contains(&plain.header("etag").to_owned()));
        tags.push(plain.header("etag").to_owned());
    }
}
