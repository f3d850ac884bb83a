//! A match's whole log, under a signed head.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::state::End;
use super::storage::{damaged, encode};
use super::{Match, Matches, Note, Roll, field};
use crate::answer::Answer;
use crate::input::Notice;
use crate::platform::clock;
use crate::trust::receipts::Keys;

pub(super) const HEAD: &str = "umpire-head+jwt";
/// Redis answers nobody else while it sends a page.
const PAGE: usize = 32;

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
pub struct Log {
    /// Each as it was answered, but without `discord`.
    #[schema(value_type = Vec<Roll>)]
    rolls: String,
    #[schema(value_type = Vec<Note>)]
    notes: String,
    /// A compact JWS of the match's terms, and of the count and last digest of its rolls and its notes.
    head: String,
    notices: Vec<Notice>,
}

impl Log {
    /// The entries are stored as JSON, and a long log would be slow and large to parse.
    pub fn into_json(self) -> String {
        let (head, notices) = (encode(&self.head), encode(&self.notices));
        let rest = format!(r#"],"notes":[{}],"head":{head},"notices":{notices}}}"#, self.notes);
        let mut text = self.rolls + &rest;
        text.insert_str(0, r#"{"rolls":["#);
        text
    }
}

impl Matches {
    /// Entries never change, so those that `game` counts are the same however many have come since. With `after`, it
    /// leaves out all up to that turn.
    pub async fn export(&self, game: Match, after: u32, keys: &Keys) -> Answer<Log> {
        let earlier_notes = self.count_notes(&game, |_, after_turn| after_turn < after).await?;
        let (closed, terms, state) = (game.is_closed(), game.opening.terms, game.state);
        let rolls =
            self.entries(&terms.id, (after..state.rolls.count).map(|turn| field::roll(turn + 1)).collect()).await?;
        let notes = self.entries(&terms.id, (earlier_notes + 1..=state.notes.count).map(field::note).collect()).await?;
        let head = Head { iat: clock::now(), terms: json!(terms), rolls: state.rolls, notes: state.notes, closed };
        let notices = self.notices().into_iter().chain(keys.notice()).collect();
        Ok(Log { rolls, notes, head: keys.signer.sign(HEAD, &head), notices })
    }

    /// With commas between them.
    async fn entries(&self, id: &str, fields: Vec<String>) -> Answer<String> {
        let mut text = String::new();
        for page in fields.chunks(PAGE) {
            for entry in self.storage.read(id, page).await? {
                text.extend([if text.is_empty() { "" } else { "," }, &entry.ok_or_else(damaged)?]);
            }
        }
        Ok(text)
    }
}
