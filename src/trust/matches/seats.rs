//! Who takes part in a match, and how each is known.

use sha2::{Digest, Sha256};

use super::Match;
use super::state::Player;
use crate::answer::{Answer, Code, Problem};
use crate::input::suggest;
use crate::request::Credential;
use crate::words::quote;

/// What the log calls the referee. No player of a refereed match has this name.
pub(super) const REFEREE: &str = "referee";

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    /// With the player's place.
    Player(usize),
    Referee,
}

/// What a match stores of a credential. A token is 256 random bits, so it needs no salt, and no token gives a user's form.
pub(super) fn hashed(credential: &Credential) -> Option<String> {
    match credential {
        Credential::Token(token) => Some(hex::encode(Sha256::digest(token.trim()))),
        Credential::User(id) => Some(format!("user:{}", hex::encode(Sha256::digest(id)))),
        Credential::Moderator => None,
    }
}

/// Case and outer spaces do not tell players apart.
pub(super) fn is_same_player(a: &str, b: &str) -> bool {
    a.trim().to_lowercase() == b.trim().to_lowercase()
}

impl Match {
    /// Those of its terms, and then those who have joined.
    pub fn players(&self) -> impl Iterator<Item = &String> + Clone {
        self.terms().players.iter().chain(self.state.joined.iter().map(|(name, _)| name))
    }

    /// The players who have sent a `close`, or those who have not.
    pub fn players_who_closed(&self, have: bool) -> impl Iterator<Item = &String> {
        self.players()
            .zip(&self.state.players)
            .filter(move |(_, player)| player.has_closed == have)
            .map(|(name, _)| name)
    }

    /// Hashes are compared, so the time taken tells nothing of a token.
    pub fn speaker(&self, credential: &Credential, at: &str) -> Answer<Speaker> {
        let hashed = hashed(credential);
        let mut players = self.opening.hashed_tokens.iter().chain(self.state.joined.iter().map(|(_, hashed)| hashed));
        let is_the_referee = self.terms().referee && hashed == self.opening.hashed_referee_token;
        let player = players.position(|known| Some(known) == hashed.as_ref()).map(Speaker::Player);
        player.or(is_the_referee.then_some(Speaker::Referee)).ok_or_else(|| {
            Problem::at(Code::Forbidden, at, "No player of this match has this token. Use one that its opening gave.")
        })
    }

    pub fn name_of(&self, speaker: Speaker) -> &str {
        match speaker {
            Speaker::Player(seat) => self.players().nth(seat).expect("each seat has a player"),
            Speaker::Referee => REFEREE,
        }
    }

    /// The place of the player with this name, which stands at the pointer `at`.
    pub fn seat_of(&self, name: &str, at: &str) -> Answer<usize> {
        self.players().position(|player| is_same_player(player, name)).ok_or_else(|| {
            let cure = suggest(name, self.players().map(String::as_str));
            Problem::refusal(at, format!("The match has no player {}. {cure}", quote(name)))
        })
    }

    pub(super) fn record_of(&mut self, speaker: Speaker) -> &mut Player {
        match speaker {
            Speaker::Player(seat) => &mut self.state.players[seat],
            Speaker::Referee => &mut self.state.referee,
        }
    }
}
