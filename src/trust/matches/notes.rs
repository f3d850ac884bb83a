//! What players say of a match. A note removes nothing: it stands in the log beside the rolls.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::state::End;
use super::storage::encode;
use super::{Match, Matches, field};
use crate::answer::{Answer, Code, Problem};
use crate::platform::clock;
use crate::trust::receipts::digest;
use crate::words::count;

/// For each player, so that none can use up another's.
const MOST_NOTES: u32 = 2100;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    Confirm,
    Dispute,
    Void,
    Close,
}

#[derive(Deserialize, ToSchema)]
pub struct NoteRequest {
    /// The secret of the player who speaks.
    #[schema(max_length = 200)]
    token: String,
    /// Only `close` does more than stand in the log: it ends the rolls.
    kind: NoteKind,
    /// The turn that it is about. By default the whole match so far.
    #[schema(minimum = 1, maximum = 2000)]
    turn: Option<u32>,
    #[schema(max_length = 500)]
    text: Option<String>,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Note {
    /// Counted from 1.
    number: u32,
    player: String,
    kind: NoteKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// How many turns had been rolled.
    after_turn: u32,
    /// The digest of the note before, or of the match's terms.
    previous: String,
    #[schema(format = DateTime)]
    at: String,
}

impl Note {
    fn repeats(&self, last: &Self) -> bool {
        let same_time = self.turn.is_some() || self.after_turn == last.after_turn;
        (self.kind, self.turn, &self.text) == (last.kind, last.turn, &last.text) && same_time
    }
}

impl Matches {
    /// A closed match still takes notes, so that a player cannot close it to keep a dispute out.
    pub async fn note(&self, mut game: Match, request: NoteRequest) -> Answer<Note> {
        let seat = game.seat(&request.token, "/token")?;
        if let Some(turn) = request.turn.filter(|&turn| !game.has_had(turn)) {
            let rolled = count(game.state.rolls.count as i32, "turn");
            let detail = format!("The match has had {rolled}, so not turn {turn}. Name one of them, or leave it out.");
            return Err(Problem::refusal("/turn", detail));
        }
        loop {
            let note = Note {
                number: game.state.notes.count + 1,
                player: game.terms().players[seat].clone(),
                kind: request.kind,
                turn: request.turn,
                text: request.text.clone(),
                after_turn: game.state.rolls.count,
                previous: game.state.notes.digest.clone(),
                at: clock::written(clock::now()),
            };
            if let Some(last) = game.state.players[seat].last_note {
                let last = self.storage.field(&game.terms().id, field::note(last)).await?;
                if note.repeats(&last) {
                    return Ok(last);
                }
            }
            let player = &mut game.state.players[seat];
            if player.notes == MOST_NOTES {
                let detail =
                    format!("A player may add {MOST_NOTES} notes to a match, and this one has. Open a new one.");
                return Err(Problem::at(Code::MatchOver, "/token", detail));
            }
            (player.notes, player.last_note) = (player.notes + 1, Some(note.number));
            game.state.notes = End { count: note.number, digest: digest(&note) };
            game.state.closed |= note.kind == NoteKind::Close;
            if game.save(&self.storage, vec![(field::note(note.number), encode(&note))], None).await? {
                return Ok(note);
            }
            self.reload(&mut game).await?;
        }
    }
}
