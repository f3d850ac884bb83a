//! The service's settings. Each is a flag and an environment variable.

mod values;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use ed25519_dalek::VerifyingKey;
use ipnet::IpNet;
use values::{address, api_keys, discord_key, file, filter, location, networks, origins, redis, seconds, whole};

const USUAL_SHARE: usize = 20;

/// The settings as written. They are text here so that a refusal can name the variable and keep a password out.
#[derive(clap::Args)]
pub struct Flags {
    /// The address and port to serve on
    #[arg(long, env = "UMPIRE_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    listen: String,
    /// Another address, which is then the only one that serves /metrics
    #[arg(long, env = "UMPIRE_METRICS_LISTEN", value_name = "ADDRESS")]
    metrics_listen: Option<String>,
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
    /// How long a match is kept after its last roll [default: 2592000, which is 30 days]
    #[arg(long, env = "UMPIRE_MATCH_TTL", value_name = "SECONDS")]
    match_ttl: Option<String>,
    /// The same before its first roll, if that is less [default: 86400, which is a day]
    #[arg(long, env = "UMPIRE_UNUSED_MATCH_TTL", value_name = "SECONDS")]
    unused_match_ttl: Option<String>,
    /// How much of the store, and of the matches, one caller may hold [default: 20, or with few API keys 100 among them]
    #[arg(long, env = "UMPIRE_CALLER_SHARE", value_name = "PERCENT")]
    caller_share: Option<String>,
    /// How many matches may be kept at once [default: 10000]
    #[arg(long, env = "UMPIRE_MAX_MATCHES", value_name = "COUNT")]
    max_matches: Option<String>,
    /// The size of its rolls, notes and units at which a match is over [default: 32768]
    #[arg(long, env = "UMPIRE_MAX_MATCH_KIB", value_name = "KIB")]
    max_match_kib: Option<String>,
    /// Bearer keys for /v1, with commas between [default: it is open]
    #[arg(long, env = "UMPIRE_API_KEYS", hide_env_values = true, value_name = "KEYS")]
    api_keys: Option<String>,
    /// Items a second for each API key, or else each address [default: no limit]
    #[arg(long, env = "UMPIRE_RATE_LIMIT", value_name = "COUNT")]
    rate_limit: Option<String>,
    /// The addresses or ranges whose X-Forwarded-For is believed, with commas between
    #[arg(long, env = "UMPIRE_TRUSTED_PROXIES", value_name = "RANGES")]
    trusted_proxies: Option<String>,
    /// Connections that may be open at once. More get 503, but for the probes [default: 2048]
    #[arg(long, env = "UMPIRE_MAX_CONNECTIONS", value_name = "COUNT")]
    max_connections: Option<String>,
    /// How long a client may take over a request's head or body, or leave an answer unread [default: 10]
    #[arg(long, env = "UMPIRE_CLIENT_TIMEOUT", value_name = "SECONDS")]
    client_timeout: Option<String>,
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
    pub metrics_listen: Option<SocketAddr>,
    pub workers: usize,
    pub redis: Option<redis::Client>,
    pub rulesets: Option<Location>,
    pub ruleset_ttl: Duration,
    pub signing_key: KeyFile,
    pub verify_keys: KeyFile,
    pub matches: MatchLimits,
    /// With none, /v1 is open.
    pub api_keys: Vec<String>,
    pub rate_limit: Option<u32>,
    pub trusted_proxies: Vec<IpNet>,
    pub max_connections: usize,
    pub client_timeout: Duration,
    pub discord_key: Option<VerifyingKey>,
    /// `None` allows all.
    pub cors_origins: Option<Vec<String>>,
    pub log: String,
}

#[derive(Clone, Copy)]
pub struct MatchLimits {
    pub ttl: Duration,
    pub unused_ttl: Duration,
    pub count: usize,
    pub bytes: usize,
    /// In percent: for an address or a Discord user, and for an API key.
    pub share: usize,
    pub share_of_a_key: usize,
}

/// A setting that names a file of keys.
pub struct KeyFile {
    flag: &'static str,
    path: Option<String>,
}

impl KeyFile {
    /// `None` if it is not set. An error names the setting.
    pub fn read<T>(&self, parse: fn(&[u8]) -> Result<T, String>) -> Result<Option<T>, String> {
        optional(self.flag, self.path.clone(), |path| parse(&file(path)?))
    }
}

/// Where the operator keeps rulesets.
pub enum Location {
    Folder(PathBuf),
    Address(String),
}

impl Flags {
    pub fn listen(&self) -> Result<SocketAddr, String> {
        read("listen", &self.listen, address)
    }

    pub fn check(self) -> Result<Settings, String> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let listen = self.listen()?;
        let keys = optional("api-keys", self.api_keys, api_keys)?.unwrap_or_default();
        let share = optional("caller-share", self.caller_share, |text| whole(text, 100))?;
        Ok(Settings {
            listen,
            redis: optional("redis-url", self.redis_url, redis)?,
            metrics_listen: optional("metrics-listen", self.metrics_listen, address)?,
            workers: optional("workers", self.workers, |text| whole(text, 512))?.unwrap_or(cores),
            rulesets: optional("rulesets", self.rulesets, location)?,
            ruleset_ttl: read("ruleset-ttl", &self.ruleset_ttl, |text| seconds(text, 86_400))?,
            signing_key: KeyFile { flag: "signing-key-file", path: self.signing_key_file },
            verify_keys: KeyFile { flag: "verify-keys-file", path: self.verify_keys_file },
            matches: MatchLimits {
                ttl: optional("match-ttl", self.match_ttl, |text| seconds(text, 315_360_000))?
                    .unwrap_or(Duration::from_secs(30 * 86_400)),
                unused_ttl: optional("unused-match-ttl", self.unused_match_ttl, |text| seconds(text, 315_360_000))?
                    .unwrap_or(Duration::from_secs(86_400)),
                share: share.unwrap_or(USUAL_SHARE),
                share_of_a_key: share.unwrap_or(USUAL_SHARE.max(100 / keys.len().max(1))),
                count: optional("max-matches", self.max_matches, |text| whole(text, 100_000_000))?.unwrap_or(10_000),
                bytes: optional("max-match-kib", self.max_match_kib, |text| whole(text, 1 << 20))?.unwrap_or(32_768)
                    * 1024,
            },
            api_keys: keys,
            rate_limit: optional("rate-limit", self.rate_limit, |text| whole(text, 10_000_000))?
                .map(|limit| limit as u32),
            trusted_proxies: optional("trusted-proxies", self.trusted_proxies, networks)?.unwrap_or_default(),
            max_connections: optional("max-connections", self.max_connections, |text| whole(text, 1_000_000))?
                .unwrap_or(2048),
            client_timeout: optional("client-timeout", self.client_timeout, |text| seconds(text, 3600))?
                .unwrap_or(Duration::from_secs(10)),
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
