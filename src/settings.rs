//! The service's settings. Each is a flag and an environment variable.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use ed25519_dalek::VerifyingKey;
use tracing_subscriber::EnvFilter;

use crate::receipts::{Keys, PublicKeys, Signer};
use crate::words::quote;

/// The settings as written. They are text here so that a refusal can name the variable and keep a password out.
#[derive(clap::Args)]
pub struct Flags {
    /// The address and port to serve on
    #[arg(long, env = "UMPIRE_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    listen: String,
    /// Threads that answer requests [default: one for each core]
    #[arg(long, env = "UMPIRE_WORKERS", value_name = "COUNT")]
    workers: Option<String>,
    /// A redis:// or rediss:// address, to keep matches and share ruleset lookups
    #[arg(long, env = "UMPIRE_REDIS_URL", hide_env_values = true, value_name = "URL")]
    redis_url: Option<String>,
    /// A folder or an http(s):// address that holds {id}.toml rulesets, served beside the built-in ones
    #[arg(long, env = "UMPIRE_RULESETS", hide_env_values = true, value_name = "FOLDER|URL")]
    rulesets: Option<String>,
    /// How long each cache keeps a ruleset. An edit is live within twice this
    #[arg(long, env = "UMPIRE_RULESET_TTL", default_value = "60", value_name = "SECONDS")]
    ruleset_ttl: String,
    /// The key that signs receipts and logs, from `umpire keygen` [default: one that lasts this run]
    #[arg(long, env = "UMPIRE_SIGNING_KEY_FILE", hide_env_values = true, value_name = "FILE")]
    signing_key_file: Option<String>,
    /// A JWKS of retired and coming keys, from `umpire jwks`
    #[arg(long, env = "UMPIRE_VERIFY_KEYS_FILE", hide_env_values = true, value_name = "FILE")]
    verify_keys_file: Option<String>,
    /// How long a match is kept after its last roll
    #[arg(long, env = "UMPIRE_MATCH_TTL", default_value = "2592000", value_name = "SECONDS")]
    match_ttl: String,
    /// How many matches may be kept at once
    #[arg(long, env = "UMPIRE_MAX_MATCHES", default_value = "10000", value_name = "COUNT")]
    max_matches: String,
    /// The size of its rolls at which a match is over
    #[arg(long, env = "UMPIRE_MAX_MATCH_KIB", default_value = "32768", value_name = "KIB")]
    max_match_kib: String,
    /// Bearer keys for /v1, with commas between [default: it is open]
    #[arg(long, env = "UMPIRE_API_KEYS", hide_env_values = true, value_name = "KEYS")]
    api_keys: Option<String>,
    /// A Discord application's public key, in hex, which turns on /discord/interactions
    #[arg(long, env = "UMPIRE_DISCORD_PUBLIC_KEY", hide_env_values = true, value_name = "HEX")]
    discord_public_key: Option<String>,
    /// The origins whose pages may call the service, with commas between, or *
    #[arg(long, env = "UMPIRE_CORS_ORIGINS", default_value = "*", value_name = "ORIGINS")]
    cors_origins: String,
    /// A tracing filter. `debug` adds a line for each request
    #[arg(long, env = "UMPIRE_LOG", default_value = "info", value_name = "FILTER")]
    log: String,
}

pub struct Settings {
    pub listen: SocketAddr,
    pub workers: usize,
    pub redis: Option<redis::Client>,
    pub rulesets: Option<Location>,
    pub ruleset_ttl: Duration,
    pub keys: Keys,
    pub matches: MatchLimits,
    /// With none, /v1 is open.
    pub api_keys: Vec<String>,
    pub discord_key: Option<VerifyingKey>,
    /// `None` allows all.
    pub cors_origins: Option<Vec<String>>,
    pub log: String,
}

#[derive(Clone, Copy)]
pub struct MatchLimits {
    pub ttl: Duration,
    pub count: usize,
    pub bytes: usize,
}

/// Where the operator keeps rulesets.
pub enum Location {
    Folder(PathBuf),
    Address(String),
}

impl Flags {
    pub fn check(self) -> Result<Settings, String> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Settings {
            listen: read("listen", &self.listen, address)?,
            workers: optional("workers", self.workers, |text| whole(text, 512))?.unwrap_or(cores),
            redis: optional("redis-url", self.redis_url, redis)?,
            rulesets: optional("rulesets", self.rulesets, location)?,
            ruleset_ttl: read("ruleset-ttl", &self.ruleset_ttl, |text| seconds(text, 86_400))?,
            keys: Keys::new(
                optional("signing-key-file", self.signing_key_file, |path| Signer::read(&file(path)?))?,
                optional("verify-keys-file", self.verify_keys_file, |path| PublicKeys::read(&file(path)?))?
                    .unwrap_or_default(),
            ),
            matches: MatchLimits {
                ttl: read("match-ttl", &self.match_ttl, |text| seconds(text, 315_360_000))?,
                count: read("max-matches", &self.max_matches, |text| whole(text, 100_000_000))?,
                bytes: read("max-match-kib", &self.max_match_kib, |text| whole(text, 1 << 20))? * 1024,
            },
            api_keys: optional("api-keys", self.api_keys, api_keys)?.unwrap_or_default(),
            discord_key: optional("discord-public-key", self.discord_public_key, discord_key)?,
            cors_origins: read("cors-origins", &self.cors_origins, origins)?,
            log: read("log", &self.log, filter)?,
        })
    }
}

fn read<T>(flag: &str, text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<T, String> {
    parse(text.trim()).map_err(|cure| format!("UMPIRE_{} (--{flag}): {cure}", flag.to_uppercase().replace('-', "_")))
}

/// Compose files and manifests write an unset variable as an empty one.
fn optional<T>(
    flag: &str,
    text: Option<String>,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    text.filter(|text| !text.trim().is_empty()).map(|text| read(flag, &text, parse)).transpose()
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| format!("{} is not an address and port. Write it like 127.0.0.1:8080.", quote(text)))
}

fn whole(text: &str, most: usize) -> Result<usize, String> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| format!("found {}. Write a whole number from 1 to {most}.", quote(text)))
}

fn seconds(text: &str, most: usize) -> Result<Duration, String> {
    whole(text, most).map(|seconds| Duration::from_secs(seconds as u64))
}

/// The path is not quoted: someone may have put the key itself in its place.
fn file(path: &str) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| format!("the file cannot be read: {error}. Give the path of one that can."))
}

fn api_keys(text: &str) -> Result<Vec<String>, String> {
    let keys: Vec<String> = text.split(',').map(str::trim).filter(|key| !key.is_empty()).map(String::from).collect();
    if keys.is_empty() || keys.iter().any(|key| !key.bytes().all(|c| c.is_ascii_graphic())) {
        return Err("a key is ASCII with no spaces, and commas part them. `openssl rand -hex 32` makes one.".into());
    }
    Ok(keys)
}

/// Not quoted: someone may have given the bot's token in its place.
fn discord_key(text: &str) -> Result<VerifyingKey, String> {
    let key = hex::decode(text).ok().and_then(|bytes| VerifyingKey::try_from(&bytes[..]).ok());
    key.filter(|key| !key.is_weak()).ok_or_else(|| {
        "this is not a public key. Copy the 64 hex digits from the application's General Information.".into()
    })
}

fn redis(text: &str) -> Result<redis::Client, String> {
    redis::Client::open(text)
        .map_err(|_| "this is not a Redis address. Write it like redis://host:6379 or rediss://host.".into())
}

fn location(text: &str) -> Result<Location, String> {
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

fn origins(text: &str) -> Result<Option<Vec<String>>, String> {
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
    text.split(',').map(str::trim).filter(|one| !one.is_empty()).map(origin).collect::<Result<_, _>>().map(Some)
}

/// tracing takes a bare word for a module's name, so a misspelt level would silence the log.
fn filter(text: &str) -> Result<String, String> {
    let understood = |part: &str| part.contains('=') || part.trim().parse::<tracing::metadata::LevelFilter>().is_ok();
    if !text.is_empty() && text.split(',').all(understood) && EnvFilter::try_new(text).is_ok() {
        Ok(text.into())
    } else {
        Err(format!("{} is not a filter. Write a level such as info, or warn,wargame_umpire=debug.", quote(text)))
    }
}
