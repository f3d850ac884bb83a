//! A match's whole log, under a signed head.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::state::End;
use super::storage::encode;
use super::{Match, Matches, Note, Roll, field};
use crate::answer::Answer;
use crate::input::Notice;
use crate::platform::clock;
use crate::trust::receipts::Keys;

pub(super) const HEAD: &str = "umpire-head+jwt";
/// In bytes. A log is read and sent in parts of about this size, so that a long one takes little memory.
const PART: usize = 1 << 20;
const MOST_ENTRIES_AT_ONCE: usize = 256;

#[derive(Deserialize, Serialize)]
pub(super) struct Head {
    pub iat: u64,
    /// JSON, so that its digest is of what was signed, whatever fields the terms gain.
    #[serde(rename = "match")]
    pub terms: Value,
    #[serde(flatten)]
    pub rolls: End,
    pub notes: End,
    pub closed: bool,
}

/// All that a match's players have rolled and said. `umpire verify` and `/v1/verify` take it as it is.
#[derive(ToSchema)]
#[schema(as = MatchLog)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Log {
    /// Each as it was answered, but without `discord`.
    rolls: Vec<Roll>,
    notes: Vec<Note>,
    /// A compact JWS of the match's terms, and of the count and last digest of its rolls and its notes.
    head: String,
    notices: Vec<Notice>,
}

/// What is still to be written of a [`Log`]. Its entries are stored as JSON, and are never parsed.
pub struct Export {
    id: String,
    pieces: VecDeque<Piece>,
}

enum Piece {
    Text(String),
    /// By their numbers, with the function that gives the field of each.
    Entries(Range<u32>, fn(u32) -> String),
}

impl Export {
    pub fn is_done(&self) -> bool {
        self.pieces.is_empty()
    }
}

impl Matches {
    /// Entries never change, so those that `game` counts are the same however many have come since. With `after`, it
    /// leaves out all up to that turn.
    pub async fn export(&self, game: Match, after: u32, keys: &Keys) -> Answer<Export> {
        let earlier_notes = self.count_notes(&game, |_, after_turn| after_turn < after).await?;
        let (closed, terms, state) = (game.is_closed(), game.opening.terms, game.state);
        let (rolls, notes) = (after.saturating_add(1)..state.rolls.count + 1, earlier_notes + 1..state.notes.count + 1);
        let head = Head { iat: clock::now(), terms: json!(terms), rolls: state.rolls, notes: state.notes, closed };
        let (head, notices) =
            (keys.signer.sign(HEAD, &head), Vec::from_iter(self.notices().into_iter().chain(keys.notice())));
        let pieces = [
            Piece::Text(r#"{"rolls":["#.into()),
            Piece::Entries(rolls, field::roll),
            Piece::Text(r#"],"notes":["#.into()),
            Piece::Entries(notes, field::note),
            Piece::Text(format!(r#"],"head":{},"notices":{}}}"#, encode(&head), encode(&notices))),
        ];
        Ok(Export { id: terms.id, pieces: pieces.into() })
    }

    pub async fn next_part(&self, export: &mut Export) -> Answer<String> {
        let mut part = String::new();
        while let Some(piece) = export.pieces.front_mut().filter(|_| part.len() < PART) {
            match piece {
                Piece::Entries(numbers, field) if numbers.start < numbers.end => {
                    let fields: Vec<String> = numbers.clone().take(MOST_ENTRIES_AT_ONCE).map(*field).collect();
                    for entry in self.storage.read_some(&export.id, &fields, PART - part.len()).await? {
                        numbers.start += 1;
                        part.extend([entry.as_str(), if numbers.start < numbers.end { "," } else { "" }]);
                    }
                    continue;
                }
                Piece::Entries(..) => {}
                Piece::Text(text) => part += text,
            }
            export.pieces.pop_front();
        }
        Ok(part)
    }
}
