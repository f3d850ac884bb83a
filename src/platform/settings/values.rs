//! Reads each kind of value. An error is the cure, and never quotes what could be a secret.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use ed25519_dalek::VerifyingKey;
use ipnet::IpNet;
use tracing_subscriber::EnvFilter;

use super::Location;
use crate::words::{quote, words};

pub fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| format!("{} is not an address and port. Write it like 127.0.0.1:8080.", quote(text)))
}

pub fn whole(text: &str, most: usize) -> Result<usize, String> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| format!("found {}. Write a whole number from 1 to {most}.", quote(text)))
}

pub fn seconds(text: &str, most: usize) -> Result<Duration, String> {
    whole(text, most).map(|seconds| Duration::from_secs(seconds as u64))
}

/// The path is not quoted: someone may have put the key itself in its place.
pub fn file(path: &str) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("the file cannot be read: {error}. Give the path of one that can."))
}

fn between_commas(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub fn api_keys(text: &str) -> Result<Vec<String>, String> {
    let keys: Vec<String> = between_commas(text).map(String::from).collect();
    if keys.is_empty() || keys.iter().any(|key| !key.bytes().all(|c| c.is_ascii_graphic())) {
        return Err("a key is ASCII with no spaces, and commas part them. `openssl rand -hex 32` makes one.".into());
    }
    Ok(keys)
}

/// Not quoted: someone may have given the bot's token in its place.
pub fn discord_key(text: &str) -> Result<VerifyingKey, String> {
    let key = hex::decode(text).ok().and_then(|bytes| VerifyingKey::try_from(&bytes[..]).ok());
    key.filter(|key| !key.is_weak()).ok_or_else(|| {
        "this is not a public key. Copy the 64 hex digits from the application's General Information.".into()
    })
}

pub fn networks(text: &str) -> Result<Vec<IpNet>, String> {
    let network = |one: &str| {
        let network = one.parse().or_else(|_| one.parse::<IpAddr>().map(IpNet::from));
        network
            .map_err(|_| format!("{} is not an address or a range. Write it like 10.0.0.1 or 10.0.0.0/8.", quote(one)))
    };
    words(text).map(network).collect()
}

pub fn redis(text: &str) -> Result<redis::Client, String> {
    redis::Client::open(text)
        .map_err(|_| "this is not a Redis address. Write it like redis://host:6379 or rediss://host.".into())
}

pub fn location(text: &str) -> Result<Location, String> {
    if text.contains("://") {
        let uri = text.parse::<ureq::http::Uri>().ok().filter(|uri| uri.host().is_some() && !text.contains(['?', '#']));
        let base = uri
            .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")))
            .map(|uri| Location::Address(uri.to_string()));
        return base.ok_or_else(|| {
            "this is not a base address. Write it like https://example.org/rulesets, with no query.".into()
        });
    }
    let folder = std::path::absolute(text).ok().filter(|path| path.read_dir().is_ok()).map(Location::Folder);
    folder.ok_or_else(|| "this is not a folder that can be read. Name one that holds {id}.toml files.".into())
}

pub fn origins(text: &str) -> Result<Option<Vec<String>>, String> {
    if text == "*" {
        return Ok(None);
    }
    let origin = |written: &str| {
        let origin = written.trim_end_matches('/').to_ascii_lowercase();
        let host = origin.strip_prefix("https://").or(origin.strip_prefix("http://")).unwrap_or("");
        let plain = !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:[]".contains(c));
        if plain {
            Ok(origin)
        } else {
            Err(format!("{} is not an origin. Write it like https://example.org, or use * alone.", quote(written)))
        }
    };
    between_commas(text).map(origin).collect::<Result<_, _>>().map(Some)
}

/// tracing takes a bare word for a module's name, so a misspelt level would silence the log.
pub fn filter(text: &str) -> Result<String, String> {
    let understood = |part: &str| part.contains('=') || part.trim().parse::<tracing::metadata::LevelFilter>().is_ok();
    if !text.is_empty() && text.split(',').all(understood) && EnvFilter::try_new(text).is_ok() {
        Ok(text.into())
    } else {
        Err(format!("{} is not a filter. Write a level such as info, or warn,wargame_umpire=debug.", quote(text)))
    }
}
