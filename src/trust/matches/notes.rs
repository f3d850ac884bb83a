//! What players and the referee say of a match. A note removes nothing: it stands in the log beside the rolls.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::seats::Speaker;
use super::shares::Addition;
use super::state::End;
use super::storage::encode;
use super::{Match, Matches, field};
use crate::answer::{Answer, Code, Enrolled, Problem};
use crate::platform::clock;
use crate::request::Credential;
use crate::trust::receipts::digest;
use crate::words::count;

/// For each player and the referee, so that none can use up another's.
const MOST_NOTES: u32 = 2100;
/// The same once the log is full, so that filling it keeps no dispute out.
const MOST_LATE_NOTES: u32 = 10;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    Confirm,
    Dispute,
    Void,
    Close,
    Ruling,
    Result,
    Enrol,
    Round,
    Join,
}

#[derive(Deserialize, ToSchema)]
pub struct NoteRequest {
    /// The secret of the player or the referee who speaks.
    #[schema(value_type = String, max_length = 200)]
    pub token: Credential,
    /// Only `close` does more than stand in the log: it ends the rolls. `ruling` and `result` are the referee's.
    /// `enrol`, `round` and `join` are written by the service.
    pub kind: NoteKind,
    /// The turn that it is about. By default the whole match so far.
    #[schema(minimum = 1, maximum = 2000)]
    pub turn: Option<u32>,
    #[schema(max_length = 500)]
    pub text: Option<String>,
    /// With `result`: the player who has won, if one has.
    #[schema(max_length = 100)]
    pub winner: Option<String>,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Note {
    /// Counted from 1.
    pub(super) number: u32,
    /// A player, or `referee`.
    player: String,
    kind: NoteKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// With `result`.
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<String>,
    /// With `round`: the one that begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// With `enrol`: the units that are new or edited, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) units: BTreeMap<String, Enrolled>,
    /// With `enrol`: the names that the match had before. One that `units` lacks is taken out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) edited: Vec<String>,
    /// How many turns had been rolled.
    pub(super) after_turn: u32,
    /// The digest of the note before, or of the match's terms.
    previous: String,
    #[schema(format = DateTime)]
    at: String,
}

impl Note {
    fn repeats(&self, last: &Self) -> bool {
        let same_time = self.turn.is_some() || self.after_turn == last.after_turn;
        (self.kind, self.turn, &self.text, &self.winner) == (last.kind, last.turn, &last.text, &last.winner)
            && same_time
    }
}

impl Match {
    /// With nothing yet but its place in the log.
    pub(super) fn next_note(&self, speaker: Speaker, kind: NoteKind) -> Note {
        let (turn, text, winner, round, units, edited) = Default::default();
        let (number, previous) = (self.state.notes.count + 1, self.state.notes.digest.clone());
        let (player, after_turn, at) =
            (self.name_of(speaker).into(), self.state.rolls.count, clock::written(clock::now()));
        Note { number, player, kind, turn, text, winner, round, units, edited, after_turn, previous, at }
    }

    /// Counts the note in the state, and gives the field that holds it.
    pub(super) fn add_note(&mut self, speaker: Speaker, note: &Note) -> Answer<(String, String)> {
        let own = self.record_of(speaker);
        if own.notes == MOST_NOTES {
            let detail = format!("A player may add {MOST_NOTES} notes to a match, and this one has. Open a new one.");
            return Err(Problem::at(Code::MatchOver, "/token", detail));
        }
        (own.notes, own.last_note) = (own.notes + 1, Some(note.number));
        let text = encode(note);
        self.state.bytes += text.len();
        self.state.notes = End { count: note.number, digest: digest(note) };
        Ok((field::note(note.number), text))
    }

    fn close(&mut self, speaker: Speaker) {
        self.record_of(speaker).has_closed = true;
        let is_agreed = self.players_who_closed(false).next().is_none();
        self.state.closed |= !self.terms().referee || speaker == Speaker::Referee || is_agreed;
    }

    /// Gives the winner's name as the match spells it.
    fn check_note(&self, speaker: Speaker, request: &NoteRequest) -> Answer<Option<String>> {
        let elsewhere =
            |cure: &str| Err(Problem::refusal("/kind", format!("The service writes such a note itself. {cure}")));
        match request.kind {
            NoteKind::Enrol => return elsewhere("Send the units to the match's `/units`."),
            NoteKind::Round => return elsewhere("Send the token to the match's `/rounds`."),
            NoteKind::Join => return elsewhere("Name all the players when you open a match."),
            NoteKind::Ruling | NoteKind::Result if speaker != Speaker::Referee => {
                let cure = if self.terms().referee { "Send the `referee_token`." } else { "This match has none." };
                return Err(Problem::at(Code::Forbidden, "/token", format!("Only a referee gives this note. {cure}")));
            }
            NoteKind::Result => {}
            _ if request.winner.is_some() => {
                return Err(Problem::refusal("/winner", "Only a `result` has a winner. Leave it out."));
            }
            _ => {}
        }
        if let Some(turn) = request.turn.filter(|&turn| !self.has_had(turn)) {
            let rolled = count(self.state.rolls.count as i32, "turn");
            let detail = format!("The match has had {rolled}, so not turn {turn}. Name one of them, or leave it out.");
            return Err(Problem::refusal("/turn", detail));
        }
        let winner = request.winner.as_ref().map(|name| self.seat_of(name, "/winner")).transpose()?;
        Ok(winner.map(|seat| self.name_of(Speaker::Player(seat)).into()))
    }
}

impl Matches {
    /// A closed match still takes notes, so that a player cannot close it to keep a dispute out.
    pub async fn note(&self, game: &mut Match, request: NoteRequest) -> Answer<Note> {
        let speaker = game.speaker(&request.token, "/token")?;
        let winner = game.check_note(speaker, &request)?;
        loop {
            let (text, winner) = (request.text.clone(), winner.clone());
            let note = Note { turn: request.turn, text, winner, ..game.next_note(speaker, request.kind) };
            if let Some(last) = game.record_of(speaker).last_note {
                let last = self.storage.field(&game.terms().id, field::note(last)).await?;
                if note.repeats(&last) {
                    return Ok(last);
                }
            }
            if game.state.bytes >= self.limits.bytes {
                let late = &mut game.record_of(speaker).late_notes;
                if *late == MOST_LATE_NOTES {
                    let detail = format!(
                        "The match's log is full, and each player may then add {MOST_LATE_NOTES} notes. Open a new one."
                    );
                    return Err(Problem::at(Code::MatchOver, "/token", detail));
                }
                *late += 1;
            }
            let fields = vec![game.add_note(speaker, &note)?];
            if note.kind == NoteKind::Close {
                game.close(speaker);
            }
            if self.save(game, Addition::Other, fields).await? {
                return Ok(note);
            }
            self.reload(game).await?;
        }
    }
}
