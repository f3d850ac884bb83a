//! Matches in this process, for an instance with no Redis.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::storage::{Share, Write, WriteResult};
use crate::platform::store::Room;

const MOST_BYTES: usize = 64 << 20;

pub struct Memory {
    held: Mutex<Held>,
    most: usize,
}

#[derive(Default)]
struct Held {
    matches: HashMap<String, Kept>,
    aliases: HashMap<String, String>,
    bytes: usize,
}

struct Kept {
    revision: u32,
    fields: HashMap<String, String>,
    until: Instant,
    /// Its owner, and its size as that counts it.
    held: Option<(String, usize)>,
}

impl Memory {
    pub fn new(most: usize) -> Self {
        Self { held: Mutex::default(), most }
    }

    pub fn read(&self, id: &str, fields: &[String]) -> Vec<Option<String>> {
        let held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = held.matches.get(id).filter(|kept| kept.until > Instant::now());
        fields.iter().map(|field| kept?.fields.get(field).cloned()).collect()
    }

    pub fn read_some(&self, id: &str, fields: &[String], bytes: usize) -> Vec<Option<String>> {
        let (mut texts, mut read) = (Vec::new(), 0);
        for field in fields.chunks(1) {
            texts.extend(self.read(id, field));
            read += texts.last().into_iter().flatten().map(String::len).sum::<usize>();
            if read >= bytes {
                break;
            }
        }
        texts
    }

    pub fn room(&self) -> Room {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if held.bytes >= MOST_BYTES / 2 {
            held.forget_expired(Instant::now());
        }
        Room { used: held.bytes, capacity: Some(MOST_BYTES) }
    }

    pub fn aliased(&self, alias: &str) -> Option<String> {
        let held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        held.aliases
            .get(alias)
            .filter(|id| held.matches.get(*id).is_some_and(|kept| kept.until > Instant::now()))
            .cloned()
    }

    pub fn write(&self, id: &str, write: Write) -> WriteResult {
        let (mut held, now) = (self.held.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
        let is_new = write.from == 0;
        if is_new || held.bytes >= MOST_BYTES {
            held.forget_expired(now);
        }
        let Held { matches, aliases, bytes } = &mut *held;
        if matches.get(id).filter(|kept| kept.until > now).map_or(0, |kept| kept.revision) != write.from
            || (is_new && write.alias.as_ref().and_then(|alias| aliases.get(alias)) != write.replaces.as_ref())
        {
            return WriteResult::Overtaken;
        }
        // The write's own size is not counted: a refusal would reveal how many dice were rolled.
        if *bytes >= MOST_BYTES || (is_new && matches.len() >= self.most) {
            return WriteResult::Full;
        }
        if let Some(Share { owner, most_bytes, most_matches, .. }) = &write.share {
            let own = matches.values().filter(|kept| kept.until > now).filter_map(|kept| kept.held.as_ref());
            let sizes: Vec<usize> = own.filter(|(holder, _)| holder == owner).map(|&(_, size)| size).collect();
            if most_bytes.is_some_and(|most| sizes.iter().sum::<usize>() >= most)
                || (is_new && sizes.len() >= *most_matches)
            {
                return WriteResult::OverShare;
            }
        }
        let kept = matches.entry(id.into()).or_insert_with(|| Kept {
            revision: 0,
            fields: HashMap::new(),
            until: now,
            held: None,
        });
        (kept.revision, kept.held) = (write.to, write.share.map(|share| (share.owner, share.size)));
        aliases.extend(write.alias.filter(|_| is_new).map(|alias| (alias, id.into())));
        kept.until = write.keep.map_or(kept.until, |keep| now + keep);
        for (field, mut text) in write.fields {
            text.shrink_to_fit();
            *bytes += text.len();
            *bytes -= kept.fields.insert(field, text).map_or(0, |old| old.len());
        }
        WriteResult::Done
    }
}

impl Held {
    fn forget_expired(&mut self, now: Instant) {
        for (_, kept) in self.matches.extract_if(|_, kept| kept.until <= now) {
            self.bytes -= kept.fields.values().map(String::len).sum::<usize>();
        }
        self.aliases.retain(|_, id| self.matches.contains_key(id));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_full_memory_refuses_until_a_match_expires() {
        let memory = Memory::new(10);
        let write = |id, revision, bytes, keep| {
            let fields = vec![(format!("roll:{revision}"), "x".repeat(bytes))];
            memory.write(
                id,
                Write {
                    from: revision,
                    to: revision + 1,
                    fields,
                    keep: Some(Duration::from_secs(keep)),
                    ..Write::default()
                },
            )
        };
        assert!(matches!(write("expired", 0, MOST_BYTES, 0), WriteResult::Done));
        assert!(matches!(write("kept", 0, MOST_BYTES - 1, 60), WriteResult::Done));
        assert!(matches!(write("kept", 1, 100, 60), WriteResult::Done));
        assert!(matches!([write("kept", 2, 1, 60), write("new", 0, 1, 60)], [WriteResult::Full, WriteResult::Full]));
    }
}
