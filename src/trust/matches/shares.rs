//! Each caller's share of the store. A match counts against whoever opened it.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::storage::{Fields, Share, Write, full};
use super::{Match, Matches};
use crate::answer::Answer;
use crate::platform::caller::Caller;
use crate::platform::clock;
use crate::platform::store::Room;

/// In bytes: what the shares are of, where Redis has no `maxmemory`.
const USUAL_CAPACITY: usize = 1 << 30;
/// Even a small cap on matches leaves one caller this many.
const FEWEST_MATCHES: usize = 5;

#[derive(Deserialize, Serialize)]
pub(super) struct Owner {
    /// A hash, so that the store holds no address.
    pub name: String,
    pub has_a_key: bool,
    /// The bytes that the opening took.
    pub opening: usize,
}

impl Owner {
    pub fn current() -> Self {
        let Caller { name, has_a_key, .. } = Caller::current();
        Self { name: hex::encode(&Sha256::digest(&*name)[..16]), has_a_key, opening: 0 }
    }
}

/// What a write adds to a match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Addition {
    Opening,
    /// The roll of a declared turn. It is never refused for its owner's share: its dice have been drawn.
    Roll,
    Other,
}

impl Matches {
    /// Stores the state, with the one declaration, roll or note that it has gained. Gives whether it came first.
    pub(super) async fn save(&self, game: &mut Match, addition: Addition, fields: Fields) -> Answer<bool> {
        let write = self.write(game, addition, fields)?;
        self.storage.write(&game.terms().id, write).await
    }

    pub(super) fn write(&self, game: &mut Match, addition: Addition, fields: Fields) -> Answer<Write> {
        let (from, keep) = match addition {
            Addition::Opening => (0, Some(self.limits.ttl.min(self.limits.unused_ttl))),
            Addition::Roll => (game.revision() - 1, Some(self.limits.ttl)),
            Addition::Other => (game.revision() - 1, None),
        };
        game.state.expires = keep.map_or(game.state.expires, |keep| clock::now() + keep.as_secs());
        let Room { used, capacity } = self.storage.room();
        // The last quarter is kept for the matches that are open. A store that is quite full says so itself.
        let is_tight = capacity.is_some_and(|capacity| (capacity / 4 * 3..capacity).contains(&used));
        if is_tight && addition == Addition::Opening {
            return Err(full());
        }
        let share = game.opening.owner.as_ref().and_then(|owner| {
            let percent = if owner.has_a_key { self.limits.share_of_a_key } else { self.limits.share };
            // In that last quarter, those who hold little play on.
            let bytes = capacity.unwrap_or(USUAL_CAPACITY) / 100 * percent / if is_tight { 4 } else { 1 };
            let is_limited = addition != Addition::Roll && capacity.is_none_or(|capacity| used < capacity);
            (percent < 100).then(|| Share {
                owner: owner.name.clone(),
                size: game.size(),
                most_bytes: is_limited.then_some(bytes),
                most_matches: (self.limits.count * percent / 100).max(FEWEST_MATCHES),
            })
        });
        Ok(Write { keep, share, ..game.write(from, fields) })
    }
}
