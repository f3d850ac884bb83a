//! What Discord sends, and the proof that it did.

use ed25519_dalek::{Signature, VerifyingKey};
use serde::Deserialize;
use serde_json::Value;

use super::commands::SUBCOMMAND;
use crate::answer::{Answer, Code, Problem};
use crate::input::{flag, fold};
use crate::platform::caller::Caller;
use crate::platform::clock;
use crate::request::{Credential, json};
use crate::trust::matches::Member;

/// How far a request's time may be from ours, in seconds. Past it, a recorded request cannot be sent again.
const WINDOW: u64 = 300;
/// What separates an autocomplete's value from its title. Discord sends both where the player has edited the command.
pub const TITLED: &str = " · ";

// Discord's types of interaction.
const PING: u8 = 1;
const COMMAND: u8 = 2;
const COMPONENT: u8 = 3;
const AUTOCOMPLETE: u8 = 4;
/// The bit of that permission. An administrator has them all.
const MANAGE_MESSAGES: u128 = 1 << 13;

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
    channel_id: Option<String>,
    #[serde(default)]
    channel: Value,
    /// In a server.
    member: Option<Membership>,
    /// In a direct message.
    user: Option<User>,
    /// The one whose button was pressed.
    #[serde(default)]
    pub message: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    name: String,
    options: Vec<Given>,
    custom_id: String,
    #[serde(skip)]
    subcommand: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Given {
    #[serde(rename = "type")]
    kind: u8,
    name: String,
    value: Value,
    focused: bool,
    options: Vec<Given>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Membership {
    user: Option<User>,
    nick: Option<String>,
    permissions: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct User {
    id: String,
    username: Option<String>,
    global_name: Option<String>,
}

pub enum Purpose {
    Ping,
    Command,
    Button,
    Autocomplete,
}

impl Interaction {
    pub fn parse(bytes: &[u8]) -> Answer<Self> {
        // serde's own message could quote the token.
        let interaction = Self::deserialize(&json(bytes)?.value).ok();
        let is_whole = |read: &Self| ![COMMAND, COMPONENT].contains(&read.kind) || !read.token.is_empty();
        let mut interaction = interaction.filter(is_whole).ok_or_else(|| {
            Problem::refusal("", "This is not an interaction with a `type`, an `id` and a `token`. Send Discord's own.")
        })?;
        let data = &mut interaction.data;
        if let Some(subcommand) = data.options.pop_if(|option| option.kind == SUBCOMMAND) {
            (data.subcommand, data.options) = (subcommand.name, subcommand.options);
        }
        Ok(interaction)
    }

    /// The bot has no modals, so whatever else comes is told that there is no such command.
    pub fn purpose(&self) -> Purpose {
        match self.kind {
            PING => Purpose::Ping,
            COMPONENT => Purpose::Button,
            AUTOCOMPLETE => Purpose::Autocomplete,
            _ => Purpose::Command,
        }
    }

    pub fn command(&self) -> &str {
        &self.data.name
    }

    pub fn subcommand(&self) -> &str {
        &self.data.subcommand
    }

    pub fn button(&self) -> &str {
        &self.data.custom_id
    }

    pub fn channel(&self) -> Option<&str> {
        self.channel["id"].as_str().or(self.channel_id.as_deref())
    }

    fn sender(&self) -> Option<&User> {
        self.member.as_ref().and_then(|member| member.user.as_ref()).or(self.user.as_ref())
    }

    /// Who sent it, under the name that the channel knows.
    pub fn member(&self) -> Answer<Member<'_>> {
        let member = self.member.as_ref();
        let user = self.sender().filter(|user| !user.id.is_empty());
        let user = user.ok_or_else(|| Problem::new(Code::Forbidden, "Discord did not say who you are."))?;
        let name =
            member.and_then(|member| member.nick.as_ref()).or(user.global_name.as_ref()).or(user.username.as_ref());
        Ok(Member { credential: Credential::User(user.id.clone()), name: name.map_or("Player", String::as_str) })
    }

    /// Each user has a turn in the queues and a share of the store, as an address has.
    pub fn caller(&self) -> Caller {
        Caller { name: format!("discord:{}", self.sender().map_or("", |user| &user.id)).into(), ..Caller::default() }
    }

    pub fn is_a_moderators(&self) -> bool {
        let permissions = self.member.as_ref().and_then(|member| member.permissions.parse::<u128>().ok());
        permissions.is_some_and(|permissions| permissions & MANAGE_MESSAGES != 0)
    }

    /// The command as it would be typed, with a line for its name and one for each option.
    pub fn written(&self) -> String {
        let line = |option: &Given| {
            let text = option.value.as_str().map_or_else(|| option.value.to_string(), String::from);
            format!("\n{}: {}", option.name, text.replace(char::is_control, " "))
        };
        format!("/{}{}", self.data.name, self.data.options.iter().map(line).collect::<String>())
    }

    /// Whether all that is wrong is unknown rules that it does not hold, and so an enrolled unit does.
    pub fn is_innocent_of(&self, problem: &Problem) -> bool {
        let typed = fold(&self.written());
        !problem.unknown_rules.is_empty() && problem.unknown_rules.iter().all(|rule| !typed.contains(&fold(rule)))
    }

    /// Makes it the command that `written` gave.
    pub fn repeat(&mut self, written: &str) {
        let mut lines = written.lines();
        self.data.name = lines.next().unwrap_or_default().trim_start_matches('/').into();
        let option = |(name, text): (&str, &str)| Given { name: name.into(), value: text.into(), ..Given::default() };
        self.data.options = lines.filter_map(|line| line.split_once(": ")).map(option).collect();
    }

    pub fn whole(&self, name: &str) -> Option<u64> {
        self.option(name)?.as_u64()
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
        self.option(name).and_then(flag) == Some(true)
    }

    /// The option that the player is typing in, and its text so far.
    pub fn focused(&self) -> Option<(&str, &str)> {
        let option = self.data.options.iter().find(|option| option.focused)?;
        Some((&option.name, option.value.as_str()?))
    }
}
