//! A match's rolls and notes as one sequence of events, for those who follow it.
//!
//! Followers ask the store how far the match has come, so they need no channel between replicas and can resume at any.
//! Those of one match share each answer, so the store is asked as often for 500 as for one.

use std::sync::Arc;
use std::time::Duration;

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use serde::Deserialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

use super::state::State;
use super::storage::{damaged, decode};
use super::{Match, Matches, field};
use crate::answer::{Answer, Code, Problem};

/// How often a followed match is looked at.
pub const TICK: Duration = Duration::from_millis(250);
const MOST_MATCHES: usize = 4096;
/// In bytes: what is kept for later followers, and what may be held in all, by slow ones too.
const CACHED: u64 = 8 << 20;
const HELD: usize = 48 << 20;
/// An entry's size is known only once it is read.
const MOST_READS_AT_ONCE: usize = 4;

/// A count of rolls and of notes.
#[derive(Clone, Copy, Default)]
struct Position {
    rolls: u32,
    notes: u32,
}

pub struct Cursor {
    id: String,
    sent: Position,
    known: Position,
}

pub struct Event {
    /// Its place among the match's rolls and notes, from 1.
    pub id: u32,
    pub kind: &'static str,
    pub entry: Arc<Entry>,
}

pub struct Entry {
    /// On one line.
    pub json: String,
    /// For a note: how many turns came before it.
    after_turn: u32,
    _room: OwnedSemaphorePermit,
}

#[derive(Deserialize)]
struct Placed {
    after_turn: u32,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<(String, String), Arc<Entry>> for ByLength {
    fn weight(&self, _: &(String, String), entry: &Arc<Entry>) -> u64 {
        entry.json.len() as u64
    }
}

/// What followers share.
pub(super) struct Feed {
    start: Instant,
    /// By match and tick.
    positions: Cache<(String, u128), Answer<Position>>,
    /// By match and field.
    entries: Cache<(String, String), Arc<Entry>, ByLength>,
    room: Arc<Semaphore>,
    reads: Semaphore,
}

impl Feed {
    pub fn new() -> Self {
        Self {
            start: Instant::now(),
            positions: Cache::new(MOST_MATCHES),
            entries: Cache::with_weighter(MOST_MATCHES, CACHED, ByLength),
            room: Arc::new(Semaphore::new(HELD)),
            reads: Semaphore::new(MOST_READS_AT_ONCE),
        }
    }
}

impl Matches {
    /// The place just after the event `last`, or with 0 the start.
    pub async fn cursor(&self, game: &Match, last: u32) -> Answer<Cursor> {
        let known = Position { rolls: game.state.rolls.count, notes: game.state.notes.count };
        if last > known.rolls + known.notes {
            let detail =
                format!("The match's last event is {}. Resume from one that it has sent.", known.rolls + known.notes);
            return Err(Problem::new(Code::InvalidInput, detail));
        }
        let notes = self.count_notes(game, |number, after_turn| number + after_turn <= last).await?;
        Ok(Cursor { id: game.terms().id.clone(), sent: Position { rolls: last - notes, notes }, known })
    }

    /// How many notes there are at the start of the log of which `holds`, given a note's number and its `after_turn`.
    pub(super) async fn count_notes(&self, game: &Match, holds: impl Fn(u32, u32) -> bool) -> Answer<u32> {
        // A whole export and a new follower leave out none, and so need read none.
        let (mut least, mut most) = (0, if holds(1, 0) { game.state.notes.count } else { 0 });
        while least < most {
            let middle = least.midpoint(most) + 1;
            let note = self.entry(&game.terms().id, field::note(middle), true).await?;
            (least, most) = if holds(middle, note.after_turn) { (middle, most) } else { (least, middle - 1) };
        }
        Ok(least)
    }

    /// With `None`, the follower has had all that there was a tick ago.
    pub async fn next_event(&self, cursor: &mut Cursor) -> Answer<Option<Event>> {
        let Cursor { id, sent, known } = cursor;
        if sent.rolls >= known.rolls && sent.notes >= known.notes {
            *known = self.position(id).await?;
        }
        if sent.notes < known.notes {
            let entry = self.entry(id, field::note(sent.notes + 1), true).await?;
            if entry.after_turn <= sent.rolls {
                sent.notes += 1;
                return Ok(Some(Event { id: sent.rolls + sent.notes, kind: "note", entry }));
            }
        }
        if sent.rolls >= known.rolls {
            return Ok(None);
        }
        let entry = self.entry(id, field::roll(sent.rolls + 1), false).await?;
        sent.rolls += 1;
        Ok(Some(Event { id: sent.rolls + sent.notes, kind: "roll", entry }))
    }

    async fn position(&self, id: &str) -> Answer<Position> {
        let read = async {
            let text = self.storage.read(id, &[field::STATE.into()]).await?.pop().flatten();
            let state: State =
                decode(Some(text.ok_or_else(|| Problem::new(Code::UnknownMatch, "The match has expired."))?))?;
            Ok(Position { rolls: state.rolls.count, notes: state.notes.count })
        };
        let tick = self.feed.start.elapsed().as_millis() / TICK.as_millis();
        self.feed.positions.get_or_insert_async(&(id.to_owned(), tick), async { Answer::Ok(read.await) }).await?
    }

    async fn entry(&self, id: &str, field: String, is_a_note: bool) -> Answer<Arc<Entry>> {
        let key = (id.to_owned(), field);
        let read = async {
            let _reading = self.feed.reads.acquire().await;
            let json =
                self.storage.read(id, std::slice::from_ref(&key.1)).await?.pop().flatten().ok_or_else(damaged)?;
            let after_turn =
                if is_a_note { serde_json::from_str::<Placed>(&json).map_err(|_| damaged())?.after_turn } else { 0 };
            let room = Arc::clone(&self.feed.room).try_acquire_many_owned(json.len() as u32);
            let full =
                |_| Problem::new(Code::Unavailable, "Too many large events are on their way. Try again shortly.");
            Ok(Arc::new(Entry { json, after_turn, _room: room.map_err(full)? }))
        };
        self.feed.entries.get_or_insert_async(&key, read).await
    }
}
