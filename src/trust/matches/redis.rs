//! Matches in Redis. Each is one hash, so that it expires whole.

use std::sync::Arc;

use serde_json::json;

use super::storage::{Write, WriteResult};
use crate::platform::store::{Fault, Room, Store};

const PREFIX: &str = "umpire:match:";
/// Each match's key, by the time that it expires.
const INDEX: &str = "umpire:match:index";
const WRITE: &str = include_str!("write.lua");
/// Redis answers nobody else while it sends a page, and an entry's size is not known before it is read.
const READ_SOME: &str = "
local texts, bytes = {}, 0
for place = 2, #ARGV do
  local text = redis.call('HGET', KEYS[1], ARGV[place])
  texts[place - 1], bytes = text, bytes + (text and #text or 0)
  if bytes >= tonumber(ARGV[1]) then break end
end
return texts";

pub struct Redis {
    store: Arc<Store>,
    most: usize,
}

impl Redis {
    pub fn new(store: Arc<Store>, most: usize) -> Self {
        Self { store, most }
    }

    pub async fn read(&self, id: &str, fields: &[String]) -> Result<Vec<Option<String>>, Fault> {
        self.run(redis::pipe().cmd("HMGET").arg(key(id)).arg(fields)).await
    }

    pub async fn read_some(&self, id: &str, fields: &[String], bytes: usize) -> Result<Vec<Option<String>>, Fault> {
        self.run(redis::pipe().cmd("EVAL").arg((READ_SOME, 1, key(id), bytes, fields))).await
    }

    pub fn room(&self) -> Room {
        self.store.room()
    }

    pub async fn aliased(&self, alias: &str) -> Result<Option<String>, Fault> {
        self.run(redis::pipe().get(alias_key(alias))).await
    }

    pub async fn write(&self, id: &str, write: Write) -> Result<WriteResult, Fault> {
        let Write { from, to, fields, keep, alias, replaces, share } = write;
        let owner = key(&format!("owner:{}", share.as_ref().map_or("", |share| &share.owner)));
        let keys: Vec<String> =
            [key(id), INDEX.into(), owner].into_iter().chain(alias.as_deref().map(alias_key)).collect();
        let (keep, replaces) = (keep.map_or(0, |keep| keep.as_secs()), replaces.unwrap_or_default());
        // In Lua a `null` is true.
        let share = share.map_or(false.into(), |share| json!(share));
        let terms = json!({"id": id, "from": from, "to": to, "keep": keep, "most": self.most, "replaces": replaces, "share": share});
        Ok(
            match self
                .run::<String>(redis::pipe().cmd("EVAL").arg((WRITE, keys.len(), keys, terms.to_string(), fields)))
                .await?
                .as_str()
            {
                "done" => WriteResult::Done,
                "full" => WriteResult::Full,
                "over" => WriteResult::OverShare,
                _ => WriteResult::Overtaken,
            },
        )
    }

    /// Some may have expired.
    pub async fn ids(&self) -> Result<Vec<String>, Fault> {
        let keys: Vec<String> = self.run(redis::pipe().zrange(INDEX, 0, -1)).await?;
        Ok(keys.iter().filter_map(|key| key.strip_prefix(PREFIX)).map(String::from).collect())
    }

    /// Gives whether it was there. Its owner's share is worked out again when it next runs short.
    pub async fn remove(&self, id: &str) -> Result<bool, Fault> {
        self.run(redis::pipe().zrem(INDEX, key(id)).ignore().del(key(id))).await
    }

    async fn run<T: redis::FromRedisValue>(&self, command: &redis::Pipeline) -> Result<T, Fault> {
        self.store.run(command).await.map(|(answer,)| answer)
    }
}

fn key(id: &str) -> String {
    format!("{PREFIX}{id}")
}

fn alias_key(alias: &str) -> String {
    key(&format!("alias:{alias}"))
}
