//! A match as it is stored: what was fixed when it opened, and how far it has come.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::field;
use super::link::LAST_TURN;
use super::luck::{PlayerLuck, Sums};
use super::storage::{Storage, Write, damaged, decode, encode};
use super::turns::Declaration;
use crate::answer::{Answer, Code, Problem, RulesetStamp};
use crate::input::Notice;
use crate::platform::clock;

/// Raise it only with a migration: every later build must open a stored match.
pub(super) const FORMAT: u32 = 1;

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
}

#[derive(Deserialize, Serialize)]
pub(super) struct Opening {
    pub format: u32,
    pub terms: Terms,
    /// The last link, in hex.
    pub secret: String,
    /// In the order of the players.
    pub hashed_tokens: Vec<String>,
}

/// The end of a list in which each entry holds the digest of the one before.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct End {
    pub count: u32,
    /// Of the last entry, or of the terms while there is none.
    pub digest: String,
}

#[derive(Deserialize, Serialize)]
pub(super) struct State {
    pub rolls: End,
    pub notes: End,
    pub declared: Option<Declaration>,
    pub closed: bool,
    /// The size of the rolls so far.
    pub bytes: usize,
    pub expires: u64,
    pub players: Vec<Player>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(super) struct Player {
    pub luck: Sums,
    pub notes: u32,
    pub last_note: Option<u32>,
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
    terms: Terms,
    /// Each roll puts this off.
    #[schema(format = DateTime)]
    expires_at: String,
    next_turn: u32,
    /// Whether a player has closed it.
    closed: bool,
    /// By player.
    luck: BTreeMap<String, PlayerLuck>,
    notices: Vec<Notice>,
}

impl Match {
    pub(super) async fn read(storage: &Storage, id: &str) -> Answer<Option<Self>> {
        let mut fields = storage.read(id, &[field::OPENING.into(), field::STATE.into()]).await?.into_iter();
        let Some(opening) = fields.next().flatten() else { return Ok(None) };
        let game = Self { opening: decode(Some(opening))?, state: decode(fields.next().flatten())? };
        let seats = [game.opening.hashed_tokens.len(), game.state.players.len()];
        let whole = seats == [game.terms().players.len(); 2] && game.state.rolls.count <= LAST_TURN;
        if game.opening.format == FORMAT && whole { Ok(Some(game)) } else { Err(damaged()) }
    }

    /// Stores the state, with the one declaration, roll or note that it has gained. Gives whether it came first.
    pub(super) async fn save(
        &self,
        storage: &Storage,
        mut fields: Vec<(String, String)>,
        keep: Option<Duration>,
    ) -> Answer<bool> {
        fields.push((field::STATE.into(), encode(&self.state)));
        storage.write(&self.terms().id, Write { revision: self.revision() - 1, fields, keep }).await
    }

    /// One for its opening and for each note, and two for a turn: its declaration and its roll.
    pub(super) fn revision(&self) -> u32 {
        1 + self.state.notes.count + 2 * self.state.rolls.count + u32::from(self.state.declared.is_some())
    }

    pub fn terms(&self) -> &Terms {
        &self.opening.terms
    }

    pub fn next_turn(&self) -> u32 {
        self.state.rolls.count + 1
    }

    /// The place of the token's player. Hashes are compared, so the time taken tells nothing of a token.
    pub(super) fn seat(&self, token: &str, at: &str) -> Answer<usize> {
        let hashed = hash(token.trim());
        self.opening.hashed_tokens.iter().position(|known| *known == hashed).ok_or_else(|| {
            Problem::at(Code::Forbidden, at, "No player of this match has this token. Use one that its opening gave.")
        })
    }

    pub(super) fn standing(&self, notices: Vec<Notice>) -> Standing {
        let luck = self.terms().players.iter().zip(&self.state.players);
        Standing {
            terms: self.terms().clone(),
            expires_at: clock::written(self.state.expires),
            next_turn: self.next_turn(),
            closed: self.state.closed,
            luck: luck.map(|(name, player)| (name.clone(), player.luck.into())).collect(),
            notices,
        }
    }
}

/// A token is 256 random bits, so it needs no salt.
pub(super) fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}
