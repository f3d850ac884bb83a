//! A match as it is stored: what was fixed when it opened, and how far it has come.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::field;
use super::link::LAST_TURN;
use super::luck::{PlayerLuck, Sums};
use super::shares::Owner;
use super::storage::{Fields, Storage, Write, damaged, decode, encode};
use super::turns::Declaration;
use crate::answer::{Answer, RulesetStamp};
use crate::input::Notice;
use crate::platform::clock;

/// Every later build must open each of these. A match is in the first until it has something that a build which knows
/// only that one would lose by writing to it, so that such a build refuses it during a rolling upgrade.
pub(super) const FIRST_FORMAT: u32 = 1;
const FORMAT: u32 = 2;

/// What a match fixed when it opened.
#[derive(Clone, Deserialize, Serialize, ToSchema)]
#[schema(as = MatchTerms)]
pub struct Terms {
    /// Whoever has it may read the match.
    pub id: String,
    /// Link 0 of the hash chain, in hex. Each player should keep it from the start.
    pub commitment: String,
    pub ruleset: RulesetStamp,
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_rules: Option<Map<String, Value>>,
    pub players: Vec<String>,
    /// Whether a turn may log real dice.
    pub real_dice: bool,
    #[schema(format = DateTime)]
    pub opened_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The opener's own data.
    #[schema(value_type = Option<Object>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<Map<String, Value>>,
    /// Whether it has a referee, and so cannot be closed by one player.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub referee: bool,
    /// For a match on Discord: how many players it may come to have. Each after the first has a `join` note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seats: Option<u32>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Opening {
    pub format: u32,
    pub terms: Terms,
    /// The last link, in hex.
    pub secret: String,
    /// In the order of the players.
    pub hashed_tokens: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hashed_referee_token: Option<String>,
    /// Another name by which it is found: that of its channel, or of its idempotency key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
}

/// What is needed to answer the request that opened a match a second time.
#[derive(Deserialize, Serialize)]
pub(super) struct Repeat {
    /// The digest of its body.
    pub request: String,
    /// The tokens follow from this and the idempotency key, which is not stored.
    pub salt: String,
}

/// The end of a list in which each entry holds the digest of the one before.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct End {
    pub count: u32,
    /// Of the last entry, or of the terms while there is none.
    pub digest: String,
}

#[derive(Default, Deserialize, Serialize)]
pub(super) struct State {
    pub rolls: End,
    pub notes: End,
    pub declared: Option<Declaration>,
    pub closed: bool,
    /// The size of the rolls, the notes and the units so far.
    pub bytes: usize,
    pub expires: u64,
    pub players: Vec<Player>,
    #[serde(default)]
    pub referee: Player,
    /// The name and the hashed credential of each player who came after the opening.
    #[serde(default)]
    pub joined: Vec<(String, String)>,
    /// Each enrolled unit's name and player.
    #[serde(default)]
    pub units: Vec<(String, String)>,
    /// How many notes have changed the units or the round.
    #[serde(default)]
    pub edits: u32,
    /// The number of the present round and of the note that began it, from the second round on.
    #[serde(default)]
    pub round: Option<(u32, u32)>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Player {
    pub luck: Sums,
    pub notes: u32,
    pub last_note: Option<u32>,
    /// Those since the log was full.
    #[serde(default)]
    pub late_notes: u32,
    #[serde(default)]
    pub has_closed: bool,
}

pub struct Match {
    pub(super) opening: Opening,
    pub(super) state: State,
}

/// How a match stands.
#[derive(Serialize, ToSchema)]
#[schema(as = MatchStanding)]
pub struct Standing {
    #[serde(flatten)]
    pub terms: Terms,
    /// Each roll puts this off. It is sooner before the first.
    #[schema(format = DateTime)]
    expires_at: String,
    next_turn: u32,
    /// How many notes it has.
    #[schema(required = false)]
    notes: u32,
    /// The id of its newest event, which is the number of its rolls and notes.
    #[schema(required = false)]
    pub last_event: u32,
    #[schema(required = false)]
    round: u32,
    pub closed: bool,
    /// The players who have asked to close a refereed match that is still open.
    #[schema(required = false)]
    closing: Vec<String>,
    /// By player.
    luck: BTreeMap<String, PlayerLuck>,
    notices: Vec<Notice>,
}

impl Match {
    pub(super) async fn read(storage: &Storage, id: &str) -> Answer<Option<Self>> {
        let mut fields = storage.read(id, &[field::OPENING.into(), field::STATE.into()]).await?.into_iter();
        let Some(opening) = fields.next().flatten() else { return Ok(None) };
        let game = Self { opening: decode(Some(opening))?, state: decode(fields.next().flatten())? };
        let is_whole = game.opening.hashed_tokens.len() == game.terms().players.len()
            && game.state.players.len() == game.players().count()
            && game.state.rolls.count <= LAST_TURN;
        if (FIRST_FORMAT..=FORMAT).contains(&game.opening.format) && is_whole { Ok(Some(game)) } else { Err(damaged()) }
    }

    /// What takes the stored match from the revision `from` to this one.
    pub(super) fn write(&mut self, from: u32, mut fields: Fields) -> Write {
        let Terms { label, meta, referee, .. } = self.terms();
        let is_plain = label.is_none() && meta.is_none() && !referee && self.state.edits == 0;
        let format = if is_plain { FIRST_FORMAT } else { FORMAT };
        if std::mem::replace(&mut self.opening.format, format) != format || from == 0 {
            fields.push((field::OPENING.into(), encode(&self.opening)));
        }
        fields.push((field::STATE.into(), encode(&self.state)));
        Write { from, to: self.revision(), fields, alias: self.opening.alias.clone(), ..Write::default() }
    }

    /// One for its opening and for each note, and two for a turn: its declaration and its roll.
    pub(super) fn revision(&self) -> u32 {
        1 + self.state.notes.count + 2 * self.state.rolls.count + u32::from(self.state.declared.is_some())
    }

    pub fn terms(&self) -> &Terms {
        &self.opening.terms
    }

    /// About the bytes that it takes in the store.
    pub fn size(&self) -> usize {
        self.state.bytes + self.opening.owner.as_ref().map_or(0, |owner| owner.opening)
    }

    /// A hash of the caller who opened it.
    pub fn owner(&self) -> Option<&str> {
        self.opening.owner.as_ref().map(|owner| owner.name.as_str())
    }

    pub fn next_turn(&self) -> u32 {
        self.state.rolls.count + 1
    }

    /// In seconds since 1970.
    pub fn expires(&self) -> u64 {
        self.state.expires
    }

    pub fn round(&self) -> u32 {
        self.state.round.map_or(1, |(round, _)| round)
    }

    pub(super) fn standing(&self, notices: Vec<Notice>) -> Standing {
        let luck = self.players().zip(&self.state.players);
        Standing {
            terms: Terms { players: self.players().cloned().collect(), ..self.terms().clone() },
            expires_at: clock::written(self.state.expires),
            next_turn: self.next_turn(),
            notes: self.state.notes.count,
            last_event: self.state.rolls.count + self.state.notes.count,
            round: self.round(),
            closed: self.state.closed,
            closing: self.players_who_closed(true).filter(|_| !self.state.closed).cloned().collect(),
            luck: luck.map(|(name, player)| (name.clone(), player.luck.into())).collect(),
            notices,
        }
    }
}
