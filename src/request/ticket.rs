//! What a roll sends to be a turn of a match.

use serde::Deserialize;
use utoipa::ToSchema;

/// Makes a roll one turn of a match.
#[derive(Deserialize, ToSchema)]
#[schema(as = MatchTicket)]
pub struct Ticket {
    #[schema(max_length = 200)]
    pub id: String,
    /// The secret of the player who rolls.
    #[schema(max_length = 200)]
    pub token: String,
    /// The match's `next_turn`. The first is 1.
    #[schema(minimum = 0, maximum = 1000000)]
    pub turn: u32,
    /// Random text, which keeps the service from knowing the dice beforehand. Send the same again in a retry.
    #[schema(min_length = 1, max_length = 200)]
    pub nonce: String,
    /// For luck: the player of the attacker, charger or only side. By default the one who rolls.
    #[schema(max_length = 100)]
    pub acting: Option<String>,
    /// For luck: the player of the defender or target. By default the other of two players.
    #[schema(max_length = 100)]
    pub opposing: Option<String>,
}
