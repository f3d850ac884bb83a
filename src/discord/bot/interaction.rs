//! What Discord sends, and the proof that it did.

use ed25519_dalek::{Signature, VerifyingKey};
use serde::Deserialize;
use serde_json::Value;

use crate::answer::{Answer, Code, Problem};
use crate::platform::clock;
use crate::request::json;

/// How far a request's time may be from ours, in seconds. Past it, a recorded request cannot be sent again.
const WINDOW: u64 = 300;
/// What separates an autocomplete's value from its title. Discord sends both where the player has edited the command.
pub const TITLED: &str = " · ";

// Discord's types of interaction.
const PING: u8 = 1;
const COMMAND: u8 = 2;
const AUTOCOMPLETE: u8 = 4;

pub fn authenticate(key: &VerifyingKey, signature: &str, timestamp: &str, body: &[u8]) -> Answer<()> {
    let signature = hex::decode(signature).ok().and_then(|bytes| Signature::from_slice(&bytes).ok());
    let signed = [timestamp.as_bytes(), body].concat();
    if signature.is_none_or(|signature| key.verify_strict(&signed, &signature).is_err()) {
        let detail = "The signature is missing, or is not that of the application in UMPIRE_DISCORD_PUBLIC_KEY.";
        return Err(Problem::new(Code::Unauthorized, detail));
    }
    if !timestamp.parse::<u64>().is_ok_and(|sent| sent.abs_diff(clock::now()) <= WINDOW) {
        return Err(Problem::new(Code::Unauthorized, "The timestamp is over five minutes from the service's clock."));
    }
    Ok(())
}

#[derive(Deserialize)]
pub struct Interaction {
    #[serde(rename = "type")]
    kind: u8,
    #[serde(default)]
    pub id: String,
    #[serde(default)]
    pub token: String,
    #[serde(default)]
    data: Data,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    name: String,
    options: Vec<Given>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Given {
    name: String,
    value: Value,
    focused: bool,
}

pub enum Purpose {
    Ping,
    Command,
    Autocomplete,
}

impl Interaction {
    pub fn parse(bytes: &[u8]) -> Answer<Self> {
        // serde's own message could quote the token.
        let interaction = Self::deserialize(&json(bytes)?.value).ok();
        interaction.filter(|read| read.kind != COMMAND || !read.token.is_empty()).ok_or_else(|| {
            Problem::refusal("", "This is not an interaction with a `type`, an `id` and a `token`. Send Discord's own.")
        })
    }

    /// The bot has no components or modals, so whatever else comes is told that there is no such command.
    pub fn purpose(&self) -> Purpose {
        match self.kind {
            PING => Purpose::Ping,
            AUTOCOMPLETE => Purpose::Autocomplete,
            _ => Purpose::Command,
        }
    }

    pub fn command(&self) -> &str {
        &self.data.name
    }

    fn option(&self, name: &str) -> Option<&Value> {
        self.data.options.iter().find(|option| option.name == name).map(|option| &option.value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.option(name)?.as_str().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn choice(&self, name: &str) -> &str {
        self.text(name).and_then(|text| text.split(TITLED).next()).unwrap_or_default()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.option(name).is_some_and(|value| value == true)
    }

    /// The option that the player is typing in, and its text so far.
    pub fn focused(&self) -> Option<(&str, &str)> {
        let option = self.data.options.iter().find(|option| option.focused)?;
        Some((&option.name, option.value.as_str()?))
    }
}
