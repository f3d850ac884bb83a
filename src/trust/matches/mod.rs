//! Matches: a log that holds every roll of a game once, with dice that no player chose or foresaw.

mod audit;
mod channel;
mod export;
mod fairness;
mod field;
mod following;
mod link;
mod luck;
mod memory;
mod notes;
mod opening;
mod redis;
mod review;
mod seats;
mod shares;
mod state;
mod storage;
mod turns;
mod units;

use std::sync::Arc;

pub use audit::{Audit, LogEntry};
pub use channel::Member;
pub use export::{Export, Log};
pub use fairness::Fairness;
use following::Feed;
pub use following::{Cursor, Event, TICK};
pub use notes::{Note, NoteKind, NoteRequest};
pub use opening::{Draft, IdempotencyKey, MatchRequest, Opened};
pub use seats::Speaker;
pub use state::{Match, Standing};
use storage::Storage;
pub use turns::{Admitted, Declaration, Declared, FailedTurn, Failure, Roll};
pub use units::{RoundRequest, Units, UnitsRequest, renewed};

use crate::answer::{Answer, Code, Problem};
use crate::input::{Notice, NoticeCode};
use crate::platform::settings::MatchLimits;
use crate::platform::store::Store;

pub struct Matches {
    storage: Storage,
    limits: MatchLimits,
    feed: Feed,
}

impl Matches {
    pub fn new(store: Option<Arc<Store>>, limits: MatchLimits) -> Self {
        Self { storage: Storage::new(store, limits.count), limits, feed: Feed::new() }
    }

    /// `at` points to the id, where a body holds it.
    pub async fn load(&self, id: &str, at: Option<&str>) -> Answer<Match> {
        let found = match storage::id(id) {
            Some(id) => Match::read(&self.storage, &id).await?,
            None => None,
        };
        found.ok_or_else(|| {
            let detail = "There is no match with this id, or it has expired. Check the id, or open a new match.";
            match at {
                Some(at) => Problem::at(Code::UnknownMatch, at, detail),
                None => Problem::new(Code::UnknownMatch, detail),
            }
        })
    }

    /// Reads the match again after a write was refused because another came first. If the stored match shows no such
    /// write, it is damaged, and retrying would never end.
    async fn reload(&self, game: &mut Match) -> Answer<()> {
        let tried = game.revision();
        *game = self.load(&game.terms().id, None).await?;
        if game.revision() < tried { Err(storage::damaged()) } else { Ok(()) }
    }

    /// The ids of all that Redis holds, for its operator. An instance's own memory is out of a command's reach.
    pub async fn ids(&self) -> Answer<Vec<String>> {
        let Storage::Redis(redis) = &self.storage else { return Ok(Vec::new()) };
        redis.ids().await.map_err(storage::unavailable)
    }

    /// Gives whether Redis had it.
    pub async fn remove(&self, id: &str) -> Answer<bool> {
        let (Storage::Redis(redis), Some(id)) = (&self.storage, storage::id(id)) else { return Ok(false) };
        redis.remove(&id).await.map_err(storage::unavailable)
    }

    pub fn standing(&self, game: &Match) -> Standing {
        game.standing(self.notices())
    }

    pub fn notices(&self) -> Vec<Notice> {
        let detail = "This match is in one instance's memory, and is lost when that stops. Export its log. The \
                      operator can set UMPIRE_REDIS_URL.";
        let notice = self.storage.is_memory().then(|| Notice::new(NoticeCode::InMemory, detail));
        notice.into_iter().collect()
    }
}
