//! What a roll sends to be a turn of a match.

use serde::Deserialize;
use utoipa::ToSchema;

/// Makes a roll one turn of a match.
#[derive(Clone, Deserialize, ToSchema)]
#[schema(as = MatchTicket)]
pub struct Ticket {
    #[schema(max_length = 200)]
    pub id: String,
    /// The secret of the player who rolls.
    #[schema(value_type = String, max_length = 200)]
    pub token: Credential,
    /// The match's `next_turn`. The first is 1.
    #[schema(minimum = 0, maximum = 1000000)]
    pub turn: u32,
    /// Random text, which keeps the service from knowing the dice beforehand. Send the same again in a retry.
    #[schema(min_length = 1, max_length = 200)]
    pub nonce: String,
    /// For luck: the player of the attacker, charger or only side. By default its unit's, or the one who rolls.
    #[schema(max_length = 100)]
    pub acting: Option<String>,
    /// For luck: the player of the defender or target. By default its unit's, or the other of two players.
    #[schema(max_length = 100)]
    pub opposing: Option<String>,
    /// A name that the match remembers the turn by, for a caller that cannot count turns.
    #[serde(skip)]
    pub once: Option<String>,
}

/// Who speaks in a match. A request's body can only give a token.
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub enum Credential {
    Token(String),
    /// The id of a user whom Discord vouches for.
    User(String),
    /// One of the moderators of the match's channel, who are its referee.
    Moderator,
}

impl From<String> for Credential {
    fn from(token: String) -> Self {
        Self::Token(token)
    }
}
