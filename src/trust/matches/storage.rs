//! Where matches are kept. A match is a table of texts that only grows, with a revision that each write raises.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::memory::Memory;
use super::redis::Redis;
use crate::answer::{Answer, Code, Problem};
use crate::platform::store::{Fault, Room, Store};

/// In seconds.
const AN_HOUR: u64 = 3600;

pub enum Storage {
    Memory(Memory),
    Redis(Redis),
}

/// Each with its name.
pub type Fields = Vec<(String, String)>;

/// A change that happens whole, and only if the match is still at the revision `from`. A new match is at 0.
#[derive(Default)]
pub struct Write {
    pub from: u32,
    pub to: u32,
    pub fields: Fields,
    /// With `None`, the match expires when it would have.
    pub keep: Option<Duration>,
    /// A second name for the match, which lasts as long as it does.
    pub alias: Option<String>,
    /// A new match is written only if its alias names this match, or with `None` no match.
    pub replaces: Option<String>,
    pub share: Option<Share>,
}

/// What a match's owner holds, and may hold. The write's own size is not counted against it: a refusal would reveal how
/// many dice were rolled.
#[derive(Serialize)]
pub struct Share {
    pub owner: String,
    /// Of this match, after the write.
    pub size: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub most_bytes: Option<usize>,
    /// Only a new match is refused for this.
    pub most_matches: usize,
}

pub enum WriteResult {
    Done,
    Overtaken,
    Full,
    /// Its owner holds its share.
    OverShare,
}

impl Storage {
    pub fn new(store: Option<Arc<Store>>, most: usize) -> Self {
        store.map_or_else(|| Self::Memory(Memory::new(most)), |store| Self::Redis(Redis::new(store, most)))
    }

    pub fn is_memory(&self) -> bool {
        matches!(self, Self::Memory(_))
    }

    /// The fields as they stood at one moment. A match that is not there has none.
    pub async fn read(&self, id: &str, fields: &[String]) -> Answer<Vec<Option<String>>> {
        match self {
            Self::Memory(memory) => Ok(memory.read(id, fields)),
            Self::Redis(redis) => redis.read(id, fields).await.map_err(unavailable),
        }
    }

    /// The first of these fields, up to the one with which they reach `bytes`. Each must be there.
    pub async fn read_some(&self, id: &str, fields: &[String], bytes: usize) -> Answer<Vec<String>> {
        let texts = match self {
            Self::Memory(memory) => memory.read_some(id, fields, bytes),
            Self::Redis(redis) => redis.read_some(id, fields, bytes).await.map_err(unavailable)?,
        };
        texts.into_iter().map(|text| text.ok_or_else(damaged)).collect()
    }

    pub fn room(&self) -> Room {
        match self {
            Self::Memory(memory) => memory.room(),
            Self::Redis(redis) => redis.room(),
        }
    }

    /// The id of the match that has this alias.
    pub async fn aliased(&self, alias: &str) -> Answer<Option<String>> {
        match self {
            Self::Memory(memory) => Ok(memory.aliased(alias)),
            Self::Redis(redis) => redis.aliased(alias).await.map_err(unavailable),
        }
    }

    /// A field that the match's state says is there.
    pub async fn field<T: DeserializeOwned>(&self, id: &str, field: String) -> Answer<T> {
        decode(self.read(id, &[field]).await?.pop().flatten())
    }

    /// Whether it was written. If not, another write came first.
    pub async fn write(&self, id: &str, write: Write) -> Answer<bool> {
        let written = match self {
            Self::Memory(memory) => memory.write(id, write),
            Self::Redis(redis) => redis.write(id, write).await.map_err(unavailable)?,
        };
        match written {
            WriteResult::Done => Ok(true),
            WriteResult::Overtaken => Ok(false),
            WriteResult::Full => Err(full()),
            WriteResult::OverShare => {
                let detail = "Whoever opens a match has a share of the store, and this caller's matches have used that. \
                              Wait until some expire, or ask the service's operator to remove some.";
                Err(Problem::new(Code::RateLimited, detail).retry_after(AN_HOUR))
            }
        }
    }
}

/// An id as it is stored. Nothing else goes into a key.
pub fn id(written: &str) -> Option<String> {
    let id = written.trim().to_ascii_lowercase();
    (id.len() == 32 && id.bytes().all(|c| c.is_ascii_hexdigit())).then_some(id)
}

pub fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a part of a match can be written as JSON")
}

pub fn decode<T: DeserializeOwned>(text: Option<String>) -> Answer<T> {
    text.and_then(|text| serde_json::from_str(&text).ok()).ok_or_else(damaged)
}

/// The reason stays out of the log, as it could quote the secret link.
pub fn damaged() -> Box<Problem> {
    tracing::error!("a stored match cannot be read");
    Problem::new(Code::Unavailable, "The stored match cannot be read. If this goes on, tell the service's operator.")
}

pub fn full() -> Box<Problem> {
    Problem::new(
        Code::Unavailable,
        "The store of matches is full. Try again when some have expired, or tell the service's operator.",
    )
}

pub fn unavailable(fault: Fault) -> Box<Problem> {
    let detail = match fault {
        Fault::Full => return full(),
        Fault::Refused => "The store of matches has refused this. Tell the service's operator, whose log says why.",
        Fault::NoAnswer => {
            "The store of matches does not answer. Send the same request again: no turn is ever rolled twice."
        }
    };
    Problem::new(Code::Unavailable, detail)
}
