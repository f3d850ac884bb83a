//! Matches in Redis. Each is one hash, so that it expires whole.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::storage::{Write, WriteResult};
use crate::platform::store::{Fault, Store};

/// Longer than a lookup waits, since a write waits for the disk and has nothing to fall back on.
const TIMEOUT: Duration = Duration::from_millis(1500);
/// Each match's key, by the time that it expires.
const INDEX: &str = "umpire:match:index";

/// A script runs alone, which is what makes a turn happen once across replicas. A full Redis refuses its first write
/// and no later one, so that must be the `HSET`.
const WRITE: &str = "
local from, to, keep, most, id, replaces = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3]), tonumber(ARGV[4]), ARGV[5], ARGV[6]
if tonumber(redis.call('HGET', KEYS[1], 'revision') or 0) ~= from then return 'overtaken' end
local aliased = KEYS[3] and redis.call('GET', KEYS[3]) or ''
if from == 0 and aliased ~= replaces then return 'overtaken' end
local now = tonumber(redis.call('TIME')[1])
if from == 0 and redis.call('ZCOUNT', KEYS[2], now, '+inf') >= most then return 'full' end
redis.call('HSET', KEYS[1], 'revision', to, unpack(ARGV, 7))
if keep > 0 then
  redis.call('EXPIRE', KEYS[1], keep)
  if KEYS[3] and (from == 0 or aliased == id) then redis.call('SET', KEYS[3], id, 'EX', keep) end
  redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now - 1)
  redis.call('ZADD', KEYS[2], now + keep, KEYS[1])
  if redis.call('TTL', KEYS[2]) < keep then redis.call('EXPIRE', KEYS[2], keep) end
end
return 'done'";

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

    pub async fn aliased(&self, alias: &str) -> Result<Option<String>, Fault> {
        self.run(redis::pipe().get(alias_key(alias))).await
    }

    pub async fn write(&self, id: &str, write: Write) -> Result<WriteResult, Fault> {
        let keys: Vec<String> =
            [key(id), INDEX.into()].into_iter().chain(write.alias.as_deref().map(alias_key)).collect();
        let (keys, keep) = ((keys.len(), keys), write.keep.map_or(0, |keep| keep.as_secs()));
        let arguments = (write.from, write.to, keep, self.most, id, write.replaces.unwrap_or_default(), write.fields);
        Ok(match self.run::<String>(redis::pipe().cmd("EVAL").arg(WRITE).arg(keys).arg(arguments)).await?.as_str() {
            "done" => WriteResult::Done,
            "full" => WriteResult::Full,
            _ => WriteResult::Overtaken,
        })
    }

    async fn run<T: redis::FromRedisValue>(&self, command: &redis::Pipeline) -> Result<T, Fault> {
        self.store.run(command, Instant::now() + TIMEOUT).await.map(|(answer,)| answer)
    }
}

fn key(id: &str) -> String {
    format!("umpire:match:{id}")
}

fn alias_key(alias: &str) -> String {
    format!("umpire:match:alias:{alias}")
}
